"""Builds plain JSON from libyaml's events. Importing this module imports PyYAML.

An alias is replaced by a copy, so the result shares nothing with itself. Copies are measured
before they are made, and depth is checked on the way down, so neither can run away.
"""

import re
from collections.abc import Callable
from typing import Any, TypeAlias

from yaml.events import (
    AliasEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
)

from ..json_types import Json, Object
from ..nesting import MAX_DEPTH, levels
from ..objects.wording import quote
from .yaml_scalars import TAG_PREFIX, BadScalar, json_number, key_text, plain_scalar, tagged_scalar

Event: TypeAlias = Any
# The lines of the key and of the value, for each member of a container.
Places: TypeAlias = dict[str | int, tuple[int, int]]

TOO_DEEP = f"exceeded max depth of {MAX_DEPTH}"
_MAX_ALIASED_CHARACTERS = 32 * 1024 * 1024


class Refusal(Exception):
    def __init__(self, message: str, line: int) -> None:
        self.message, self.line = message, line


def syntax_refusal(problem: str, line: int, *, early: bool = False) -> Refusal:
    """The server names no line for the first, and for errors of grammar it is one line `early`."""
    place = "" if line == 1 else f"line {line - early}: "
    return Refusal(f"yaml: {place}{problem}", line)


class Builder:
    """Reads one node with all that it holds."""

    def __init__(self, next_event: Callable[[], Event], text: str, *, keep_places: bool) -> None:
        self.duplicates: list[tuple[int, str, bool]] = []  # line, key, whether a merge took part
        # The server parses a whole document before it looks at meaning, so these faults wait.
        self.fault: Refusal | None = None
        self._next_event = next_event
        self._text = text
        self._keep_places = keep_places or "<<" in text
        self._places: dict[int, tuple[Json, Places]] = {}  # by id; the container keeps it taken
        self._anchors: dict[str, Json] = {}
        self._nodes = 1
        self._aliased_nodes = 0
        self._aliased_characters = 0

    def places(self, container: Json) -> Places:
        return self._places[id(container)][1] if id(container) in self._places else {}

    def root(self, event: Event) -> Json:
        return self._as_json(self._node(event, 0, ""), event)

    def _as_json(self, node: Json, event: Event) -> Json:
        if type(node) is not int and type(node) is not float:
            return node
        try:
            return json_number(node)
        except BadScalar as bad:
            return self._refuse(str(bad), event)

    def _node(self, event: Event, depth: int, flow: str) -> Json:
        """`flow` is the bracket that will close the enclosing collection, if one will."""
        self._nodes += 1
        kind = type(event)
        if kind is AliasEvent:
            return self._alias(event, depth)
        if kind is ScalarEvent:
            node = self._scalar(event, flow)
            if event.anchor:
                self._anchors[event.anchor] = node
            return node
        if depth >= MAX_DEPTH:
            raise _too_deep(event)
        unfinished = (event,)  # no finished node is a tuple
        if event.anchor:
            self._anchors[event.anchor] = unfinished
        if kind is MappingStartEvent:
            node = self._mapping(depth + 1, "}" if event.flow_style else "")
        else:
            node = self._sequence(depth + 1, "]" if event.flow_style else "")
        # An anchor of the same name inside this node is the later one, and stays.
        if event.anchor and self._anchors[event.anchor] is unfinished:
            self._anchors[event.anchor] = node
        return node

    def _scalar(self, event: Event, flow: str) -> Json:
        text = event.value
        if event.style:
            if event.style == '"' and "/" in text:
                self._check_escapes(event)
        elif flow and "?" in text:
            # libyaml takes a question mark for text here, and Kubernetes for the start of a key.
            raise syntax_refusal(f"did not find expected ',' or '{flow}'", _line(event), early=True)
        if event.tag is None:
            return text if event.style else plain_scalar(text)
        try:
            return tagged_scalar(event.tag, text)
        except BadScalar as bad:
            return self._refuse(str(bad), event)

    def _check_escapes(self, event: Event) -> None:
        """libyaml knows the escape `\\/`, and Kubernetes does not."""
        written = self._text[event.start_mark.index : event.end_mark.index]
        if "\\/" in written and "\\/" in re.findall(r"\\.", written):
            raise syntax_refusal("found unknown escape character", _line(event))

    def _sequence(self, depth: int, flow: str) -> list[Json]:
        items: list[Json] = []
        places = self._new_places(items)
        while type(event := self._next_event()) is not SequenceEndEvent:
            if places is not None:
                places[len(items)] = (_line(event), _line(event))
            items.append(self._as_json(self._node(event, depth, flow), event))
        return items

    def _mapping(self, depth: int, flow: str) -> Object:
        members: Object = {}
        merged: set[str] = set()
        places = self._new_places(members)
        while type(key_event := self._next_event()) is not MappingEndEvent:
            written = self._node(key_event, depth, flow)
            event = self._next_event()
            value = self._node(event, depth, flow)
            if written == "<<" and _is_merge_key(key_event):
                merged.update(self._merge(members, value, event))
                continue
            key = written if type(written) is str else self._key(written, value, key_event)
            if key in members:
                shown = quote(key) if key is written else key
                self.duplicates.append((_line(event), shown, key in merged))
                merged.discard(key)
            members[key] = value if type(value) is str else self._as_json(value, event)
            if places is not None:
                places[key] = (_line(key_event), _line(event))
        return members

    def _new_places(self, container: Json) -> Places | None:
        if not self._keep_places:
            return None
        places: Places = {}
        self._places[id(container)] = (container, places)
        return places

    def _key(self, key: Json, value: Json, event: Event) -> str:
        if isinstance(key, dict | list):
            self._refuse(f"yaml: invalid map key: {_go_syntax(key)}", event)
        elif key is None or (isinstance(key, int) and key >= 2**63):
            kind = "%!s(<nil>), key: <nil>" if key is None else f"uint64, key: {key:#x}"
            shown = "<nil>" if value is None else _go_syntax(value)
            self._refuse(f"unsupported map key of type: {kind}, value: {shown}", event)
        else:
            return key_text(key)
        return ""

    def _merge(self, members: Object, value: Json, event: Event) -> list[str]:
        """Merged members replace those above the merge key, and the first of several maps wins."""
        sources = value if type(event) is SequenceStartEvent else [value]
        if not all(isinstance(source, dict) for source in sources):
            self._refuse("yaml: map merge requires map or sequence of maps as the value", event)
            return []
        for source in reversed(sources):
            places = self.places(source)
            for key in source:
                if key in members:
                    line = places[key][1] if key in places else _line(event)
                    self.duplicates.append((line, quote(key), True))
            members.update(source)
            self.places(members).update(places)
        return [key for source in sources for key in source]

    def _alias(self, event: Event, depth: int) -> Json:
        if event.anchor not in self._anchors:
            raise Refusal(f"yaml: unknown anchor '{event.anchor}' referenced", _line(event))
        original = self._anchors[event.anchor]
        if isinstance(original, tuple):
            return self._refuse(f"yaml: anchor '{event.anchor}' value contains itself", event)
        nodes, characters, height = _measure(original)
        self._nodes += nodes
        self._aliased_nodes += nodes
        self._aliased_characters += characters
        if self._aliases_are_excessive():
            raise Refusal("yaml: document contains excessive aliasing", _line(event))
        if depth + height > MAX_DEPTH:
            raise _too_deep(event)
        return self._copy(original)

    def _aliases_are_excessive(self) -> bool:
        """The server lets aliases make 99% of up to 400,000 nodes, falling to 10% of 4 million."""
        share = min(0.99, max(0.10, 0.99 - 0.89 * (self._nodes - 400_000) / 3_600_000))
        too_many = self._nodes > 1000 and self._aliased_nodes > share * self._nodes
        return too_many or self._aliased_characters > _MAX_ALIASED_CHARACTERS

    def _copy(self, original: Json) -> Json:
        copy: Json
        if isinstance(original, dict):
            copy = dict(zip(original, map(self._copy, original.values()), strict=True))
        elif isinstance(original, list):
            copy = list(map(self._copy, original))
        else:
            return original
        if self._keep_places:
            self._places[id(copy)] = (copy, self.places(original))
        return copy

    def _refuse(self, message: str, event: Event) -> Json:
        """Note the first fault. None stands in for the node, so that parsing can go on."""
        self.fault = self.fault or Refusal(message, _line(event))
        return None


def _is_merge_key(event: Event) -> bool:
    return type(event) is ScalarEvent and (event.implicit[0] or event.tag == TAG_PREFIX + "merge")


def _measure(value: Json) -> tuple[int, int, int]:
    """The nodes, the characters of text and the levels of containers in a value."""
    nodes, characters, height = 1, len(value) if isinstance(value, str) else 0, 0
    for level in levels(value):
        height += 1
        for container in level:
            parts = [*container, *container.values()] if isinstance(container, dict) else container
            nodes += len(parts)
            characters += sum([len(part) for part in parts if isinstance(part, str)])
    return nodes, characters, height


def _go_syntax(value: Json) -> str:
    if isinstance(value, dict):
        members = [f"{quote(key)}:{_go_syntax(value[key])}" for key in sorted(value)]
        return f"map[interface {{}}]interface {{}}{{{', '.join(members)}}}"
    if isinstance(value, list):
        return f"[]interface {{}}{{{', '.join(map(_go_syntax, value))}}}"
    if value is None:
        return "interface {}(nil)"
    return quote(value) if isinstance(value, str) else str(value).lower()


def _line(event: Event) -> int:
    return event.start_mark.line + 1


def _too_deep(event: Event) -> Refusal:
    return syntax_refusal(TOO_DEEP, _line(event))
