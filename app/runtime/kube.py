"""What a controller is handed: the client's verbs as calls to yield, Events and the time."""

from collections.abc import Callable, Mapping
from functools import partial, wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from ...domain.json_types import Json, Object
from ...domain.objects.paths import dig, with_metadata
from ...ports.kube_api import KubeApi, Request
from ..client.verbs import Verbs
from .effects import Call
from .own_writes import OwnWrites

if TYPE_CHECKING:
    from .runtime import Runtime

P = ParamSpec("P")


class _Noting(Verbs):
    def __init__(self, api: KubeApi, runtime: "Runtime", writes: OwnWrites | None) -> None:
        super().__init__(api)
        self._resources, self._manager, self._writes = runtime.resources, runtime.manager, writes

    def _exchange(self, request: Request, path: str, query: Mapping[str, object]) -> Json:
        answer = super()._exchange(request, path, query)
        if self._writes:
            self._writes.note(request.method, path, query, answer)
        return answer


def _deferred(
    verb: Callable[Concatenate[Verbs, P], object],
) -> Callable[Concatenate["Kube", P], Call]:
    @wraps(verb, assigned=("__name__", "__doc__"))
    def ask(self: "Kube", /, *arguments: P.args, **options: P.kwargs) -> Call:
        return self._ask(partial(verb, self._verbs, *arguments, **options))

    return ask


def _with_owner(obj: Object, owner: Object) -> Object:
    metadata = owner["metadata"]
    reference = {
        "apiVersion": owner["apiVersion"],
        "kind": owner["kind"],
        "name": metadata["name"],
        "uid": metadata["uid"],
        "controller": True,
        "blockOwnerDeletion": True,
    }
    namespace = dig(obj, "metadata", "namespace") or metadata.get("namespace")
    others = dig(obj, "metadata", "ownerReferences") or ()
    owners = [*(each for each in others if each.get("uid") != metadata["uid"]), reference]
    return with_metadata(obj, ownerReferences=owners, namespace=namespace or "")


class Kube:
    """Each verb makes a call that does nothing until it is yielded. The yield then gives what the
    client's verb of that name returns, or raises its `ApiError`."""

    def __init__(self, runtime: "Runtime", name: str, writes: OwnWrites | None = None) -> None:
        self._runtime, self._name = runtime, name
        self._verbs = _Noting(runtime.api_for(name), runtime, writes)

    def _ask(self, function: Callable[[], object]) -> Call:
        return Call(function)

    def now(self) -> float:
        """The cluster's time, in seconds since the Unix epoch."""
        return self._runtime.now()

    get = _deferred(Verbs.get)
    list = _deferred(Verbs.list)
    create = _deferred(Verbs.create)
    update = _deferred(Verbs.update)
    patch = _deferred(Verbs.patch)
    delete = _deferred(Verbs.delete)

    def apply(
        self, obj: Object, *, owner: Object | None = None, subresource: str | None = None
    ) -> Call:
        """Server-side apply of one object, by force. An `owner` becomes its controller, and its
        namespace is the default."""
        whole = _with_owner(obj, owner) if owner else obj
        manager = self._runtime.manager
        return self._ask(
            partial(self._verbs._apply, whole, None, subresource, manager, True, False)
        )

    def event(self, about: Object, reason: str, message: str, *, warning: bool = False) -> Call:
        """Record an Event. This never fails."""
        type_, record = "Warning" if warning else "Normal", self._runtime.recorder.record
        return self._ask(partial(record, self._verbs, self._name, about, type_, reason, message))

    def send(self, request: Request) -> Call:
        """Any request. The yield gives the `Response`, whatever its status."""
        return self._ask(partial(self._verbs.api.send, request))
