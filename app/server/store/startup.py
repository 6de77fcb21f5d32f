"""The objects that a new cluster holds. A resource's are encoded when it is first used."""

from collections.abc import Callable, Iterator

import orjson

from ....domain.json_types import Object
from ....domain.objects.identity import format_uid
from ....domain.objects.paths import with_metadata
from ....domain.objects.record import Record
from .store import Store


def new_store(
    objects: dict[str, list[Object]], now: str, random: bytes, draft: Callable[[Object], Record]
) -> Store:
    """The objects take the first revisions, and UIDs that count up from `random`."""
    first_revision: dict[str, int] = {}
    revision = 1
    for resource, templates in objects.items():
        first_revision[resource] = revision + 1
        revision += len(templates)

    def initial(resource: str) -> Iterator[Record]:
        text = orjson.dumps(objects.get(resource, [])).replace(b'"$now"', orjson.dumps(now))
        for number, obj in enumerate(orjson.loads(text), first_revision.get(resource, 0)):
            uid = format_uid(random[:-2] + number.to_bytes(2))
            yield draft(with_metadata(obj, uid=uid, creationTimestamp=now)).at(number)

    return Store(initial, revision)
