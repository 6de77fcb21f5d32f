"""From records, objects and statuses to responses, in the format that was asked for."""

from collections.abc import Sequence

import orjson

from ...domain.json_types import Json, Object
from ...domain.objects import status
from ...domain.objects.record import Record, encode_object, type_prefix
from ...domain.objects.status import Status
from ...domain.objects.wording import quote
from ...domain.routing.negotiation import JSON, METADATA, METADATA_LIST, TABLE, YAML, Format
from ...domain.routing.target import first, flag
from ...ports.kube_api import Headers, Response
from .call import Call
from .refusal import Refused

_HEADERS = {media: Headers({"Content-Type": media}) for media in (JSON, YAML)}
_TEXT = Headers({"Content-Type": "text/plain; charset=utf-8"})
_WARNINGS_LIMIT, _TRUNCATED_WARNING = 4096, 256


def text_reply(code: int, text: str) -> Response:
    return Response(code, _TEXT, text.encode())


NOT_FOUND_PAGE = text_reply(404, "404 page not found\n")


def json_reply(
    body: bytes, code: int = 200, media: str = JSON, *, pretty: bool = False
) -> Response:
    """`body` is JSON, which is sent as `media`."""
    if media == YAML:
        from ...domain.codec.yaml import write_yaml

        body = write_yaml(orjson.loads(body))
    elif pretty:
        body = orjson.dumps(orjson.loads(body), option=orjson.OPT_INDENT_2)
    return Response(code, _HEADERS[media], body)


def status_reply(refusal: Status, media: str = JSON) -> Response:
    response = json_reply(orjson.dumps(refusal.as_object()), refusal.code, media)
    if seconds := (refusal.details or {}).get("retryAfterSeconds"):
        return with_headers(response, [("Retry-After", str(seconds))])
    return response


def with_headers(response: Response, more: Sequence[tuple[str, str]]) -> Response:
    headers = Headers((*response.headers.pairs, *more))
    return Response(response.status, headers, response.body, response.stream)


def with_warnings(response: Response, warnings: Sequence[str]) -> Response:
    """Each warning once. Too many are shortened and then cut off, as the real server does."""
    texts = [text for text in dict.fromkeys(warnings) if text and text.isprintable()]
    if sum(map(len, texts)) > _WARNINGS_LIMIT:
        shortened, room = [], _WARNINGS_LIMIT
        for text in texts:
            if room > 0:
                shortened.append(text[:_TRUNCATED_WARNING])
                room -= len(shortened[-1])
        texts = shortened
    return with_headers(response, [("Warning", f"299 - {quote(text)}") for text in texts])


def plain_reply(call: Call, body: bytes, code: int = 200) -> Response:
    """For what has no other view, such as a `Status` of success."""
    return json_reply(body, code, call.format.media, pretty=flag(call.query, "pretty"))


def object_reply(call: Call, obj: Object, code: int = 200) -> Response:
    return body_reply(call, encode_object(obj), code)


def body_reply(call: Call, body: bytes, code: int = 200) -> Response:
    return plain_reply(call, viewed(call, body) if call.format.view else body, code)


def check_view(format_: Format, *, listing: bool) -> None:
    if format_.view == (METADATA if listing else METADATA_LIST):
        found = "is a list" if listing else "is not a list"
        message = f"you requested {format_.view}, but the requested object {found}"
        raise Refused(status.not_acceptable(message))


def viewed(call: Call, body: bytes, *, columns: bool = True) -> bytes:
    """One object as a Table or as its metadata."""
    obj = orjson.loads(body)
    if call.format.view != TABLE:
        return orjson.dumps(_partial(call, obj))
    version = obj["metadata"].get("resourceVersion")
    return _table(call, [obj], {"resourceVersion": version} if version else {}, columns)


def list_reply(call: Call, records: list[Record], metadata: Object) -> Response:
    if call.format.view:
        objects = [orjson.loads(record.body) for record in records]
        return plain_reply(call, viewed_list(call, objects, metadata))
    type_ = call.type
    opening = b'%b"metadata":%b,"items":[' % (
        type_prefix(type_.api_version, type_.list_kind),
        # The list of a custom resource always has this key.
        orjson.dumps({"continue": ""} | metadata if type_.definition else metadata),
    )
    if not records:
        return plain_reply(call, opening + b"]}")
    # Items of a built-in list carry no kind or apiVersion.
    skip = 1 if type_.definition else len(type_prefix(type_.api_version, type_.kind))
    parts: list[bytes | memoryview] = [memoryview(record.body)[skip:] for record in records]
    parts[0] = opening + b"{" + parts[0]
    parts[-1] = bytes(parts[-1]) + b"]}"
    return plain_reply(call, b",{".join(parts))


def viewed_list(call: Call, objects: list[Object], metadata: Object) -> bytes:
    if call.format.view == TABLE:
        return _table(call, objects, metadata, columns=True)
    items = [_partial(call, obj) for obj in objects] or None
    return orjson.dumps(_of_view(call, METADATA_LIST, metadata=metadata, items=items))


def _of_view(call: Call, kind: str, **fields: Json) -> Object:
    return {"kind": kind, "apiVersion": call.format.view_version, **fields}


def _partial(call: Call, obj: Object) -> Object:
    return _of_view(call, METADATA, metadata=obj["metadata"])


def _table(call: Call, objects: list[Object], metadata: Object, columns: bool) -> bytes:
    include = first(call.query, "includeObject") or "Metadata"
    if include not in ("Metadata", "Object", "None"):
        message = (
            "Unable to convert to Table as requested: includeObject: "
            f"Invalid value: {quote(include)}: must be 'Metadata', 'Object', 'None', or empty"
        )
        raise Refused(status.bad_request(message))
    shown = call.type
    if objects and objects[0]["kind"] != shown.kind:
        shown = call.plane.catalog.built_ins.kind(objects[0]["apiVersion"], objects[0]["kind"])
    table, now = shown.rules.table, call.plane.clock.now()

    def row(obj: Object) -> Object:
        cells: Object = {"cells": [column.cell(obj, now) for column in table.columns]}
        if table.row_conditions and (conditions := table.row_conditions(obj)):
            cells["conditions"] = conditions
        attached = (
            obj if include == "Object" else None if include == "None" else _partial(call, obj)
        )
        return cells | {"object": attached}

    definitions = [
        {key: value for key, value in column._asdict().items() if key != "cell"}
        for column in (table.columns if columns else ())
        if column.name
    ]
    rows = [row(obj) for obj in objects]
    return orjson.dumps(
        _of_view(call, TABLE, metadata=metadata, columnDefinitions=definitions or None, rows=rows)
    )
