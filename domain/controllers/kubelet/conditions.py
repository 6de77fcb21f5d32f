"""A pod's phase and conditions, from the states of its containers."""

from collections.abc import Iterator, Sequence

from ...json_types import Object
from ...kinds.conditions import condition_of, holds
from ...kinds.core.pods.conditions import pod_condition
from ...kinds.core.pods.resources import is_sidecar
from .containers import exit_code_of, has_started

SANDBOX = "PodReadyToStartContainers"
_ENDS = {"Succeeded": "PodCompleted", "Failed": "PodFailed"}


def lets_next_start(init_container: Object, status: Object) -> bool:
    return has_started(status) if is_sidecar(init_container) else exit_code_of(status) == 0


def _init(pod: Object) -> Iterator[tuple[Object, Object]]:
    statuses = pod["status"].get("initContainerStatuses", ())
    return zip(pod["spec"].get("initContainers", ()), statuses, strict=True)


def phase_from_containers(pod: Object) -> str:
    """A container that is to be restarted is waiting, so any end is for good."""
    statuses = pod["status"]["containerStatuses"]
    codes = list(map(exit_code_of, statuses))
    if any(exit_code_of(status) for spec, status in _init(pod) if not is_sidecar(spec)):
        return "Failed"
    if None not in codes:
        return "Failed" if any(codes) else "Succeeded"
    return "Running" if all(map(has_started, statuses)) else "Pending"


def _unless(type_: str, reason: str, what: str, names: Sequence[str]) -> Object:
    if not names:
        return pod_condition(type_, "True")
    message = f"containers with {what} status: [{' '.join(names)}]"
    return pod_condition(type_, "False", reason=reason, message=message)


def _closed_gates(pod: Object) -> Iterator[str]:
    for gate in pod["spec"].get("readinessGates", ()):
        condition = condition_of(pod, gate["conditionType"])
        called = f'pod readiness gate "{gate["conditionType"]}"'
        if condition is None:
            yield f"corresponding condition of {called} does not exist."
        elif condition["status"] != "True":
            yield f'the status of {called} is not "True", but {condition["status"]}'


def _readiness(pod: Object) -> tuple[Object, Object]:
    sidecars = [status for spec, status in _init(pod) if is_sidecar(spec)]
    statuses = (*sidecars, *pod["status"]["containerStatuses"])
    unready = [status["name"] for status in statuses if not status["ready"]]
    containers = _unless("ContainersReady", "ContainersNotReady", "unready", unready)
    if end := _ENDS.get(pod["status"]["phase"]):
        containers = pod_condition("ContainersReady", "False", reason=end)
    if containers["status"] == "True" and (closed := ", ".join(_closed_gates(pod))):
        why = {"reason": "ReadinessGatesNotReady", "message": closed}
        return pod_condition("Ready", "False", **why), containers
    return containers | {"type": "Ready"}, containers


def _initialized(pod: Object) -> Object:
    if pod["status"]["phase"] == "Succeeded":
        return pod_condition("Initialized", "True", reason="PodCompleted")
    pending = [spec["name"] for spec, status in _init(pod) if not lets_next_start(spec, status)]
    pending = [] if holds(pod, "Initialized") else pending
    return _unless("Initialized", "ContainersNotInitialized", "incomplete", pending)


def conditions_of(pod: Object, now: str, *, has_sandbox: bool) -> list[Object]:
    """Those that others have set come first, and stay as they are."""
    before = {each["type"]: each for each in pod["status"].get("conditions", ())}
    own = [
        pod_condition(SANDBOX, str(has_sandbox)),
        _initialized(pod),
        *_readiness(pod),
        pod_condition("PodScheduled", "True"),
    ]
    for condition in own:
        old = before.pop(condition["type"], {})
        steady = old.get("status") == condition["status"]
        condition["lastTransitionTime"] = old["lastTransitionTime"] if steady else now
        condition["observedGeneration"] = pod["metadata"]["generation"]
    return [*before.values(), *own]
