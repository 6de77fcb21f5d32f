"""Objects that ask the server something. They are admitted like any other, and never stored."""

from ....domain.kinds.preparation import without_server_fields
from ....domain.objects import status
from ....domain.objects.status import Subject
from ..admission import chain
from ..admission.attempt import CREATE, Attempt
from ..call import Call
from ..catalog.resource_type import ResourceType
from ..refusal import Refused
from ..verbs.bodies import read_body
from ..verbs.pipeline import in_namespace
from ..verbs.views import View
from ..verbs.writes import options_of


def received(call: Call, type_: ResourceType) -> Attempt:
    """The request's object after mutating admission."""
    options = options_of(call, "CreateOptions")
    sent = read_body(call, options.validation, type_)
    obj = in_namespace(call, sent.object)
    if not call.subresource:
        obj = without_server_fields(obj)
    obj = sent.tracked(View(call, type_).writer(options.manager), type_.blank, obj).object
    attempt = Attempt(call, CREATE, type_, obj, None, options.dry_run, options.given)
    return attempt._replace(object=chain.mutate(attempt))


def validate(attempt: Attempt, subject: Subject) -> None:
    if errors := list(attempt.type.rules.validate(attempt.object)):
        raise Refused(status.invalid(subject, "", errors))
    chain.validate(attempt)
