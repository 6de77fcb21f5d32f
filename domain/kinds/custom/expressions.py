"""Running the CEL rules of `x-kubernetes-validations` over an object."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from returns.result import Failure

from ... import cel
from ...json_types import Json, Object
from ...objects.field_errors import (
    FieldError,
    duplicate,
    excused,
    first_errors,
    forbidden,
    invalid,
    required,
)
from ...objects.wording import quote
from ...schema.bounds import NO_PATH
from ...schema.correlation import unchanged
from ...schema.keywords import EMBEDDED, VALIDATIONS
from ...schema.sites import Site, Visit, child_path, visits
from .field_paths import locate

_LONGEST_MESSAGE = 5 * 1024
_NO_MORE = "no further validation rules will be run"
_REFUSALS: dict[str, Callable[[str, str, str], FieldError]] = {
    "FieldValueRequired": lambda path, _, detail: required(path, detail),
    "FieldValueForbidden": lambda path, _, detail: forbidden(path, detail),
    "FieldValueDuplicate": lambda path, type_, _: duplicate(path, type_),
}


class _Rule(NamedTuple):
    declared: Object
    program: cel.Program | cel.CompileError
    environment: cel.Environment

    @property
    def name(self) -> str:
        return (self.declared.get("message") or self.declared["rule"]).strip()


class _Node(NamedTuple):
    type: cel.SchemaType
    rules: list[_Rule]


class _Spent(Exception):
    """No budget is left. Its argument is the error that says so."""


def _compile(schema: Object, is_resource: bool) -> _Node | None:
    type_ = cel.schema_type(schema, resource_root=is_resource)
    if type_ is None:
        return None
    rules = []
    # An empty rule is refused, but only after the defaults have been judged without it.
    for declared in (each for each in schema[VALIDATIONS] if each["rule"].strip()):
        optional = declared.get("optionalOldSelf", False)
        environment = type_.environment(optional_old_self=optional, stored=True)
        compiled = environment.compile(declared["rule"])
        program = compiled.failure() if isinstance(compiled, Failure) else compiled.unwrap()
        rules.append(_Rule(declared, program, environment))
    return _Node(type_, rules)


class Expressions:
    """The rules at and below one site. Those of a node compile when a value first reaches it."""

    def __init__(self, site: Site, *, is_resource: bool = True) -> None:
        self._site, self._is_resource = site, is_resource
        self._nodes: dict[int, _Node | None] = {}

    def errors(
        self, value: Json, old: Json = None, path: str = "", *, ratchet: bool = True
    ) -> list[FieldError]:
        """With `ratchet`, a rule that fails on an unchanged value gives an `excused` error."""
        return first_errors(self._all_errors(_Run(ratchet), visits(self._site, value, old, path)))

    def _all_errors(self, run: "_Run", places: Iterator[Visit]) -> Iterator[FieldError]:
        try:
            for visit in places:
                if node := self._node(visit.schema):
                    yield from run.errors(node, visit)
        except _Spent as spent:
            yield spent.args[0]

    def _node(self, schema: Object) -> _Node | None:
        if id(schema) not in self._nodes:
            is_root = self._is_resource and schema is self._site.schema
            self._nodes[id(schema)] = _compile(schema, is_root or EMBEDDED in schema)
        return self._nodes[id(schema)]


def _fault(visit: Visit, detail: str) -> FieldError:
    return invalid(visit.path or NO_PATH, visit.schema.get("type", ""), detail)


class _Run:
    """One request's evaluations, which share a budget."""

    def __init__(self, ratchet: bool) -> None:
        self._budget, self._ratchet = cel.REQUEST_BUDGET, ratchet
        self._compared: tuple[Visit, bool] | None = None

    def errors(self, node: _Node, visit: Visit) -> Iterator[FieldError]:
        plain = node.type.bindings(visit.value, visit.old)
        for rule in node.rules:
            program, bindings = rule.program, plain
            if isinstance(program, cel.CompileError):
                yield _fault(visit, f"rule compile error: {program}")
                continue
            is_transition = "oldSelf" in program.mentions
            if rule.declared.get("optionalOldSelf"):
                bindings = node.type.bindings(visit.value, visit.old, optional_old_self=True)
            elif is_transition and visit.old is None:
                continue
            result = self._evaluate(program, bindings, visit, "validation")
            if result.error is not None:
                yield _failed_to_run(result, rule, visit)
            elif result.value is not True:
                error = _refusal(rule.declared, visit, self._message(rule, bindings, visit))
                forgiven = self._ratchet and not is_transition and self._is_unchanged(visit)
                yield excused(error) if forgiven else error

    def _is_unchanged(self, visit: Visit) -> bool:
        """All the items of a plain list ask about the list, so the last answer is kept."""
        whole = visit.nearest_with_predecessor()
        if whole is None:
            return False
        if self._compared is None or self._compared[0] is not whole:
            self._compared = whole, unchanged(whole.schema, whole.value, whole.old)
        return self._compared[1]

    def _evaluate(
        self, program: cel.Program, bindings: Mapping[str, Json], visit: Visit, what: str
    ) -> cel.Evaluation:
        result = program.evaluate(bindings)
        self._budget -= result.cost
        if self._budget < 0:
            detail = f"{what} failed due to running out of cost budget, {_NO_MORE}"
            raise _Spent(_fault(visit, detail))
        return result

    def _message(self, rule: _Rule, bindings: Mapping[str, Json], visit: Visit) -> str:
        plain = rule.name if "message" in rule.declared else f"failed rule: {rule.name}"
        source = rule.declared.get("messageExpression")
        program = rule.environment.compile(source).value_or(None) if source else None
        if program is None:
            return plain
        result = self._evaluate(program, bindings, visit, "messageExpression evaluation")
        if result.over_budget:
            cause = f"call cost exceeds limit for messageExpression: {quote(program.source)}"
            raise _Spent(_fault(visit, f"{_NO_MORE} due to {cause}"))
        text = result.value.strip() if type(result.value) is str else ""
        usable = text and "\n" not in text and len(text.encode()) <= _LONGEST_MESSAGE
        return text if usable else plain


def _failed_to_run(result: cel.Evaluation, rule: _Rule, visit: Visit) -> FieldError:
    error = result.error or ""
    if result.over_budget:
        detail = f"'{error}': {_NO_MORE} due to call cost exceeds limit for rule: {rule.name}"
        raise _Spent(_fault(visit, detail))
    if error.startswith("no such overload"):
        mismatch = "call arguments did not match a supported operator, function or macro signature"
        return _fault(visit, f"'{error}': {mismatch} for rule: {rule.name}")
    return _fault(visit, f"{error} evaluating rule: {rule.name}")


def _refusal(declared: Object, visit: Visit, message: str) -> FieldError:
    place = locate(declared.get("fieldPath", ""), visit.schema).value_or(None)
    path = child_path(visit.path, place.path) if place and place.path else visit.path
    refuse = _REFUSALS.get(declared.get("reason", ""), invalid)
    return refuse(path or NO_PATH, visit.schema.get("type", ""), message)
