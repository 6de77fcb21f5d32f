"""The CEL expressions by which classes and claims choose devices."""

from functools import lru_cache

from returns.result import Failure

from ...cel import BOOL, DYN, PER_CALL_LIMIT, STRING, Environment, Type
from ...cel.types import object_of
from ...objects.field_errors import FieldError, forbidden, invalid

_MOST_ENTRIES = 32


def _text(longest: int) -> Type:
    return Type(STRING.name, max_size=longest)


def _by_domain_and_name(value: Type) -> Type:
    by_name = Type("map", _text(32), value, max_size=_MOST_ENTRIES)
    return Type("map", _text(63), by_name, max_size=_MOST_ENTRIES)


_DEVICE = object_of(
    "kubernetes.DRADevice",
    {
        "driver": _text(63),
        "attributes": _by_domain_and_name(Type(DYN.name, max_size=64)),
        "capacity": _by_domain_and_name(Type("kubernetes.Quantity")),
    },
)


@lru_cache(maxsize=256)
def compile_errors(expression: str, path: str) -> tuple[FieldError, ...]:
    compiled = Environment({"device": _DEVICE}, bind=True).compile(expression)
    if isinstance(compiled, Failure):
        return (invalid(path, expression, str(compiled.failure())),)
    program = compiled.unwrap()
    if program.result_type not in (BOOL, DYN):
        detail = f"must evaluate to bool or the unknown type, not {program.result_type}"
        return (invalid(path, expression, detail),)
    if program.estimated_cost("device") > PER_CALL_LIMIT:
        return (forbidden(path, "too complex, exceeds cost limit"),)
    return ()
