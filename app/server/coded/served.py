"""A `Resource` as one cluster serves it, from its install to its stop."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from hashlib import sha256
from typing import NamedTuple

import orjson
from attrs import evolve
from returns.result import Failure

from ....domain.codec.json import copy_json
from ....domain.json_types import Object
from ....domain.kinds.custom.in_code import Outline, cause_in, definition_of, narrowed_entries
from ....domain.kinds.rules import Occasion, Rules
from ....domain.kinds.tables import DEFAULT_TABLE
from ....domain.objects import status
from ....domain.objects.field_errors import EXCUSED, FieldError
from ....domain.objects.paths import carry
from ....domain.objects.record import Record
from ....domain.objects.wording import quote
from ....domain.schema.reading import read
from ....ports.kube_api import Response
from .. import outside
from ..admission.functions import Mutator, Validator
from ..call import Call
from ..catalog.custom import CustomType, custom_types, relabelled
from ..plane import Plane
from ..refusal import Refused
from .fields import Fields
from .functions import Function, passed_on
from .streaming import OpenStreams
from .subresources import Subresource

_FREE_METADATA = [
    ("metadata", key) for key in ("labels", "annotations", "finalizers", "ownerReferences")
]


class Behaviour(NamedTuple):
    prepare: Function | None
    validate: Function | None
    selectable: Mapping[str, Function]
    admission: Sequence[Mutator | Validator]
    subresources: Mapping[str, Subresource]


def _hooks(behaviour: Behaviour, kind: type) -> list[outside.Function]:
    hooks = (hook for hook in behaviour.admission if isinstance(hook, kind))
    return [partial(hook._admit, answer_for=passed_on) for hook in hooks]


class CodedType(CustomType):
    in_code = True

    def __init__(
        self, plane: Plane, outline: Outline, schema: Object, behaviour: Behaviour
    ) -> None:
        paths = {name: each._trailing_path for name, each in behaviour.subresources.items()}
        digest = sha256(orjson.dumps([*outline, paths, schema])).hexdigest()[:32]
        definition = definition_of(outline, schema, digest)
        version = definition["spec"]["versions"][0]
        siblings: dict[str, CustomType] = {outline.api_version: self}
        super().__init__(plane.catalog.built_ins, definition, version, siblings, relabelled)
        (self._plain,) = custom_types(plane.catalog.built_ins, definition, relabelled)
        self.entries = narrowed_entries(outline, self.entries)
        self.subresources = {entry["name"].partition("/")[2]: entry for entry in self.entries[1:]}
        self.outline, self._behaviour = outline, behaviour
        self.mutators = _hooks(behaviour, Mutator)
        self.validators = _hooks(behaviour, Validator)
        self.streams = OpenStreams()
        self._fields = Fields(behaviour.selectable, self.describe)

    def describe(self, name: str) -> str:
        return f"{self.resource} {quote(name)}"

    def without_functions(self) -> CustomType:
        return self._plain

    def close(self) -> None:
        self.streams.close()

    def connections(self, subresource: str) -> list[tuple[str, str]]:
        custom = self._behaviour.subresources.get(subresource)
        if custom is None:
            return []
        ends = ("", "/{path:*}") if custom._trailing_path else ("",)
        return [(end, method) for end in ends for method in custom._methods]

    def serve(
        self,
        call: Call,
        verb: str,
        standard: Callable[[Call], Response] | None,
        variables: Mapping[str, str],
    ) -> Response:
        """`standard` is the handler of the verb, unless a function answers this route."""
        if standard is None:
            custom = self._behaviour.subresources[call.subresource]
            return custom._serve(call, variables.get("path", ""), self.streams)
        if not call.subresource:
            self._require(verb)  # listing and watching share a route
        response = standard(call)
        if response.stream and self.streams.closed:  # it began too late to be ended by the stop
            response.stream.close()
        return response

    def _require(self, verb: str) -> None:
        if verb not in self.outline.verbs:
            raise Refused(status.not_allowed(self.subject, verb))

    def from_stored(self, objects: list[Object]) -> list[Object]:
        """An earlier install may have had another version, kind or schema."""
        names = {"apiVersion": self.api_version, "kind": self.kind}
        return super().from_stored([obj | names for obj in objects])

    def selected_fields(self, obj: Object) -> tuple[str, ...]:
        """Only a write runs the functions unasked, so an object that they fail on can be read."""
        return ()

    def draft(self, obj: Object) -> Record:
        record = super().draft(obj)
        record = record._replace(fields=self._fields.computed(record))
        if self.streams.closed:
            raise Refused(status.NO_SUCH_PATH)
        return record

    def field_of(self, label: str) -> Callable[[Record], str]:
        return self._fields.reader(label)

    @cached_property
    def rules(self) -> Rules:
        base = self._plain.rules
        facet, whole = base.facets["status"], base.validate_update
        assert whole is not None

        def of_status(new: Object, old: Object) -> list[FieldError]:
            return self._judged(facet.validate(new, old), new, old)

        return evolve(
            base,
            prepare_create=self._prepare_create,
            prepare_update=lambda new, old, _: self._prepared(new, old),
            validate=lambda new: self._judged(base.validate(new), new, None),
            validate_update=lambda new, old: self._judged(whole(new, old), new, old),
            facets={"status": evolve(facet, validate=of_status)},
            table=DEFAULT_TABLE,
        )

    def _prepare_create(self, new: Object, _: Occasion) -> Object:
        self._require("create")  # an apply comes here too
        return self._prepared(new, None)

    def _prepared(self, new: Object, old: Object | None) -> Object:
        prepare = self._behaviour.prepare
        if prepare is None:
            return new
        with prepare.blamed(self.describe(new["metadata"].get("name", ""))):
            given = copy_json(new)
            answer = prepare.call(given, copy_json(old))
            changed = self._taken_back(given if answer is None else answer)
        kept = carry(changed, new, ("apiVersion",), ("kind",), ("metadata",))
        kept = carry(kept, changed, *_FREE_METADATA)
        return carry(kept, old, ("status",)) if old and self.outline.status else kept

    def _taken_back(self, answer: object) -> Object:
        if not isinstance(answer, dict) or "kind" not in answer:
            raise TypeError(f"it returns the whole object or None, not {answer!r:.80}")
        reading = read(self.reader, copy_json(answer))
        if isinstance(reading, Failure):
            raise ValueError(reading.failure())
        return reading.unwrap().object

    def _judged(
        self, standard: Iterable[FieldError], new: Object, old: Object | None
    ) -> list[FieldError]:
        """The function may count on the schema, so it is asked only about what has passed that."""
        errors, validate = list(standard), self._behaviour.validate
        if validate is None or any(error.reason != EXCUSED for error in errors):
            return errors
        with validate.blamed(self.describe(new["metadata"].get("name", ""))):
            answer = validate.call(copy_json(new), copy_json(old))
            return errors + [cause_in(text) for text in _problems(answer)]


def _problems(answer: object) -> Iterator[str]:
    if answer is None or answer is True:
        return
    if answer is False:
        answer = "Invalid value"
    several = isinstance(answer, Iterable) and not isinstance(answer, str | bytes | Mapping)
    for problem in answer if several and isinstance(answer, Iterable) else [answer]:
        if not isinstance(problem, str):
            raise TypeError(f"a problem is text like 'spec: Forbidden: why', not {problem!r:.80}")
        if problem:
            yield problem.encode(errors="replace").decode()
