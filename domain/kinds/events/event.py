"""Event: the core group's events under other field names, and held to stricter rules.

Errors name a field as the core group does, whichever group was asked.
"""

from ...json_types import Json, Object
from ...objects import names
from ...objects.field_errors import Errors, invalid, invalid_each, required
from ...objects.paths import without
from ...objects.times import ZERO_TIME
from ..checks import named
from ..core import event as core
from ..rules import Conversion, Rules, text_at
from ..tables import Column, Table

_CORE_NAMES = {
    "regarding": "involvedObject",
    "note": "message",
    "reportingController": "reportingComponent",
    "deprecatedSource": "source",
    "deprecatedFirstTimestamp": "firstTimestamp",
    "deprecatedLastTimestamp": "lastTimestamp",
    "deprecatedCount": "count",
}
_OWN_NAMES = {theirs: ours for ours, theirs in _CORE_NAMES.items()}
# The core group writes these even when they are empty.
_REPORTER = {"reportingComponent": "", "reportingInstance": ""}
_DEPRECATED = ("firstTimestamp", "lastTimestamp", "count", "source")
# What an update may not change, with what a message shows for each when it is absent.
_FIXED: dict[str, Json] = {
    "involvedObject": {},
    "reason": "",
    "message": "",
    "source": {},
    "firstTimestamp": None,
    "lastTimestamp": None,
    "count": 0,
    "type": "",
    "eventTime": None,
    "action": "",
    "related": None,
    **_REPORTER,
}


def _to_core(event: Object) -> Object:
    stored = _REPORTER | {_CORE_NAMES.get(key, key): value for key, value in event.items()}
    if "series" in event and not event["series"]["count"]:
        stored["series"] = without(event["series"], "count")
    return stored | {"apiVersion": "v1"}


def _from_core(stored: Object) -> Object:
    event = {_OWN_NAMES.get(k, k): v for k, v in stored.items() if v or k not in _REPORTER}
    if "series" in stored:
        event["series"] = {"count": 0, **stored["series"]}
    return event | {"apiVersion": "events.k8s.io/v1"}


def _validate_series(event: Object) -> Errors:
    if "series" in event:
        if event["series"]["count"] < 2:
            yield invalid("series.count", "", "should be at least 2")
        if not event["series"]["lastObservedTime"]:
            yield required("series.lastObservedTime")


def _validate_new_metadata(metadata: Object) -> Errors:
    """Only on create: an event that the core group let in can still be updated here."""
    if prefix := metadata.get("generateName"):
        problems = names.as_prefix(names.dns_subdomain, prefix)
        yield from invalid_each("metadata.generateName", prefix, problems)
    yield from named("metadata.name", metadata.get("name"), names.dns_subdomain)


def _validate(event: Object) -> Errors:
    stored = _to_core(event)
    yield from _validate_new_metadata(event["metadata"])
    yield from core.validate_event(stored, "reportingController")
    yield from _validate_series(event)
    if not event["eventTime"]:
        yield required("eventTime")
    if (type_ := event.get("type", "")) not in ("Normal", "Warning"):
        yield invalid("type", "", f"has invalid value: {type_}")
    yield from (invalid(key, "", "needs to be unset") for key in _DEPRECATED if stored.get(key))


def _shown(key: str, value: Json) -> Json:
    if type(value) is not dict:
        return value
    fields = ("component", "host") if key == "source" else core.REFERENCE_FIELDS
    capitals = {"uid": "UID", "apiVersion": "APIVersion"}
    return {capitals.get(f, f[0].upper() + f[1:]): value.get(f, "") for f in fields}


def _validate_update(event: Object, old: Object) -> Errors:
    stored, before = _to_core(event), _to_core(old)
    yield from core.validate_event(stored, "reportingController")
    if event.get("series") != old.get("series"):
        yield from _validate_series(event)
    for key, zero in _FIXED.items():
        if stored.get(key) != before.get(key) and (stored.get(key) != ZERO_TIME or before.get(key)):
            path = "reportingController" if key == "reportingComponent" else key
            yield invalid(path, _shown(key, stored.get(key, zero)), "field is immutable")


def _through_core(column: Column) -> Column:
    return column._replace(cell=lambda event, now: column.cell(_to_core(event), now))


V1 = Rules(
    name=names.path_segment,
    validate=_validate,
    validate_update=_validate_update,
    as_sent=(("deprecatedFirstTimestamp",), ("deprecatedLastTimestamp",)),
    conversion=Conversion(stored_as="v1", to_stored=_to_core, from_stored=_from_core),
    created_by_update=True,
    propagates=False,
    selectable={
        **{f"regarding.{key}": text_at("regarding", key) for key in core.REFERENCE_FIELDS},
        **{key: text_at(key) for key in ("reason", "reportingController", "type")},
    },
    table=Table(tuple(map(_through_core, core.V1.table.columns))),
)
