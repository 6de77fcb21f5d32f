"""Cuts the text of a manifest file into YAML documents and JSON values, as kubectl does.

kubectl cuts at every line that starts with `---` before it parses anything, so one bad document
does not hide the next, and an anchor does not outlive its document.
"""

import codecs
import json
import math
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, NoReturn

from returns.result import Failure

from ..json_types import Json, Object
from ..nesting import MAX_DEPTH, nests_deeper
from ..schema.scalars import plain_number
from .yaml import YamlDocument, YamlError, read_yaml_text

Steps = tuple[str | int, ...]

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SURROGATE = "[\ud800-\udfff]"
_TEMPLATE_ACTION = r"""(?m)^[^#"'\n]*\{\{"""
_NOT_RENDERED = "this looks like a template that was not rendered: run `helm template` first"
_TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"

# The usual reasons behind a parser's message, which itself seldom says what to do.
_CAUSES_BY_MESSAGE = {
    "unsupported map key of type: %!s(<nil>)": "a key is empty or null: put it in quotes",
    "json: unsupported value": "JSON has no .inf or .nan: put the value in quotes",
}
_CAUSES_IN_THE_LINE = {
    r"[ -]*\t": "a tab is used for indentation, and YAML takes only spaces",
    "%": "kubectl does not read YAML directives: remove this line",
    "```": "this is a Markdown code fence: remove the line",
}
_CAUSES_NEARBY = {
    _TEMPLATE_ACTION: _NOT_RENDERED,
    # An action inside quotes is mere text, until a quote of its own ends them.
    r'''(?m)^[^#"\n]*"[^"\n]*\{\{[^}\n]*(?<!\\)"''': _NOT_RENDERED,
    r"(?m)(^ *|[:-])\xa0": "a no-break space is on this line or just above: retype it as a space",
    r"(?m)^\s*(//|/\*)": "JSON has no comments, and those of YAML start with #",
}


class Fault(NamedTuple):
    line: int
    cause: str


class Document:
    """A value with the text that it came from. Lines count from the top of the file."""

    def __init__(
        self,
        value: Json,
        text: str,
        offset: int,
        parsed: YamlDocument | None,
        *,
        is_json: bool = False,
    ) -> None:
        self.value = value
        self.is_json = is_json
        self.line = offset + (parsed.line if parsed else 1)
        self.repeated = [(offset + line, key) for line, key in parsed.repeated] if parsed else []
        self._text = text
        self._offset = offset

    def line_at(self, steps: Steps) -> int:
        """The line of the last of these keys and indexes that is present."""
        line = self.line
        if steps and self._located:
            container = self._located.value
            for step in steps:
                places = self._located.places(container)
                if step not in places:
                    break
                line, container = self._offset + places[step][0], container[step]
        return line

    @cached_property
    def _located(self) -> YamlDocument | None:
        return read_yaml_text(self._text, keep_places=True).value_or(None)


def read_documents(data: bytes | str) -> Iterator[Document | Fault]:
    """Each document that is not empty, or what is wrong with it."""
    text = data if isinstance(data, str) else _decode(data)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\ufeff" in text:
        # Concatenated files keep their byte-order marks, at the start of a line or after JSON.
        text = re.sub("(?m)^\ufeff+|(?<=[]}])\ufeff(?=[\\[{])", "", text)
    offset = 0
    pieces = re.split(r"(?m)^---(.*)\n?", text)
    for separator, body in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        if separator.strip() and not separator.strip().startswith("#"):
            cause = f"invalid document separator: only a comment may follow ---, not {separator!r}"
            yield Fault(offset, cause)
        yield from _read_piece(body, offset)
        offset += body.count("\n") + 1


def _decode(data: bytes) -> str:
    """Bytes that do not fit the encoding become surrogates, so that only their document fails."""
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if encoding is None and data[:2].count(0) == 1:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    if encoding is None:
        return data.decode(errors="surrogateescape")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return data.decode(encoding, errors="replace").replace("\ufffd", "\udcff")


def _read_piece(text: str, offset: int) -> Iterator[Document | Fault]:
    if not text.isascii() and (stray := re.search(_SURROGATE, text)):
        line = offset + text.count("\n", 0, stray.start()) + 1
        yield Fault(line, "this line is not valid UTF-8: save the file as UTF-8")
    elif re.match(r"\s*[\[{]", text):
        yield from _read_json_or_flow(text, offset)
    elif text.strip():
        yield from _read_yaml(text, offset)


def _read_json_or_flow(text: str, offset: int) -> Iterator[Document | Fault]:
    as_json = list(_read_json(text, offset))
    if isinstance(as_json[0], Document) and isinstance(as_json[-1], Document):
        return iter(as_json)
    as_yaml = list(_read_yaml(text, offset))
    meant_as_json = re.match(r'[\s\[]*\{\s*"', text) and not re.search(_TEMPLATE_ACTION, text)
    yaml_failed = any(isinstance(each, Fault) for each in as_yaml)
    return iter(as_json if meant_as_json and yaml_failed else as_yaml)


def _read_yaml(text: str, offset: int) -> Iterator[Document | Fault]:
    # kubectl ends the last line too, which a block scalar there can tell.
    text = text if text.endswith("\n") else text + "\n"
    read = read_yaml_text(text)
    if isinstance(read, Failure):
        yield _explain(read.failure(), text, offset)
        return
    parsed = read.unwrap()
    if parsed.value is not None:
        yield Document(parsed.value, text, offset, parsed)
    if parsed.rest_line is not None:
        cause = "kubectl ignores the text from here on: check its indentation, or put --- before it"
        yield Fault(offset + parsed.rest_line, cause)


def _explain(error: YamlError, text: str, offset: int) -> Fault:
    lines = text.removesuffix("\n").split("\n")
    line = min(error.line, len(lines))
    problem = re.sub(r"^yaml: (line \d+: )?", "", error.message)
    nearby = "\n".join(lines[max(line - 3, 0) : line])
    causes = [
        *(cause for start, cause in _CAUSES_BY_MESSAGE.items() if problem.startswith(start)),
        *(cause for sign, cause in _CAUSES_IN_THE_LINE.items() if re.match(sign, lines[line - 1])),
        *(cause for sign, cause in _CAUSES_NEARBY.items() if re.search(sign, nearby)),
    ]
    return Fault(offset + line, causes[0] if causes else f"invalid YAML: {problem}")


def _read_json(text: str, offset: int) -> Iterator[Document | Fault]:
    """Values one after another. After a bad one, the next starts at the left margin."""
    position = 0
    while found := re.compile(r"\S").search(text, position):
        start = found.start()
        offset += text.count("\n", position, start)
        try:
            document, position = _json_value(text, start, offset)
            yield document
        except (ValueError, RecursionError) as error:
            at = error.pos if isinstance(error, json.JSONDecodeError) else start
            problem = (
                _TOO_DEEP if isinstance(error, RecursionError) else getattr(error, "msg", error)
            )
            yield Fault(offset + text.count("\n", start, at) + 1, f"invalid JSON: {problem}")
            following = text.find("\n{", max(start, at - 1))
            position = len(text) if following < 0 else following
        offset += text.count("\n", start, position)


def _json_value(text: str, start: int, offset: int) -> tuple[Document, int]:
    repeats = False

    def build(pairs: list[tuple[str, Json]]) -> Object:
        nonlocal repeats
        members = dict(pairs)
        repeats = repeats or len(members) < len(pairs)
        return members

    decoder = json.JSONDecoder(
        object_pairs_hook=build, parse_int=_integer, parse_float=_finite, parse_constant=_no_number
    )
    value, end = decoder.raw_decode(text, start)
    if nests_deeper(value, MAX_DEPTH):
        raise ValueError(_TOO_DEEP)
    written = text[start:end]
    if re.search(r"\\u[dD][89a-fA-F]", written):
        value = json.loads(re.sub(_SURROGATE, "\ufffd", json.dumps(value, ensure_ascii=False)))
    # Without the two escapes that YAML lacks, JSON is YAML, whose reader knows about lines.
    as_yaml = re.sub(r"(\\\\)|\\(?=/|u[dD][89a-fA-F])", r"\1", written)
    parsed = read_yaml_text(as_yaml).value_or(None) if repeats else None
    return Document(value, as_yaml, offset, parsed, is_json=True), end


def _integer(text: str) -> int | float:
    return int(text) if len(text) <= 20 and -(2**63) <= int(text) < 2**63 else _finite(text)


def _finite(text: str) -> float:
    """kubectl sends `80.0` on as `80`."""
    return plain_number(float(text)) if math.isfinite(float(text)) else _no_number(text)


def _no_number(text: str) -> NoReturn:
    raise ValueError(f"{text[:40]} is not a number that JSON can hold")
