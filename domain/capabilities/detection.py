"""Detection, as a generator that yields the paths to GET and is sent their replies.

Only the group versions that decide a flag are read, so a broken aggregated API costs nothing.
"""

from collections.abc import Generator, Mapping, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from returns.result import Failure, Result, Success

from ..json_types import Json
from ..objects.paths import dig
from ..routing.target import prefix_of
from .flags import LEASES, SLICE, SLICE_V1, SLICE_V1_SINCE, Finding, Knowledge, by_version
from .versions import server_version

T = TypeVar("T")
_SLICE_V1 = "discovery.k8s.io/v1/EndpointSlice"
_SLICE_BETA = "discovery.k8s.io/v1beta1/EndpointSlice"
_LEASE = "coordination.k8s.io/v1/Lease"
# By flag, what it is called in a failure, and an object that most clusters have.
_PROBES = {
    SLICE: (
        "EndpointSlices",
        "/apis/discovery.k8s.io/v1beta1/namespaces/default/endpointslices/kubernetes",
    ),
    LEASES: (
        "LeasesResourceLock",
        "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-controller-manager",
    ),
}
_NOT_ALLOWED = Finding(False, "discovery was not allowed")


class Reply(NamedTuple):
    status: int  # 0 if there was none
    body: Json  # text, where it is no JSON

    def __str__(self) -> str:
        return f"{self.status or 'no answer'}: {str(dig(self.body, 'message') or self.body)[:300]}"

    def entries(self, key: str) -> list[Json] | None:
        """The list that a good page holds under `key`."""
        if self.status != 200 or not isinstance(self.body, dict):
            return None
        entries = self.body.get(key) or []
        return entries if isinstance(entries, list) else None


Asking: TypeAlias = Generator[str, Reply, T]


def _api_version(kind: str) -> str:
    return kind.rpartition("/")[0]


def _group_versions(groups: list[Json]) -> list[Json]:
    lists = (dig(group, "versions") for group in groups)
    return [dig(each, "groupVersion") for some in lists if isinstance(some, list) for each in some]


def _served(kind: str, page: Reply | None) -> Finding | str:
    """Or why that is not known. A group version that is not listed has no page."""
    api_version, _, name = kind.rpartition("/")
    if page is None:
        return Finding(False, f"discovery does not list {api_version}")
    entries = page.entries("resources")
    if entries is None:
        return f"the discovery of {api_version} failed with {page}"
    holds = any(dig(e, "kind") == name and "/" not in str(dig(e, "name")) for e in entries)
    return Finding(holds, f"{api_version} {'lists' if holds else 'does not list'} {name}")


def _discover(declared: Sequence[str]) -> Asking[dict[str, Finding | str]]:
    fixed, reply = [_SLICE_V1, _SLICE_BETA, _LEASE], (yield "/apis")
    groups = reply.entries("groups")
    found: dict[str, Finding | str] = {}
    if groups is None:
        found = dict.fromkeys(fixed, f"the list of API groups failed with {reply}")
    # A declared kind has no probe, so its own page is tried even then.
    listed = list(map(_api_version, declared)) if groups is None else _group_versions(groups)
    pages: dict[str, Reply] = {}
    for kind in dict.fromkeys([*fixed, *declared]):
        if kind not in found:
            api_version = _api_version(kind)
            if api_version not in pages and api_version in ("v1", *listed):
                pages[api_version] = yield prefix_of(api_version)
            found[kind] = _served(kind, pages.get(api_version))
    return found


def _probe(flag: str) -> Asking[Result[Finding, str]]:
    feature, path = _PROBES[flag]
    reply = yield path
    if reply.status == 200:
        return Success(Finding(True, f"a probe found {path}"))
    if reply.status != 404:
        return Failure(f"unable to validate {feature} support: {reply}")
    holds = bool(dig(reply.body, "details", "name"))
    missing = "only the object" if holds else "the type"
    return Success(Finding(holds, f"a probe of {path} found {missing} missing"))


def _from_discovery(found: Mapping[str, Finding | str]) -> dict[str, Finding]:
    """The fixed flags that it decides."""
    stable, beta, lease = found[_SLICE_V1], found[_SLICE_BETA], found[_LEASE]
    decided = {LEASES: lease} if isinstance(lease, Finding) else {}
    if isinstance(stable, Finding) and isinstance(beta, Finding):
        neither = Finding(False, f"{stable.evidence}; {beta.evidence}")
        decided |= {SLICE_V1: stable, SLICE: next((f for f in (stable, beta) if f.holds), neither)}
    return decided


def detect(
    discovery: bool, kinds: Sequence[str], warnings: list[str]
) -> Asking[Result[Knowledge, str]]:
    """`kinds` are those of the declared capabilities. What fails without harm joins `warnings`."""
    reply = yield "/version"
    if reply.status != 200:
        return Failure(f"cannot read k8s server version: {reply}")
    read = server_version(reply.body)
    if isinstance(read, Failure):
        return read
    version = read.unwrap()
    observed = dict.fromkeys([LEASES, *kinds], _NOT_ALLOWED)
    if discovery:
        found = yield from _discover(kinds)
        warnings += dict.fromkeys(each for each in found.values() if isinstance(each, str))
        asked = ((kind, found[kind]) for kind in kinds)
        observed = {kind: Finding(False, f) if isinstance(f, str) else f for kind, f in asked}
        observed |= _from_discovery(found)
    if SLICE not in observed and (recent := by_version(version, SLICE_V1_SINCE)).holds:
        observed[SLICE] = recent
    for flag in _PROBES:
        if flag not in observed:
            probed = yield from _probe(flag)
            if isinstance(probed, Failure):
                return probed
            observed[flag] = probed.unwrap()
    return Success(Knowledge(version, observed))
