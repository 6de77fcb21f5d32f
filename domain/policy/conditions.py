"""The `condition` template of a validate rule."""

import operator
from collections.abc import Callable
from fractions import Fraction

from ..json_types import Json, Object
from ..objects.paths import same
from .needs import Asking
from .outcomes import RuleError
from .references import Context, resolve
from .values import amount, constant, factor, type_name

PRESENCE = ("Exist", "NotExist")
_MEMBERSHIP = ("In", "NotIn")
_ORDERINGS: dict[str, Callable[[Json, Json], bool]] = {
    "Gt": operator.gt,
    "Gte": operator.ge,
    "Lt": operator.lt,
    "Lte": operator.le,
}
CONDS = (*PRESENCE, "Equal", "NotEqual", *_MEMBERSHIP, *_ORDERINGS)
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def condition_refusal(condition: Object, context: Context) -> Asking[str | None]:
    """The message, if the subject is refused."""
    is_hit = yield from _is_hit(condition, context)
    return (
        condition.get("message", "") if is_hit != (condition.get("affectMode") == "allow") else None
    )


def _is_hit(condition: Object, context: Context) -> Asking[bool]:
    cond = condition["cond"]
    data = yield from resolve(condition["dataRef"], context)
    if cond in PRESENCE:
        return (data is not None) == (cond == "Exist")
    if data is None:
        return False
    if "valueRef" in condition:
        operand = yield from resolve(condition["valueRef"], context)
    else:
        operand = constant(condition["value"])
    if operand is None:
        return False
    if "valueProcess" in condition and cond not in _MEMBERSHIP:
        operand = _processed(operand, condition["valueProcess"])
    return holds(data, cond, operand)


def _processed(operand: Json, process: Object) -> Fraction:
    number = amount(operand)
    if number is None:
        raise RuleError(f"valueProcess needs a number or quantity, not {type_name(operand)}")
    return ARITHMETIC[process["operation"]](number, factor(process["operationWith"]))


def holds(data: Json, cond: str, operand: Json) -> bool:
    if cond in _ORDERINGS:
        left, right = amount(data), amount(operand)
        if left is not None and right is not None:
            return _ORDERINGS[cond](left, right)
        if type(data) is type(operand) is str:
            return _ORDERINGS[cond](data, operand)
        raise RuleError(f"{cond} cannot compare {type_name(data)} with {type_name(operand)}")
    if cond not in _MEMBERSHIP:
        return _equal(data, operand) == (cond == "Equal")
    if type(operand) is not list:
        raise RuleError(f"{cond} needs a list, not {type_name(operand)}")
    return any(_equal(data, item) for item in operand) == (cond == "In")


def _equal(left: Json, right: Json) -> bool:
    if type(left) is type(right):
        return same(left, right)
    number = amount(left)
    return number is not None and number == amount(right)
