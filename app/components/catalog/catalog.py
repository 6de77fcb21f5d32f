"""`SchemaCatalog`: the catalog of one cluster, kept current until it is closed."""

from collections.abc import Callable, Iterable
from typing import Self, TypeAlias, TypeVar

from ....domain.catalog.access import view_of
from ....domain.catalog.catalog import Catalog
from ....domain.catalog.findings import Findings
from ....domain.objects.status import unavailable
from ....domain.objects.user import User
from ....ports.kube_api import KubeApi, Request, Response
from ...arguments import require_api
from ...client.errors import ApiError
from ...pace import Wakeup
from ...runtime.effects import Steps
from ...runtime.running import start
from ...runtime.runtime import Runtime
from .callers import Caller, impersonated
from .gateway import Gateway, refusal
from .lookups import Lookups, View
from .rebuilding import Rebuilder
from .roles import Roles

T = TypeVar("T")
_Who: TypeAlias = tuple[str, frozenset[str]]

_MOST_VIEWS = 1024
_NO_USER = "a view takes a user's name and a list of groups"
_CLOSED = unavailable("the schema catalog or its cluster has been closed")


class SchemaCatalog(Lookups):
    """Every type that a cluster serves, with its fields. Safe from any thread.

    It is complete once built, and raises `ApiError` then if discovery gives no resource at all.
    """

    def __init__(self, api: KubeApi) -> None:
        require_api(api, "SchemaCatalog")
        self._api = api
        self._found = Findings()
        self._views: dict[_Who, View] = {}
        self._waiting: dict[Wakeup, None] = {}
        self._running = start(api, "schema-catalog", self._set_up, at_end=self._runtime_changed)
        try:
            self._await(lambda: self._rebuilder.first_build())
        except BaseException:
            self.close()
            raise

    @property
    def failures(self) -> dict[str, str]:
        """What the last rebuild could not read, and why. It is being tried again."""
        return dict(self._found.failures)

    def view(self, user: str, *, groups: Iterable[str] = ()) -> View:
        """The catalog as RBAC cuts it down for a user with exactly these groups."""
        if isinstance(groups, str):
            raise TypeError(_NO_USER)
        who = user, frozenset(groups)
        if view := self._views.get(who):
            return view
        if not all(isinstance(name, str) for name in (user, *who[1])):
            raise TypeError(_NO_USER)
        return self._await(lambda: self._make_view(who))

    def respond(self, request: Request, *, user: str, groups: Iterable[str] = ()) -> Response:
        """Answer a request below `/v1` for a user whom the program has authenticated."""
        return answer_for(self, impersonated(self._api, user, groups), request, server="")

    def refresh(self) -> None:
        """Read types and roles again now, rather than wait to hear of a change."""
        self._await(self._refresh)

    def close(self) -> None:
        """Stop watching. Lookups still give the last catalog; views are refused."""
        self._running.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _set_up(self, runtime: Runtime) -> None:
        self._rebuilder = Rebuilder(runtime, self._found, self._publish)
        self._roles = Roles(runtime, self._views.clear)
        self._runtime_changed()

    def _runtime_changed(self) -> None:
        self._views.clear()
        for wakeup in list(self._waiting):
            wakeup.set()

    def _publish(self, catalog: Catalog, found: Findings) -> None:
        self._views.clear()
        self._catalog, self._found = catalog, found

    def _refresh(self) -> Steps[None]:
        self._roles.forget()
        yield from self._rebuilder.rebuild_now()

    def _make_view(self, who: _Who) -> Steps[View]:
        rights = yield from self._roles.rights_of(User(who[0], tuple(sorted(who[1]))))
        if who not in self._views:
            if len(self._views) >= _MOST_VIEWS:
                del self._views[next(iter(self._views))]
            self._views[who] = View(view_of(self._catalog, rights), self._catalog)
        return self._views[who]

    def _await(self, job: Callable[[], Steps[T]]) -> T:
        """Have a task do it, so that it sees no change half done. A restart begins it again."""
        running, wakeup = self._running, self._running.pace.wakeup()
        outcome: list[T | ApiError] = []

        def steps() -> Steps[None]:
            try:
                outcome.append((yield from job()))
            except ApiError as error:
                outcome.append(ApiError(error.status))
            wakeup.set()

        self._waiting[wakeup] = None
        try:
            while not outcome:
                with running.turn():
                    if running.runtime is None:
                        raise running.error or ApiError(_CLOSED.as_object())
                    wakeup.clear()
                    running.runtime.spawn("catalog-question", steps())
                wakeup.wait(None)
        finally:
            del self._waiting[wakeup]
        if isinstance(outcome[0], ApiError):
            raise outcome[0]
        return outcome[0]


def answer_for(catalog: SchemaCatalog, caller: Caller, request: Request, server: str) -> Response:
    try:
        view = catalog.view(caller.user.name, groups=caller.user.groups)
    except ApiError as error:
        return refusal(unavailable(f"the catalog cannot read roles and bindings: {error}"))
    gateway = Gateway(view._whole, view._catalog, caller.user.name, caller.api, server)
    return gateway.respond(request)
