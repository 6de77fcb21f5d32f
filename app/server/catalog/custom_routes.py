"""Requests to custom resources, which are read from the path rather than matched to templates.

Users choose the plurals, and `watch`, `namespaces` or `status` would make templates collide.
"""

from functools import cached_property

from ....domain.kinds.apiextensions.serving import VERBS
from ....domain.objects import status
from ....domain.objects.status import Status
from ....domain.objects.wording import quote
from ....domain.rbac.attributes import of_request
from ....domain.routing.router import Match, NoRoute, WrongMethod
from ..refusal import Refused
from .group_version import GroupVersion, Route


class CustomGroupVersion(GroupVersion):
    @cached_property
    def _in_code(self) -> GroupVersion | None:
        """These do have templates, since they may not take such plurals."""
        types = [type_ for type_ in self.types.values() if type_.in_code]
        return GroupVersion(self.api_version, types) if types else None

    def dispatch(self, method: str, path: str) -> Match[Route] | WrongMethod | None:
        routed = self._in_code.dispatch(method, path) if self._in_code else None
        if routed is not None and not isinstance(routed, NoRoute):
            return routed
        verb, _, plural, subresource, namespace, name, _ = of_request(method, path, {})
        type_ = self.types.get(plural)
        if type_ is None or type_.in_code:
            return None
        spans_namespaces = verb in ("list", "watch") and not namespace
        if bool(namespace) != type_.namespaced and not spans_namespaces:
            return None
        entry = type_.subresources.get(subresource) if subresource else type_.entries[0]
        if entry is None:
            raise Refused(status.not_found(type_.subject, name))
        if verb not in (entry["verbs"] if subresource else VERBS):
            message = f"{verb} is not supported on resources of kind {quote(type_.resource)}"
            raise Refused(Status(405, "MethodNotAllowed", message, type_.subject.details("")))
        if verb in ("update", "patch") and not name:
            raise Refused(status.bad_request("name must be provided"))
        variables = {"namespace": namespace, "name": "" if verb == "create" else name}
        return Match(Route(type_, verb, subresource), variables, path)
