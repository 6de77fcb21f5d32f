"""Events: a repeat raises a count, and a flood about one object is cut off."""

from ..json_types import Object
from ..objects.times import format_time
from .retries import Bucket

# For each object and type of event.
ALLOWANCE = Bucket(rate=1 / 300, burst=25)
_LONGEST_NAME = 253


def new_event(
    about: Object, type_: str, reason: str, message: str, source: str, now: float, stamp: int
) -> Object:
    """`stamp` is the time in nanoseconds, or a little later, and differs for each event."""
    metadata, time, suffix = about["metadata"], format_time(int(now)), f".{stamp:x}"
    reference = {key: about[key] for key in ("apiVersion", "kind")} | {
        key: metadata[key]
        for key in ("namespace", "name", "uid", "resourceVersion")
        if key in metadata
    }
    return {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {
            "name": metadata["name"][: _LONGEST_NAME - len(suffix)] + suffix,
            "namespace": metadata.get("namespace") or "default",
        },
        "involvedObject": reference,
        "reason": reason,
        "message": message,
        "source": {"component": source},
        "firstTimestamp": time,
        "lastTimestamp": time,
        "count": 1,
        "type": type_,
        "reportingComponent": source,
    }


def repetition(event: Object, now: float) -> Object:
    """The patch that says that `event` has happened once more."""
    return {"count": event["count"] + 1, "lastTimestamp": format_time(int(now))}
