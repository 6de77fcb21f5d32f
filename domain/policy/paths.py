"""The two notations for a place in an object, and `{{placeholders}}`. A null counts as absent."""

import re
from collections.abc import Callable
from functools import lru_cache

from ..json_types import Json, Object
from ..objects.paths import dig
from ..objects.wording import quote
from .outcomes import RuleError
from .values import as_text, type_name

_QUOTED = r'"([^"]*)"'
_DOTTED_STEP = rf'(?:^|\.)(?:{_QUOTED}|([^."\[\]]+))|\.?\[(?:([0-9]+)|{_QUOTED})\]'
_PLACEHOLDER = r"\{\{([^{}]*)\}\}"


@lru_cache(maxsize=4096)
def _field_steps(path: str) -> tuple[str, ...]:
    found = re.search(r"\.(annotations|labels)\.", path)
    if found is None:
        return tuple(path.split("."))
    return *path[: found.end() - 1].split("."), path[found.end() :]


def field_at(obj: Object, path: str) -> Json:
    """By a dotted path, in which all that follows `.annotations.` or `.labels.` is one key."""
    return dig(obj, *_field_steps(path))


def unescaped(token: str) -> str:
    return token.replace("~1", "/").replace("~0", "~")


def index_of(token: str) -> int | None:
    return int(token) if token.isascii() and token.isdigit() and len(token) < 20 else None


@lru_cache(maxsize=4096)
def _reference_steps(path: str) -> tuple[str, ...]:
    if path in ("", "/"):
        return ()
    if "/" in re.sub(_QUOTED, "", path):
        tokens = re.findall(rf"/(?:{_QUOTED}(?=/|$)|([^/]*))", "/" + path.removeprefix("/"))
        return tuple(quoted or unescaped(plain) for quoted, plain in tokens)
    steps = list(re.finditer(_DOTTED_STEP, path))
    if "".join(step[0] for step in steps) != path:
        raise RuleError(f"the path {quote(path)} is unreadable")
    return tuple("".join(step.groups("")) for step in steps)


def value_at(source: Json, path: str) -> Json:
    """By a reference's path, such as `/spec/containers/0` or `spec.containers[0]`."""
    for step in _reference_steps(path):
        if type(source) is list and (index := index_of(step)) is not None:
            source = source[index] if index < len(source) else None
        else:
            source = dig(source, step)
    return source


def has_placeholder(text: str) -> bool:
    return re.search(_PLACEHOLDER, text) is not None


class Filler:
    """Fills in placeholders from one subject, and notes whether it lacked a field."""

    def __init__(self, subject: Object) -> None:
        self._subject, self.lacks_a_field = subject, False

    def fill(self, text: str, escape: Callable[[str], str] = str) -> str:
        return re.sub(_PLACEHOLDER, lambda found: escape(self._text(found[1].strip())), text)

    def _text(self, path: str) -> str:
        if not path:
            raise RuleError("{{}} names no field")
        value = field_at(self._subject, path)
        text = as_text(value)
        if text is None and value is not None:
            raise RuleError(f"{{{{{path}}}}} is {type_name(value)}, which has no text")
        self.lacks_a_field |= text is None
        return text or ""
