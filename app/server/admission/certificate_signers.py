"""Approving or signing a certificate request takes that right over the request's signer."""

from ....domain.objects.wording import quote
from ....domain.rbac.attributes import Attributes
from ..access.gate import allows
from .attempt import Attempt


def validate(attempt: Attempt) -> None:
    call, old = attempt.call, attempt.old
    verb = "approve" if call.subresource == "approval" else "sign"
    if old is None or (verb == "sign" and attempt.object["status"] == old["status"]):
        return
    signer = old["spec"]["signerName"]
    for name in (signer, f"{signer.partition('/')[0]}/*"):
        right = Attributes(verb, "certificates.k8s.io", "signers", name=name)
        if allows(call.plane, call.user, right).allowed:
            return
    raise attempt.forbidden(
        f"user not permitted to {verb} requests with signerName {quote(signer)}"
    )
