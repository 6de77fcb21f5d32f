"""One file of a tree, read as an object."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import orjson
from returns.result import Failure

from ....domain.codec.yaml import YamlDocument, read_yaml_text
from ....domain.json_types import Object
from ....domain.objects.paths import dig, with_metadata
from .layout import SUFFIX, is_shortened, place_of, shortened
from .ledger import Seen

_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff")
_NOTHING = r"\s*(---|\.\.\.)?\s*(#.*)?"


class Document(NamedTuple):
    root: Path
    path: str
    text: bytes

    def _decoded(self) -> str:
        if not self.text.startswith(_WIDE_MARKS):
            return self.text.decode("utf-8-sig", errors="surrogateescape")
        try:
            return self.text.decode("utf-16")
        except UnicodeDecodeError:
            raise self._fault(1, "it ends in half a UTF-16 character") from None

    def _fault(self, line: int, what: str) -> ValueError:
        return ValueError(f"{self.root / self.path}, line {line}: {what}")

    def _parsed(self, *, keep_places: bool = False) -> YamlDocument:
        text = self._decoded()
        read = read_yaml_text(text, keep_places=keep_places)
        if isinstance(read, Failure):
            message, line = read.failure()
            raise self._fault(line, re.sub(r"^yaml: (line \d+: )?", "", message))
        document = read.unwrap()
        for line, key in document.repeated:
            raise self._fault(line, f"the key {key} is given twice")
        rest = text.splitlines()[document.rest_line - 1 :] if document.rest_line else ()
        if document.rest_line and not all(re.fullmatch(_NOTHING, line) for line in rest):
            raise self._fault(document.rest_line, "a file holds one object, but more follows")
        return document

    def place(self, path: Sequence[str]) -> str:
        document = self._parsed(keep_places=True)
        value, line = document.value, document.line
        for step in path:
            key = int(step) if isinstance(value, list) and step.isdecimal() else step
            if not isinstance(value, dict | list) or key not in (places := document.places(value)):
                break
            value, line = (
                value[int(step)] if isinstance(value, list) else value[step],
                places[key][0],
            )
        return f"{self.root / self.path}, line {line}"

    def object(self) -> Object:
        """With whatever its path says and its text leaves out."""
        document = self._parsed()
        obj = document.value
        if not isinstance(obj, dict) or not obj:
            raise self._fault(document.line, "it holds no object")
        if not isinstance(obj.get("metadata") or {}, dict):
            raise ValueError(f"{self.place(['metadata'])}: metadata is not a mapping")
        key, api_version = place_of(self.path)
        name = dig(obj, "metadata", "name")
        if not (isinstance(name, str) and self.path.endswith(f"/{shortened(name)}")):
            name = key.name
            if is_shortened(name) and not dig(obj, "metadata", "name"):
                raise self._fault(1, f"metadata.name is needed, as {name}{SUFFIX} is shortened")
        self._expect(obj, ("apiVersion",), api_version)
        self._expect(obj, ("metadata", "name"), name)
        self._expect(obj, ("metadata", "namespace"), key.namespace)
        obj = obj | {"apiVersion": api_version, "metadata": obj.get("metadata") or {}}
        return with_metadata(obj, name=name, namespace=key.namespace or None)

    def _expect(self, obj: Object, path: tuple[str, ...], wanted: str) -> None:
        if (given := dig(obj, *path)) not in (None, "", wanted):
            what = f"{'.'.join(path)} is {given!r}, but the file's path says {wanted!r}"
            raise ValueError(f"{self.place(path)}: {what}")


def body_of(obj: Object, seen: Seen) -> bytes:
    given = {"uid": seen.uid or None, "creationTimestamp": seen.created or None}
    return orjson.dumps(with_metadata(obj, resourceVersion=str(seen.revision), **given))


class ObjectFile:
    """A file as it was when the tree was opened. One that is known is parsed only on demand."""

    __slots__ = ("_document", "_parsed", "_seen", "has_uid", "is_foreign")

    def __init__(self, document: Document, seen: Seen, parsed: Object | None = None) -> None:
        self._document, self._seen = document, seen
        self._parsed = None if parsed is None else self._body(parsed)
        self.is_foreign = seen.is_foreign

    def _body(self, obj: Object) -> bytes:
        self.has_uid = bool(obj["metadata"].get("uid"))
        return body_of(obj, self._seen)

    def read(self) -> bytes:
        return self._parsed or self._body(self._document.object())

    def place(self, path: Sequence[str]) -> str:
        return self._document.place(path)


class RawFile(NamedTuple):
    """A note of the cluster's own, or a file that is bad."""

    body: bytes = b""
    problem: str = ""
    is_foreign: bool = False
    has_uid: bool = False

    def read(self) -> bytes:
        if self.problem:
            raise ValueError(self.problem)
        return self.body

    def place(self, path: Sequence[str]) -> str:
        return ""
