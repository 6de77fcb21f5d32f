"""What keeps every policy removable, whatever the stored policies say.

A validate policy may protect other policies from deletion. If those that could protect a validate
policy could be protected in turn, one or two of them would lock themselves in for good.
"""

from ..objects.paths import dig, same
from .kinds import API_VERSION, VALIDATE, is_policy
from .reading import read_policy
from .reviews import Request


def survives_errors(request: Request) -> bool:
    """Whether a policy that fails is passed over."""
    return request.operation in ("UPDATE", "DELETE") and is_policy(request.subject)


def is_beyond_policies(request: Request) -> bool:
    """Whether no policy may change or refuse this request."""
    if not survives_errors(request):
        return False
    policy, old = request.subject, request.old
    if request.operation == "UPDATE":
        # A policy on its way out stays in force until its finalizers have been removed.
        is_leaving = dig(old, "metadata", "deletionTimestamp") is not None
        return is_leaving and same(policy.get("spec"), dig(old, "spec"))
    return policy["kind"] == VALIDATE.name and any(
        selector.type in (None, (API_VERSION, VALIDATE.name))
        for selector in read_policy(policy).selectors
    )
