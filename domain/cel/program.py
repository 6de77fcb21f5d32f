"""Compiling an expression in an environment, and running the result."""

from collections.abc import Mapping
from math import ceil
from typing import Literal, NamedTuple

from returns.result import Failure, Result, Success

from .checker import check
from .compiler import Compiler
from .estimate import estimate
from .library import load_library
from .literals import literal_issues
from .parser import MAX_HEIGHT, parse
from .syntax import Issue, Node, describe
from .types import Type
from .values import CelError, Frame, OverBudget, Record, Value

PER_CALL_LIMIT = 1_000_000
REQUEST_BUDGET = 10_000_000
MATCH_CONDITIONS_BUDGET = 2_500_000
_OVER_BUDGET = "operation cancelled: actual cost limit exceeded"


class CompileError(NamedTuple):
    stage: Literal["compilation", "instantiation"]
    detail: str

    def __str__(self) -> str:
        subject = "program " if self.stage == "instantiation" else ""
        return f"{subject}{self.stage} failed: {self.detail}"


class Evaluation(NamedTuple):
    """A value, or else an error. Either way something was spent."""

    value: Value
    error: str | None
    cost: int

    @property
    def over_budget(self) -> bool:
        return self.error == _OVER_BUDGET


class Program:
    """A compiled expression. It holds no state, so any number of threads may run it at once."""

    __slots__ = ("_cost", "_declared", "_root", "_run", "_slots", "mentions", "source")

    def __init__(self, source: str, root: Node, environment: "Environment") -> None:
        compiler = Compiler(environment.library)
        self._run, self._cost, _ = compiler.compile(root)
        self._slots = [None] * compiler.slot_count
        self._root = root
        self._declared = environment.variables
        self.source = source
        self.mentions = frozenset(compiler.mentioned)

    @property
    def result_type(self) -> Type:
        return self._root.type

    def estimated_cost(self, subject: Type | None = None) -> int:
        """The most that one evaluation can cost, given the sizes in `subject`, or in `self`."""
        return estimate(self._root, subject or self._declared.get("self"))

    def evaluate(self, bindings: Mapping[str, Value], limit: int = PER_CALL_LIMIT) -> Evaluation:
        frame: Frame = [limit - self._cost, bindings, *self._slots]
        value = error = None
        try:
            value = self._run(frame)
        except CelError as failure:
            error = str(failure)
        except OverBudget:
            pass
        except RecursionError:
            error = "value is nested too deeply"
        if frame[0] < 0:
            value, error = None, _OVER_BUDGET
        cost = ceil(limit - frame[0])
        if "variables" in self.mentions and type(used := bindings.get("variables")) is Variables:
            cost += used.take_cost()
        return Evaluation(value, error, cost)


class Environment:
    """The variables that expressions may name, with their types."""

    __slots__ = ("bind", "library", "stored", "variables")

    def __init__(
        self, variables: Mapping[str, Type], *, stored: bool = False, bind: bool = False
    ) -> None:
        """`bind` adds the macro `cel.bind`, which only device selectors have."""
        self.variables = variables
        self.bind = bind
        self.stored = stored
        self.library = load_library(stored)

    def compile(self, source: str) -> Result[Program, CompileError]:
        try:
            checked = self._checked(source)
            if isinstance(checked, Node):
                return Success(Program(source, checked, self))
        except CelError as error:
            return Failure(CompileError("instantiation", str(error)))
        except RecursionError:
            checked = [Issue(-1, f"expression recursion limit exceeded: {MAX_HEIGHT}")]
        return Failure(CompileError("compilation", describe(checked, source)))

    def _checked(self, source: str) -> Node | list[Issue]:
        root = parse(source, sort_by=self.stored, bind=self.bind)
        if not isinstance(root, Node):
            return root
        return check(root, self.variables, self.library) or list(literal_issues(root)) or root


class Variables(Record):
    """The value of `variables` for one request: each is evaluated at most once, when first read."""

    __slots__ = ("_bindings", "_programs", "_results", "_unreported")
    type_name = "kubernetes.variables"

    def __init__(
        self, programs: Mapping[str, Program | CompileError], bindings: Mapping[str, Value]
    ) -> None:
        self._programs = programs
        self._bindings = bindings
        self._results: dict[str, Evaluation] = {}
        self._unreported = 0

    def get(self, name: str, default: Value, /) -> Value:
        program = self._programs.get(name)
        if program is None:
            return default
        if isinstance(program, CompileError):
            raise CelError(f'composited variable "{name}" fails to compile: {program}')
        if name not in self._results:
            # Through `dyn`, a variable can reach itself.
            self._results[name] = Evaluation(None, f"no such key: {name}", 0)
            self._results[name] = program.evaluate({**self._bindings, "variables": self})
            self._unreported += self._results[name].cost
        value, error, _ = self._results[name]
        if error is not None:
            raise CelError(f'composited variable "{name}" fails to evaluate: {error}')
        return value

    def take_cost(self) -> int:
        cost, self._unreported = self._unreported, 0
        return cost
