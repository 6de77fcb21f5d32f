"""A real cluster serves a definition only a while after it has accepted it."""

from collections.abc import Sequence
from contextlib import suppress
from time import monotonic, sleep

from ...domain.json_types import Object
from ...domain.objects.paths import dig
from ...ports.kube_api import KubeApi, Request
from .errors import ApiError, answer
from .resources import Resources, path_of

SERVING_SECONDS = 30.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 0.5


def await_served(api: KubeApi, definitions: Sequence[Object], objects: Sequence[Object]) -> None:
    """Return once discovery shows the definitions' types, in the versions that `objects` use.

    One that is refused its names or takes too long is passed over: its objects then get the 404.
    """
    deadline, pause = monotonic() + SERVING_SECONDS, _FIRST_PAUSE
    used = {(obj["apiVersion"], obj["kind"]) for obj in objects}
    with suppress(ApiError):  # Someone who may not look cannot wait either.
        while definitions and monotonic() < deadline:
            served = {(each.api_version, each.kind) for each in Resources(api).discover()}
            definitions = [
                each
                for each in definitions
                if _is_awaited(each, served, used) and _may_come(api, each)
            ]
            if definitions:
                sleep(pause)
                pause = min(pause * 2, _LONGEST_PAUSE)


def _is_awaited(crd: Object, served: set[tuple[str, str]], used: set[tuple[str, str]]) -> bool:
    spec = crd["spec"]
    versions = (each["name"] for each in spec["versions"] if each.get("served"))
    types = {(f"{spec['group']}/{version}", spec["names"]["kind"]) for version in versions}
    return bool(types) and not (types & served and types & used <= served)


def _may_come(api: KubeApi, crd: Object) -> bool:
    path = path_of(crd["apiVersion"], "customresourcedefinitions", None, crd["metadata"]["name"])
    conditions = dig(answer(api.send(Request("GET", path))), "status", "conditions") or ()
    hopeless = (("NamesAccepted", "False"), ("Terminating", "True"))
    return not any((each["type"], each["status"]) in hopeless for each in conditions)
