"""Evaluating a ValidatingAdmissionPolicy for one request and one parameter."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from returns.result import Failure

from ..cel import REQUEST_BUDGET, CompileError, Evaluation, Program, Variables
from ..json_types import Object
from ..objects.status import Status
from .expressions import OUT_OF_BUDGET, Bindings, Scope, compiled, conditions_hold, evaluate_all
from .matching import of_match_resources

_CODES = {"Forbidden": 403, "Invalid": 422, "RequestEntityTooLarge": 413}
_LONGEST_MESSAGE = 5 * 1024
_NAMESPACE_METADATA = (
    *("name", "generateName", "uid", "resourceVersion", "generation", "labels", "annotations"),
    *("creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "finalizers"),
)


class Finding(NamedTuple):
    """Something that a policy holds against a request."""

    message: str
    reason: str = "Invalid"
    # Whether it refuses the request whatever the binding's actions are.
    always_denies: bool = False


class _Programs(NamedTuple):
    scope: Scope
    variables: dict[str, Program | CompileError]
    conditions: list[Program | CompileError]
    validations: list[Program | CompileError]
    annotations: list[Program | CompileError]


class Policy:
    def __init__(self, policy: Object) -> None:
        self.name: str = policy["metadata"]["name"]
        self._spec = spec = policy["spec"]
        self.param_kind: Object | None = spec.get("paramKind")
        self.criteria = of_match_resources(spec["matchConstraints"])

    @cached_property
    def _programs(self) -> _Programs:
        spec, scope, variables = self._spec, Scope(self.param_kind is not None, {}), {}
        for variable in spec.get("variables", ()):
            variables[variable["name"]] = scope.declare(variable["name"], variable["expression"])
        conditions, validations, annotations = (
            spec.get(key, ()) for key in ("matchConditions", "validations", "auditAnnotations")
        )
        return _Programs(
            scope,
            variables,
            [compiled(c["expression"], Scope(scope.params), "condition") for c in conditions],
            [compiled(v["expression"], scope, "condition") for v in validations],
            [compiled(a["valueExpression"], scope, "annotation") for a in annotations],
        )

    def failing(self, error: str, *, always_denies: bool = False) -> list[Finding]:
        """What the failure policy makes of an error."""
        ignored = self._spec["failurePolicy"] == "Ignore"
        return [] if ignored else [Finding(error, always_denies=always_denies)]

    def judge(self, bindings: Bindings) -> list[Finding]:
        programs = self._programs
        if programs.conditions:
            applies = conditions_hold(programs.conditions, {**bindings, "namespaceObject": None})
            if isinstance(applies, Failure):
                return self.failing(applies.failure())
            if not applies.unwrap():
                return []
        bindings = {**bindings, "variables": Variables(programs.variables, bindings)}
        validated = evaluate_all(programs.validations, bindings, REQUEST_BUDGET)
        annotated = validated and evaluate_all(programs.annotations, bindings, REQUEST_BUDGET)
        if validated is None or annotated is None:
            return self.failing(OUT_OF_BUDGET)
        findings = list(self._findings(*validated, bindings))
        for result in annotated[0]:
            findings += self.failing(result.error, always_denies=True) if result.error else ()
        return findings

    def _findings(
        self, results: list[Evaluation], budget: int, bindings: Bindings
    ) -> Iterator[Finding]:
        for validation, result in zip(self._spec.get("validations", ()), results, strict=True):
            if result.error is not None:
                yield from self.failing(result.error)
            elif result.value is not True:
                source = validation.get("messageExpression")
                programs = [compiled(source, self._programs.scope, "message")] if source else []
                worded = evaluate_all(programs, bindings, budget)
                if worded is None:
                    yield from self.failing(f"failed messageExpression: {OUT_OF_BUDGET}")
                    continue
                texts, budget = worded
                message = _message(validation, texts[0].value if texts else None)
                yield Finding(message, validation.get("reason", "Invalid"))


def _message(validation: Object, computed: object) -> str:
    text = computed.strip() if isinstance(computed, str) else ""
    if text and "\n" not in text and len(text.encode()) <= _LONGEST_MESSAGE:
        return text
    fixed = validation.get("message", "").strip()
    return fixed or f"failed expression: {validation['expression'].strip()}"


def namespace_as_shown(namespace: Object) -> Object:
    """The value of `namespaceObject`."""
    metadata = namespace["metadata"]
    shown = {key: metadata[key] for key in _NAMESPACE_METADATA if key in metadata}
    return {"metadata": shown, "spec": namespace["spec"], "status": namespace["status"]}


def warning_of(policy: str, binding: str, finding: Finding) -> str:
    subject = f"ValidatingAdmissionPolicy '{policy}' with binding '{binding}'"
    return f"Validation failed for {subject}: {finding.message}"


def denial_of(policy: str, binding: str, finding: Finding) -> str:
    through = f" with binding '{binding}'" if binding else ""
    return f"ValidatingAdmissionPolicy '{policy}'{through} denied request: {finding.message}"


def with_reason(forbidden: Status, finding: Finding) -> Status:
    """A policy's refusal reads as `Forbidden` does, under the reason that the policy gives."""
    return Status(_CODES[finding.reason], finding.reason, forbidden.message, forbidden.details)
