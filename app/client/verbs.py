"""Kubernetes' verbs as methods on plain dicts."""

from collections.abc import Callable, Mapping, Sequence
from threading import TIMEOUT_MAX
from typing import Literal, TypeAlias
from urllib.parse import urlencode

import orjson

from ...domain.json_types import Json, Object
from ...domain.objects.paths import dig
from ...ports.kube_api import KubeApi, Request, Stream
from ..pace import pace_of
from .errors import ApiError, answer, check
from .resources import Resources, Served
from .watching import Watch

Selector: TypeAlias = str | Mapping[str, str] | None
Validation: TypeAlias = Literal["Strict", "Warn", "Ignore"] | None
Objects: TypeAlias = list[Object]

MANAGER = "kubeling"
# A field's value may hold these. In a label's they are refused, escaped or not.
_ESCAPES = {ord(special): f"\\{special}" for special in "\\,="}
_PATCH_TYPES = {
    "merge": "application/merge-patch+json",
    "json": "application/json-patch+json",
    "strategic": "application/strategic-merge-patch+json",
    "apply": "application/apply-patch+yaml",
}


def selector_text(selector: Selector) -> str | None:
    if isinstance(selector, str | None):
        return selector
    if not isinstance(selector, Mapping) or not all(isinstance(v, str) for v in selector.values()):
        raise TypeError(f"a selector is text such as 'app=web' or a dict of text, not {selector!r}")
    return ",".join(f"{key}={value.translate(_ESCAPES)}" for key, value in selector.items())


def _seconds(timeout: float | None) -> float | None:
    """None for a time that is longer than a thread can wait."""
    if timeout is not None and not isinstance(timeout, int | float):
        raise TypeError(f"a timeout is a number of seconds or None, not {timeout!r}")
    return None if timeout is None or timeout > TIMEOUT_MAX else timeout


def _target(path: str, query: Mapping[str, object]) -> str:
    given = {key: value for key, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


def _write_query(manager: str | None, dry_run: bool, validation: Validation) -> dict[str, object]:
    return {
        "fieldManager": manager,
        "dryRun": "All" if dry_run else None,
        "fieldValidation": validation,
    }


def _name(name: Json) -> str:
    """An empty name would address the whole collection, and one with a slash a subresource."""
    if not name or not isinstance(name, str) or "/" in name:
        raise ValueError(f"an object's name is needed, without a slash, not {name!r}")
    return name


def _goal(until: str | Callable[[Object], object]) -> Callable[[Object | None], object]:
    if callable(until):
        return lambda obj: obj is not None and until(obj)
    if not isinstance(until, str) or not until or until.startswith("jsonpath="):
        raise ValueError(f"until is a function, a condition, 'create' or 'delete', not {until!r}")
    if until in ("delete", "create"):
        return lambda obj: (obj is None) == (until == "delete")
    type_, _, value = until.removeprefix("condition=").lower().partition("=")
    return lambda obj: any(
        (str(each.get("type")).lower(), str(each.get("status")).lower()) == (type_, value or "true")
        for each in dig(obj, "status", "conditions") or ()
    )


def _shortfall(obj: Object | None, until: object) -> str:
    if obj is None:
        return "it does not exist"
    if until == "delete":
        finalizers = dig(obj, "metadata", "finalizers")
        return "it still exists" + (f", with the finalizers {finalizers}" if finalizers else "")
    lacking = f"it lacks the condition {until!r}; " if isinstance(until, str) else ""
    return f"{lacking}its status is {obj.get('status')}"


class Verbs:
    def __init__(self, api: KubeApi) -> None:
        self.api = api
        self._resources, self._pace, self._manager = Resources(api), pace_of(api), MANAGER

    def _send(
        self,
        method: str,
        locate: Callable[[], str],
        query: Mapping[str, object],
        body: Json = None,
        media: str = "application/json",
    ) -> Json:
        headers = {"User-Agent": MANAGER, "Accept": "application/json", "Content-Type": media}
        data = b"" if body is None else orjson.dumps(body)
        path = locate()
        try:
            return self._exchange(Request(method, _target(path, query), data, headers), path, query)
        except ApiError as error:
            if error.code != 404 or dig(error.status, "details", "name"):
                raise
            # The path itself is unknown: its definition may have changed since discovery.
            self._resources.forget()
            if (fresh := locate()) == path:
                raise
        return self._exchange(Request(method, _target(fresh, query), data, headers), fresh, query)

    def _exchange(self, request: Request, path: str, query: Mapping[str, object]) -> Json:
        return answer(self.api.send(request))

    def _item(
        self,
        resource: str,
        name: str,
        namespace: str | None,
        subresource: str | None,
        api_version: str | None,
    ) -> Callable[[], str]:
        return lambda: self._resources.named(resource, api_version).path(
            namespace or "default", _name(name), subresource
        )

    def _home(
        self,
        obj: Object,
        namespace: str | None,
        resource: str | None,
        subresource: str | None,
        api_version: str | None,
        *,
        named: bool,
    ) -> Callable[[], str]:
        """Where an object that says what it is belongs."""
        if not isinstance(obj, dict):
            raise TypeError(f"an object is a dict, not {type(obj).__name__}")
        version, kind = api_version or obj.get("apiVersion"), obj.get("kind")

        def served() -> Served:
            if resource:
                return self._resources.named(resource, api_version if subresource else version)
            if not version or not kind:
                raise ValueError("the object needs an apiVersion and a kind")
            return self._resources.of_kind(version, kind, subresource)

        space = namespace or dig(obj, "metadata", "namespace") or "default"
        name = _name(dig(obj, "metadata", "name")) if named or subresource else None
        return lambda: served().path(space, name, subresource)

    def get(
        self,
        resource: str,
        name: str,
        *,
        namespace: str | None = None,
        subresource: str | None = None,
        api_version: str | None = None,
    ) -> Object:
        """One object. `resource` is any name that kubectl takes."""
        return self._send(
            "GET", self._item(resource, name, namespace, subresource, api_version), {}
        )

    def _page(
        self, resource: str, namespace: str | None, api_version: str | None, **query: object
    ) -> Object:
        page = self._send(
            "GET", lambda: self._resources.named(resource, api_version).path(namespace), query
        )
        names = {
            "apiVersion": page["apiVersion"],
            "kind": self._resources.named(resource, api_version).kind,
        }
        return page | {"items": [names | item for item in page["items"] or ()]}

    def list(
        self,
        resource: str,
        *,
        namespace: str | None = None,
        labels: Selector = None,
        fields: Selector = None,
        api_version: str | None = None,
    ) -> Objects:
        """Whole objects, from all namespaces unless one is given."""
        selectors = {"labelSelector": selector_text(labels), "fieldSelector": selector_text(fields)}
        return self._page(resource, namespace, api_version, **selectors)["items"]

    def create(
        self,
        obj: Object,
        *,
        namespace: str | None = None,
        resource: str | None = None,
        subresource: str | None = None,
        api_version: str | None = None,
        manager: str | None = None,
        dry_run: bool = False,
        validation: Validation = None,
    ) -> Object:
        """Store a new object, and return it as stored."""
        home = self._home(obj, namespace, resource, subresource, api_version, named=False)
        return self._send("POST", home, _write_query(manager, dry_run, validation), obj)

    def update(
        self,
        obj: Object,
        *,
        namespace: str | None = None,
        resource: str | None = None,
        subresource: str | None = None,
        api_version: str | None = None,
        manager: str | None = None,
        dry_run: bool = False,
        validation: Validation = None,
    ) -> Object:
        """Replace an object. If it holds a resourceVersion, that must be the current one."""
        home = self._home(obj, namespace, resource, subresource, api_version, named=True)
        return self._send("PUT", home, _write_query(manager, dry_run, validation), obj)

    def patch(
        self,
        resource: str,
        name: str,
        patch: Object | Sequence[Object],
        *,
        type: Literal["merge", "json", "strategic", "apply"] = "merge",
        namespace: str | None = None,
        subresource: str | None = None,
        api_version: str | None = None,
        manager: str | None = None,
        force: bool = False,
        dry_run: bool = False,
        validation: Validation = None,
    ) -> Object:
        """Change part of an object, and return the whole."""
        if type not in _PATCH_TYPES:
            raise ValueError(f"a patch's type is one of {', '.join(_PATCH_TYPES)}, not {type!r}")
        if type == "merge" and isinstance(patch, list):
            raise TypeError('a merge patch is a dict; a list of operations needs type="json"')
        query = _write_query(manager or self._manager, dry_run, validation) | {
            "force": "true" if force else None
        }
        item = self._item(resource, name, namespace, subresource, api_version)
        return self._send("PATCH", item, query, patch, _PATCH_TYPES[type])

    def _apply(
        self,
        obj: Object,
        namespace: str | None,
        subresource: str | None,
        manager: str,
        force: bool,
        dry_run: bool,
    ) -> Object:
        home = self._home(
            obj, dig(obj, "metadata", "namespace") or namespace, None, subresource, None, named=True
        )
        query = _write_query(manager, dry_run, None) | {"force": "true" if force else None}
        return self._send("PATCH", home, query, obj, _PATCH_TYPES["apply"])

    def delete(
        self,
        resource: str,
        name: str,
        *,
        namespace: str | None = None,
        subresource: str | None = None,
        api_version: str | None = None,
        grace_period: int | None = None,
        propagation: Literal["Background", "Foreground", "Orphan"] | None = None,
        dry_run: bool = False,
        uid: str | None = None,
        resource_version: str | None = None,
    ) -> Object:
        """Returns what the server sends: a `Status`, or the object's last state.

        With `uid` or `resource_version`, an object that has another is a conflict.
        """
        query: dict[str, object] = {
            "gracePeriodSeconds": grace_period,
            "propagationPolicy": propagation,
            "dryRun": "All" if dry_run else None,
        }
        options = None
        if uid or resource_version:
            # A server that is sent options in the body reads none from the query.
            conditions = {"uid": uid or None, "resourceVersion": resource_version or None}
            options = query | {"dryRun": ["All"] if dry_run else None, "preconditions": conditions}
        item = self._item(resource, name, namespace, subresource, api_version)
        return self._send("DELETE", item, query, options)

    def watch(
        self,
        resource: str,
        name: str | None = None,
        *,
        namespace: str | None = None,
        labels: Selector = None,
        fields: Selector = None,
        resource_version: str | None = None,
        api_version: str | None = None,
        timeout: float | None = None,
    ) -> Watch:
        """Events as `{"type", "object"}`: one for each object now, or those after a version.

        A stream that the server drops is resumed. History that has run out is an `ApiError`, 410.
        """
        timeout = _seconds(timeout)
        by_field = filter(
            None, (selector_text(fields), name and selector_text({"metadata.name": name}))
        )
        selectors = {"labelSelector": selector_text(labels), "fieldSelector": ",".join(by_field)}
        existing: Objects = []
        if resource_version in (None, "", "0"):
            # A server's own first events come in no order of version, so they cannot be resumed.
            try:
                page = self._page(resource, namespace, api_version, **selectors)
                existing, resource_version = page["items"], page["metadata"].get("resourceVersion")
            except ApiError as error:
                if error.code not in (403, 405):
                    raise
        path = self._resources.named(resource, api_version).path(namespace)

        def open_after(version: str | None) -> Stream:
            query = {"resourceVersion": version, "allowWatchBookmarks": version and "true"}
            target = _target(path, {"watch": "true"} | selectors | query)
            response = check(self.api.send(Request("GET", target, headers={"User-Agent": MANAGER})))
            if response.stream is None:
                raise TypeError("the KubeApi answered a watch without a stream")
            return response.stream

        return Watch(open_after, resource_version, timeout, self._pace, existing)

    def wait(
        self,
        resource: str,
        name: str,
        until: str | Callable[[Object], object],
        *,
        namespace: str | None = None,
        api_version: str | None = None,
        timeout: float | None = 30,
    ) -> Object | None:
        """Block until the object is as wanted and return it, or raise `TimeoutError`.

        `until` is a function of the object, the type of a condition that must be true
        (or `Type=Value`), `create` or `delete`.
        """
        reached, namespace = _goal(until), namespace or "default"
        timeout, by_name = _seconds(timeout), selector_text({"metadata.name": _name(name)})
        deadline = None if timeout is None else self._pace.monotonic() + timeout
        while True:
            page = self._page(resource, namespace, api_version, fieldSelector=by_name)
            latest = next(iter(page["items"]), None)
            if reached(latest):
                return latest
            left = None if deadline is None else deadline - self._pace.monotonic()
            if left is not None and left <= 0:
                state = _shortfall(latest, until)
                raise TimeoutError(
                    f"{resource} {name!r} was not as wanted within {timeout} s: {state}"
                )
            since = page["metadata"]["resourceVersion"]
            try:
                with self.watch(
                    resource,
                    name,
                    namespace=namespace,
                    resource_version=since,
                    api_version=api_version,
                    timeout=left,
                ) as events:
                    for event in events:
                        latest = None if event["type"] == "DELETED" else event["object"]
                        if reached(latest):
                            return latest
            except ApiError as error:
                if error.code != 410:
                    raise
