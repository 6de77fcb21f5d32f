"""CSINode."""

from ...json_types import Json, Object
from ...objects import names
from ...objects.field_errors import Errors, duplicate, invalid, non_negative, required
from ...objects.paths import dig
from ..checks import each, named, present, repeated
from ..core.volumes.drivers import validate_driver_name
from ..layouts import Layout, laid_out
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table

_LONGEST_ID = 256
_DRIVER: Layout = {"name": "", "nodeID": "", "topologyKeys": None, "allocatable": {"count": None}}


def _validate_topology_keys(keys: list[str], path: str) -> Errors:
    seen: set[Json] = set()
    for key in keys:
        if not key:
            yield required(path)
        if repeated(seen, key):
            yield duplicate(path, key)
        yield from named(path, key, names.qualified_name)


def _validate(node: Object) -> Errors:
    seen: set[Json] = set()
    for at, driver in each("spec.drivers", node["spec"]["drivers"]):
        yield from validate_driver_name(driver["name"], f"{at}.name")
        yield from present(f"{at}.nodeID", driver["nodeID"])
        if len(driver["nodeID"].encode()) > _LONGEST_ID:
            detail = f"must be {_LONGEST_ID} characters or less"
            yield invalid(f"{at}.nodeID", driver["nodeID"], detail)
        yield from non_negative(f"{at}.allocatable.count", dig(driver, "allocatable", "count"))
        if repeated(seen, driver["name"]):
            yield duplicate(f"{at}.name", driver["name"])
        yield from _validate_topology_keys(driver["topologyKeys"] or [], at)


def _validate_update(new: Object, old: Object) -> Errors:
    yield from _validate(new)
    for before in old["spec"]["drivers"] or ():
        for driver in new["spec"]["drivers"] or ():
            if driver["name"] == before["name"] and driver != before:
                yield invalid("spec.drivers", laid_out(driver, _DRIVER), "field is immutable")


V1 = Rules(
    validate=_validate,
    validate_update=_validate_update,
    update_needs_version=True,
    returns_deleted=True,
    table=Table(
        (
            NAME,
            Column("Drivers", lambda node, _: len(node["spec"]["drivers"] or ()), "integer"),
            AGE,
        )
    ),
)
