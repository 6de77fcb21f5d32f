"""Whom a request to the stand-alone server is for: its token says, and the cluster judges."""

import csv
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import NamedTuple

import orjson
from returns.result import Failure

from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.user import User
from ....domain.rbac import attributes
from ....domain.rbac.attributes import Attributes
from ....domain.rbac.impersonation import read_impersonation
from ....domain.routing.negotiation import JSON
from ....ports.kube_api import Headers, KubeApi, Request
from ...client.errors import ApiError, answer
from ...client.impersonation import Impersonating

_GROUP = "Impersonate-Group"


class Caller(NamedTuple):
    user: User  # with the groups that the cluster will see
    api: KubeApi  # acts as that user


def impersonated(api: KubeApi, name: str, groups: Iterable[str]) -> Caller:
    if not name or not isinstance(name, str) or isinstance(groups, str):
        raise ValueError("a user is a name and a list of groups")
    given = tuple(groups)
    seen = read_impersonation([("Impersonate-User", name), *((_GROUP, g) for g in given)]).unwrap()
    assert seen is not None
    return Caller(seen.user, Impersonating(api, name, given))


def itself(api: KubeApi) -> Caller:
    """The user whose credentials `api` holds."""
    try:
        review = _review(api, "authentication.k8s.io/v1", "SelfSubjectReview", {})
    except ApiError as error:
        if error.code != 404:
            raise
        raise ValueError("this cluster cannot say who you are; name a user with --as") from error
    known = review["status"]["userInfo"]
    return Caller(User(known["username"], tuple(known.get("groups") or ())), api)


def read_tokens(api: KubeApi, text: str) -> dict[str, Caller]:
    """The format of kube-apiserver's token file: `token,user,uid,"group,group"` on each line."""
    callers: dict[str, Caller] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        row = [cell.strip() for cell in next(csv.reader([line], skipinitialspace=True))]
        token, name, _, groups = [*row, "", "", ""][:4]
        if not token or not name or len(row) > 4:
            raise ValueError(f'line {number} is not like token,user,uid,"group,group"')
        if token in callers:
            raise ValueError(f"line {number} repeats a token")
        callers[token] = impersonated(
            api, name, [g for g in map(str.strip, groups.split(",")) if g]
        )
    if not callers:
        raise ValueError("it holds no token")
    return callers


class Callers:
    def __init__(self, api: KubeApi, by_token: Mapping[str, Caller]) -> None:
        self._api = api
        # Digests are looked up, so that the time this takes says nothing about a token.
        self._by_digest = {_digest(token): caller for token, caller in by_token.items()}

    def holder(self, headers: Headers) -> Caller | None:
        scheme, _, token = headers.text("Authorization").partition(" ")
        return self._by_digest.get(_digest(token)) if scheme.lower() == "bearer" else None

    def of(self, headers: Headers) -> Caller:
        """The token's holder, or whom the cluster lets it impersonate. Raises `ApiError`."""
        holder = self.holder(headers)
        if holder is None:
            raise ApiError(status.UNAUTHORIZED.as_object())
        parsed = read_impersonation(headers.pairs)
        if isinstance(parsed, Failure):
            raise ApiError(status.bad_request(parsed.failure()).as_object())
        if (asked := parsed.unwrap()) is None:
            return holder
        if asked.user.uid or asked.user.extra:
            why = "only a user and groups can be impersonated here"
            raise ApiError(status.bad_request(why).as_object())
        for need in asked.needs:
            if not _may(holder, need):
                raise ApiError(attributes.refusal(holder.user.name, need, "").as_object())
        return impersonated(self._api, asked.user.name, headers.get_all(_GROUP))


def _digest(token: str) -> bytes:
    return sha256(token.encode(errors="replace")).digest()


def _may(caller: Caller, need: Attributes) -> bool:
    spec = {"resourceAttributes": {key: value for key, value in need._asdict().items() if value}}
    review = _review(
        caller.api, "authorization.k8s.io/v1", "SelfSubjectAccessReview", {"spec": spec}
    )
    return review["status"].get("allowed") is True


def _review(api: KubeApi, api_version: str, kind: str, content: Object) -> Object:
    body = orjson.dumps({"apiVersion": api_version, "kind": kind} | content)
    target = f"/apis/{api_version}/{kind.lower()}s"
    return answer(api.send(Request("POST", target, body, {"Content-Type": JSON, "Accept": JSON})))
