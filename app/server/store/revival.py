"""From a journal's entry to a record of this release, whoever wrote the entry."""

import re
from collections.abc import Callable, Sequence

import orjson
from returns.result import Failure

from ....domain.json_types import Json, Object
from ....domain.kinds import preparation
from ....domain.kinds.rules import Occasion
from ....domain.objects.field_errors import EXCUSED, FieldError
from ....domain.objects.metadata import validate_metadata
from ....domain.objects.paths import carry, with_metadata
from ....domain.objects.record import Record, draft_record
from ....domain.objects.user import API_SERVER
from ....domain.schema.reading import Dropped, Mismatch, read
from ....ports.journal import File, Key
from ..catalog.built_in import BuiltInType
from ..catalog.resource_type import ResourceType

_ANOTHER_LAYOUT = "journal"
_WRONG_TYPE = "FieldValueTypeInvalid"


class _Fault(Exception):
    def __init__(self, what: str, path: Sequence[str] = ()) -> None:
        self.what, self.path = what, path


def revive(
    versions: Sequence[ResourceType], key: Key, entry: bytes | File, warnings: list[str]
) -> Record:
    """`versions` are those that are served. A `ValueError` says what is wrong, and where."""
    file = None if isinstance(entry, bytes) else entry
    body = entry if isinstance(entry, bytes) else entry.read()
    try:
        obj = orjson.loads(body)
        revision = int(obj["metadata"]["resourceVersion"])
        type_ = next((each for each in versions if each.api_version == obj["apiVersion"]), None)
        if file and file.is_foreign and versions:
            obj = _vetted(type_, versions[0], obj, file, warnings)
        return _drafted(type_, obj).at(revision)
    except Mismatch as mismatch:
        fault = _Fault(str(mismatch), mismatch.path)
    except _Fault as raised:
        fault = raised
    except Exception as error:  # a kind's rules count on what a person's file may lack
        fault = _Fault(f"it cannot be read as one of the {key.plural}: {error!r}")
    raise ValueError(
        f"{file.place(fault.path) if file else '/'.join(filter(None, key))}: {fault.what}"
    )


def _drafted(type_: ResourceType | None, obj: Object) -> Record:
    if isinstance(type_, BuiltInType):
        return type_.draft(_with_nulls(type_.reader(obj, []), obj))
    if type_ and type_.stored_type is type_ and obj["kind"] == type_.kind:
        dropped: Dropped = []
        current = type_.reader(obj, dropped)
        if current == obj:
            return type_.draft(current)
    # Converted when it is read, as what an older schema stored is: that may need a webhook.
    return draft_record(obj, (), _ANOTHER_LAYOUT)


def _with_nulls(current: Json, stored: Json) -> Json:
    """A zero time is stored as null, which a second reading would drop."""
    if current == stored or type(current) is not type(stored):
        return current
    if isinstance(current, list) and len(current) == len(stored):
        return list(map(_with_nulls, current, stored))
    if not isinstance(current, dict):
        return current
    nulls = {key: None for key, value in stored.items() if value is None}
    return nulls | {key: _with_nulls(value, stored.get(key)) for key, value in current.items()}


def _vetted(
    type_: ResourceType | None, served: ResourceType, obj: Object, file: File, warnings: list[str]
) -> Object:
    """A person's object, with its defaults, unless the server could not live with it."""
    if type_ is None and not served.definition:
        raise _Fault(f"{obj['apiVersion']} has no {served.plural}", ["apiVersion"])
    if served.collection != served.resource:
        raise _Fault(f"these belong in the folder of {served.stored_type.api_version}")
    if (obj.get("kind") or served.kind) != served.kind:
        raise _Fault(f"kind is {obj['kind']!r}, but the file's path says {served.kind!r}", ["kind"])
    if served.namespaced != ("namespace" in obj["metadata"]):
        level = "in a" if served.namespaced else "in no"
        raise _Fault(f"a {served.kind} belongs {level} namespace's folder")
    obj = obj | {"kind": served.kind}
    if type_ is None:  # a version that is no longer served, so only its metadata can be judged
        bare = served.reader(served.blank | {"metadata": obj["metadata"]}, [])
        return obj | {"metadata": bare["metadata"]}
    dropped: Dropped = []
    try:
        given, obj = obj, type_.reader(obj, dropped)
    except Mismatch as mismatch:
        why = str(mismatch)
        path = _culprit(lambda part: read(type_.reader, part) == Failure(why), obj)
        raise _Fault(why, path) from None
    for field in read(type_.reader, given).unwrap().unknown_fields if dropped else ():
        warnings.append(f"{file.place(_steps(field))}: the unknown field {field} is ignored")
    if not file.has_uid and isinstance(type_, BuiltInType):
        obj = _as_created(type_, obj, has_status=bool(given.get("status")))
    if type_.rules.generation and "generation" not in obj["metadata"]:
        obj = with_metadata(obj, generation=1)
    for error in _errors(type_, obj, is_fresh=not file.has_uid):
        raise _Fault(str(error), _steps(error.field))
    return obj


def _culprit(fails: Callable[[Json], bool], value: Json) -> list[str]:
    """The path of the smallest part of `value` that fails by itself."""
    if not isinstance(value, dict | list) or fails(type(value)()):
        return []
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):

        def fails_here(part: Json, key: str | int = key) -> bool:
            return fails([part] if isinstance(key, int) else {key: part})

        if fails_here(member):
            return [str(key), *_culprit(fails_here, member)]
    return []


def _as_created(type_: ResourceType, obj: Object, *, has_status: bool) -> Object:
    blank = type_.blank if "status" in type_.subresources else None
    occasion = Occasion(obj["metadata"]["creationTimestamp"], API_SERVER)
    created = type_.rules.read_back(preparation.prepare_create(type_.rules, obj, blank, occasion))
    return carry(created, obj, ("status",)) if has_status else created


def _errors(type_: ResourceType, obj: Object, *, is_fresh: bool) -> list[FieldError]:
    rules, namespaced = type_.rules, type_.namespaced
    if not isinstance(type_, BuiltInType):
        # A schema may have grown stricter since, so a custom object need only be well typed.
        errors = list(validate_metadata(obj["metadata"], rules.name, namespaced=namespaced))
        broken = rules.validate(obj) if type_.definition else ()
        return errors + [error for error in broken if error.reason == _WRONG_TYPE]
    if is_fresh:
        obj = _as_allocated(obj) if type_.resource == "services" else obj
        return preparation.create_errors(rules, obj, namespaced=namespaced)
    errors = preparation.update_errors(rules, None, obj, obj, namespaced=namespaced)
    return [error for error in errors if error.reason != EXCUSED]


def _as_allocated(service: Object) -> Object:
    """With stand-ins for what its keeper is about to give it."""
    from ....domain.kinds.core.services.allocation import Supply, allocate

    allocated = allocate(service, None, Supply((), (), seed=0, dry_run=True))
    if isinstance(allocated, Failure):
        raise _Fault(allocated.failure().message, ["spec"])
    return allocated.unwrap()


def _steps(field: str) -> list[str]:
    return ["".join(step) for step in re.findall(r"\[([^\]]*)\]|([^.\[]+)", field)]
