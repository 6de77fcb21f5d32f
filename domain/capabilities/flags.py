"""What is known of a server: its version, and each flag with the evidence that decided it."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from attrs import field, frozen
from returns.result import Failure

from ..json_types import Object
from .versions import Version, parse_constraint

MINIMAL, SLICE, SLICE_V1 = "minimalVersionMet", "endpointSlice", "endpointSliceV1"
LEASES = "leasesResourceLock"
FIXED = (MINIMAL, SLICE, SLICE_V1, LEASES)
SLICE_V1_SINCE = ">=1.21.0"
_KIND = re.compile(r"([a-z0-9]([a-z0-9.-]*[a-z0-9])?/)?[a-z][a-z0-9]*/[A-Z][A-Za-z0-9-]*")


class Finding(NamedTuple):
    holds: bool
    evidence: str


UNKNOWN = Finding(False, "nothing has been detected")
DISABLED = Finding(False, "leases have been disabled")


@frozen
class Capability:
    """A flag of your own. It holds if the `version` constraint does and the `kind` is served."""

    name: str
    version: str | None = field(default=None, kw_only=True)
    kind: str | None = field(default=None, kw_only=True)  # such as `batch/v1/CronJob`

    def __attrs_post_init__(self) -> None:
        if not self.name or not isinstance(self.name, str) or self.name in FIXED:
            raise ValueError(f"a capability needs a name of its own, not {self.name!r}")
        if self.version is None and self.kind is None:
            raise ValueError(f"the capability {self.name} needs a version, a kind or both")
        if self.version is not None and isinstance(bad := parse_constraint(self.version), Failure):
            raise ValueError(bad.failure())
        if self.kind is not None and not _KIND.fullmatch(str(self.kind)):
            raise ValueError(f"a kind is like batch/v1/CronJob or v1/Pod, not {self.kind!r}")


@frozen
class Capabilities:
    """One detection's result. `result[name]` is any flag, the declared ones too."""

    version: Version
    _findings: tuple[tuple[str, Finding], ...] = field(repr=False)

    @property
    def flags(self) -> Mapping[str, bool]:
        return MappingProxyType({name: found.holds for name, found in self._findings})

    @property
    def evidence(self) -> Mapping[str, str]:
        return MappingProxyType({name: found.evidence for name, found in self._findings})

    def __getitem__(self, name: str) -> bool:
        flags = self.flags
        if name not in flags:
            raise KeyError(f"{name!r} is none of {', '.join(flags)}")
        return flags[name]

    # Python would otherwise answer `in` and `for` by asking for the flag 0.
    __iter__ = None

    @property
    def minimal_version_met(self) -> bool:
        return self[MINIMAL]

    @property
    def endpoint_slice(self) -> bool:
        return self[SLICE]

    @property
    def endpoint_slice_v1(self) -> bool:
        return self[SLICE_V1]

    @property
    def leases_resource_lock(self) -> bool:
        return self[LEASES]

    def as_dict(self) -> Object:
        found = {"flags": dict(self.flags), "evidence": dict(self.evidence)}
        return {"version": str(self.version)} | found


class Knowledge(NamedTuple):
    """All that flags are made of. Forcing a version and disabling leases each replace a part."""

    version: Version | None = None
    # What discovery and probes have shown, by fixed flag or by kind. It overrides the version.
    observed: Mapping[str, Finding] = MappingProxyType({})
    leases_disabled: bool = False

    def forced(self, version: Version) -> "Knowledge":
        kept = {key: found for key, found in self.observed.items() if key not in (SLICE, SLICE_V1)}
        return self._replace(version=version, observed=kept)


def by_version(version: Version, constraint: str) -> Finding:
    holds = version.satisfies(constraint)
    return Finding(holds, f"version {version} is {'' if holds else 'not '}{constraint}")


def _version_flags(version: Version, minimum: Version) -> dict[str, Finding]:
    is_met = version >= minimum
    return {
        MINIMAL: Finding(is_met, f"version {version} is {'' if is_met else 'not '}>={minimum}"),
        SLICE: by_version(version, ">=1.17.0"),
        SLICE_V1: by_version(version, SLICE_V1_SINCE),
    }


def _declared(capability: Capability, version: Version, observed: Mapping[str, Finding]) -> Finding:
    parts = [by_version(version, capability.version)] if capability.version else []
    if capability.kind:
        parts.append(observed.get(capability.kind, UNKNOWN))
    return Finding(all(part.holds for part in parts), "; ".join(part.evidence for part in parts))


def capabilities_of(
    known: Knowledge, minimum: Version, declared: Sequence[Capability]
) -> Capabilities:
    findings = dict.fromkeys([*FIXED, *(each.name for each in declared)], UNKNOWN)
    if version := known.version:
        findings |= _version_flags(version, minimum)
        findings |= {flag: known.observed[flag] for flag in FIXED if flag in known.observed}
        findings |= {each.name: _declared(each, version, known.observed) for each in declared}
    if known.leases_disabled:
        findings[LEASES] = DISABLED
    return Capabilities(known.version or Version(0), tuple(findings.items()))
