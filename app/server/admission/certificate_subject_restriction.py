"""Nobody may ask the cluster's own signer for a client certificate that can do everything."""

from ....domain.kinds.certificates.pem import requested_groups
from .attempt import CREATE, Attempt

_SIGNER, _MASTERS = "kubernetes.io/kube-apiserver-client", "system:masters"


def validate(attempt: Attempt) -> None:
    if attempt.operation != CREATE:
        return
    spec = attempt.object["spec"]
    if spec["signerName"] == _SIGNER and _MASTERS in requested_groups(spec["request"]):
        raise attempt.forbidden(f"use of {_SIGNER} signer with {_MASTERS} group is not allowed")
