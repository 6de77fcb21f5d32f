"""A pod's next status. One write takes it as far as it can go without time passing, except that
its containers are seen to run before they end."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from returns.result import Failure

from ...json_types import Object
from ...kinds.conditions import holds
from ...kinds.core.pods.resources import is_sidecar
from ...objects.paths import without
from ...objects.times import parse_time
from ..nodes.moves import Move, status_move, warning
from ..nodes.strays import is_removed
from ..owners import is_deleting
from ..pods import is_finished
from ..writes import Note, soonest
from .conditions import SANDBOX, conditions_of, lets_next_start, phase_from_containers
from .containers import Round, exit_code_of, unstarted
from .needs import Find, environment_problem, mount_problems
from .steering import CONTAINER_LISTS, bad_steering, read_scripts, usual_scripts

_STATUSES = {key: f"{key[:-1]}Statuses" for key in CONTAINER_LISTS}
_TERMINATED, _KILLED = 143, 137
_OVERDUE = "Pod was active on the node longer than the specified deadline"


class Host(NamedTuple):
    """What a pod finds on its node. `new_address` is asked only if the pod needs one."""

    address: str | None
    find: Find
    new_address: Callable[[], str]


def plan_pod(pod: Object, host: Host, now: float) -> Move:
    if is_deleting(pod):
        return _plan_deletion(pod, now)
    if is_finished(pod):
        return Move()
    read = read_scripts(pod)
    wrong = read.failure() if isinstance(read, Failure) else ""
    scripts = usual_scripts(pod) if wrong else read.unwrap()
    round_ = Round(pod, now, scripts, lambda each: wrong or environment_problem(each, host.find))
    new = _admitted(pod, host.address, round_.stamp)
    deadline = _deadline(new)
    if deadline is not None and now >= deadline:
        round_.notes.append(Note("DeadlineExceeded", _OVERDUE))
        new = _with(_stopped(new, round_, _KILLED), reason="DeadlineExceeded", message=_OVERDUE)
        return status_move(pod, _concluded(new, "Failed", round_), *round_.notes)
    unmounted = [] if holds(pod, SANDBOX) else list(mount_problems(pod, host.find))
    new = _concluded(new, "Pending", round_) if unmounted else _advanced(new, host, round_)
    complaints = [warning("FailedMount", problem) for problem in unmounted]
    return status_move(pod, new, *round_.notes)._replace(
        complaints=[*complaints, bad_steering(wrong)] if wrong else complaints,
        wake_at=soonest([*round_.alarms, deadline]),
    )


def _plan_deletion(pod: Object, now: float) -> Move:
    """The last status is written only where a finalizer leaves somebody time to read it."""
    round_ = Round(pod, now, {}, lambda _: "")
    if not is_finished(pod):
        stopped = _stopped(_admitted(pod, None, round_.stamp), round_, _TERMINATED)
        if pod["metadata"].get("finalizers"):
            ended = _concluded(stopped, phase_from_containers(stopped), round_)
            return Move("status", ended, round_.notes)
    return Move() if is_removed(pod) else Move("remove", pod, round_.notes)


def _with(pod: Object, **status: object) -> Object:
    return {**pod, "status": pod["status"] | status}


def _addressed(pod: Object, key: str, address: str | None) -> Object:
    if address is None or key in pod["status"]:
        return pod
    return _with(pod, **{key: address, f"{key}s": [{"ip": address}]})


def _admitted(pod: Object, host_address: str | None, now: str) -> Object:
    """With a start time, and a status for each container, in the order of the spec."""
    spec, status = pod["spec"], without(pod["status"], *_STATUSES.values())
    reason = "PodInitializing" if "initContainers" in spec else "ContainerCreating"
    for key, statuses in _STATUSES.items():
        known = {each["name"]: each for each in pod["status"].get(statuses, ())}
        if containers := spec.get(key):
            status[statuses] = [known.get(c["name"]) or unstarted(c, reason) for c in containers]
    status["startTime"] = status.get("startTime") or now
    status["observedGeneration"] = pod["metadata"]["generation"]
    return _addressed({**pod, "status": status}, "hostIP", host_address)


def _deadline(pod: Object) -> float | None:
    seconds = pod["spec"].get("activeDeadlineSeconds")
    return seconds and (parse_time(pod["status"]["startTime"]) or 0) + seconds


def _pairs(pod: Object, key: str) -> Iterator[tuple[Object, Object]]:
    return zip(pod["spec"].get(key, ()), pod["status"].get(_STATUSES[key], ()), strict=True)


def _initialize(pod: Object, round_: Round) -> tuple[list[Object], bool]:
    """The statuses of the init containers, and whether the others may start."""
    policy = "Never" if pod["spec"]["restartPolicy"] == "Never" else "OnFailure"
    statuses, may_start = [], True
    for container, status in _pairs(pod, "initContainers"):
        if may_start and is_sidecar(container):
            status = round_.step(container, status, "Always")
        elif may_start:
            status = round_.step(container, round_.step(container, status, policy), policy)
            status = status | {"ready": exit_code_of(status) == 0}
        may_start = may_start and lets_next_start(container, status)
        statuses.append(status)
    return statuses, may_start


def _advanced(pod: Object, host: Host, round_: Round) -> Object:
    if "podIP" not in pod["status"]:
        shared = pod["spec"].get("hostNetwork")
        pod = _addressed(pod, "podIP", host.address if shared else host.new_address())
    init, may_start = _initialize(pod, round_)
    stepped = {"initContainers": init}
    policies = {"ephemeralContainers": "Never"}
    if may_start:
        policies["containers"] = pod["spec"]["restartPolicy"]
    for key, policy in policies.items():
        stepped[key] = [round_.step(*pair, policy) for pair in _pairs(pod, key)]
    pod = _with(pod, **{_STATUSES[key]: each for key, each in stepped.items() if each})
    phase = phase_from_containers(pod)
    if phase in ("Pending", "Running"):
        return _concluded(pod, phase, round_, has_sandbox=True)
    return _concluded(_stopped(pod, round_, 0, only_running=True), phase, round_)


def _stopped(pod: Object, round_: Round, exit_code: int, *, only_running: bool = False) -> Object:
    stopped = {
        key: [
            each
            if only_running and "running" not in each["state"]
            else round_.stop(each, exit_code)
            for each in pod["status"][key]
        ]
        for key in _STATUSES.values()
        if key in pod["status"]
    }
    return _with(pod, **stopped)


def _concluded(pod: Object, phase: str, round_: Round, *, has_sandbox: bool = False) -> Object:
    pod = _with(pod, phase=phase)
    return _with(pod, conditions=conditions_of(pod, round_.stamp, has_sandbox=has_sandbox))
