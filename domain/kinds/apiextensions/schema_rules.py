"""Checking `x-kubernetes-validations` as they are declared: form, types and estimated cost."""

from collections.abc import Iterator

from returns.result import Failure

from ... import cel
from ...json_types import Object
from ...objects.field_errors import Errors, FieldError, forbidden, internal, invalid, required
from ...schema.keywords import VALIDATIONS
from ..checks import each, one_of
from ..custom.field_paths import locate
from ..layouts import laid_out

_REASONS = ("FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired")
_MOST_COST = 2**64 - 1
_MOST_BLAMED = 4
_BLANK_RULE = {
    "rule": "",
    "message": "",
    "messageExpression": "",
    "reason": None,
    "fieldPath": "",
    "optionalOldSelf": None,
}
Costs = list[tuple[int, str]]
"""The estimate of each expression, with its path."""


def _breaks_lines(text: str) -> bool:
    return "\n" in text or "\r" in text


def form_errors(schema: Object, path: str) -> Errors:
    for at, rule in each(f"{path}.{VALIDATIONS}", schema[VALIDATIONS]):
        source, message = rule["rule"].strip(), rule.get("message", "")
        if not source:
            yield required(f"{at}.rule", "rule is not specified")
        elif message.isspace():
            yield invalid(f"{at}.message", message, "must be non-empty if specified")
        elif _breaks_lines(message.strip()):
            yield invalid(f"{at}.message", message, "must not contain line breaks")
        elif _breaks_lines(source) and not message:
            yield required(
                f"{at}.message", "message must be specified if rule contains line breaks"
            )
        if rule.get("messageExpression", "").isspace():
            detail = "messageExpression must be non-empty if specified"
            yield required(f"{at}.messageExpression", detail)
        if "reason" in rule:
            yield from one_of(f"{at}.reason", rule["reason"], _REASONS)
        if "fieldPath" in rule:
            yield from _field_path_errors(rule["fieldPath"], schema, f"{at}.fieldPath")


def _field_path_errors(text: str, schema: Object, path: str) -> Errors:
    if text.isspace():
        yield invalid(path, text, "must be non-empty if specified")
    if _breaks_lines(text):
        yield invalid(path, text, "must not contain line breaks")
    if isinstance(locate(text, schema), Failure):
        yield invalid(path, text, "must be a valid path")


def _shown(rule: Object) -> Object:
    return laid_out(rule, _BLANK_RULE)


class RuleCompiler:
    """Compiles the rules of one schema, node by node, and keeps count of their cost."""

    def __init__(self) -> None:
        self._costs: Costs = []

    def errors(
        self, schema: Object, path: str, *, is_resource: bool, times: int | None, adrift: str
    ) -> Iterator[FieldError]:
        """`times` bounds how often the node occurs. `adrift` is where old values get lost."""
        node, path = cel.schema_type(schema, resource_root=is_resource), f"{path}.{VALIDATIONS}"
        if node is None:
            cause = "unable to convert structural schema to CEL declarations"
            what = f"failed to construct type information for {VALIDATIONS} rules"
            yield internal(path, f"internal error: {what}: {cause}")
            return
        for at, rule in each(path, schema[VALIDATIONS]):
            environment = node.environment(optional_old_self=rule.get("optionalOldSelf", False))
            compiled = environment.compile(rule["rule"])
            program = compiled.value_or(None)
            if program is None or program.result_type != cel.BOOL:
                why = "cel expression must evaluate to a bool" if program else compiled.failure()
                yield invalid(f"{at}.rule", _shown(rule), str(why))
                program = None
            else:
                occurrences = node.max_occurrences if times is None else times
                yield from self._charge(program.estimated_cost() * occurrences, at, "rule")
                yield from self._message_errors(rule, environment, at)
            yield from _transition_errors(rule, program, at, adrift)

    def _message_errors(self, rule: Object, environment: cel.Environment, at: str) -> Errors:
        if "messageExpression" not in rule:
            return
        compiled, path = environment.compile(rule["messageExpression"]), f"{at}.messageExpression"
        if isinstance(compiled, Failure):
            stage, detail = compiled.failure()
            yield invalid(path, _shown(rule), f"messageExpression {stage} failed: {detail}")
        elif compiled.unwrap().result_type != cel.STRING:
            yield invalid(path, _shown(rule), "messageExpression must evaluate to a string")
        else:
            yield from self._charge(compiled.unwrap().estimated_cost(), at, "messageExpression")

    def _charge(self, cost: int, at: str, key: str) -> Errors:
        cost, path = min(cost, _MOST_COST), f"{at}.{key}"
        self._costs.append((cost, path))
        if cost > cel.RULE_COST_LIMIT:
            subject = f"estimated {key} cost"
            yield forbidden(path, cel.cost_refusal(subject, cost, cel.RULE_COST_LIMIT))

    def total_errors(self, path: str) -> Errors:
        total, limit = sum(cost for cost, _ in self._costs), cel.SCHEMA_COST_LIMIT
        if total <= limit:
            return
        whole = "for entire OpenAPIv3 schema"
        for cost, at in sorted(self._costs, key=lambda entry: -entry[0])[:_MOST_BLAMED]:
            if cost >= limit // 100:
                detail = f"contributed to estimated rule cost total exceeding cost limit {whole}"
                yield forbidden(at, detail)
        subject = f"{VALIDATIONS} estimated rule cost total {whole}"
        yield forbidden(path, cel.cost_refusal(subject, total, limit))


def _transition_errors(rule: Object, program: cel.Program | None, at: str, adrift: str) -> Errors:
    if program is None or "oldSelf" not in program.mentions:
        if "optionalOldSelf" in rule:
            detail = "may not be set if oldSelf is not used in rule"
            yield invalid(f"{at}.optionalOldSelf", rule["optionalOldSelf"], detail)
    elif adrift:
        detail = (
            f"oldSelf cannot be used on the uncorrelatable portion of the schema within {adrift}"
        )
        yield invalid(f"{at}.rule", rule["rule"], detail)
