"""A pod in one line, as `kubectl get pods` shows it."""

from collections.abc import Iterable
from typing import NamedTuple

from ....json_types import Object
from ....objects.paths import dig
from ...conditions import holds
from ...tables import since
from .resources import is_sidecar

FINISHED = ("Succeeded", "Failed")
_ROW_MESSAGES = {"Succeeded": "The pod has completed successfully.", "Failed": "The pod failed."}


class _Startup(NamedTuple):
    """The init containers, up to the first that holds the pod back."""

    reached: list[Object]
    sidecars: list[Object]
    blocker: Object | None


def _sidecar_names(pod: Object) -> list[str]:
    return [each["name"] for each in pod["spec"].get("initContainers", ()) if is_sidecar(each)]


def _startup(pod: Object) -> _Startup:
    names, reached, blocker = _sidecar_names(pod), [], None
    for status in pod["status"].get("initContainerStatuses", ()):
        reached.append(status)
        if not _succeeded(status) and not (status["name"] in names and status.get("started")):
            blocker = status
            break
    return _Startup(reached, [status for status in reached if status["name"] in names], blocker)


def _succeeded(status: Object) -> bool:
    return dig(status, "state", "terminated", "exitCode") == 0


def _main_statuses(pod: Object, startup: _Startup) -> list[Object] | None:
    """None while the pod is still initializing."""
    if startup.blocker and not holds(pod, "Initialized"):
        return None
    return pod["status"].get("containerStatuses", [])


def _ending(ended: Object) -> str:
    signal = "signal" in ended and f"Signal:{ended['signal']}"
    return ended.get("reason") or signal or f"ExitCode:{ended['exitCode']}"


def _trouble(status: Object) -> str:
    state = status["state"]
    ending = _ending(state["terminated"]) if "terminated" in state else ""
    return dig(state, "waiting", "reason") or ending


def _serving(statuses: Iterable[Object]) -> int:
    return sum(s["ready"] and "running" in s["state"] and not _trouble(s) for s in statuses)


def ready(pod: Object, _: float) -> str:
    startup = _startup(pod)
    sidecars = [s for s in startup.sidecars if s is not startup.blocker and not _succeeded(s)]
    count = sum(s["ready"] for s in sidecars) + _serving(_main_statuses(pod, startup) or ())
    return f"{count}/{len(pod['spec']['containers']) + len(_sidecar_names(pod))}"


def restarts(pod: Object, now: float) -> str:
    startup = _startup(pod)
    main = _main_statuses(pod, startup)
    counted = startup.reached if main is None else startup.sidecars + main
    count = sum(status["restartCount"] for status in counted)
    last = max((dig(s, "lastState", "terminated", "finishedAt") or "" for s in counted), default="")
    return f"{count} ({since(last, now)} ago)" if count and last else str(count)


def state(pod: Object, _: float) -> str:
    status = pod["status"]
    if "deletionTimestamp" in pod["metadata"]:
        if status.get("reason") == "NodeLost":
            return "Unknown"
        if status.get("phase") not in FINISHED:
            return "Terminating"
    startup = _startup(pod)
    word = _init_state(pod, startup) or _own_state(status)
    main = _main_statuses(pod, startup)
    if main is None:
        return word
    word = next(filter(None, map(_trouble, main)), word)
    if word == "Completed" and _serving(main):
        return "Running" if holds(pod, "Ready") else "NotReady"
    return word


def _own_state(status: Object) -> str:
    for condition in status.get("conditions", ()):
        if condition["type"] == "PodScheduled" and condition.get("reason") == "SchedulingGated":
            return "SchedulingGated"
    return status.get("reason") or status.get("phase", "")


def _init_state(pod: Object, startup: _Startup) -> str:
    if startup.blocker is None:
        return ""
    blocked = startup.blocker["state"]
    if "terminated" in blocked:
        return f"Init:{_ending(blocked['terminated'])}"
    if (reason := dig(blocked, "waiting", "reason")) and reason != "PodInitializing":
        return f"Init:{reason}"
    return f"Init:{len(startup.reached) - 1}/{len(pod['spec'].get('initContainers', ()))}"


def readiness_gates(pod: Object, _: float) -> str:
    gates = pod["spec"].get("readinessGates")
    if not gates:
        return "<none>"
    first = {each["type"]: each["status"] for each in pod["status"].get("conditions", [])[::-1]}
    return f"{sum(first.get(gate['conditionType']) == 'True' for gate in gates)}/{len(gates)}"


def row_conditions(pod: Object) -> list[Object]:
    phase = pod["status"].get("phase")
    if phase not in FINISHED:
        return []
    completed = {"type": "Completed", "status": "True"}
    return [completed | {"reason": phase, "message": _ROW_MESSAGES[phase]}]
