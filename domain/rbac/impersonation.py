"""The `Impersonate-*` headers: whom they name, and the rights that it takes to use them."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from returns.result import Failure, Result, Success

from ..objects.user import User
from .attributes import Attributes
from .subjects import ANONYMOUS, AUTHENTICATED, UNAUTHENTICATED, account_groups, account_of

_EXTRA = "impersonate-extra-"
_AUTHENTICATION = "authentication.k8s.io"
_VERB = "impersonate"


class Impersonation(NamedTuple):
    user: User
    needs: list[Attributes]


def read_impersonation(headers: Iterable[tuple[str, str]]) -> Result[Impersonation | None, str]:
    given: dict[str, list[str]] = {}
    extra: dict[str, tuple[str, ...]] = {}
    for header, value in headers:
        if (lowered := header.lower()).startswith(_EXTRA):
            key = unquote(lowered.removeprefix(_EXTRA))
            extra[key] = (*extra.get(key, ()), value)
        else:
            given.setdefault(lowered, []).append(value)
    name, uid = (given.get(f"impersonate-{part}", [""])[0] for part in ("user", "uid"))
    asked = User(name, tuple(given.get("impersonate-group", ())), uid, extra)
    needs = _needs(asked)
    if name:
        return Success(Impersonation(User(name, _groups(asked), uid, extra), needs))
    if not needs:
        return Success(None)
    return Failure(f"requested [{' '.join(map(_shown, needs))}] without impersonating a user")


def _needs(asked: User) -> list[Attributes]:
    needs = []
    if account := account_of(asked.name):
        needs.append(Attributes(_VERB, "", "serviceaccounts", "", *account))
    elif asked.name:
        needs.append(Attributes(_VERB, "", "users", name=asked.name))
    needs += [Attributes(_VERB, "", "groups", name=group) for group in asked.groups]
    for key, values in asked.extra.items():
        needs += [Attributes(_VERB, _AUTHENTICATION, "userextras", key, name=v) for v in values]
    if asked.uid:
        needs.append(Attributes(_VERB, _AUTHENTICATION, "uids", name=asked.uid))
    return needs


def _groups(asked: User) -> tuple[str, ...]:
    account = account_of(asked.name)
    groups = asked.groups or (account_groups(account[0]) if account else ())
    implied = UNAUTHENTICATED if asked.name == ANONYMOUS.name else AUTHENTICATED
    return groups if implied in groups or UNAUTHENTICATED in groups else (*groups, implied)


def _shown(need: Attributes) -> str:
    kind = {"groups": "Group", "userextras": "UserExtra", "uids": "UID"}[need.resource]
    version = f"{need.group}/v1" if need.group else ""
    return f"{{{kind}  {need.name}  {version}  {need.subresource}}}"
