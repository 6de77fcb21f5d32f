"""Lets a worker wait until the caches show what it has written, so that it never does it twice."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from ...domain.json_types import Json
from ...domain.objects.paths import dig
from ...domain.routing.target import api_version_of, prefix_of
from .cache import Cache, Name
from .effects import Steps, Wait

_PATIENCE = 10.0


def _has_reached(cache: Cache, revision: int) -> bool:
    return not cache.version.isdecimal() or int(cache.version) >= revision


def _is_leaving(cache: Cache, name: Name, uid: str | None) -> bool:
    metadata = dig(cache.get(name), "metadata")
    return not metadata or "deletionTimestamp" in metadata or uid not in (None, metadata["uid"])


def _is_bound(cache: Cache, name: Name) -> bool:
    pod = cache.get(name)
    return pod is None or "spec" not in pod or bool(pod["spec"].get("nodeName"))


def _address(path: str) -> tuple[str, str, str, str, str]:
    """The group, namespace, plural, name and subresource."""
    api_version = api_version_of(path) or ""
    parts = path.removeprefix(prefix_of(api_version)).split("/")[1:]
    namespace = ""
    if parts[0] == "namespaces" and len(parts) > 2 and parts[2] not in ("status", "finalize"):
        namespace, parts = parts[1], parts[2:]
    plural, name, subresource = [*parts, "", ""][:3]
    return api_version.rpartition("/")[0], namespace, plural, name, subresource


class OwnWrites:
    def __init__(
        self, caches_of: Callable[[str], Iterable[Cache]], uptime: Callable[[], float]
    ) -> None:
        """`caches_of` takes a plural."""
        self._caches_of, self._uptime = caches_of, uptime
        self._written: deque[tuple[str, str, Json]] = deque()

    def note(self, method: str, path: str, query: Mapping[str, object], answer: Json) -> None:
        if method != "GET" and not query.get("dryRun"):
            self._written.append((method, path, answer))

    def await_caches(self) -> Steps[None]:
        deadline = self._uptime() + _PATIENCE
        while self._written:
            for cache, is_shown in self._signs(*self._written.popleft()):
                while cache.served and not is_shown() and self._uptime() < deadline:
                    yield Wait(cache.changed, deadline, owed=True)

    def _signs(
        self, method: str, path: str, answer: Json
    ) -> list[tuple[Cache, Callable[[], bool]]]:
        group, namespace, plural, name, subresource = _address(path)
        version = str(dig(answer, "metadata", "resourceVersion"))
        is_shown: Callable[[Cache], bool]
        if method == "DELETE" or subresource == "eviction":
            uid = dig(answer, "details", "uid") or dig(answer, "metadata", "uid")
            is_shown = partial(_is_leaving, name=Name(namespace, name), uid=uid)
        elif subresource == "binding":
            is_shown = partial(_is_bound, name=Name(namespace, name))
        elif version.isdecimal():
            is_shown = partial(_has_reached, revision=int(version))
        else:
            return []
        return [
            (cache, partial(is_shown, cache))
            for cache in self._caches_of(plural)
            if cache.served
            and cache.served.api_version.rpartition("/")[0] == group
            # Behind a selector, a write may never show.
            and not (cache.subject.labels or cache.subject.fields)
            and (cache.subject.namespace in (None, namespace) or not cache.served.namespaced)
        ]
