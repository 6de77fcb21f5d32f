"""The table of a custom resource, from its printer columns."""

from collections.abc import Callable, Sequence

from ...json_types import Json, Object
from ...objects.times import parse_time
from ...objects.wording import show
from ...schema.correlation import in_order
from ..tables import AGE, NAME, Column, Table, human_duration


def _text(value: Json, _: float) -> Json:
    if value is None:
        return "<no value>"
    if type(value) is str:
        return value
    return show(in_order(value))


def _date(value: Json, now: float) -> Json:
    if type(value) is not str:
        return None
    if value in ("", "null"):
        return "<unknown>"
    then = parse_time(value)
    return "<invalid>" if then is None else human_duration(now - then)


_CELLS: dict[str, Callable[[Json, float], Json]] = {
    "string": _text,
    "date": _date,
    "integer": lambda value, _: (
        int(value) if type(value) in (int, float) and abs(value) < 2**63 else None
    ),
    "number": lambda value, _: value if type(value) in (int, float) else None,
    "boolean": lambda value, _: value if type(value) is bool else None,
}


def _column(declared: Object) -> Column | None:
    from .json_path import compile_path

    path, convert = declared["jsonPath"], _CELLS[declared["type"]]
    find = compile_path(path)
    if find is None:
        return None
    return Column(
        declared["name"],
        lambda obj, now: convert(found[0], now) if (found := find(obj)) else None,
        declared["type"],
        declared.get("format", ""),
        declared.get("priority", 0),
        declared.get(
            "description", f"Custom resource definition column (in JSONPath format): {path}"
        ),
    )


def table_of(printer_columns: Sequence[Object]) -> Table:
    """The table ends before the first column whose path cannot be read."""
    if not printer_columns:
        return Table((NAME, AGE._replace(type="date")))
    columns = [NAME]
    for declared in printer_columns:
        if (column := _column(declared)) is None:
            break
        columns.append(column)
    return Table(tuple(columns))
