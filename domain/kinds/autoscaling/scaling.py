"""The `scale` subresource: an object seen as a `Scale`, and a changed `Scale` put back.

Who owns the object's number of replicas is carried both ways, so that applying a `Scale` meets the
same conflicts as applying the object.
"""

from returns.result import Failure, Result, Success

from ...json_types import Object
from ...objects import status
from ...objects.field_errors import non_negative
from ...objects.paths import dig, put, with_metadata
from ...objects.status import Status, Subject
from ...patch.field_set import difference, intersection, of_paths, union
from ...patch.managers import UPDATE, Holding, Ledger, Manager, ledger_of, with_ledger
from ..rules import Scaling

_VERSION = "autoscaling/v1"
_REPLICAS = of_paths([("spec", "replicas")])
_LACKING = -(2**31)  # what a patch finds where the object has no number
_SHOWN_METADATA = ("name", "namespace", "uid", "resourceVersion", "creationTimestamp")


def _on_scale(manager: Manager) -> Manager:
    """An updater is another manager in another version, so it comes back as an entry of its own."""
    return manager._replace(api_version=_VERSION) if manager.operation == UPDATE else manager


def scale_of(obj: Object, scaling: Scaling) -> Result[Object, Status]:
    wanted, observed = dig(obj, *scaling.wanted), dig(obj, *scaling.observed) or 0
    if type(wanted or 0) is not int or type(observed) is not int:
        return Failure(status.internal_error("the replicas field does not hold an integer"))
    if wanted is None and scaling.may_lack_replicas:
        wanted = _LACKING
    selector, metadata = scaling.selector(obj), obj["metadata"]
    scale = {
        "apiVersion": _VERSION,
        "kind": "Scale",
        "metadata": {key: metadata[key] for key in _SHOWN_METADATA if key in metadata},
        "spec": {"replicas": wanted} if wanted else {},
        "status": {"replicas": observed} | ({"selector": selector} if selector else {}),
    }
    path = of_paths([scaling.wanted])
    owners = {
        _on_scale(manager): held._replace(fields=_REPLICAS, api_version=_VERSION)
        for manager, held in ledger_of(obj).items()
        if intersection(held.fields, path)
    }
    return Success(with_ledger(scale, owners))


def _field(scaling: Scaling) -> str:
    return f'the spec replicas field ".{".".join(scaling.wanted)}"'


def readable(scale: Object, scaling: Scaling) -> Result[Object, Status]:
    """An object that lacks its number can be scaled, but has no `Scale` to get."""
    if scale["spec"].get("replicas") == _LACKING:
        return Failure(status.internal_error(f"{_field(scaling)} does not exist"))
    return Success(scale)


def with_scale(obj: Object, scale: Object, scaling: Scaling) -> Result[Object, Status]:
    replicas = scale["spec"].get("replicas", 0)
    if scaling.may_lack_replicas:
        if replicas == _LACKING:
            return Failure(status.bad_request(f"{_field(scaling)} cannot be empty"))
    elif errors := non_negative("spec.replicas", replicas):
        name = obj["metadata"]["name"]
        return Failure(status.invalid(Subject("autoscaling", "Scale"), name, errors))
    path, api_version = of_paths([scaling.wanted]), obj["apiVersion"]
    ledger: Ledger = {
        manager: held._replace(fields=difference(held.fields, path))
        for manager, held in ledger_of(obj).items()
    }
    for manager, held in ledger_of(scale).items():
        if not intersection(held.fields, _REPLICAS):
            continue
        kept = ledger.get(manager, Holding({}, api_version, None))
        # As on the real server, scaling never sets an entry's time.
        ledger[manager] = kept._replace(fields=union(kept.fields, path))
    version = scale["metadata"].get("resourceVersion") or obj["metadata"]["resourceVersion"]
    scaled = with_metadata(put(obj, scaling.wanted, replicas), resourceVersion=version)
    return Success(with_ledger(scaled, ledger))
