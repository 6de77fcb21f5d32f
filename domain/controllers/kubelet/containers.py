"""One container's next state.

All that is known of a container is in its status, so a kubelet that starts afresh goes on alike.
"""

from collections.abc import Callable, Mapping
from hashlib import sha256

from ...json_types import Object
from ...objects.paths import dig, without
from ...objects.times import format_time, parse_time
from ..nodes.moves import warning
from ..owners import name_of
from ..writes import Note
from .steering import FAIL_TO_PULL, RUN, Script

_BACK_OFFS = {0: "", 10: "10s", 20: "20s", 40: "40s", 80: "1m20s", 160: "2m40s", 300: "5m0s"}
_FORGIVEN_AFTER = 600  # seconds of running
_CRASH_LOOP = "CrashLoopBackOff"
_NEVER_RAN = {
    "exitCode": 137,
    "reason": "ContainerStatusUnknown",
    "message": "The container could not be located when the pod was terminated",
    "startedAt": None,
    "finishedAt": None,
}


def unstarted(container: Object, reason: str) -> Object:
    identity = {"name": container["name"], "image": container.get("image", ""), "imageID": ""}
    return _waiting(identity | {"restartCount": 0, "lastState": {}}, reason)


def exit_code_of(status: Object) -> int | None:
    return dig(status, "state", "terminated", "exitCode")


def has_started(status: Object) -> bool:
    return bool(status["state"].keys() - {"waiting"} or status["lastState"])


def _waiting(status: Object, reason: str, message: str = "") -> Object:
    why = {"reason": reason, "message": message} if message else {"reason": reason}
    return status | {"state": {"waiting": why}, "ready": False, "started": False}


def _ended(status: Object, how: Object) -> Object:
    return status | {"state": {"terminated": how}, "ready": False, "started": False}


def _time(state: Object, key: str) -> float:
    return parse_time(state.get(key) or "") or 0


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def _back_off(status: Object) -> int:
    """The first restart is immediate, as is one after a long run."""
    last, delays = status["lastState"]["terminated"], list(_BACK_OFFS)
    if _time(last, "finishedAt") - _time(last, "startedAt") >= _FORGIVEN_AFTER:
        return 0
    return delays[max(0, min(status["restartCount"], len(delays) - 1))]


class Round:
    """The containers of one pod at one moment. It gathers what there is to tell of them."""

    def __init__(
        self,
        pod: Object,
        now: float,
        scripts: Mapping[str, Script],
        obstacle: Callable[[Object], str],
    ) -> None:
        """`obstacle` says why a container cannot be configured, if it cannot."""
        self._pod, self._now, self._scripts, self._obstacle = pod, now, scripts, obstacle
        self.stamp = format_time(now)
        self.notes: list[Note] = []
        self.alarms: list[float] = []

    def step(self, container: Object, status: Object, policy: str) -> Object:
        """A container that starts now is seen running before it ends."""
        script = self._scripts[container["name"]]
        if "running" in status["state"]:
            status = self._run(container, status, script)
        code = exit_code_of(status)
        if code is not None and (policy == "Always" or (policy == "OnFailure" and code)):
            status = _waiting(status | {"lastState": status["state"]}, _CRASH_LOOP)
        if status["state"].keys() & {"running", "terminated"}:
            return status
        return self._start(container, status, script)

    def stop(self, status: Object, exit_code: int) -> Object:
        if "terminated" in status["state"]:
            return status
        if "running" not in status["state"]:
            return _ended(status, status["lastState"].get("terminated", _NEVER_RAN))
        self.notes.append(Note("Killing", f"Stopping container {status['name']}"))
        return _ended(status, self._exit(status, exit_code, "Error" if exit_code else "Completed"))

    def _exit(self, status: Object, code: int, reason: str) -> Object:
        how = {"exitCode": code, "reason": reason, "finishedAt": self.stamp}
        how["startedAt"] = status["state"]["running"].get("startedAt")
        return how | {key: status[key] for key in ("containerID",) if key in status}

    def _run(self, container: Object, status: Object, script: Script) -> Object:
        if status["image"] != container.get("image", "") or script.behavior == FAIL_TO_PULL:
            changed = f"Container {status['name']} definition changed, will be restarted"
            self.notes.append(Note("Killing", changed))
            last = {"terminated": self._exit(status, 0, "Completed")}
            return _waiting(status | {"lastState": last}, "ContainerCreating")
        due = _time(status["state"]["running"], "startedAt") + script.after
        if script.exit_code is None or self._now < due:
            return self._running(container, status, script)
        return _ended(status, self._exit(status, script.exit_code, script.reason))

    def _running(self, container: Object, status: Object, script: Script) -> Object:
        due = _time(status["state"]["running"], "startedAt") + script.after
        if self._now < due:
            self.alarms.append(due)
        # Only `run` becomes ready when its time has come. All else stops being so.
        ready = (self._now >= due) == (script.behavior == RUN)
        resources = without(container.get("resources", {}), "claims")
        sized = without(status, "allocatedResources") | {"resources": resources}
        if requests := resources.get("requests"):
            sized["allocatedResources"] = requests
        return sized | {"ready": ready, "started": True}

    def _start(self, container: Object, status: Object, script: Script) -> Object:
        if held := self._backing_off(container, status, script):
            return held
        name, image = container["name"], container.get("image", "")
        if script.behavior == FAIL_TO_PULL:
            return self._not_pulled(container, status)
        status = status | {"image": image}
        if obstacle := self._obstacle(container):
            if dig(status, "state", "waiting", "message") != obstacle:
                self.notes.append(warning("Failed", f"Error: {obstacle}"))
            return _waiting(status, "CreateContainerConfigError", obstacle)
        self.notes += [
            Note("Pulled", f'Container image "{image}" already present on machine'),
            Note("Created", f"Created container: {name}"),
            Note("Started", f"Started container {name}"),
        ]
        restarts = status["restartCount"] + bool(status["lastState"])
        started = {
            "restartCount": restarts,
            "imageID": image if "@" in image else f"{image}@sha256:{_digest(image)}",
            "containerID": "kubeling://"
            + _digest(f"{self._pod['metadata']['uid']}/{name}/{restarts}"),
            "state": {"running": {"startedAt": self.stamp}},
        }
        return self._running(container, status | started, script)

    def _backing_off(self, container: Object, status: Object, script: Script) -> Object | None:
        """A new image or a new script ends the wait, since the cause may be gone."""
        waiting, last = status["state"].get("waiting", {}), status["lastState"].get("terminated")
        if not last or waiting.get("reason") != _CRASH_LOOP:
            return None
        delay = _back_off(status)
        due = _time(last, "finishedAt") + delay
        unchanged = (last["exitCode"], status["image"]) == (
            script.exit_code,
            container.get("image"),
        )
        if self._now >= due or not unchanged:
            return None
        self.alarms.append(due)
        metadata, name = self._pod["metadata"], status["name"]
        pod = f"{name_of(self._pod)}_{metadata['namespace']}({metadata['uid']})"
        if "message" not in waiting:
            told = f"Back-off restarting failed container {name} in pod {pod}"
            self.notes.append(warning("BackOff", told))
        message = f"back-off {_BACK_OFFS[delay]} restarting failed container={name} pod={pod}"
        return _waiting(status, _CRASH_LOOP, message)

    def _not_pulled(self, container: Object, status: Object) -> Object:
        """The pull fails once, and then backs off for good: trying again would change nothing."""
        image, before = container.get("image", ""), dig(status, "state", "waiting", "reason")
        cause = f'failed to pull and unpack image "{image}": not found'
        tried = status["image"] == image and before in ("ErrImagePull", "ImagePullBackOff")
        if container["imagePullPolicy"] == "Never":
            reason = "ErrImageNeverPull"
            message = f'Container image "{image}" is not present with pull policy of Never'
            notes = [warning(reason, message)]
        elif tried:
            reason, message = "ImagePullBackOff", f'Back-off pulling image "{image}"'
            notes = [Note("BackOff", message)]
            message += f": ErrImagePull: {cause}"
        else:
            reason, message = "ErrImagePull", cause
            failed = warning("Failed", f'Failed to pull image "{image}": {cause}')
            notes = [Note("Pulling", f'Pulling image "{image}"'), failed]
        if reason != before:
            self.notes += [*notes, warning("Failed", f"Error: {reason}")]
        return _waiting(status | {"image": image}, reason, message)
