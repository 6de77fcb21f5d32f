"""Users, groups and service accounts, as authentication and bindings name them."""

from ..json_types import Object
from ..objects.names import dns_label, dns_subdomain
from ..objects.user import User

MASTERS = "system:masters"
AUTHENTICATED, UNAUTHENTICATED = "system:authenticated", "system:unauthenticated"
ANONYMOUS = User("system:anonymous", (UNAUTHENTICATED,))
_ACCOUNT = "system:serviceaccount:"


def account_user_name(namespace: str, name: str) -> str:
    return f"{_ACCOUNT}{namespace}:{name}"


def account_groups(namespace: str) -> tuple[str, str]:
    return "system:serviceaccounts", f"system:serviceaccounts:{namespace}"


def account_of(user_name: str) -> tuple[str, str] | None:
    """The namespace and name of the service account that a user's name stands for."""
    if not user_name.startswith(_ACCOUNT):
        return None
    namespace, _, name = user_name.removeprefix(_ACCOUNT).partition(":")
    return None if dns_label(namespace) or dns_subdomain(name) else (namespace, name)


def user_of_review(spec: Object) -> User:
    """Whom the `spec` of an access review asks about. No group is added."""
    extra = {key: tuple(values or ()) for key, values in spec.get("extra", {}).items()}
    return User(spec.get("user", ""), tuple(spec.get("groups", ())), spec.get("uid", ""), extra)
