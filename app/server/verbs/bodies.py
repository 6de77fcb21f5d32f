"""From a request's bytes to a well-typed object."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import orjson
from returns.result import Failure, Result, Success

from ....domain.codec.json import JsonDocument, decode_json
from ....domain.json_types import Json, Object
from ....domain.objects import status
from ....domain.objects.paths import dig
from ....domain.objects.status import Status
from ....domain.objects.wording import quote
from ....domain.patch.managers import Writer, track_update
from ....domain.routing.negotiation import JSON, PROTOBUF, YAML, media_type
from ....domain.routing.options import IGNORE, STRICT
from ....domain.schema.erased import Erased
from ....domain.schema.library import type_name
from ....domain.schema.reading import read
from ..call import Call
from ..catalog.resource_type import ResourceType
from ..refusal import Refused

_SHOWN_BYTES = 30
_NAME = str | None
_SCHEME = 'scheme "pkg/api/legacyscheme/scheme.go:30"'
# Versions that are no longer served, but are still read as their successors.
_STILL_TAKEN = {("policy/v1beta1", "Eviction"): "policy/v1"}


class Document(NamedTuple):
    """A decoded body, and what strict validation holds against it."""

    value: Json
    remarks: Sequence[str] = ()
    from_yaml: bool = False
    merged: bool = False  # by a strategic patch or an apply


class Proposal(NamedTuple):
    object: Object
    offered_managers: Json = None  # `managedFields` as they were sent
    erased: Sequence[Erased] = ()

    def tracked(self, writer: Writer, live: Object, obj: Object) -> "Proposal":
        """With `obj`, which was made from `object`, and the ownership that follows from it."""
        _, offered, erased = self
        return Proposal(track_update(writer, live, obj, offered, erased), offered, erased)


def _as_document(json: JsonDocument) -> Document:
    paths = json.duplicates
    return Document(json.value, paths and [f"duplicate field {quote(path)}" for path in paths])


def json_document(data: bytes) -> Result[Document, str]:
    return decode_json(data).map(_as_document)


def yaml_document(data: bytes) -> Result[Document, str]:
    """Most YAML that programs send is JSON, which is far quicker to read."""
    as_json = decode_json(data).value_or(None) if data.lstrip().startswith(b"{") else None
    is_plain = as_json and not as_json.duplicates and not _may_hold_long_key(data)
    if as_json and is_plain and not _may_hold_whole_float(as_json.value):
        return Success(Document(as_json.value))
    from ....domain.codec.yaml import read_yaml

    result = read_yaml(data)
    if isinstance(result, Failure):
        return Failure(result.failure().message)
    yaml = result.unwrap()
    return Success(Document(yaml.value, yaml.duplicates, from_yaml=True))


def _may_hold_long_key(data: bytes) -> bool:
    """In YAML a key must end within 1024 characters."""
    parts = data.split(b'":')
    return max(map(len, parts)) > 1022 and any(
        len(part) > 1022 and b'"' not in part[-1023:] for part in parts
    )


def _may_hold_whole_float(value: Json) -> bool:
    """Read as YAML, `2.0` and `2e0` are the integer 2."""
    text = orjson.dumps(value)
    return b".0," in text or b".0}" in text or b".0]" in text


def _protobuf_document(call: Call, type_: ResourceType) -> Result[Document, str]:
    from ....domain.codec.protobuf import decode_protobuf, open_envelope

    opened = open_envelope(call.request.body)
    if isinstance(opened, Failure):
        return opened
    api_version, kind, content = opened.unwrap()
    names = {"apiVersion": api_version, "kind": kind}
    if kind not in ("", type_.kind):
        return Success(Document(names))
    library = call.plane.catalog.built_ins.library
    decoded = decode_protobuf(library, type_name(type_.api_version, type_.kind), content)
    return decoded.map(lambda fields: Document(fields | names))


def decode_body(call: Call, type_: ResourceType) -> Result[Document, str]:
    media = media_type(call.request.headers.text("Content-Type")) or JSON
    accepted = (JSON, YAML) if type_.definition else (JSON, YAML, PROTOBUF)
    if media not in accepted:
        raise Refused(status.unsupported_media(accepted))
    if media == PROTOBUF:
        return _protobuf_document(call, type_)
    if media == YAML:
        return yaml_document(call.request.body)
    return json_document(call.request.body).alt(
        lambda why: f"couldn't get version/kind; json parse error: {why}"
    )


def _unrecognized(type_: ResourceType, why: str, body: bytes) -> Refused:
    start = body[:_SHOWN_BYTES]
    shown = start.decode(errors="replace") if start.startswith(b"{") else start.hex() or "<empty>"
    more = " ..." if len(body) > _SHOWN_BYTES else ""
    message = f"the object provided is unrecognized (must be of type {type_.kind}): {why}"
    return Refused(status.bad_request(f"{message} ({shown}{more})"))


def unregistered(api_version: str, kind: str) -> str:
    return f"no kind {quote(kind)} is registered for version {quote(api_version)} in {_SCHEME}"


def read_body(call: Call, validation: str, type_: ResourceType | None = None) -> Proposal:
    """The request's object, as `type_` or else as the resource's own type."""
    type_ = type_ or call.type
    decoded = decode_body(call, type_)
    if isinstance(decoded, Failure):
        raise _unrecognized(type_, decoded.failure(), call.request.body)
    document = decoded.unwrap()
    value = {} if document.value is None else document.value
    if type(value) is not dict or not (
        isinstance(value.get("apiVersion"), _NAME) and isinstance(value.get("kind"), _NAME)
    ):
        why = (
            "couldn't get version/kind; json parse error: not an object with a kind and apiVersion"
        )
        raise _unrecognized(type_, why, call.request.body)
    if type_.definition and not value.get("kind"):
        why = f"Object 'Kind' is missing in '{call.request.body.decode(errors='replace')}'"
        raise _unrecognized(type_, why, call.request.body)
    assumed = "" if type_.definition else type_.api_version
    api_version, kind = value.get("apiVersion") or assumed, value.get("kind") or type_.kind
    api_version = _STILL_TAKEN.get((api_version, kind), api_version)

    def unusable(why: str) -> Status:
        version = quote(api_version.rpartition("/")[2])
        return status.bad_request(
            f"{kind} in version {version} cannot be handled as a {type_.kind}: {why}"
        )

    if not type_.definition and (api_version, kind) != (type_.api_version, type_.kind):
        raise Refused(unusable(unregistered(api_version, kind)))
    if api_version != type_.api_version:
        message = (
            f"the API version in the data ({api_version}) does not match "
            f"the expected API version ({type_.api_version})"
        )
        raise Refused(status.bad_request(message))
    named = Document(value | {"apiVersion": api_version, "kind": kind}, *document[1:])
    return conform(call, type_, named, validation, unusable)


def conform(
    call: Call,
    type_: ResourceType,
    document: Document,
    validation: str,
    unusable: Callable[[str], Status],
) -> Proposal:
    """Read a document as `type_`, and deal with unknown and repeated fields as asked."""
    reader = type_.merge_reader if document.merged else type_.reader
    result = read(reader, document.value, converting=document.merged and not type_.definition)
    if isinstance(result, Failure):
        raise Refused(unusable(result.failure()))
    obj, unknown, erased = result.unwrap()
    if (unknown or document.remarks) and validation != IGNORE:
        remarks = list(document.remarks)
        unknown = sorted(unknown) if document.from_yaml or type_.definition else unknown
        strangers = [f"unknown field {quote(path)}" for path in unknown]
        if validation == STRICT:
            if remarks and document.from_yaml:
                remarks = [yaml_errors(remarks)]
            raise Refused(unusable(f"strict decoding error: {', '.join(remarks + strangers)}"))
        call.warnings += remarks + strangers
    offered = dig(obj, "metadata", "managedFields")
    if offered is None and not type_.definition:
        offered = [] if dig(document.value, "metadata", "managedFields") == [] else None
    return Proposal(obj if "metadata" in obj else {**obj, "metadata": {}}, offered, erased)


def yaml_errors(remarks: Sequence[str]) -> str:
    return "\n  ".join(["yaml: unmarshal errors:", *remarks])
