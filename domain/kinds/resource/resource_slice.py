"""ResourceSlice."""

import re

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, immutable, invalid, required
from ...objects.paths import dig, with_metadata, without
from ..checks import most_bytes, named, positive
from ..core.pods.node_selector import validate_node_selector
from ..core.volumes.drivers import validate_driver_name
from ..layouts import NODE_SELECTOR_TERM, Layout, laid_out
from ..rules import Occasion, Rules, spec, text_at
from ..tables import AGE, NAME, Column, Table
from .parts import (
    MOST,
    distinct,
    keeping,
    validate_attribute_name,
    validate_pool_name,
)

_NUMBER = "(0|[1-9][0-9]*)"
_PRERELEASE = f"({_NUMBER}|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_BUILD = "[0-9A-Za-z-]+"
_SEMVER = (
    rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(-{_PRERELEASE}(\.{_PRERELEASE})*)?(\+{_BUILD}(\.{_BUILD})*)?"
)
_ONE_PLACE = (
    "exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection` is required"
)
_LONGEST_KEY = 96
_ATTRIBUTE: Layout = {
    f"{key}={key.title()}Value": None for key in ("int", "bool", "string", "version")
}


def _enabled_device(device: Object) -> Object:
    device = keeping(device, "name", "attributes", "capacity")
    if capacity := device.get("capacity"):
        device["capacity"] = {name: keeping(size, "value") for name, size in capacity.items()}
    return device


def _without_disabled_fields(slice_: Object, *_: object) -> Object:
    enabled = without(slice_["spec"], "perDeviceNodeSelection", "sharedCounters")
    if devices := enabled.get("devices"):
        enabled["devices"] = [_enabled_device(device) for device in devices]
    return {**slice_, "spec": enabled}


def _prepare_update(new: Object, old: Object, _: Occasion) -> Object:
    """The server counts a change to the spec even if it then drops the fields that changed."""
    if new["spec"] != old["spec"]:
        new = with_metadata(new, generation=old["metadata"].get("generation", 0) + 1)
    return _without_disabled_fields(new)


def _attribute(attribute: Object, path: str) -> Errors:
    for key in ("string", "version"):
        yield from most_bytes(f"{path}.{key}", attribute.get(key), 64)
    if "version" in attribute and not re.fullmatch(_SEMVER, attribute["version"]):
        detail = "must be a string compatible with semver.org spec 2.0.0"
        yield invalid(f"{path}.version", attribute["version"], detail)
    if not attribute:
        yield required(path, "exactly one value must be specified")
    elif len(attribute) > 1:
        yield invalid(path, laid_out(attribute, _ATTRIBUTE), "exactly one value must be specified")


def _keyed(path: str, key: str) -> str:
    if len(key) > _LONGEST_KEY:
        key = f"{key[:47]}...{key[-46:]}"
    return f"{path}[{key}]"


def _device(device: Object, path: str) -> Errors:
    yield from named(f"{path}.name", device["name"], names.dns_label)
    attributes, capacity = device.get("attributes", {}), device.get("capacity", {})
    if (total := len(attributes) + len(capacity)) > MOST:
        detail = f"the total number of attributes and capacities must not exceed {MOST}"
        yield invalid(path, total, detail)
    for name, attribute in attributes.items():
        at = _keyed(f"{path}.attributes", name)
        yield from validate_attribute_name(name, at)
        yield from _attribute(attribute, at)
    for name in capacity:
        yield from validate_attribute_name(name, _keyed(f"{path}.capacity", name))


def _placement(given: Object) -> Errors:
    if given.get("nodeName") == "":
        yield invalid("spec.nodeName", "", "must be either unset or set to a non-empty string")
    yield from named("spec.nodeName", given.get("nodeName") or None, names.dns_subdomain)
    if selector := given.get("nodeSelector"):
        yield from validate_node_selector(selector, "spec.nodeSelector")
        if len((terms := selector["nodeSelectorTerms"]) or ()) != 1:
            detail = "must have exactly one node selector term"
            shown = laid_out(terms, NODE_SELECTOR_TERM)
            yield invalid("spec.nodeSelector.nodeSelectorTerms", shown, detail)
    if given.get("allNodes") is False:
        yield invalid("spec.allNodes", False, "must be either unset or set to true")
    chosen = [f"`{key}`" for key in ("nodeName", "nodeSelector", "allNodes") if given.get(key)]
    if not chosen:
        yield required("spec", _ONE_PLACE)
    elif len(chosen) > 1:
        shown = f"{{{', '.join(chosen)}}}"
        yield invalid("spec", shown, f"{_ONE_PLACE}, but multiple fields are set")


def _validate(slice_: Object) -> Errors:
    given, pool = slice_["spec"], slice_["spec"]["pool"]
    yield from validate_driver_name(given["driver"], "spec.driver")
    yield from validate_pool_name(pool["name"], "spec.pool.name")
    count = pool["resourceSliceCount"]
    yield from positive("spec.pool.resourceSliceCount", count, "must be greater than zero")
    if (generation := pool["generation"]) < 0:
        yield invalid("spec.pool.generation", generation, "must be greater than or equal to zero")
    yield from _placement(given)
    yield from distinct("spec.devices", given.get("devices"), _device, 128, "name")


def _validate_update(new: Object, old: Object) -> Errors:
    yield from _validate(new)
    for path in (("spec", "pool", "name"), ("spec", "driver"), ("spec", "nodeName")):
        yield from immutable(".".join(path), dig(new, *path), dig(old, *path))


V1 = Rules(
    prepare_create=_without_disabled_fields,
    prepare_update=_prepare_update,
    generation=spec,
    name_on_update=False,
    validate=_validate,
    validate_update=_validate_update,
    returns_deleted=True,
    selectable={
        "spec.nodeName": text_at("spec", "nodeName"),
        "spec.driver": text_at("spec", "driver"),
    },
    unselectable="field label not supported for resource.k8s.io/v1, Kind=ResourceSlice: {}",
    table=Table(
        (
            NAME,
            Column("Node", lambda obj, _: obj["spec"].get("nodeName", "")),
            Column("Driver", lambda obj, _: obj["spec"]["driver"]),
            Column("Pool", lambda obj, _: obj["spec"]["pool"]["name"]),
            AGE,
        )
    ),
)
