"""Which objects a list, a watch or a delete-collection is about."""

from collections.abc import Callable
from operator import attrgetter

from ....domain.objects import status
from ....domain.objects.record import Record
from ....domain.objects.wording import quote
from ....domain.routing.list_options import ListOptions
from ..call import Call
from ..refusal import Refused
from ..store.interest import Interest, Sieve
from ..store.traits import Aspect, Trait

_OF_EVERY_KIND: dict[str, Callable[[Record], str]] = {
    "metadata.name": attrgetter("name"),
    "metadata.namespace": attrgetter("namespace"),
}


class Selection:
    """It judges records as the call's type presents them."""

    def __init__(self, call: Call, options: ListOptions) -> None:
        self.namespace = call.namespace or None
        self.name = options.fields.required("metadata.name")
        if call.name:
            if self.name not in (None, call.name):
                message = "fieldSelector metadata.name doesn't match requested name"
                raise Refused(status.bad_request(message))
            self.name = call.name
        self._labels = options.labels
        self._terms = [(_field(call, t.field), t.value, t.negated) for t in options.fields.terms]
        self.is_everything = options.labels.is_empty and not self._terms
        # Whether judging a record may run a program's functions.
        self.computes_fields = call.type.in_code and bool(self._terms)
        self.trait = None if self.computes_fields else _trait(call, options)
        self._layout, self._fields = call.type.layout, options.fields

    def interest(self) -> Interest:
        namespace = self.namespace or self._fields.required("metadata.namespace")
        if self.is_everything or self.computes_fields:
            return Interest(namespace, self.name)
        return Interest(namespace, self.name, Sieve(self._layout, self.matches, self.trait))

    def among(self, records: list[Record]) -> list[Record]:
        return records if self.is_everything else list(filter(self.matches, records))

    def matches(self, record: Record) -> bool:
        for value_of, value, negated in self._terms:
            if (value_of(record) == value) == negated:
                return False
        return self._labels.matches(record.labels)


def _trait(call: Call, options: ListOptions) -> Trait | None:
    """Something that every selected record has."""
    for key, operator, values in options.labels.requirements:
        if operator in ("=", "==", "in") and len(values) == 1:
            return Trait(Aspect(call.type.layout, key), *values)
    for place, label in enumerate(call.type.rules.selectable):
        if label not in _OF_EVERY_KIND and (value := options.fields.required(label)) is not None:
            return Trait(Aspect(call.type.layout, place), value)
    return None


def _field(call: Call, label: str) -> Callable[[Record], str]:
    selectable = list(call.type.rules.selectable)
    has_own = selectable or call.type.definition
    if label in _OF_EVERY_KIND and (
        call.type.namespaced or not has_own or label == "metadata.name"
    ):
        return _OF_EVERY_KIND[label]
    if label in selectable:
        return call.type.field_of(label)
    if has_own:
        raise Refused(status.bad_request(call.type.rules.unselectable.format(label)))
    known = ", ".join(map(quote, _OF_EVERY_KIND))
    raise Refused(status.bad_request(f"{quote(label)} is not a known field selector: only {known}"))
