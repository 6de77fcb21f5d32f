"""Path templates such as `/pods/{name}`, `/v/{id:[0-9]+}` and `/files/{path:*}`."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from returns.result import Failure, Result, Success

REST = "*"


class TemplateError(NamedTuple):
    template: str
    cause: str

    @property
    def message(self) -> str:
        return f"path template {self.template!r}: {self.cause}"


class Variable(NamedTuple):
    name: str
    expression: str | None  # None takes any one segment, and REST takes all that is left


Segment: TypeAlias = str | Variable


class _BadSegment(Exception):
    pass


def parse_template(text: str) -> Result[tuple[Segment, ...], TemplateError]:
    """The segments of a template. Two spellings of one template give equal segments."""
    try:
        segments = tuple(
            _variable(part) if "{" in part or "}" in part else part
            for part in text.split("/")
            if part
        )
    except _BadSegment as bad:
        return Failure(TemplateError(text, str(bad)))
    names = set()
    for position, segment in enumerate(segments, 1):
        if isinstance(segment, str):
            continue
        if segment.name in names:
            return Failure(TemplateError(text, f"the variable {segment.name!r} is used twice"))
        if segment.expression == REST and position < len(segments):
            return Failure(TemplateError(text, "nothing may follow a * variable"))
        names.add(segment.name)
    return Success(segments)


def specificity(segments: tuple[Segment, ...]) -> tuple[int, int, int, bool]:
    """Of two templates that match one path, the greater wins."""
    expressions = [each.expression for each in segments if not isinstance(each, str)]
    return (
        sum([len(each) for each in segments if isinstance(each, str)]),
        len(expressions),
        len(expressions) - expressions.count(None) - expressions.count(REST),
        REST not in expressions,
    )


@lru_cache(maxsize=256)
def segment_test(expression: str) -> Callable[[str], object] | None:
    """A test for whole segments, in linear time; None if the expression is not valid RE2."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        pattern = re2.compile(expression.encode(errors="replace"), options)
    except re2.error:
        return None
    return lambda segment: pattern.fullmatch(segment.encode(errors="replace"))


@lru_cache(maxsize=256)
def _variable(part: str) -> Variable:
    closing = _closing_brace(part)
    if closing is None:
        raise _BadSegment(f"{part!r} has an unmatched brace")
    if part[0] != "{" or closing != len(part) - 1:
        raise _BadSegment(f"{part!r} has text beside a variable")
    name, colon, expression = (piece.strip() for piece in part[1:-1].partition(":"))
    if not name or "{" in name:
        raise _BadSegment(f"{part!r} does not name its variable")
    if colon and expression != REST and not (expression and segment_test(expression)):
        raise _BadSegment(f"{expression!r} is not a regular expression")
    return Variable(name, expression or None)


def _closing_brace(part: str) -> int | None:
    """Where the first brace is closed. An expression may hold pairs, or escaped braces."""
    depth, escaped = 0, False
    for position, character in enumerate(part):
        if character in "{}" and not escaped:
            depth += 1 if character == "{" else -1
            if depth <= 0:
                return position if depth == 0 else None
        escaped = character == "\\" and not escaped
    return None
