"""Kubernetes' protobuf request bodies, decoded to JSON by the field numbers in the digests.

The wire cannot tell an unset field from a zero, so zeros are all kept here; the type's reader then
drops those that JSON would have left out.
"""

import binascii
import struct
from collections.abc import Iterator
from typing import NamedTuple

from returns.result import Failure, Result, Success

from ..json_types import Json, Object
from ..nesting import MAX_DEPTH
from ..objects.times import format_time
from ..schema.library import Field, TypeLibrary
from .json import TOO_DEEP, decode_json

_MAGIC = b"k8s\0"
_VARINT, _FIXED_64, _DELIMITED, _FIXED_32 = 0, 1, 2, 5
_SCHEMA = "apiextensions.v1.JSONSchemaProps"
_RAW_JSON = ("runtime.RawExtension", "meta.v1.FieldsV1", "apiextensions.v1.JSON")
# Messages that JSON shows as one of their fields: the first of these that is present.
_UNIONS = {
    f"{_SCHEMA}OrBool": (Field("schema", 2, _SCHEMA, ""), Field("allows", 1, "bool", "")),
    f"{_SCHEMA}OrArray": (Field("all", 2, f"[]{_SCHEMA}", ""), Field("one", 1, _SCHEMA, "")),
    f"{_SCHEMA}OrStringArray": (Field("names", 2, "[]string", ""), Field("one", 1, _SCHEMA, "")),
}


class _Malformed(Exception):
    pass


class Envelope(NamedTuple):
    api_version: str
    kind: str
    content: bytes


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for shift in range(0, 70, 7):
        if at >= len(data):
            raise _Malformed("unexpected EOF")
        byte, at = data[at], at + 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value & (2**64 - 1), at
    raise _Malformed("proto: integer overflow")


def _wire_fields(data: bytes) -> Iterator[tuple[int, int | bytes]]:
    at = 0
    while at < len(data):
        tag, at = _varint(data, at)
        number, wire_type = tag >> 3, tag & 7
        if not number or wire_type not in (_VARINT, _FIXED_64, _DELIMITED, _FIXED_32):
            raise _Malformed(f"proto: illegal tag {number} (wire type {wire_type})")
        if wire_type == _VARINT:
            value, at = _varint(data, at)
            yield number, value
            continue
        size = 8 if wire_type == _FIXED_64 else 4
        if wire_type == _DELIMITED:
            size, at = _varint(data, at)
        if at + size > len(data):
            raise _Malformed("unexpected EOF")
        yield number, data[at : at + size]
        at += size


def _bytes(raw: int | bytes) -> bytes:
    if isinstance(raw, int):
        raise _Malformed("proto: wrong wireType = 0 for a length-delimited field")
    return raw


def _text(raw: int | bytes) -> str:
    return _bytes(raw).decode(errors="replace")


def _signed(raw: int | bytes, bits: int = 64) -> int:
    if isinstance(raw, bytes):
        raise _Malformed("proto: wrong wireType = 2 for an integer field")
    value = raw & (2**bits - 1)
    return value - 2**bits if value >> bits - 1 else value


def _packed(data: bytes) -> Iterator[int]:
    at = 0
    while at < len(data):
        value, at = _varint(data, at)
        yield value


def _time(parts: dict[int, int | bytes], *, micro: bool) -> str | None:
    if not parts:
        return None
    micros = _signed(parts.get(2, 0), 32) // 1000 if micro else 0
    try:
        text = format_time(_signed(parts.get(1, 0)))
    except OverflowError:
        raise _Malformed("time is out of range") from None
    return f"{text[:-1]}.{micros % 10**6:06d}Z" if micro else text


def _raw_json(data: bytes) -> Json:
    document = decode_json(data or b"null")
    if isinstance(document, Failure):
        raise _Malformed(document.failure())
    return document.unwrap().value


def _scalar(type_: str, raw: int | bytes) -> Json:
    match type_:
        case "string":
            return _text(raw)
        case "bool":
            return bool(_signed(raw))
        case "int32" | "int64":
            return _signed(raw, int(type_[3:]))
        case "bytes":
            return binascii.b2a_base64(_bytes(raw), newline=False).decode()
    if len(_bytes(raw)) != 8 or not abs(number := struct.unpack("<d", _bytes(raw))[0]) < 1e309:
        raise _Malformed("proto: not a finite double")
    return number


class _Decoder:
    def __init__(self, library: TypeLibrary) -> None:
        self._library = library

    def value(self, type_: str, raw: int | bytes, depth: int) -> Json:
        if type_ == "[]string":  # a list inside a map travels in a message of its own
            return [_text(item) for _, item in _wire_fields(_bytes(raw))]
        if "." not in type_:
            return _scalar(type_, raw)
        if depth > MAX_DEPTH:
            raise _Malformed(TOO_DEEP)
        if type_ in _UNIONS:
            found = self._message(_UNIONS[type_], _bytes(raw), depth)
            return next((found[f.name] for f in _UNIONS[type_] if f.name in found), None)
        if self._library.is_struct(type_):
            return self._message(self._library.declared_fields(type_), _bytes(raw), depth)
        parts = dict(_wire_fields(_bytes(raw)))
        if type_ in _RAW_JSON:
            return _raw_json(_bytes(parts.get(1, b"")))
        if type_ == "resource.Quantity":
            return _text(parts.get(1, b"0"))
        if type_ == "intstr.IntOrString":
            return _text(parts.get(3, b"")) if parts.get(1) else _signed(parts.get(2, 0), 32)
        return _time(parts, micro=type_ == "meta.v1.MicroTime")

    def _message(
        self, fields: "list[Field] | tuple[Field, ...]", data: bytes, depth: int
    ) -> Object:
        by_number = {field.number: field for field in fields}
        found: Object = {}
        for number, raw in _wire_fields(data):
            if number not in by_number:
                continue
            name, type_ = by_number[number].name, by_number[number].type.removeprefix("*")
            if type_.startswith("[]"):
                packed = isinstance(raw, bytes) and type_.startswith("[]int")
                items = _packed(_bytes(raw)) if packed else (raw,)
                values = [self.value(type_[2:], item, depth + 2) for item in items]
                found.setdefault(name, []).extend(values)
            elif type_.startswith("{}"):
                entry = dict(_wire_fields(_bytes(raw)))
                value = self.value(type_[2:], entry[2], depth + 2) if 2 in entry else None
                found.setdefault(name, {})[_text(entry.get(1, b""))] = value
            elif name:
                found[name] = self.value(type_, raw, depth + 1)
            else:
                found |= self.value(type_, raw, depth)
        return found


def open_envelope(data: bytes) -> Result[Envelope, str]:
    if not data.startswith(_MAGIC):
        return Failure(
            "provided data does not appear to be a protobuf message, expected prefix [107 56 115 0]"
        )
    try:
        parts = dict(_wire_fields(data[len(_MAGIC) :]))
        names = dict(_wire_fields(_bytes(parts.get(1, b""))))
        api_version, kind = _text(names.get(1, b"")), _text(names.get(2, b""))
        return Success(Envelope(api_version, kind, _bytes(parts.get(2, b""))))
    except _Malformed as error:
        return Failure(str(error))


def decode_protobuf(library: TypeLibrary, type_name: str, content: bytes) -> Result[Object, str]:
    try:
        return Success(_Decoder(library).value(type_name, content, 1))
    except _Malformed as error:
        return Failure(str(error))
