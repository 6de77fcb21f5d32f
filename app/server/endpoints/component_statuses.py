"""`componentstatuses`, which are made up on each read. Here all parts live or die together."""

from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.record import Record, encode_object
from ....ports.kube_api import Response
from ..call import Call
from ..refusal import Refused
from ..replies import list_reply, object_reply

_COMPONENTS = ("controller-manager", "etcd-0", "scheduler")


def _healthy(call: Call, name: str) -> Object:
    conditions = [{"type": "Healthy", "status": "True", "message": "ok"}]
    return call.type.blank | {"metadata": {"name": name}, "conditions": conditions}


def serve(call: Call) -> Response:
    if call.name in _COMPONENTS:
        return object_reply(call, _healthy(call, call.name))
    if call.name:
        raise Refused(status.not_found(call.type.subject, call.name))
    records = [Record("", n, 0, encode_object(_healthy(call, n)), {}, (), "") for n in _COMPONENTS]
    return list_reply(call, records, {})
