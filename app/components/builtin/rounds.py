"""Small steps that the rounds of several controllers have in common."""

from collections.abc import Iterable

from ....domain.controllers.writes import Note
from ....domain.json_types import Object
from ...client.errors import ApiError
from ...runtime.cache import Name
from ...runtime.effects import Call, Steps
from ...runtime.kube import Kube
from ...runtime.loop import Loop


def tell(kube: Kube, about: Object, notes: Iterable[Note]) -> Steps[None]:
    for note in notes:
        yield kube.event(about, note.reason, note.message, warning=note.type == "Warning")


def unless_gone(call: Call) -> Steps[Object | None]:
    """The answer to a call about one object, or None if there is no such object."""
    try:
        answer: Object = yield call
    except ApiError as error:
        if error.code != 404:
            raise
        return None
    return answer


def wake_at(loop: Loop[Name], kube: Kube, name: Name, moment: float | None) -> None:
    """Unlike a delay that a round returns, this holds even if the round goes on to fail."""
    if moment is not None:
        loop.add(name, after=moment - kube.now())
