"""POST and PUT."""

from ....domain.json_types import Object
from ....domain.kinds.preparation import without_server_fields
from ....domain.objects import status
from ....domain.routing.options import WriteOptions, write_options
from ....ports.kube_api import Response
from ..call import Call
from ..refusal import Refused, or_refuse
from ..replies import body_reply
from . import pipeline
from .bodies import Proposal, read_body
from .views import view_of


def options_of(call: Call, kind: str, *, applying: bool = False) -> WriteOptions:
    agent = call.request.headers.text("User-Agent")
    return or_refuse(write_options(call.query, kind, agent, applying=applying))


def written_reply(call: Call, written: pipeline.Written) -> Response:
    return body_reply(call, written.body, 201 if written.created else 200)


def at_url(call: Call, obj: Object) -> Object:
    """The object, provided that it is the one that the URL names."""
    obj = pipeline.in_namespace(call, obj)
    name = obj["metadata"].get("name")
    if not name:
        why = f"({call.name} based on URL) was undeterminable: name must be provided"
    elif name != call.name:
        why = f"({name}) does not match the name on the URL ({call.name})"
    else:
        return obj
    raise Refused(status.bad_request(f"the name of the object {why}"))


def create(call: Call) -> Response:
    options = options_of(call, "CreateOptions")
    sent = read_body(call, options.validation)
    obj = without_server_fields(pipeline.in_namespace(call, sent.object))
    sent = sent.tracked(view_of(call).writer(options.manager), call.type.blank, obj)
    return written_reply(call, pipeline.create(call, options, sent))


def update(call: Call) -> Response:
    options, view = options_of(call, "UpdateOptions"), view_of(call)
    sent = read_body(call, options.validation, view.type)
    obj, writer = at_url(call, sent.object), view.writer(options.manager)

    def propose(live: Object) -> Proposal:
        check_stored(call, obj, live)
        return sent.tracked(writer, live, obj)

    written = pipeline.update(call, options, propose, may_create=call.type.rules.created_by_update)
    return written_reply(call, written)


def check_stored(call: Call, obj: Object, live: Object, field: str = "uid") -> None:
    """If `obj` gives this field of its metadata, `live` must have the same."""
    wanted, found = obj["metadata"].get(field), live["metadata"].get(field, "")
    if wanted and wanted != found:
        group = call.type.group if call.type.definition else ""
        parts = ("/registry", group, call.type.plural, call.namespace, call.name)
        key = "/".join(filter(None, parts))
        label = "UID" if field == "uid" else "ResourceVersion"
        why = (
            f"StorageError: invalid object, Code: 4, Key: {key}, ResourceVersion: 0, "
            "AdditionalErrorMsg: Precondition failed: "
            f"{label} in precondition: {wanted}, {label} in object meta: {found}"
        )
        raise Refused(status.conflict(call.type.subject, call.name, why))
