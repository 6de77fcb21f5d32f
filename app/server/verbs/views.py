"""What a client reads and writes at a path: the object itself, or its `scale`."""

from functools import lru_cache

from ....domain.json_types import Object
from ....domain.kinds.rules import Path
from ....domain.objects import status
from ....domain.objects.paths import with_metadata
from ....domain.patch.field_set import FieldSet, of_paths
from ....domain.patch.managers import Writer
from ..call import Call
from ..catalog.resource_type import ResourceType
from ..refusal import Refused, or_refuse


class View:
    """The object itself."""

    def __init__(self, call: Call, type_: ResourceType) -> None:
        self.call, self.type = call, type_

    def show(self, obj: Object) -> Object:
        return obj

    def absorb(self, shown: Object, old: Object) -> Object:
        """The whole object, once what was shown of `old` has become `shown`."""
        return shown

    def for_client(self, obj: Object) -> Object:
        return obj

    def writer(self, manager: str) -> Writer:
        call, type_ = self.call, self.type
        apart = "status" in type_.subresources and not type_.rules.status_on_update
        unowned: tuple[Path, ...] = (("status",), *type_.rules.unowned) if apart else ()
        if facet := type_.facet(call.subresource):
            unowned = facet.unowned
        return Writer(
            manager,
            type_.api_version,
            call.subresource,
            call.plane.now(),
            type_.shape,
            _set_of(unowned),
            type_.other_layout,
        )


class _ScaleView(View):
    def show(self, obj: Object) -> Object:
        from ....domain.kinds.autoscaling.scaling import scale_of

        assert self.call.type.rules.scaling
        return or_refuse(scale_of(obj, self.call.type.rules.scaling))

    def absorb(self, shown: Object, old: Object) -> Object:
        from ....domain.kinds.autoscaling.scaling import with_scale

        assert self.call.type.rules.scaling
        wanted, found = shown["metadata"].get("uid"), old["metadata"]["uid"]
        if wanted and wanted != found and not self.call.type.definition:
            why = f"Precondition failed: UID in precondition: {wanted}, UID in object meta: {found}"
            subject = status.Subject(self.call.type.group, f"{self.call.type.plural}/scale")
            raise Refused(status.conflict(subject, self.call.name, why))
        return or_refuse(with_scale(old, shown, self.call.type.rules.scaling))

    def for_client(self, obj: Object) -> Object:
        return with_metadata(self.show(obj), managedFields=None)


@lru_cache(maxsize=64)
def _set_of(paths: tuple[Path, ...]) -> FieldSet:
    return of_paths(paths)


def view_of(call: Call) -> View:
    if call.subresource == "scale":
        return _ScaleView(call, call.plane.catalog.built_ins.kind("autoscaling/v1", "Scale"))
    return View(call, call.type)
