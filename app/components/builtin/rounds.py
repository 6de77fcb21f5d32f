"""Small steps that the rounds of several controllers have in common."""

from collections.abc import Iterable

from ....domain.controllers.writes import Note
from ....domain.json_types import Object
from ...client.errors import ApiError
from ...runtime.effects import Call, Steps
from ...runtime.kube import Kube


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


def delay_until(kube: Kube, moment: float | None) -> float | None:
    return None if moment is None else max(moment - kube.now(), 0)
