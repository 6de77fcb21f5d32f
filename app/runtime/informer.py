"""Keeps a cache current: list, watch, resume where a stream ends, and list again after 410."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from urllib.parse import urlencode

import orjson

from ...domain.controllers.retries import Backoff
from ...domain.json_types import Object
from ...domain.objects.status import failure
from ...ports.kube_api import KubeApi, Request, Response, Stream
from ..client.errors import ApiError, answer, check
from ..client.resources import Served
from ..log import logger
from .cache import Cache, name_of
from .effects import Call, Read, Steps, Wait
from .queue import is_owed

_PAGE = 500
_BACKOFF = Backoff(first=0.02, longest=30)
_HEALTHY_AFTER = 10.0  # seconds that a stream has lasted
_METADATA = "application/json;as=PartialObjectMetadata{};g=meta.k8s.io;v=v1,application/json"
_ENDED = ApiError(failure("the watch has ended").as_object())


class Informer:
    def __init__(
        self, cache: Cache, api: KubeApi, find: Callable[[], Served], uptime: Callable[[], float]
    ) -> None:
        self._cache, self._api, self._find, self._uptime = cache, api, find, uptime
        self._failures = 0

    def run(self) -> Steps[None]:
        cache = self._cache
        listed: Served | None = None
        while True:
            began = self._uptime()
            try:
                listed = listed or (yield from self._list())
                yield from self._watch(listed)
                error = _ENDED
            except ApiError as refusal:
                error = refusal
                if error.code in (404, 410) or "Too large resource version" in str(error):
                    listed = None
                self._note(error)
            self._failures = 1 if self._uptime() - began > _HEALTHY_AFTER else self._failures + 1
            delay = _BACKOFF.after(self._failures)
            cache.changed.notify()
            yield Wait(cache.hurried, self._uptime() + delay, owed=is_owed(error, delay))

    def _note(self, error: ApiError) -> None:
        cache = self._cache
        if error.code == 410:
            return
        if str(error) != str(cache.error):
            logger().warning("cannot watch %s: %s", cache.subject.resource, error)
        cache.error = error
        if error.code == 404:
            cache.served, cache.version = None, ""
            cache.replace(())

    def _request(self, served: Served, suffix: str, **options: object) -> Request:
        subject = self._cache.subject
        query = {"labelSelector": subject.labels, "fieldSelector": subject.fields} | options
        given = urlencode({key: value for key, value in query.items() if value})
        accept = _METADATA.format(suffix) if subject.metadata_only else "application/json"
        return Request("GET", f"{served.path(subject.namespace)}?{given}", b"", {"Accept": accept})

    def _page(self, served: Served, token: str | None) -> Object:
        request = self._request(served, "List", limit=_PAGE, **{"continue": token})
        page = answer(self._api.send(request))
        if not isinstance(page, dict) or "metadata" not in page:
            raise ApiError(failure(f"the answer to {request.target} is no list").as_object())
        return page

    def _list(self) -> Steps[Served]:
        served: Served = yield Call(self._find)
        objects: list[Object] = []
        token = None
        while True:
            page = yield Call(partial(self._page, served, token))
            objects += (_kept(obj, served) for obj in page.get("items") or ())
            if not (token := page["metadata"].get("continue")):
                break
        cache = self._cache
        cache.served, cache.error = served, None
        cache.version = page["metadata"].get("resourceVersion", "")
        cache.replace(objects)
        cache.changed.notify()
        return served

    def _watch(self, served: Served) -> Steps[None]:
        options = {"watch": "true", "allowWatchBookmarks": "true"}
        request = self._request(served, "", resourceVersion=self._cache.version, **options)
        response: Response = yield Call(lambda: check(self._api.send(request)))
        if response.stream:
            self._cache.error = None
            with closing(response.stream):
                yield from self._follow(response.stream, served)

    def _follow(self, stream: Stream, served: Served) -> Steps[None]:
        cache, partial_line = self._cache, b""
        while chunk := (yield Read(stream)):
            *lines, partial_line = (partial_line + chunk).split(b"\n")
            for line in filter(None, lines):
                event = _event_in(line)
                obj = event["object"]
                cache.version = obj["metadata"]["resourceVersion"]
                if event["type"] == "DELETED":
                    cache.put(name_of(obj), None)
                elif event["type"] != "BOOKMARK":
                    cache.put(name_of(obj), _kept(obj, served))
                self._failures = 0
            cache.changed.notify()


def _event_in(line: bytes) -> Object:
    try:
        event = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise ApiError(failure(f"a watch event cannot be read: {error}").as_object()) from None
    if event["type"] == "ERROR":
        raise ApiError(event["object"])
    return event


def _kept(obj: Object, served: Served) -> Object:
    obj["metadata"].pop("managedFields", None)
    obj["apiVersion"], obj["kind"] = served.api_version, served.kind
    return obj
