"""The mutating admission that users add: webhooks, and then functions, one after another.

If any of them changes the object, the built-in plug-ins run once more. So does each webhook with
`reinvocationPolicy: IfNeeded` whose object has been changed since it saw it.
"""

from collections.abc import Callable

from returns.result import Failure

from ....domain.admission.reviews import operations_of
from ....domain.json_types import Json, Object
from ....domain.objects import status
from ....domain.objects.paths import same
from ....domain.objects.wording import quote
from ....domain.patch.json_patch import apply_json_patch
from ..refusal import Refused, or_refuse
from .attempt import Attempt
from .inquiry import Inquiry
from .webhooks import Webhook, webhooks_for


def mutate(attempt: Attempt, built_in: Callable[[Attempt], Object]) -> Object:
    """Each step gives back the very inquiry that it got, unless it changed the object."""
    first = inquiry = Inquiry(attempt)
    webhooks = webhooks_for(inquiry, mutating=True)
    last_seen: dict[int, Inquiry] = {}
    for index, webhook in enumerate(webhooks):
        if version := webhook.version_for(inquiry):
            inquiry = _through(webhook, inquiry, version)
            if webhook.spec["reinvocationPolicy"] == "IfNeeded":
                last_seen[index] = inquiry
    for mutator in (*attempt.call.type.mutators, *attempt.call.plane.outside.mutators.values()):
        inquiry = mutator(inquiry)
    if inquiry is first:
        return attempt.object
    if not same(obj := built_in(inquiry.attempt), inquiry.attempt.object):
        inquiry = Inquiry(attempt._replace(object=obj))
    for index, seen in last_seen.items():
        if seen is not inquiry and (version := webhooks[index].version_for(inquiry)):
            inquiry = _through(webhooks[index], inquiry, version)
    return inquiry.attempt.object


def _through(webhook: Webhook, inquiry: Inquiry, version: str) -> Inquiry:
    call = inquiry.call
    verdict = webhook.unless_failed(webhook.ask(call.plane, webhook.review(inquiry, version)))
    if verdict is None:
        return inquiry
    call.warnings += verdict.warnings
    if verdict.refusal:
        raise Refused(verdict.refusal)
    operations = webhook.unless_failed(operations_of(verdict))
    return _patched(webhook, inquiry, version, operations) if operations else inquiry


def _patched(webhook: Webhook, inquiry: Inquiry, version: str, operations: list[Json]) -> Inquiry:
    """From here on a fault refuses the request, whatever the failure policy."""
    shown = inquiry.request(version)["object"]
    if shown is None:
        why = "attempted to modify the object, which is not supported for this operation"
        raise Refused(status.internal_error(f"admission webhook {quote(webhook.name)} {why}"))
    patched = apply_json_patch(shown, operations)
    if isinstance(patched, Failure):
        why = f"admission webhook {quote(webhook.name)}: {patched.failure().message}"
        raise Refused(status.internal_error(why))
    if same(patched.unwrap(), shown):
        return inquiry
    return or_refuse(inquiry.changed_to(patched.unwrap(), version).alt(status.internal_error))
