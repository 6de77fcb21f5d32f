"""Event, in the form that is stored. `events.k8s.io` serves the same objects."""

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, invalid, required
from ..checks import named
from ..rules import Rules, text_at
from ..tables import NAME, Column, Table, since

REFERENCE_FIELDS = (
    "kind",
    "namespace",
    "name",
    "uid",
    "apiVersion",
    "resourceVersion",
    "fieldPath",
)
_MOST_BYTES = {"reportingInstance": 128, "action": 128, "reason": 128, "message": 1024}


def validate_event(event: Object, controller_path: str = "reportingComponent") -> Errors:
    """Having an `eventTime` marks an event as of the newer sort, which must say more."""
    home = event["metadata"].get("namespace", "")
    subject_home = event["involvedObject"].get("namespace", "")
    if event["eventTime"]:
        agree = bool(subject_home) or home in ("default", "kube-system")
    else:
        agree = home == (subject_home or "default")
    if not agree:
        yield invalid("involvedObject.namespace", subject_home, "does not match event.namespace")
    if not event["eventTime"]:
        return
    if not event["reportingComponent"]:
        yield required(controller_path)
    yield from named(controller_path, event["reportingComponent"], names.qualified_name)
    for key, most in _MOST_BYTES.items():
        if not event.get(key) and key != "message":
            yield required(key)
        elif len(event.get(key, "").encode()) > most:
            yield invalid(key, "", f"can have at most {most} characters")


def _component(event: Object) -> str:
    return event["source"].get("component") or event["reportingComponent"]


def _first_seen(event: Object, now: float) -> str:
    return since(event["firstTimestamp"] or event["eventTime"], now)


def _last_seen(event: Object, now: float) -> str:
    if "series" in event:
        return since(event["series"]["lastObservedTime"], now)
    return since(event["lastTimestamp"] or event["firstTimestamp"] or event["eventTime"], now)


def _subject(event: Object, _: float) -> str:
    subject = event["involvedObject"]
    return subject.get("kind", "").lower() + (f"/{subject['name']}" if "name" in subject else "")


def _source(event: Object, _: float) -> str:
    instance = event["source"].get("host") or event["reportingInstance"]
    return _component(event) + (f", {instance}" if instance else "")


def _count(event: Object, _: float) -> int:
    return event["series"].get("count", 0) if "series" in event else event.get("count", 1)


V1 = Rules(
    name=names.path_segment,
    strict_finalizers=False,
    validate=validate_event,
    metadata_last=True,
    created_by_update=True,
    propagates=False,
    selectable={
        **{f"involvedObject.{key}": text_at("involvedObject", key) for key in REFERENCE_FIELDS},
        **{key: text_at(key) for key in ("reason", "reportingComponent", "type")},
        "source": _component,
    },
    table=Table(
        (
            Column("Last Seen", _last_seen),
            Column("Type", lambda event, _: event.get("type", "")),
            Column("Reason", lambda event, _: event.get("reason", "")),
            Column("Object", _subject),
            Column("Subobject", lambda e, _: e["involvedObject"].get("fieldPath", ""), priority=1),
            Column("Source", _source, priority=1),
            Column("Message", lambda event, _: event.get("message", "").strip()),
            Column("First Seen", _first_seen, priority=1),
            Column("Count", _count, priority=1),
            NAME._replace(priority=1),
        )
    ),
)
