"""Asking what a user may do. Each step adds to the `spec` of a SubjectAccessReview."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from ...json_types import Object
from ...objects import names
from ..values import CelError, Opaque, Value
from .overloads import Function, Overload, one_pass, reading

Authorize: TypeAlias = Callable[[Object], Object]

_PREFIX = "kubernetes.authorization"
_CHECK_COST = 350_000


class _Question(Opaque):
    """Its key is the callback, the user's part of the spec, and the attributes so far."""

    __slots__ = ()


class _Authorizer(_Question):
    __slots__ = ()
    type_name = f"{_PREFIX}.Authorizer"


class _PathCheck(_Question):
    __slots__ = ()
    type_name = f"{_PREFIX}.PathCheck"


class _GroupCheck(_Question):
    __slots__ = ()
    type_name = f"{_PREFIX}.GroupCheck"


class _ResourceCheck(_Question):
    __slots__ = ()
    type_name = f"{_PREFIX}.ResourceCheck"


class _Decision(Opaque):
    __slots__ = ()
    type_name = f"{_PREFIX}.Decision"


def authorizer_bindings(authorize: Authorize, request: Object) -> dict[str, Value]:
    """`authorizer` and `authorizer.requestResource`, for an AdmissionRequest."""
    info, resource = request.get("userInfo") or {}, request.get("resource") or {}
    user = {key: info[key] for key in ("uid", "groups", "extra") if key in info}
    user["user"] = info.get("username", "")
    attributes = {
        **{key: resource.get(key, "") for key in ("group", "resource")},
        **{key.lower(): request.get(key, "") for key in ("subResource", "namespace", "name")},
    }
    return {
        "authorizer": _Authorizer((authorize, user, {})),
        "authorizer.requestResource": _ResourceCheck((authorize, user, attributes)),
    }


def _adding(attribute: str, result: type[_Question]) -> Function:
    def run(question: _Question, text: str) -> _Question:
        if attribute in ("path", "resource") and not text.strip():
            raise CelError(f"{attribute} must not be empty")
        authorize, user, attributes = question.key
        value = {"rawSelector": text} if attribute.endswith("Selector") else text
        return result((authorize, user, {**attributes, attribute: value}))

    return run


def _service_account(authorizer: _Authorizer, namespace: str, name: str) -> _Authorizer:
    if names.dns_subdomain(name):
        raise CelError("Invalid service account name")
    if names.dns_label(namespace):
        raise CelError("Invalid service account namespace")
    groups = ["system:serviceaccounts", f"system:serviceaccounts:{namespace}"]
    user = {"user": f"system:serviceaccount:{namespace}:{name}", "groups": groups}
    return _Authorizer((authorizer.key[0], user, {}))


def _check(question: _Question, verb: str) -> _Decision:
    authorize, user, attributes = question.key
    if isinstance(question, _ResourceCheck):
        spec = {"resourceAttributes": {**attributes, "version": "*", "verb": verb}}
    elif verb.strip():
        spec = {"nonResourceAttributes": {**attributes, "verb": verb}}
    else:
        raise CelError("must specify HTTP request verb")
    return _Decision(authorize({**user, **spec}))


def overloads() -> Iterator[Overload]:
    steps: list[tuple[str, type[_Question], type[_Question]]] = [
        ("path", _Authorizer, _PathCheck),
        ("group", _Authorizer, _GroupCheck),
        ("resource", _GroupCheck, _ResourceCheck),
        *((name, _ResourceCheck, _ResourceCheck) for name in ("subresource", "namespace", "name")),
    ]
    for name, owner, result in steps:
        yield Overload(
            f".{name}: {owner.type_name}, string -> {result.type_name}", _adding(name, result)
        )
    check, who, decision = _ResourceCheck.type_name, _Authorizer.type_name, _Decision.type_name
    for name in ("fieldSelector", "labelSelector"):
        signature, run = f".{name}: {check}, string -> {check}", _adding(name, _ResourceCheck)
        yield Overload(
            signature, run, lambda _, text: reading(text), lambda _, text: one_pass(text)
        )
    yield Overload(f".serviceAccount: {who}, string, string -> {who}", _service_account)
    for asked in (check, _PathCheck.type_name):
        signature = f".check: {asked}, string -> {decision}"
        yield Overload(signature, _check, lambda *_: _CHECK_COST, lambda *_: (_CHECK_COST, None))
    yield Overload(f".allowed: {decision} -> bool", lambda d: bool(d.key.get("allowed")))
    yield Overload(f".reason: {decision} -> string", lambda d: d.key.get("reason", ""))
    yield Overload(f".errored: {decision} -> bool", lambda d: bool(d.key.get("evaluationError")))
    yield Overload(f".error: {decision} -> string", lambda d: d.key.get("evaluationError", ""))
