"""Resources that the pod holds as a whole: its claims, its overhead and its own budget."""

from ....json_types import Json, Object
from ....objects import names
from ....objects.field_errors import Errors, duplicate, forbidden, invalid, required
from ....objects.paths import dig
from ...checks import each, named
from ...layouts import laid_out
from .resources import (
    HUGE_PAGES,
    Side,
    amount,
    containers_total,
    validate_pod_resource_name,
    validate_requirements,
)

_CLAIM_SOURCES = ("resourceClaimName", "resourceClaimTemplateName")


def validate_resource_claims(claims: list[Object], path: str) -> Errors:
    taken: set[Json] = set()
    for at, claim in each(path, claims):
        name = claim["name"]
        if not name:
            yield required(f"{at}.name")
        elif name in taken:
            yield duplicate(f"{at}.name", name)
        else:
            yield from named(f"{at}.name", name, names.dns_label)
            taken.add(name)
        yield from _claim_source(claim, at)


def _claim_source(claim: Object, path: str) -> Errors:
    given = [key for key in _CLAIM_SOURCES if key in claim]
    if len(given) != 1:
        one, other = (f"`{key}`" for key in _CLAIM_SOURCES)
        both = f"at most one of {one} or {other} may be specified"
        shown = laid_out(claim, dict.fromkeys(("name", *_CLAIM_SOURCES)))
        yield invalid(path, shown, both if given else f"must specify one of: {one}, {other}")
    for key in given:
        yield from named(f"{path}.{key}", claim[key], names.dns_subdomain)


def validate_pod_resources(spec: Object, path: str) -> Errors:
    resources, at = spec["resources"], f"{path}.resources"
    if dig(spec, "os", "name") == "windows":
        yield forbidden(at, "may not be set for a windows pod")
        return
    if "claims" in resources:
        yield forbidden(f"{at}.claims", "claims may not be set for Resources at pod-level")
    claims = {claim["name"] for claim in spec.get("resourceClaims", ())} - {""}
    yield from validate_requirements(resources, at, claims, validate_pod_resource_name)
    yield from _covers_containers(spec, "requests", at)
    yield from _covers_containers(spec, "limits", at)
    limits = resources.get("limits", {})
    for place, container in each(f"{at}.containers", spec["containers"]):
        for name, limit in container["resources"].get("limits", {}).items():
            if name in limits and amount(limit) > amount(limits[name]):
                detail = f"must be less than or equal to pod limits of {limits[name]}"
                yield invalid(f"{place}[{name}].limits", limit, detail)


def _covers_containers(spec: Object, side: Side, path: str) -> Errors:
    own = spec["resources"].get(side, {})
    for name, total in containers_total(spec, side).items():
        must_cover = side == "requests" or name.startswith(HUGE_PAGES)
        if must_cover and name in own and total > amount(own[name]):
            detail = f"must be greater than or equal to aggregate container {side} of {total}"
            yield invalid(f"{path}.{side}[{name}]", own[name], detail)
