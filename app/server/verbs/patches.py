"""PATCH, in its four kinds."""

from collections.abc import Callable
from functools import partial

from returns.result import Failure, Result, Success

from ....domain.codec.json import encode_json
from ....domain.json_types import Json, Object
from ....domain.objects import status
from ....domain.objects.field_errors import invalid
from ....domain.objects.paths import dig, with_metadata
from ....domain.objects.status import Status, Subject
from ....domain.objects.wording import go_value, quote
from ....domain.patch.apply import apply, title
from ....domain.patch.json_patch import apply_json_patch
from ....domain.patch.merge_patch import apply_merge_patch
from ....domain.patch.strategic import apply_strategic_patch
from ....domain.routing.negotiation import media_type
from ....domain.routing.options import IGNORE, STRICT, WARN, WriteOptions
from ....ports.kube_api import Response
from ..call import Call
from ..catalog.resource_type import ResourceType
from ..refusal import Refused, or_refuse
from . import pipeline
from .bodies import (
    Document,
    Proposal,
    conform,
    json_document,
    unregistered,
    yaml_document,
    yaml_errors,
)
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
    if media == JSON_PATCH:
        return document._replace(remarks=_json_patch_remarks(document))
    if media == STRATEGIC and document.value is None:
        return Document({})
    if type(document.value) is not dict:
        raise Refused(status.bad_request(lead + _not_a_map(document.value)))
    return document


def _json_patch_remarks(document: Document) -> list[str]:
    operations = document.value if type(document.value) is list else ()
    unknown = [
        f"unknown field {quote(f'[{index}].{key}')}"
        for index, operation in enumerate(operations)
        for key in (operation if type(operation) is dict else ())
        if key not in ("op", "path", "from", "value")
    ]
    return [f"json patch {remark}" for remark in (*unknown, *document.remarks)]


def _json_patched(live: Object, operations: Json) -> Json:
    result = apply_json_patch(live, operations)
    if not isinstance(result, Failure):
        return result.unwrap()
    error = result.failure()
    if error.too_large:
        raise Refused(status.too_large(error.message))
    raise Refused(status.bad_request(error.message) if error.malformed else _REJECTED)


def _names(type_: ResourceType, patched: Object, media: str) -> Result[Object, str]:
    """The `apiVersion` and `kind` with which a patched object is read."""
    own = {"apiVersion": type_.api_version, "kind": type_.kind}
    given = {key: "" if patched.get(key) is None else patched[key] for key in own}
    if type_.definition:  # Validation says what is wrong with any other names.
        if not given["kind"] or type(given["kind"]) is not str:
            return Failure(f"Object 'Kind' is missing in '{encode_json(patched).decode()}'")
        return Success(given)
    if any(type(name) is not str for name in given.values()):
        return Success(given)  # The reader refuses it.
    found = {key: given[key] or name for key, name in own.items()}
    is_usable = found == own or media == STRATEGIC
    return Success(own) if is_usable else Failure(unregistered(*found.values()))


def _patcher(view: View, options: WriteOptions, media: str) -> Callable[[Object], Proposal]:
    call, type_ = view.call, view.type
    writer = view.writer(options.manager)

    def propose(live: Object) -> Proposal:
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
        names = or_refuse(_names(type_, patched, media).alt(unusable))
        named = Document(patched | names, document.remarks, merged=media == STRATEGIC)
        if not (patched.get("apiVersion") or type_.definition or media == STRATEGIC):
            named = Document(names)  # The real server then recognizes none of its fields.
        sent = conform(call, type_, named, options.validation, unusable)
        return sent.tracked(writer, live, at_url(call, sent.object))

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


def _refuse_applied_scale(config: Object, live: Object, merged: Object) -> None:
    """The real server has this fault, so a client that scaled in this way would fail there."""
    if "managedFields" not in live["metadata"]:
        lead = "failed to create manager for existing fields: failed to convert live object"
        subject = "/; autoscaling/v1, Kind=Scale"
    elif with_metadata(merged, managedFields=None) != with_metadata(live, managedFields=None):
        lead, subject = "failed to convert new object", title(config)
    else:
        return
    why = "request to convert CR to an invalid group/version: autoscaling/v1"
    raise Refused(status.failure(f"{lead} ({subject}) to proper version: {why}"))


def _unconvertible(config: Object, why: str) -> Status:
    name = title(config)
    why = f"unable to convert unstructured object to {name.partition('; ')[2]}: {why}"
    return status.failure(f"failed to convert new object ({name}) to proper version: {why}")


def _apply(view: View, options: WriteOptions) -> pipeline.Written:
    call, type_ = view.call, view.type
    writer = view.writer(options.manager)

    def propose(live: Object) -> Proposal:
        config = _configuration(view, options.validation)
        scales_custom = call.type.definition and call.subresource == "scale"
        if scales_custom:
            _refuse_applied_scale(config, live, live)
        merged = or_refuse(apply(writer, type_.blank, live, config, force=options.force))
        if scales_custom:
            _refuse_applied_scale(config, live, merged)
        unusable = partial(_unconvertible, config)
        sent = conform(call, type_, Document(merged, merged=True), IGNORE, unusable)
        obj = at_url(call, sent.object)
        if live is call.type.blank and (uid := dig(obj, "metadata", "uid")):
            why = (
                f"uid mismatch: the provided object specified uid {uid}, "
                "and no existing object was found"
            )
            raise Refused(status.conflict(type_.subject, call.name, why))
        return sent._replace(object=obj)

    may_create = not call.subresource or call.type.rules.created_by_update
    return pipeline.update(call, options, propose, may_create=may_create)
