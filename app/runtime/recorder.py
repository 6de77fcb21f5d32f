"""Writes Events. They are a courtesy: one that cannot be written is only logged."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import TypeVar

from ...domain.controllers import events
from ...domain.controllers.retries import Bucket
from ...domain.json_types import Object
from ..client.errors import ApiError
from ..client.verbs import Verbs
from ..log import logger

T = TypeVar("T")
_REMEMBERED = 4096


def _remember(memory: dict[tuple[str, ...], T], key: tuple[str, ...], value: T) -> None:
    memory.pop(key, None)
    memory[key] = value
    if len(memory) > _REMEMBERED:
        del memory[next(iter(memory))]


class Recorder:
    def __init__(self, now: Callable[[], float], take: Callable[[int], bytes]) -> None:
        self._now, self._take, self._lock = now, take, Lock()
        self._allowances: dict[tuple[str, ...], Bucket] = {}
        self._written: dict[tuple[str, ...], Object] = {}
        self._stamp = 0

    def record(
        self, verbs: Verbs, source: str, about: Object, type_: str, reason: str, message: str
    ) -> None:
        metadata, now = about["metadata"], self._now()
        subject = source, metadata["name"], metadata.get("uid", ""), type_
        # Another runtime may write about the same object in the same instant.
        step = 1 + int.from_bytes(self._take(2))
        with self._lock:
            allowance, allowed = self._allowances.get(subject, events.ALLOWANCE).take(now)
            if allowed > now:
                return
            _remember(self._allowances, subject, allowance)
            earlier = self._written.get((*subject, reason, message))
            stamp = self._stamp = max(self._stamp, int(now * 1e9)) + step
        try:
            event = (earlier and self._repeat(verbs, earlier, now)) or verbs.create(
                events.new_event(about, type_, reason, message, source, now, stamp)
            )
        except ApiError as error:
            logger().info("the event %s about %s is lost: %s", reason, metadata["name"], error)
            return
        kept = {key: event["metadata"][key] for key in ("namespace", "name")}
        with self._lock:
            _remember(self._written, (*subject, reason, message), kept | {"count": event["count"]})

    def _repeat(self, verbs: Verbs, event: Object, now: float) -> Object | None:
        with suppress(ApiError):  # It may have expired.
            patch = events.repetition(event, now)
            return verbs.patch(
                "events", event["name"], patch, namespace=event["namespace"], api_version="v1"
            )
        return None
