"""The CEL in webhooks and policies. What is compiled to validate one is kept for running it."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

from returns.result import Failure, Result, Success

from .. import cel
from ..cel import CompileError, Evaluation, Program
from ..objects.field_errors import Errors, invalid
from ..objects.wording import join_problems

Use: TypeAlias = Literal["condition", "message", "annotation", "variable"]
Bindings: TypeAlias = Mapping[str, Any]

OUT_OF_BUDGET = (
    "validation failed due to running out of cost budget, no further validation rules will be run"
)
_RESULTS = {"condition": [cel.BOOL], "message": [cel.STRING], "annotation": [cel.STRING, cel.NULL]}


class Scope(NamedTuple):
    """What an expression may name besides the request."""

    params: bool = False
    variables: dict[str, cel.Type] | None = None

    def declare(self, name: str, source: str) -> Program | CompileError:
        """Compile a variable, which later expressions may then name."""
        assert self.variables is not None
        program = compiled(source, self, "variable")
        self.variables[name] = program.result_type if isinstance(program, Program) else cel.DYN
        return program


def compiled(source: str, scope: Scope, use: Use) -> Program | CompileError:
    """With only the variables that it names, so that its cost does not grow with the others."""
    if (known := scope.variables) is None:
        return _compiled(source, scope.params, None, use)
    words = dict.fromkeys(re.findall(r"\w+", source, re.ASCII)) if known else ()
    return _compiled(source, scope.params, tuple((w, known[w]) for w in words if w in known), use)


@lru_cache(maxsize=2048)
def _compiled(
    source: str, params: bool, named: tuple[tuple[str, cel.Type], ...] | None, use: Use
) -> Program | CompileError:
    variables = None if named is None else dict(named)
    environment = cel.admission_environment(
        params=params, authorizer=use != "message", variables=variables
    )
    result = environment.compile(source)
    return result.failure() if isinstance(result, Failure) else result.unwrap()


def expression_errors(path: str, source: str, scope: Scope, use: Use, shown: str = "") -> Errors:
    program, wanted = compiled(source, scope, use), _RESULTS.get(use)
    if isinstance(program, CompileError):
        return [invalid(path, shown or source, str(program))]
    if wanted is None or program.result_type in wanted:
        return []
    *names, got = ("null_type" if t == cel.NULL else str(t) for t in (*wanted, program.result_type))
    choice = f"one of [{' '.join(names)}]" if len(names) > 1 else names[0]
    detail = f"must evaluate to {choice} but got {got}"
    return [invalid(path, shown or source, detail)]


def evaluate_all(
    programs: Iterable[Program | CompileError], bindings: Bindings, budget: int
) -> tuple[list[Evaluation], int] | None:
    """Each result, with errors worded for clients, and the budget left; None if that ran out."""
    results = []
    for program in programs:
        if isinstance(program, CompileError):
            results.append(Evaluation(None, f"compilation error: {program}", 0))
            continue
        result = program.evaluate(bindings)
        budget -= result.cost
        if budget < 0:
            return None
        if result.error is not None:
            error = f"expression '{program.source}' resulted in error: {result.error}"
            result = result._replace(error=error)
        results.append(result)
    return results, budget


def conditions_hold(
    conditions: Iterable[Program | CompileError], bindings: Bindings
) -> Result[bool, str]:
    """One false condition outweighs any errors in the others."""
    outcome = evaluate_all(conditions, bindings, cel.MATCH_CONDITIONS_BUDGET)
    if outcome is None:
        return Failure(OUT_OF_BUDGET)
    if any(result.value is False for result in outcome[0]):
        return Success(False)
    errors = [result.error for result in outcome[0] if result.error is not None]
    return Failure(join_problems(errors)) if errors else Success(True)
