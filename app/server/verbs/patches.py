"""PATCH, in its four kinds."""

from collections.abc import Callable

from returns.result import Failure

from ....domain.codec.json import encode_json
from ....domain.json_types import Json, Object
from ....domain.kinds.preparation import without_server_fields
from ....domain.objects import status
from ....domain.objects.field_errors import invalid
from ....domain.objects.paths import dig
from ....domain.objects.status import Status, Subject
from ....domain.objects.wording import go_value, quote
from ....domain.patch.apply import apply
from ....domain.patch.json_patch import apply_json_patch
from ....domain.patch.managers import track_update
from ....domain.patch.merge_patch import apply_merge_patch
from ....domain.patch.strategic import apply_strategic_patch
from ....domain.routing.negotiation import media_type
from ....domain.routing.options import IGNORE, STRICT, WARN, WriteOptions
from ....ports.kube_api import Response
from ..call import Call
from ..refusal import Refused, or_refuse
from . import pipeline
from .bodies import Document, conform, json_document, yaml_document, yaml_errors
from .views import View, view_of
from .writes import at_url, options_of, written_reply

JSON_PATCH, MERGE = "application/json-patch+json", "application/merge-patch+json"
STRATEGIC, APPLY = "application/strategic-merge-patch+json", "application/apply-patch+yaml"
_REJECTED = Status(
    422, "Invalid", "the server rejected our request due to an error in our request", {}
)


def patch(call: Call) -> Response:
    media = media_type(call.request.headers.text("Content-Type"))
    if call.type.definition and media not in (JSON_PATCH, MERGE, APPLY):
        raise Refused(status.unsupported_media((JSON_PATCH, MERGE, APPLY)))
    if media not in (JSON_PATCH, MERGE, STRATEGIC, APPLY):
        raise Refused(Status(415, "UnsupportedMediaType", "415: Unsupported Media Type", {}))
    options, view = options_of(call, "PatchOptions", applying=media == APPLY), view_of(call)
    if media == APPLY:
        return written_reply(call, _apply(view, options))
    return written_reply(call, pipeline.update(call, options, _patcher(view, options, media)))


def _not_a_map(value: Json) -> str:
    found = {list: "array", str: "string", bool: "bool"}.get(type(value), "number")
    return f"json: cannot unmarshal {found} into Go value of type map[string]interface {{}}"


def _decode_patch(body: bytes, media: str) -> Document:
    lead = "" if media == STRATEGIC else "error decoding patch: "
    document = or_refuse(json_document(body).alt(lambda why: status.bad_request(lead + why)))
    if media != JSON_PATCH and type(document.value) is not dict:
        raise Refused(status.bad_request(lead + _not_a_map(document.value)))
    return document


def _json_patched(live: Object, operations: Json) -> Json:
    result = apply_json_patch(live, operations)
    if not isinstance(result, Failure):
        return result.unwrap()
    error = result.failure()
    if error.too_large:
        raise Refused(status.too_large(error.message))
    raise Refused(status.bad_request(error.message) if error.malformed else _REJECTED)


def _patcher(view: View, options: WriteOptions, media: str) -> Callable[[Object], Object]:
    call, type_ = view.call, view.type
    writer = view.writer(options.manager)

    def propose(live: Object) -> Object:
        document = _decode_patch(call.request.body, media)
        if media == STRATEGIC:
            patched = or_refuse(apply_strategic_patch(type_.shape, live, document.value))
        elif media == MERGE:
            patched = apply_merge_patch(live, document.value)
        else:
            patched = _json_patched(live, document.value)

        def unusable(why: str) -> Status:
            shown = (
                go_value(document.value) if media == STRATEGIC else encode_json(patched).decode()
            )
            return status.invalid(Subject("", ""), "", [invalid("patch", shown, why)])

        if type(patched) is not dict:
            raise Refused(unusable(_not_a_map(patched)))
        names = {"apiVersion": type_.api_version, "kind": type_.kind}
        found = {key: patched.get(key) or value for key, value in names.items()}
        if found != names and media != STRATEGIC:
            kind, version = (quote(str(found[key])) for key in ("kind", "apiVersion"))
            raise Refused(unusable(f"no kind {kind} is registered for version {version}"))
        named = Document(patched | names, document.remarks)
        obj, offered = conform(call, type_, named, options.validation, unusable)
        return track_update(writer, live, at_url(call, obj), offered)

    return propose


def _configuration(view: View, validation: str) -> Object:
    document = or_refuse(
        yaml_document(view.call.request.body).alt(
            lambda why: status.bad_request(
                f"error decoding YAML: error converting YAML to JSON: {why}"
            )
        )
    )
    config = {} if document.value is None else document.value
    if type(config) is not dict:
        why = f"error unmarshaling JSON: while decoding JSON: {_not_a_map(config)}"
        raise Refused(status.bad_request(f"error decoding YAML: {why}"))
    api_version, kind = config.get("apiVersion") or "", config.get("kind") or ""
    if (api_version, kind) != (view.type.api_version, view.type.kind):
        group, _, version = str(api_version).rpartition("/")
        raise Refused(status.bad_request(f"invalid object type: {group}/{version}, Kind={kind}"))
    if document.remarks and validation == STRICT:
        why = f"error converting YAML to JSON: {yaml_errors(document.remarks)}"
        raise Refused(status.bad_request(f"error strict decoding YAML: {why}"))
    if validation == WARN:
        view.call.warnings += document.remarks
    return config


def _apply(view: View, options: WriteOptions) -> pipeline.Written:
    call, type_ = view.call, view.type
    config, writer = _configuration(view, options.validation), view.writer(options.manager)

    def unusable(why: str) -> Status:
        return status.failure(f"failed to convert new object to proper version: {why}")

    def propose(live: Object) -> Object:
        merged = or_refuse(apply(writer, type_.blank, live, config, force=options.force))
        return at_url(call, conform(call, type_, Document(merged), IGNORE, unusable).object)

    def propose_new() -> Object:
        obj = propose(type_.blank)
        if uid := dig(obj, "metadata", "uid"):
            why = (
                f"uid mismatch: the provided object specified uid {uid}, "
                "and no existing object was found"
            )
            raise Refused(status.conflict(type_.subject, call.name, why))
        return without_server_fields(obj)

    return pipeline.update(call, options, propose, None if call.subresource else propose_new)
