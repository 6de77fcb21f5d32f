"""PriorityLevelConfiguration."""

import math

from ...json_types import Json, Object
from ...objects.field_errors import Errors, forbidden, invalid, not_supported, required
from ...objects.paths import dig, put
from ..checks import in_range, one_of, positive
from ..layouts import Layout, laid_out
from ..rules import Rules, spec
from ..tables import AGE, NAME, Column, Table
from .common import STATUS, altered

_QUEUING = {"handSize": 8, "queues": 64, "queueLengthLimit": 50}
_MOST_QUEUES = 10_000_000
_MOST_ENTROPY = 60
_SPEC: Layout = {
    "type": "",
    "limited": {
        "nominalConcurrencyShares": 0,
        "limitResponse": {
            "type": "",
            "queuing": {"queues": 0, "handSize": 0, "queueLengthLimit": 0},
        },
        "lendablePercent": None,
        "borrowingLimitPercent": None,
    },
    "exempt": {"nominalConcurrencyShares": None, "lendablePercent": None},
}
_CATCH_ALL = {
    "type": "Limited",
    "limited": {
        "nominalConcurrencyShares": 5,
        "limitResponse": {"type": "Reject"},
        "lendablePercent": 0,
    },
}


def _default_limits(limited: Object) -> Object:
    shares = limited["nominalConcurrencyShares"]
    return {
        "lendablePercent": 0,
        **limited,
        "nominalConcurrencyShares": 30 if shares is None else shares,
    }


def _default_queuing(queuing: Object) -> Object:
    return {key: queuing[key] or default for key, default in _QUEUING.items()}


def _queuing(queuing: Object, path: str) -> Errors:
    queues, hand, at = queuing["queues"], queuing["handSize"], f"{path}.handSize"
    for key in _QUEUING:
        yield from positive(f"{path}.{key}", queuing[key], "must be positive")
    if queues > _MOST_QUEUES:
        yield invalid(f"{path}.queues", queues, f"must not be greater than {_MOST_QUEUES}")
    if hand > 0 and hand > queues:
        yield invalid(at, hand, f"should not be greater than queues ({queues})")
    elif hand > 0 and math.log2(queues) * hand > _MOST_ENTROPY:
        detail = f"required entropy bits of deckSize {queues} and handSize {hand}"
        yield invalid(at, hand, f"{detail} should not be greater than {_MOST_ENTROPY}")


def _limit_response(response: Object, path: str) -> Errors:
    type_, at = response["type"], f"{path}.queuing"
    yield from one_of(f"{path}.type", type_, ("Queue", "Reject"))
    if type_ == "Reject" and "queuing" in response:
        yield forbidden(at, "must be nil if limited.limitResponse.type is not Limited")
    elif type_ == "Queue" and "queuing" not in response:
        yield required(at, "must not be empty if limited.limitResponse.type is Limited")
    elif type_ == "Queue":
        yield from _queuing(response["queuing"], at)


def _shares(limits: Object, path: str) -> Errors:
    if (shares := limits["nominalConcurrencyShares"]) < 0:
        yield invalid(f"{path}.nominalConcurrencyShares", shares, "must be a non-negative integer")
    yield from in_range(f"{path}.lendablePercent", limits["lendablePercent"], 0, 100)


def _limited(given: Object) -> Errors:
    if "exempt" in given:
        yield forbidden("spec.exempt", "must be nil if the type is Limited")
    if (limited := given.get("limited")) is None:
        yield required("spec.limited", "must not be empty when type is Limited")
        return
    yield from _shares(limited, "spec.limited")
    if (borrowing := limited.get("borrowingLimitPercent", 0)) < 0:
        detail = "if specified, must be a non-negative integer"
        yield invalid("spec.limited.borrowingLimitPercent", borrowing, detail)
    yield from _limit_response(limited["limitResponse"], "spec.limited.limitResponse")


def _exempt(given: Object) -> Errors:
    if "limited" in given:
        yield forbidden("spec.limited", "must be nil if the type is not Limited")
    if "exempt" in given:
        yield from _shares(given["exempt"], "spec.exempt")


def _validate(level: Object) -> Errors:
    given, name = level["spec"], level["metadata"].get("name", "")
    type_ = given["type"]
    if (name == "exempt") != (type_ == "Exempt"):
        yield invalid("spec.type", type_, "must be 'Exempt' if and only if `name` is 'exempt'")
    if type_ in ("Exempt", "Limited"):
        yield from _exempt(given) if type_ == "Exempt" else _limited(given)
    else:
        yield not_supported("spec.type", type_, ("Exempt", "Limited"))
    if name == "catch-all" and given != _CATCH_ALL:
        yield from altered(name, laid_out(given, _SPEC))
    if name == "exempt" and put(given, ("exempt",), None) != {"type": "Exempt"}:
        detail = "spec of 'exempt' except the 'spec.exempt' field must equal the fixed value"
        yield invalid("spec", laid_out(given, _SPEC), detail)


def _limit(name: str, *path: str) -> Column:
    def cell(level: Object, _: float) -> Json:
        value = dig(level, "spec", "limited", *path)
        return "<none>" if value is None else value

    return Column(name, cell)


V1 = Rules(
    defaults={
        "flowcontrol.v1.ExemptPriorityLevelConfiguration": {
            "nominalConcurrencyShares": 0,
            "lendablePercent": 0,
        },
        "flowcontrol.v1.LimitedPriorityLevelConfiguration": _default_limits,
        "flowcontrol.v1.QueuingConfiguration": _default_queuing,
    },
    generation=spec,
    validate=_validate,
    facets={"status": STATUS},
    table=Table(
        (
            NAME,
            Column("Type", lambda level, _: level["spec"]["type"]),
            _limit("NominalConcurrencyShares", "nominalConcurrencyShares"),
            _limit("Queues", "limitResponse", "queuing", "queues"),
            _limit("HandSize", "limitResponse", "queuing", "handSize"),
            _limit("QueueLengthLimit", "limitResponse", "queuing", "queueLengthLimit"),
            AGE,
        )
    ),
)
