"""Who may lead, by a Lease.

Replicas' clocks are never compared. A lease has lapsed once a candidate has itself seen it
unchanged for its duration.
"""

from math import ceil

from ..json_types import Object
from ..objects.paths import dig
from ..objects.times import format_time


def may_claim(lease: Object | None, identity: str, unchanged_for: float) -> bool:
    holder = dig(lease, "spec", "holderIdentity")
    duration = dig(lease, "spec", "leaseDurationSeconds") or 0
    return not holder or holder == identity or unchanged_for >= duration


def claimed(lease: Object, identity: str, duration: float, now: float) -> Object:
    """`lease`, taken or renewed."""
    spec, time = lease.get("spec") or {}, format_time(now, micro=True)
    if spec.get("holderIdentity") != identity:
        transitions = spec.get("leaseTransitions", 0) + 1 if spec else 0
        spec = spec | {"acquireTime": time, "leaseTransitions": transitions}
    held = {"holderIdentity": identity, "leaseDurationSeconds": ceil(duration), "renewTime": time}
    return lease | {"spec": spec | held}


def released(lease: Object) -> Object:
    return lease | {"spec": lease["spec"] | {"holderIdentity": "", "leaseDurationSeconds": 1}}
