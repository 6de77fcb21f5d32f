"""CSIDriver."""

from ...json_types import Json, Object
from ...objects.field_errors import Errors, duplicate, immutable, invalid
from ...objects.paths import put, with_metadata
from ..checks import each, one_of, repeated
from ..rules import Occasion, Rules
from ..tables import AGE, NAME, Column, Table

_GROUP_POLICIES = ("File", "None", "ReadWriteOnceWithFSType")


def _with_defaults(given: Object) -> Object:
    return {
        "attachRequired": True,
        "podInfoOnMount": False,
        "storageCapacity": False,
        "fsGroupPolicy": "ReadWriteOnceWithFSType",
        "volumeLifecycleModes": ["Persistent"],
        "requiresRepublish": False,
        "seLinuxMount": False,
        **given,
    }


def _without_disabled_fields(driver: Object, *_: object) -> Object:
    return put(driver, ("spec", "nodeAllocatableUpdatePeriodSeconds"), None)


def _prepare_update(new: Object, old: Object, _: Occasion) -> Object:
    """A driver has no generation until its spec first changes."""
    new = _without_disabled_fields(new)
    if new["spec"] == old["spec"]:
        return new
    return with_metadata(new, generation=old["metadata"].get("generation", 0) + 1)


def _validate_tokens(requests: list[Object] | None) -> Errors:
    audiences: set[Json] = set()
    for at, request in each("spec.tokenRequests", requests):
        seconds = request.get("expirationSeconds", 600)
        if repeated(audiences, request["audience"]):
            yield duplicate(f"{at}.audience", request["audience"])
        elif not 600 <= seconds <= 2**32:
            bound = "less than 10 minutes" if seconds < 600 else "larger than 2^32 seconds"
            yield invalid(f"{at}.expirationSeconds", seconds, f"may not specify a duration {bound}")


def _validate(driver: Object) -> Errors:
    given = driver["spec"]
    yield from one_of("spec.fsGroupPolicy", given["fsGroupPolicy"], _GROUP_POLICIES)
    yield from _validate_tokens(given.get("tokenRequests"))
    for mode in given["volumeLifecycleModes"]:
        yield from one_of("spec.volumeLifecycleModes", mode, ("Persistent", "Ephemeral"))


def _validate_update(new: Object, old: Object) -> Errors:
    yield from _validate(new)
    for key, reported in (("attachRequired", "attachedRequired"), ("volumeLifecycleModes",) * 2):
        yield from immutable(f"spec.{reported}", new["spec"][key], old["spec"][key])


def _flag(name: str, key: str) -> Column:
    return Column(name, lambda driver, _: driver["spec"][key], "boolean")


def _audiences(driver: Object, _: float) -> str:
    requests = driver["spec"].get("tokenRequests")
    return ",".join(request["audience"] for request in requests) if requests else "<unset>"


V1 = Rules(
    defaults={"storage.v1.CSIDriverSpec": _with_defaults},
    prepare_create=_without_disabled_fields,
    prepare_update=_prepare_update,
    name_on_update=False,
    validate=_validate,
    validate_update=_validate_update,
    update_needs_version=True,
    returns_deleted=True,
    table=Table(
        (
            NAME,
            _flag("AttachRequired", "attachRequired"),
            _flag("PodInfoOnMount", "podInfoOnMount"),
            _flag("StorageCapacity", "storageCapacity"),
            Column("TokenRequests", _audiences),
            _flag("RequiresRepublish", "requiresRepublish"),
            Column("Modes", lambda driver, _: ",".join(driver["spec"]["volumeLifecycleModes"])),
            AGE,
        )
    ),
)
