"""Asks a cluster what it can do."""

from collections.abc import Callable, Iterable
from threading import Lock

import orjson
from returns.result import Failure

from ...domain.capabilities import detection
from ...domain.capabilities.flags import Capabilities, Capability, Knowledge, capabilities_of
from ...domain.capabilities.versions import Version
from ...ports.kube_api import KubeApi, Request
from ..arguments import require_api
from ..log import logger

MINIMUM = "1.16.0"


class DetectionError(Exception):
    """The server's version could not be read, or a probe had no clear answer."""


def _version(given: str | Version) -> Version:
    """A number is refused: 1.20 would be taken for 1.2."""
    return given if isinstance(given, Version) else Version.parse(given)


class CapabilityDetector:
    """Holds what is known of one connection, and is safe to use from any thread."""

    def __init__(
        self, api: KubeApi, *, minimum: str | Version = MINIMUM, declared: Iterable[Capability] = ()
    ) -> None:
        require_api(api, "detection")
        self._api, self._minimum = api, _version(minimum)
        if not isinstance(declared, Iterable):
            raise TypeError(f"declared is a list of Capability, not {declared!r}")
        self._declared = tuple(declared)
        if not all(isinstance(each, Capability) for each in self._declared):
            raise TypeError(f"declared is a list of Capability, not {declared!r}")
        names = [each.name for each in self._declared]
        if len(set(names)) < len(names):
            raise ValueError(f"two capabilities have one name: {', '.join(names)}")
        self._lock, self._known = Lock(), Knowledge()
        self._current = capabilities_of(self._known, self._minimum, self._declared)

    @property
    def current(self) -> Capabilities:
        """The last result. At first the version is 0.0.0 and no flag holds."""
        return self._current

    def detect(self, *, discovery: bool = True) -> Capabilities:
        """Ask once, with no retry. On `DetectionError` the last result stays."""
        warnings: list[str] = []
        kinds = [each.kind for each in self._declared if each.kind]
        asking = detection.detect(discovery, kinds, warnings)
        try:
            path = next(asking)
            while True:
                path = asking.send(self._get(path))
        except StopIteration as end:
            outcome = end.value
        for warning in warnings:
            logger().warning("%s", warning)
        if isinstance(outcome, Failure):
            raise DetectionError(outcome.failure())
        fresh: Knowledge = outcome.unwrap()
        return self._change(lambda known: fresh._replace(leases_disabled=known.leases_disabled))

    def force(self, version: str | Version) -> Capabilities:
        """Take this version for the server's, with no request. Raises `ValueError` for bad text."""
        parsed = _version(version)
        return self._change(lambda known: known.forced(parsed))

    def disable_leases(self) -> Capabilities:
        """Turn the Lease flag off for good."""
        return self._change(lambda known: known._replace(leases_disabled=True))

    def _change(self, change: Callable[[Knowledge], Knowledge]) -> Capabilities:
        with self._lock:
            self._known = change(self._known)
            self._current = capabilities_of(self._known, self._minimum, self._declared)
            return self._current

    def _get(self, path: str) -> detection.Reply:
        try:
            response = self._api.send(Request("GET", path, headers={"Accept": "application/json"}))
        except OSError as error:
            return detection.Reply(0, str(error))
        try:
            return detection.Reply(response.status, orjson.loads(response.body))
        except orjson.JSONDecodeError:
            return detection.Reply(response.status, response.body.decode(errors="replace").strip())


def detect_capabilities(
    api: KubeApi,
    *,
    discovery: bool = True,
    minimum: str | Version = MINIMUM,
    declared: Iterable[Capability] = (),
) -> Capabilities:
    """The server's version and flags. Raises `DetectionError`."""
    return CapabilityDetector(api, minimum=minimum, declared=declared).detect(discovery=discovery)
