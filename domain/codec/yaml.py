"""YAML, read as kubectl and kube-apiserver read it. PyYAML is imported on first use."""

import codecs
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from returns.result import Failure, Result, Success

from ..json_types import Json
from .yaml_writer import write_yaml

__all__ = ["YamlDocument", "YamlError", "read_yaml", "read_yaml_text", "write_yaml"]

_COLON = "\ufdd0"  # a noncharacter, which Unicode sets aside for a program's own use
_COLON_IN_A_WORD = r"""(?<=[^\s"',\[\]{}]):(?=[,\[\]{}])"""


class YamlError(NamedTuple):
    message: str  # the server's words, in which the line is often one too low
    line: int  # where the fault is, from 1


class YamlDocument(NamedTuple):
    value: Json
    line: int
    # What strict validation reports, which includes keys that override a merged one.
    duplicates: tuple[str, ...]
    # The line and the quoted key, only for keys that are written twice in one mapping.
    repeated: tuple[tuple[int, str], ...]
    # Where text that is not part of this document begins.
    rest_line: int | None
    # The lines of each key and value in a container of `value`, if they were asked for.
    places: Callable[[Json], Mapping[str | int, tuple[int, int]]]


def read_yaml(data: bytes) -> Result[YamlDocument, YamlError]:
    """The first document of a request body; its value is None if it is empty."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not wide:
        return read_yaml_text(data.decode("utf-8-sig", errors="surrogateescape"))
    try:
        return read_yaml_text(data.decode("utf-16"))
    except UnicodeDecodeError:
        return Failure(YamlError("yaml: incomplete UTF-16 character", 1))


def read_yaml_text(text: str, *, keep_places: bool = False) -> Result[YamlDocument, YamlError]:
    """As `read_yaml`, for text in which bytes that are not UTF-8 stand as surrogate escapes."""
    read = _read(text, keep_places)
    problem = read.failure().message if isinstance(read, Failure) else ""
    if problem.endswith("found unexpected ':'") and _COLON not in text:
        # Kubernetes reads `[a:, b]` as two strings, and libyaml refuses it. A stand-in for such
        # colons gets them past the parser.
        return _read(re.sub(_COLON_IN_A_WORD, _COLON, text), keep_places, masked=True)
    return read


def _read(text: str, keep_places: bool, masked: bool = False) -> Result[YamlDocument, YamlError]:
    from yaml import CBaseLoader, MarkedYAMLError
    from yaml.parser import ParserError
    from yaml.reader import ReaderError

    from .yaml_builder import TOO_DEEP, Refusal, syntax_refusal

    data = text.encode(errors="surrogateescape")
    parser: Any = CBaseLoader(data)
    next_event = (lambda: _unmask(parser.get_event())) if masked else parser.get_event
    try:
        return Success(_first_document(next_event, text, keep_places))
    except Refusal as raised:
        refusal = raised
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        # Some builds of libyaml have a limit of their own, and meet it while looking ahead.
        problem = TOO_DEEP if "nesting depth" in str(error.problem) else str(error.problem)
        refusal = syntax_refusal(problem, line, early=isinstance(error, ParserError))
    except ReaderError as error:
        refusal = Refusal(f"yaml: {error.reason}", data.count(b"\n", 0, error.position) + 1)
    except UnicodeDecodeError:  # a tag can spell any bytes with percent signs
        refusal = Refusal("yaml: found a tag that is not UTF-8", 1)
    return Failure(YamlError(refusal.message, refusal.line))


def _unmask(event: Any) -> Any:
    if hasattr(event, "value"):
        event.value = event.value.replace(_COLON, ":")
    return event


def _first_document(next_event: Callable[[], Any], text: str, keep_places: bool) -> YamlDocument:
    from yaml import StreamEndEvent

    from .yaml_builder import Builder

    builder = Builder(next_event, text, keep_places=keep_places)
    next_event()  # the start of the stream
    if isinstance(next_event(), StreamEndEvent):
        return YamlDocument(None, 1, (), (), None, builder.places)
    first = next_event()
    value = builder.root(first)
    next_event()  # the end of the document
    if builder.fault:
        raise builder.fault
    return YamlDocument(
        value,
        first.start_mark.line + 1,
        tuple(duplicate_message(line, key) for line, key, _ in builder.duplicates),
        tuple((line, key) for line, key, merged in builder.duplicates if not merged),
        _rest_line(next_event),
        builder.places,
    )


def duplicate_message(line: int, key: str) -> str:
    return f"line {line}: key {key} already set in map"


def _rest_line(next_event: Callable[[], Any]) -> int | None:
    from yaml import StreamEndEvent, YAMLError

    try:
        event = next_event()
    except (YAMLError, UnicodeDecodeError) as error:
        mark = getattr(error, "problem_mark", None)
        return mark.line + 1 if mark else 1
    return None if isinstance(event, StreamEndEvent) else event.start_mark.line + 1
