"""The status of a resource claim: the devices it was given, and who uses them."""

from collections.abc import Collection
from functools import partial

from ...json_types import Json, Object
from ...objects import names
from ...objects.field_errors import Errors, duplicate, forbidden, invalid
from ...objects.ip import parse_cidr
from ...objects.paths import dig, put, without
from ...objects.wording import quote
from ..checks import (
    each,
    most_bytes,
    most_items,
    named,
    present,
    repeated,
    required_one_of,
    validate_conditions,
)
from ..core.pods.node_selector import validate_node_selector
from ..core.volumes.drivers import validate_driver_name
from ..rules import Occasion, with_old_metadata
from .layouts import ALLOCATION, DEVICE_IDENTITY, unchanged
from .parts import bounded, distinct, validate_embedded, validate_pool_name
from .requests import request_names, validate_request_configuration, validate_request_reference

_RESULTS = ("status", "allocation", "devices", "results")
_DISABLED = ("shareID", "consumedCapacity", "bindingConditions", "bindingFailureConditions")


def _identity(device: Object) -> tuple[str, ...]:
    return device["driver"], device["pool"], device["device"]


def _allocated(claim: Object) -> set[tuple[str, ...]]:
    return {_identity(result) for result in dig(claim, *_RESULTS) or ()}


def prepare_status(new: Object, old: Object, _: Occasion) -> Object:
    """What was said about a device goes when the device is given back."""
    new = put(with_old_metadata(new, old), ("status", "allocation", "allocationTimestamp"), None)
    if results := dig(new, *_RESULTS):
        new = put(new, _RESULTS, [without(result, *_DISABLED) for result in results])
    released = _allocated(old) - _allocated(new)
    reports = [
        without(report, *_DISABLED)
        for report in new["status"].get("devices", ())
        if _identity(report) not in released
    ]
    return put(new, ("status", "devices"), reports or None)


def _device(device: Object, path: str) -> Errors:
    yield from validate_driver_name(device["driver"], f"{path}.driver")
    yield from validate_pool_name(device["pool"], f"{path}.pool")
    yield from named(f"{path}.device", device["device"], names.dns_label)


def _result(known: Collection[str], result: Object, path: str) -> Errors:
    yield from validate_request_reference(known, result["request"], f"{path}.request")
    yield from _device(result, path)


def _configuration(known: Collection[str], config: Object, path: str) -> Errors:
    yield from required_one_of(f"{path}.source", config["source"], ("FromClaim", "FromClass"))
    yield from validate_request_configuration(known, config, path)


def _allocation(allocation: Object, known: Collection[str]) -> Errors:
    devices, at = allocation["devices"], "status.allocation.devices"
    yield from bounded(f"{at}.results", devices.get("results"), partial(_result, known))
    yield from bounded(f"{at}.config", devices.get("config"), partial(_configuration, known), 64)
    if "nodeSelector" in allocation:
        yield from validate_node_selector(
            allocation["nodeSelector"], "status.allocation.nodeSelector"
        )


def _interface_address(text: str, path: str) -> Errors:
    network = parse_cidr(text)
    if network is None:
        detail = "must be a valid address in CIDR form, (e.g. 10.9.8.7/24 or 2001:db8::1/64)"
        yield invalid(path, text, detail)
    elif text != (canonical := f"{network.address}/{network.length}"):
        yield invalid(path, text, f"must be in canonical form ({quote(canonical)})")


def _report(report: Object, path: str) -> Errors:
    yield from _device(report, path)
    yield from most_items(f"{path}.conditions", report["conditions"], 8)
    yield from validate_conditions(report["conditions"], f"{path}.conditions")
    if "data" in report:
        yield from validate_embedded(report["data"], f"{path}.data")
    network, at = report.get("networkData", {}), f"{path}.networkData"
    yield from most_bytes(f"{at}.interfaceName", network.get("interfaceName"), 256)
    yield from most_bytes(f"{at}.hardwareAddress", network.get("hardwareAddress"), 128)
    yield from distinct(f"{at}.ips", network.get("ips"), _interface_address, 16)


def _reports(claim: Object) -> Errors:
    allocated = _allocated(claim)
    seen: set[Json] = set()
    for at, report in each("status.devices", claim["status"].get("devices")):
        yield from _report(report, at)
        identity = _identity(report)
        if identity not in allocated:
            yield invalid(at, DEVICE_IDENTITY, "must be an allocated device in the claim")
        if repeated(seen, identity):
            yield duplicate(f"{at}.deviceID", DEVICE_IDENTITY)


def _consumer(consumer: Object, path: str) -> Errors:
    for key in ("resource", "name", "uid"):
        yield from present(f"{path}.{key}", consumer[key])


def validate_status(new: Object, old: Object) -> Errors:
    status, before, at = new["status"], old["status"], "status.reservedFor"
    consumers, allocation = status.get("reservedFor", ()), status.get("allocation")
    yield from distinct(at, consumers, _consumer, 256, "uid")
    yield from _reports(new)
    joining = any(consumer not in before.get("reservedFor", ()) for consumer in consumers)
    if consumers and allocation is None:
        yield forbidden(at, "may not be specified when `allocated` is not set")
    elif joining and "deletionTimestamp" in old["metadata"]:
        detail = "`deallocationRequested` or `deletionTimestamp` are set"
        yield forbidden(at, f"new entries may not be added while {detail}")
    if allocation is not None and "allocation" in before:
        yield from unchanged("status.allocation", allocation, before["allocation"], ALLOCATION)
    elif allocation is not None:
        yield from _allocation(allocation, request_names(new["spec"]))
