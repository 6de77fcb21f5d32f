"""Choosing and calling admission webhooks, be they mutating or validating."""

from typing import NamedTuple, TypeVar

from returns.result import Failure, Result

from ....domain.admission import matching
from ....domain.admission.reviews import Verdict, review_of, verdict_of
from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.wording import quote
from .. import webhook_client
from ..plane import Plane
from ..refusal import Refused
from .chain import MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS
from .inquiry import Inquiry

T = TypeVar("T")


class Webhook(NamedTuple):
    name: str
    spec: Object
    criteria: matching.Criteria
    mutating: bool

    def version_for(self, inquiry: Inquiry) -> str | None:
        """The apiVersion in which to call this webhook, or None not to."""
        version = inquiry.version_for(self.criteria)
        if version is None or not self._conditions_hold(inquiry, version):
            return None
        return None if webhook_client.skips(inquiry.call.plane, self.name) else version

    def _conditions_hold(self, inquiry: Inquiry, version: str) -> bool:
        if "matchConditions" not in self.spec:
            return True
        from ....domain.admission.expressions import Scope, compiled, conditions_hold

        sources = [condition["expression"] for condition in self.spec["matchConditions"]]
        programs = [compiled(source, Scope(), "condition") for source in sources]
        holds = conditions_hold(programs, inquiry.bindings(version))
        if isinstance(holds, Failure) and self.spec["failurePolicy"] == "Fail":
            subject, name = inquiry.call.type.subject, inquiry.target.name
            raise Refused(status.forbidden(subject, name, holds.failure()))
        return holds.value_or(False)

    def review(self, inquiry: Inquiry, version: str) -> Object:
        return review_of(inquiry.request(version), inquiry.call.plane.new_uid(), self.spec)

    def ask(self, plane: Plane, review: Object) -> Result[Verdict, str]:
        config, timeout = self.spec["clientConfig"], self.spec["timeoutSeconds"]
        if problem := webhook_client.config_problem(config):
            return Failure(f"could not get REST client: {problem}")
        reply = webhook_client.post_review(plane, config, review, timeout)
        if isinstance(reply, Failure):
            return Failure(f"failed to call webhook: {reply.failure()}")
        return verdict_of(reply.unwrap(), review, self.name, mutating=self.mutating)

    def unless_failed(self, outcome: Result[T, str]) -> T | None:
        """Apply the failure policy: refuse the request, or give None."""
        if not isinstance(outcome, Failure):
            return outcome.unwrap()
        if self.spec["failurePolicy"] == "Ignore":
            return None
        why = f"failed calling webhook {quote(self.name)}: {outcome.failure()}"
        raise Refused(status.internal_error(why))


def _configured(plane: Plane) -> list[Webhook]:
    return [
        Webhook(spec["name"], spec, matching.of_webhook(spec), collection == MUTATING_WEBHOOKS)
        for collection in (MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS)
        for configuration in plane.objects(collection)
        for spec in configuration.get("webhooks", ())
    ]


def webhooks_for(inquiry: Inquiry, *, mutating: bool) -> list[Webhook]:
    """In order. None sees admission's own kinds, so that a broken one can always be removed."""
    if inquiry.call.type.group == "admissionregistration.k8s.io":
        return []
    configured = inquiry.call.plane.derived(_configured, MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS)
    return [webhook for webhook in configured if webhook.mutating == mutating]
