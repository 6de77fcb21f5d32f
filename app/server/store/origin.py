"""What a durable cluster notes of itself, so that its start-up objects need not be journaled.

Such an object is made again at each opening, the same each time, until it is changed or deleted.
If a release brings other start-up objects, a changed one's file is removed, or git brings another
`cluster` note, they all get new revisions. Their UIDs follow from their names, so those stay.
"""

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from typing import NamedTuple

import orjson

from ....domain.json_types import Object
from ....domain.objects.identity import UID_BYTES, format_uid
from ....domain.objects.paths import with_metadata
from ....ports.journal import Key

CLUSTER, STARTUP = Key("", "", "", "cluster"), Key("", "", "", "startup")


def key_of(resource: str, namespace: str, name: str) -> Key:
    plural, _, group = resource.partition(".")
    return Key(group, plural, namespace, name)


def resource_of(key: Key) -> str:
    return f"{key.plural}.{key.group}" if key.group else key.plural


class Origin(NamedTuple):
    uid: str
    created: str
    edition: str = ""  # names the start-up objects of the release that numbered them
    first: int = 0  # the revision of the first of them
    changed: frozenset[Key] = frozenset()
    deleted: frozenset[Key] = frozenset()

    @classmethod
    def decode(cls, notes: Mapping[Key, bytes]) -> "Origin":
        """Numbers that were given beside another `cluster` note, or none, do not count."""
        with _reading(CLUSTER):
            note = orjson.loads(notes[CLUSTER])
            origin = cls(note["uid"], note["created"], deleted=_keys(note["deleted"]))
            _require_types(origin)
        if STARTUP not in notes:
            return origin
        with _reading(STARTUP):
            note = orjson.loads(notes[STARTUP])
            if note["cluster"] == origin._digest():
                changed = _keys(note["changed"])
                origin = origin._replace(
                    edition=note["edition"], first=note["first"], changed=changed
                )
                _require_types(origin)
        return origin

    def notes(self) -> dict[Key, bytes]:
        """What holds for every copy of the store, and what belongs to this one's history."""
        lasting = {"uid": self.uid, "created": self.created, "deleted": _lists(self.deleted)}
        numbering = {"cluster": self._digest(), "edition": self.edition, "first": self.first}
        return {
            CLUSTER: orjson.dumps(lasting),
            STARTUP: orjson.dumps(numbering | {"changed": _lists(self.changed)}),
        }

    def _digest(self) -> str:
        return sha256(orjson.dumps([self.uid, self.created, _lists(self.deleted)])).hexdigest()[:16]


def _keys(lists: list[list[str]]) -> frozenset[Key]:
    return frozenset(Key(*key) for key in lists)


def _lists(keys: frozenset[Key]) -> list[list[str]]:
    return sorted(map(list, keys))


def _require_types(origin: Origin) -> None:
    if [type(value) for value in origin[:4]] != [str, str, str, int]:
        raise TypeError("a field has the wrong type")


@contextmanager
def _reading(note: Key) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"the store's note `{note.name}` is damaged: {error!r}") from None


class Startup:
    def __init__(self, templates: Mapping[str, list[Object]]) -> None:
        self._templates = templates
        self._edition = sha256(orjson.dumps(templates)).hexdigest()[:16]
        keys = (self._key(resource, obj) for resource, objs in templates.items() for obj in objs)
        self.numbers = {key: number for number, key in enumerate(keys)}

    def _key(self, resource: str, obj: Object) -> Key:
        return key_of(resource, obj["metadata"].get("namespace", ""), obj["metadata"]["name"])

    def reopened(self, origin: Origin, journaled: Container[Key], revision: int) -> Origin:
        changed = frozenset(key for key in self.numbers if key in journaled)
        is_lost = origin.changed - origin.deleted - changed
        if origin.edition != self._edition or is_lost or revision < self.last_revision(origin):
            origin = origin._replace(edition=self._edition, first=max(revision, 1) + 1)
        return origin._replace(changed=changed, deleted=origin.deleted - changed)

    def last_revision(self, origin: Origin) -> int:
        return origin.first + len(self.numbers) - 1

    def implicit(self, origin: Origin, resource: str) -> Iterator[tuple[Object, int]]:
        """The objects of `resource` that are as they began, each with its revision."""
        text = orjson.dumps(self._templates.get(resource, []))
        for obj in orjson.loads(text.replace(b'"$now"', orjson.dumps(origin.created))):
            key = self._key(resource, obj)
            if key not in origin.changed and key not in origin.deleted:
                seed = sha256("/".join((origin.uid, *key)).encode()).digest()
                uid = format_uid(seed[:UID_BYTES])
                obj = with_metadata(obj, uid=uid, creationTimestamp=origin.created)
                yield obj, origin.first + self.numbers[key]
