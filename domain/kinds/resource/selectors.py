"""The CEL expressions by which classes and claims choose devices."""

from functools import lru_cache

from returns.result import Failure

from ...cel import BOOL, DYN, PER_CALL_LIMIT, STRING, Environment, Type
from ...cel.types import object_of
from ...objects.field_errors import FieldError, forbidden, invalid

_MOST_ENTRIES = 32
# Of all dynamic values, only an attribute may be the result.
_ATTRIBUTE = Type(DYN.name, max_size=64)


def _text(longest: int) -> Type:
    return Type(STRING.name, max_size=longest)


class _AnyField(dict[str, Type]):
    """The fields of a map, for reckoning the size of `map.key`."""

    def get(self, _: str, __: object = None, /) -> Type:
        return self[""]


def _map(longest_key: int, value: Type, sized: bool) -> Type:
    fields = _AnyField({"": value}) if sized else None
    return Type("map", _text(longest_key), value, fields=fields, max_size=_MOST_ENTRIES)


def _device(*, sized: bool) -> Type:
    values = {"attributes": _ATTRIBUTE, "capacity": Type("kubernetes.Quantity")}
    by_domain = {key: _map(63, _map(32, value, sized), sized) for key, value in values.items()}
    return object_of("kubernetes.DRADevice", {"driver": _text(63), **by_domain})


@lru_cache(maxsize=256)
def compile_errors(expression: str, path: str) -> tuple[FieldError, ...]:
    compiled = Environment({"device": _device(sized=False)}, bind=True).compile(expression)
    if isinstance(compiled, Failure):
        return (invalid(path, expression, str(compiled.failure())),)
    program = compiled.unwrap()
    if program.result_type != BOOL and program.result_type is not _ATTRIBUTE:
        detail = f"must evaluate to bool or the unknown type, not {program.result_type}"
        return (invalid(path, expression, detail),)
    if program.estimated_cost(_device(sized=True)) > PER_CALL_LIMIT:
        return (forbidden(path, "too complex, exceeds cost limit"),)
    return ()
