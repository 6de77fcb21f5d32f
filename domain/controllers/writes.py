"""What a workload controller plans: writes in order, and the Events that tell how each went."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..json_types import Object
from .owners import name_of


class Note(NamedTuple):
    """An Event about the workload. `{name}` stands for what was written, `{error}` for why not."""

    reason: str
    message: str
    type: str = "Normal"

    def filled(self, name: str = "", error: str = "") -> "Note":
        return self._replace(message=self.message.replace("{name}", name).replace("{error}", error))


class Write(NamedTuple):
    verb: Literal["create", "update", "status", "delete"]
    obj: Object
    done: tuple[Note, ...] = ()
    failed: Note | None = None


class Plan(NamedTuple):
    """The writes stop at the first that fails. `wake_at` is when time alone changes the plan."""

    writes: list[Write]
    wake_at: float | None = None


class Setback(NamedTuple):
    """A write that the server refused."""

    write: Write
    message: str


def status_writes(owner: Object, status: Object) -> list[Write]:
    """Nothing if the owner has it already. The server leaves most zeros out, so none counts."""

    def told(fields: Object) -> Object:
        return {key: value for key, value in fields.items() if value}

    if told(status) == told(owner.get("status", {})):
        return []
    return [Write("status", {**owner, "status": status})]


def pod_creation(pod: Object) -> Write:
    done = Note("SuccessfulCreate", "Created pod: {name}")
    return Write("create", pod, (done,), Note("FailedCreate", "Error creating: {error}", "Warning"))


def pod_deletion(pod: Object, *why: Note) -> Write:
    done = Note("SuccessfulDelete", f"Deleted pod: {name_of(pod)}")
    failed = Note("FailedDelete", "Error deleting: {error}", "Warning")
    return Write("delete", pod, (*why, done), failed)


def soonest(moments: Iterable[float | None]) -> float | None:
    return min((moment for moment in moments if moment is not None), default=None)
