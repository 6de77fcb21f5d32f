"""What a pod's containers are to do, as its annotations say."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from returns.result import Failure, Result, Success

from ...json_types import Object
from ...kinds.core.pods.resources import is_sidecar
from ..nodes.moves import warning
from ..owners import annotations_of, controller_of
from ..writes import Note

_PREFIX = "kubeling.invalid/"
BEHAVIOR = f"{_PREFIX}behavior"
RUN, UNREADY, FAIL_TO_PULL = "run", "unready", "fail-to-pull"
_COMPLETE, _CRASH = "complete", "crash"
_BEHAVIORS = (RUN, UNREADY, _COMPLETE, _CRASH, FAIL_TO_PULL)
# For each setting, what its value matches and how to say so.
_SETTINGS = {
    "behavior": ("|".join(_BEHAVIORS), f"one of {', '.join(_BEHAVIORS)}"),
    "after": (r"[0-9]{1,8}[smh]?", 'a time such as "30", "30s", "5m" or "2h"'),
    "exit-code": (r"1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5]", "a number from 0 to 255"),
    "reason": (r"[A-Za-z]{1,63}", "a word such as OOMKilled"),
}
_UNITS = {"m": 60, "h": 3600}
CONTAINER_LISTS = ("initContainers", "containers", "ephemeralContainers")


class Script(NamedTuple):
    """What a container does, `after` seconds from each start. It ends if it has an `exit_code`."""

    behavior: str = RUN
    after: int = 0
    exit_code: int | None = None
    reason: str = ""


def bad_steering(problem: str) -> Note:
    return warning("InvalidAnnotation", problem)


def usual_scripts(pod: Object) -> dict[str, Script]:
    return _scripts(pod, {})


def read_scripts(pod: Object) -> Result[dict[str, Script], str]:
    """By the container's name. A setting that names no container is for all of `containers`."""
    given: dict[str, dict[str, str]] = {}
    for key, value in sorted(annotations_of(pod).items()):
        if key.startswith(_PREFIX):
            setting, _, container = key.removeprefix(_PREFIX).partition(".")
            if problem := _problem(pod, setting, container, value):
                return Failure(f"{key} {problem}")
            given.setdefault(container, {})[setting] = value
    return Success(_scripts(pod, given))


def _problem(pod: Object, setting: str, container: str, value: str) -> str:
    names = [each["name"] for key in CONTAINER_LISTS for each in pod["spec"].get(key, ())]
    if setting not in _SETTINGS:
        return f"is not known: the settings are {', '.join(_SETTINGS)}"
    if container and container not in names:
        return f"names no container: the pod has {', '.join(names)}"
    pattern, expected = _SETTINGS[setting]
    return "" if re.fullmatch(pattern, value) else f'is "{value[:80]}", and must be {expected}'


def _is_a_task(pod: Object) -> bool:
    """Whether something waits for the pod to end."""
    awaited = (controller_of(pod) or {}).get("kind") == "Job" or "helm.sh/hook" in annotations_of(
        pod
    )
    return awaited and pod["spec"]["restartPolicy"] != "Always"


def _scripts(pod: Object, given: Mapping[str, dict[str, str]]) -> dict[str, Script]:
    scripts = {}
    for key in CONTAINER_LISTS:
        for container in pod["spec"].get(key, ()):
            settings = given.get(container["name"], {})
            if key == "containers":
                # A container with a behavior of its own takes nothing from the pod.
                shared = {} if "behavior" in settings else given.get("", {})
                settings, ends = shared | settings, _is_a_task(pod)
            else:
                ends = key == "initContainers" and not is_sidecar(container)
            scripts[container["name"]] = _script(settings, ends)
    return scripts


def _script(settings: Mapping[str, str], ends: bool) -> Script:
    usual = _COMPLETE if ends or "exit-code" in settings else RUN
    behavior, time = settings.get("behavior", usual), settings.get("after", "0")
    after = int(time.rstrip("smh")) * _UNITS.get(time[-1], 1)
    if behavior not in (_COMPLETE, _CRASH):
        return Script(behavior, after)
    code = int(settings.get("exit-code", behavior == _CRASH))
    return Script(behavior, after, code, settings.get("reason", "Error" if code else "Completed"))
