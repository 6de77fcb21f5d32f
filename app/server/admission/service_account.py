"""A pod runs as a ServiceAccount that exists, and mounts its token."""

from ....domain.json_types import Object
from ....domain.kinds.admission import service_account as rules
from ....domain.kinds.core.pods.annotations import MIRROR
from ....domain.objects import status
from ....domain.objects.identity import SUFFIX_BYTES, generated_name
from ....domain.objects.names import path_segment
from ....domain.objects.paths import dig
from ....domain.objects.wording import quote
from ..refusal import Refused
from .attempt import CREATE, Attempt


def _is_mirror(pod: Object) -> bool:
    return dig(pod, "metadata", "annotations", MIRROR) is not None


def _account(attempt: Attempt, name: str) -> Object:
    namespace = attempt.call.namespace
    if found := attempt.call.plane.find("serviceaccounts", name, namespace):
        return found
    if name == rules.DEFAULT_ACCOUNT:
        # The real server waits for the controller to make it. A simulation could not wait, so
        # this is what the controller is going to make.
        return {"metadata": {"name": name}}
    why = f"serviceaccount {quote(name)} not found"
    if problems := path_segment(name):
        why = f"invalid resource name {quote(name)}: [{' '.join(problems)}]"
    raise attempt.forbidden(f"error looking up service account {namespace}/{name}: {why}")


def mutate(attempt: Attempt) -> Object:
    pod, entropy = attempt.object, attempt.call.plane.entropy
    if attempt.operation != CREATE:
        return pod
    if not _is_mirror(pod):
        account = _account(attempt, pod["spec"].get("serviceAccountName") or rules.DEFAULT_ACCOUNT)

        def volume_name() -> str:
            return generated_name(rules.TOKEN_VOLUME_PREFIX, entropy.take(SUFFIX_BYTES))

        pod = pod | {"spec": rules.with_account(pod["spec"], account, volume_name)}
    validate(attempt._replace(object=pod))
    return pod


def validate(attempt: Attempt) -> None:
    pod, call = attempt.object, attempt.call
    if attempt.operation != CREATE and not call.subresource:
        return
    spec = pod["spec"]
    if _is_mirror(pod):
        why = rules.mirror_refusal(spec)
    elif not (name := spec.get("serviceAccountName")):
        why = f"no service account specified for pod {call.namespace}/{attempt.name}"
    elif call.subresource:
        added = {"ephemeralContainers": spec.get("ephemeralContainers")}
        if why := rules.secret_refusal(added, _account(attempt, name)):
            raise Refused(status.failure(why))
    else:
        why = rules.secret_refusal(spec, _account(attempt, name))
    if why:
        raise attempt.forbidden(why)
