"""Validating webhooks are all called at once, and the first in order that refuses is heard."""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from ..refusal import Refused
from .attempt import Attempt
from .inquiry import Inquiry
from .webhooks import webhooks_for


def validate(attempt: Attempt) -> None:
    inquiry, plane = Inquiry(attempt), attempt.call.plane
    calls = [
        (webhook, webhook.review(inquiry, version))
        for webhook in webhooks_for(inquiry, mutating=False)
        if (version := webhook.version_for(inquiry))
    ]
    if not calls:
        return
    here = len(calls) if plane.pace.simulated else 1  # how many this thread calls itself
    # The pool is this request's own, and starts a thread only when it is given work.
    with ThreadPoolExecutor(len(calls), "kubeling-webhook") as pool:
        rest = [pool.submit(copy_context().run, w.ask, plane, review) for w, review in calls[here:]]
        outcomes = [webhook.ask(plane, review) for webhook, review in calls[:here]]
        outcomes += [each.result() for each in rest]
    for outcome in outcomes:
        if verdict := outcome.value_or(None):
            attempt.call.warnings.extend(verdict.warnings)
    for (webhook, _), outcome in zip(calls, outcomes, strict=True):
        if (verdict := webhook.unless_failed(outcome)) and verdict.refusal:
            raise Refused(verdict.refusal)
