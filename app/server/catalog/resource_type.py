"""One version of one resource. Whatever is costly about it is compiled on first use."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import orjson

from ....domain.json_types import Object
from ....domain.kinds.rules import Facet, Rules
from ....domain.objects.record import Record, draft_record, encode_object
from ....domain.objects.status import Subject
from ....domain.schema.reading import Reader
from ....domain.schema.shape import Shape

if TYPE_CHECKING:
    from ..outside import Function


class ResourceType(ABC):
    definition: Object | None = None  # the CustomResourceDefinition, if there is one
    converts_by_webhook = False
    in_code = False  # whether a program has installed it
    # Admission functions of its own, which run before the cluster's.
    mutators: Sequence["Function"] = ()
    validators: Sequence["Function"] = ()

    def __init__(self, api_version: str, entries: Sequence[Object], layout: str) -> None:
        """`entries` are the discovery entries of the resource and then of its subresources."""
        self.api_version, self.entries, self.layout = api_version, entries, layout
        self.group, _, self.version = api_version.rpartition("/")
        self.plural: str = entries[0]["name"]
        self.kind: str = entries[0]["kind"]
        self.list_kind = f"{self.kind}List"
        self.namespaced: bool = entries[0]["namespaced"]
        self.subresources = {entry["name"].partition("/")[2]: entry for entry in entries[1:]}
        self.subject = Subject(self.group, self.plural)
        self.kind_subject = Subject(self.group, self.kind)
        self.resource = str(self.subject)  # such as `pods` or `deployments.apps`

    @property
    @abstractmethod
    def rules(self) -> Rules: ...

    @property
    @abstractmethod
    def reader(self) -> Reader:
        """Turns decoded JSON into an object of this type, with its defaults."""

    @property
    @abstractmethod
    def shape(self) -> Shape: ...

    @property
    @abstractmethod
    def blank(self) -> Object:
        """The object in which nothing is set."""

    @property
    @abstractmethod
    def stored_type(self) -> "ResourceType":
        """The version in which objects are stored; often this one."""

    @abstractmethod
    def equivalents(self) -> list["ResourceType"]:
        """Every version of the same objects, served or not, this one included."""

    @abstractmethod
    def to_stored(self, obj: Object) -> Object: ...

    @abstractmethod
    def from_stored(self, objects: list[Object]) -> list[Object]:
        """Objects that another version, or an older schema, wrote."""

    @abstractmethod
    def other_layout(self, api_version: str) -> tuple[Shape, Callable[[Object], Object]] | None:
        """The shape of another version and a conversion to it, if its fields lie differently.

        For this version it is None, unless the conversion takes objects of every version.
        """

    @property
    def merge_reader(self) -> Reader:
        """Reads what the server has merged itself."""
        return self.reader

    def subject_of(self, obj: Object) -> Subject:
        """What an invalid object is called in its refusal."""
        return self.stored_type.kind_subject

    def as_if_stored(self, obj: Object) -> Object:
        """What a dry run answers with."""
        return obj

    @cached_property
    def collection(self) -> str:
        """Under what name the store holds the objects."""
        return self.stored_type.resource

    def facet(self, subresource: str) -> Facet | None:
        return self.rules.facets.get(subresource, _STATUS if subresource == "status" else None)

    def draft(self, obj: Object) -> Record:
        stored = self.stored_type
        obj = obj if stored is self else self.to_stored(obj)
        return draft_record(obj, stored.selected_fields(obj), stored.layout)

    def selected_fields(self, obj: Object) -> tuple[str, ...]:
        return tuple([value_of(obj) for value_of in self.rules.selectable.values()])

    def field_of(self, label: str) -> Callable[[Record], str]:
        """Reads a selectable field from a record that has been presented."""
        place = list(self.rules.selectable).index(label)
        return lambda record: record.fields[place]

    def without_functions(self) -> "ResourceType":
        """This type, for where no code of a program's may run."""
        return self

    def connections(self, subresource: str) -> list[tuple[str, str]]:
        """If a function answers this subresource: each end of its templates, with each method."""
        return []

    def close(self) -> None:  # noqa: B027 - most types have nothing under way
        """End the replies that it is still sending."""

    def present(self, record: Record) -> Record:
        """The record as a client of this version is to see it."""
        return record if record.layout == self.layout else self.present_all([record])[0]

    def present_all(self, records: list[Record]) -> list[Record]:
        layout = self.layout
        foreign = [orjson.loads(record.body) for record in records if record.layout != layout]
        if not foreign:
            return records
        converted = iter(self.from_stored(foreign))
        return [r if r.layout == layout else self._shown(r, next(converted)) for r in records]

    def _shown(self, record: Record, obj: Object) -> Record:
        labels, fields = obj["metadata"].get("labels", {}), self.selected_fields(obj)
        return Record(*record[:3], encode_object(obj), labels, fields, self.layout)

    def load(self, record: Record) -> Object:
        return orjson.loads(self.present(record).body)


_STATUS = Facet()
