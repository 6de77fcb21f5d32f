"""Schemas as text for people."""

from collections.abc import Iterable, Sequence

from ....domain.json_types import Object

_BRIEF = 100


def resource_table(schemas: Iterable[Object]) -> str:
    """In a user's view, the verbs are those that the user holds."""
    rows = [("NAME", "APIVERSION", "KIND", "NAMESPACED", "ID", "VERBS")]
    for schema in schemas:
        about = schema["attributes"]
        version = f"{about['group']}/{about['version']}".lstrip("/")
        scope, verbs = str(about["namespaced"]).lower(), about.get("access", about["verbs"])
        rows.append(
            (about["resource"], version, about["kind"], scope, schema["id"], ",".join(verbs))
        )
    return _table(rows)


def field_table(schema: Object) -> str:
    rows = [("FIELD", "TYPE", "REQUIRED", "DESCRIPTION")]
    for name, field in schema["resourceFields"].items():
        required = "yes" if field["required"] else ""
        rows.append((name, field["type"], required, _brief(field["description"])))
    heading = filter(None, (schema["id"], _brief(schema["description"])))
    return "".join(f"{_printable(line)}\n" for line in heading) + "\n" + _table(rows)


def _brief(description: str) -> str:
    sentence = "".join(" ".join(description.split()).partition(". ")[:2]).rstrip()
    return sentence if len(sentence) <= _BRIEF else f"{sentence[: _BRIEF - 3]}..."


def _printable(text: str) -> str:
    """The author of a definition must not be able to steer a terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "".join(f"{_printable(line)}\n" for line in lines)
