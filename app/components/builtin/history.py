"""Keeps the ControllerRevisions of a StatefulSet or a DaemonSet."""

from ....domain.controllers import revisions
from ....domain.controllers.owners import is_deleting
from ....domain.json_types import Object
from ...runtime.effects import Steps
from ...runtime.kube import Kube
from ...runtime.runtime import Runtime
from .owned import Owned, finder, perform


class History(Owned):
    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime.cache("controllerrevisions.apps"))

    def up_to_date(self, kube: Kube, owner: Object) -> Steps[list[Object] | None]:
        """The owner's revisions in order, once the last of them holds its template.

        Until then it gives None and takes a step, which brings the owner back.
        """
        history = revisions.in_order((yield from self.claim(kube, owner)))
        if revisions.is_recorded(owner, history):
            return history
        if not is_deleting(owner):
            step = revisions.record(owner, history, finder(self._cache, owner))
            yield from perform(kube, owner, step)
        return None
