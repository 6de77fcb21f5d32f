"""What a kubelet, or a test that stands in for one, may write to a pod's status."""

from collections.abc import Callable, Iterator

from ....json_types import Json, Object
from ....objects import names
from ....objects.field_errors import Errors, duplicate, forbidden, immutable, internal, invalid
from ....objects.ip import ip_family
from ....objects.paths import carry, dig, put, without
from ...addresses import ip_warnings, legacy_ip
from ...checks import each, in_range, named, repeated
from ...rules import Occasion
from .resources import is_sidecar
from .security import LARGEST_ID
from .updates import validate_annotation_changes

_STATUS_LISTS = ("containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses")
_NOT_NEGATIVE = "must be a non-negative integer"


def prepare_status(new: Object, old: Object, _: Occasion) -> Object:
    """Writers that do not know of a newer field do not clear it."""
    before = old["status"]
    status = {key: before[key] for key in ("observedGeneration", "qosClass") if key in before}
    status |= without(new["status"], "extendedResourceClaimStatus")
    if "conditions" in status:
        status["conditions"] = _with_generations(status["conditions"], before.get("conditions", []))
    for key in _STATUS_LISTS:
        if key in status:
            status[key] = [without(each, "allocatedResourcesStatus") for each in status[key]]
    kept = (("metadata", "ownerReferences"), ("metadata", "deletionTimestamp"))
    return carry({**new, "status": status}, old, *kept)


def _with_generations(conditions: list[Object], old: list[Object]) -> list[Object]:
    earlier: dict[str, list[int | None]] = {}
    for condition in old:
        earlier.setdefault(condition["type"], []).append(condition.get("observedGeneration"))
    kept = []
    for condition in conditions:
        waiting = earlier.get(condition["type"])
        generation = waiting.pop(0) if waiting else None
        generation = condition.get("observedGeneration", generation)
        kept.append(put(condition, ("observedGeneration",), generation))
    return kept


def validate_status(new: Object, old: Object) -> Errors:
    status, before, spec = new["status"], old["status"], old["spec"]
    yield from validate_annotation_changes(new, old)
    for at, condition in each("status.conditions", status.get("conditions")):
        yield from _generation(condition, at)
        yield from named(f"{at}.Type", condition["type"], names.qualified_name)
    yield from named(
        "status.nominatedNodeName", status.get("nominatedNodeName"), names.dns_subdomain
    )
    yield from _generation(status, "status")
    yield from immutable("status.qosClass", status.get("qosClass"), before.get("qosClass"))
    for key in _STATUS_LISTS:
        yield from _revivals(status.get(key, []), before.get(key, []), key, _restarts(spec, key))
    yield from _claims(status.get("resourceClaimStatuses", []), spec)
    yield from _addresses(status, "podIPs")
    if "hostIPs" in status and (first := status["hostIPs"][0]["ip"]) != status.get("hostIP", ""):
        yield invalid("status.hostIPs[0].ip", first, "must be equal to `hostIP`")
    yield from _addresses(status, "hostIPs")
    for key in _STATUS_LISTS:
        for at, container in each(f"status.{key}", status.get(key)):
            if (user := dig(container, "user", "linux")) is not None:
                yield from _linux_user(user, f"{at}.user.linux", spec)


def _generation(part: Object, path: str) -> Errors:
    if (generation := part.get("observedGeneration", 0)) < 0:
        yield invalid(f"{path}.observedGeneration", generation, _NOT_NEGATIVE)


def _restarts(spec: Object, key: str) -> Callable[[str, int], bool]:
    """Whether the container of a name starts again after an exit code."""
    policy = "Never" if key == "ephemeralContainerStatuses" else spec["restartPolicy"]
    init = spec.get("initContainers", ()) if key == "initContainerStatuses" else ()
    sidecars = [container["name"] for container in init if is_sidecar(container)]
    return lambda name, code: (
        policy == "Always" or name in sidecars or (policy == "OnFailure" and code != 0)
    )


def _revivals(
    new: list[Object], old: list[Object], key: str, restarts: Callable[[str, int], bool]
) -> Errors:
    for at, before in each(f"status.{key}", old):
        ended = before["state"].get("terminated")
        if ended and not restarts(before["name"], ended["exitCode"]):
            for after in new:
                if after["name"] == before["name"] and "terminated" not in after["state"]:
                    detail = "may not be transitioned to non-terminated state"
                    yield forbidden(f"{at}.state", detail)


def _claims(statuses: list[Object], spec: Object) -> Errors:
    declared = [claim["name"] for claim in spec.get("resourceClaims", ())]
    taken: set[Json] = set()
    for at, claim in each("status.resourceClaimStatuses", statuses):
        name = claim["name"]
        if name not in declared:
            detail = "must match the name of an entry in `spec.resourceClaims`"
            yield invalid(f"{at}.name", name, detail)
        if repeated(taken, name):
            yield duplicate(f"{at}.name", name)
        yield from named(f"{at}.name", claim.get("resourceClaimName"), names.dns_subdomain)


def _addresses(status: Object, key: str) -> Errors:
    addresses = [entry["ip"] for entry in status.get(key, ())]
    for at, address in each(f"status.{key}", addresses):
        yield from named(at, address, legacy_ip)
    if len(addresses) < 2:
        return
    families = list(map(ip_family, addresses))
    if None in families:
        first = families.index(None)
        cause = f"invalid IP[{first}]: {addresses[first]}"
        yield internal(f"status.{key}", f"failed to check for dual stack with error:{cause}")
    if None in families or len(families) > len(set(families)):
        shown = [{"IP": address} for address in addresses]
        yield invalid(f"status.{key}", shown, "may specify no more than one IP for each IP family")


def _linux_user(user: Object, path: str, spec: Object) -> Errors:
    if dig(spec, "os", "name") == "windows":
        yield forbidden(path, "cannot be set for a windows pod")
        return
    ids = [(f"{path}.{key}", user[key]) for key in ("uid", "gid")]
    for at, number in (*ids, *each(f"{path}.supplementalGroups", user.get("supplementalGroups"))):
        yield from in_range(at, number, 0, LARGEST_ID)


def status_warnings(new: Object, _: Object | None) -> Iterator[str]:
    for key in ("podIPs", "hostIPs"):
        for at, entry in each(f"status.{key}", new["status"].get(key)):
            yield from ip_warnings(f"{at}.ip", entry["ip"])
