"""Runs the engine, and fetches what it asks for."""

from collections.abc import Callable
from typing import Literal, TypeAlias, TypeVar

from returns.result import Failure

from ....domain.json_types import Json, Object
from ....domain.objects.field_errors import FieldError
from ....domain.objects.paths import dig
from ....domain.objects.status import Status
from ....domain.policy import engine, needs, reviews
from ....domain.policy.needs import Asking, Need, Unavailable
from ....domain.policy.policy_set import PolicySet
from ....domain.policy.reading import Policy, all_faults
from ....domain.policy.reviews import Judgement, Request
from ....ports.cue import CueEvaluator
from ...log import logger
from .reports import Report, Step
from .sources import HttpCaller, ObjectReader

T = TypeVar("T")
Phase: TypeAlias = Literal["mutate", "validate"]
_PASSES = {"mutate": engine.mutate, "validate": engine.validate}


class Reviewer:
    """Holds no state of its own, so it is safe from any thread."""

    def __init__(
        self,
        policies: Callable[[], PolicySet],
        objects: ObjectReader,
        caller: HttpCaller,
        cue: CueEvaluator,
        *,
        observe: Callable[[Report], object] | None = None,
        timer: Callable[[], float] = lambda: 0.0,
    ) -> None:
        self._policies, self._objects, self._caller, self._cue = policies, objects, caller, cue
        self._observe, self._timer = observe, timer

    def mutate_review(self, review: Json) -> Object:
        return self._answer("mutate", review)

    def validate_review(self, review: Json) -> Object:
        return self._answer("validate", review)

    def _answer(self, phase: Phase, review: Json) -> Object:
        read = reviews.request_in(review)
        if isinstance(read, Failure):
            return reviews.answer(review, {}, Judgement({}, (), Status(400, "", read.failure())))
        request = read.unwrap()
        try:
            return reviews.answer(review, request.subject, self.judge(phase, request))
        except Exception as error:
            logger().exception("the policy engine failed")
            refusal = Status(500, "", f"the policy engine failed with {type(error).__name__}")
            return reviews.answer(review, {}, Judgement({}, (), refusal))

    def judge(self, phase: Phase, request: Request) -> Judgement:
        """The result shares its parts with the subject and the policies: change nothing in it."""
        started, steps = self._timer(), list[Step]()
        judgement = self._drive(_PASSES[phase](self._policies(), request), steps)
        if self._observe:
            self._observe(_report(phase, request, judgement, steps, self._timer() - started))
        return judgement

    def faults_of(self, policy: Policy) -> list[FieldError]:
        return self._drive(all_faults(policy), [])

    def _drive(self, asking: Asking[T], steps: list[Step]) -> T:
        try:
            need = next(asking)
            while True:
                try:
                    answer = self._timed(need, steps)
                except Unavailable as cause:
                    need = asking.throw(cause)
                else:
                    need = asking.send(answer)
        except StopIteration as end:
            return end.value

    def _timed(self, need: Need, steps: list[Step]) -> Json:
        started = self._timer()
        try:
            return self._meet(need)
        finally:
            steps.append(Step(_described(need), self._timer() - started))

    def _meet(self, need: Need) -> Json:
        match need:
            case needs.Scope():
                return self._objects.is_namespaced(need.api_version, need.kind)
            case needs.Lookup():
                return self._objects.find(need)
            case needs.Reach():
                return self._caller.check(need.url, confined=need.confined)
            case needs.HttpCall():
                return self._caller.call(need)
        try:
            if isinstance(need, needs.CueCheck):
                return self._cue.check(need.source)
            return self._cue.evaluate(need.source, need.data, need.expression)
        except (ValueError, OSError) as error:
            raise Unavailable(str(error)) from None


def _described(need: Need) -> str:
    match need:
        case needs.Scope():
            return f"look up the kind {need.api_version} {need.kind}"
        case needs.Lookup():
            return f"read {need.kind} {need.namespace}/{need.name or '*'}"
        case needs.Reach():
            return "check a host"
        case needs.HttpCall():
            return f"HTTP {need.method}"
    return "check CUE" if isinstance(need, needs.CueCheck) else "evaluate CUE"


def _report(
    phase: Phase, request: Request, judgement: Judgement, steps: list[Step], seconds: float
) -> Report:
    subject = request.subject
    group, _, version = str(subject.get("apiVersion", "")).rpartition("/")
    return Report(
        phase,
        request.operation,
        f"{group}/{version}/{subject.get('kind', '')}",
        request.namespace,
        str(dig(subject, "metadata", "name") or dig(subject, "metadata", "generateName") or ""),
        judgement.refusal is None,
        judgement.outcomes,
        steps,
        seconds,
    )
