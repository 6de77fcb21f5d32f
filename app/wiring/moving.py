"""Export and import: a cluster on one side and files on the other.

Both raise before they have written anything if a side cannot be opened or a choice names nothing.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

import orjson

from ...adapters.file.schemas import PACKAGED
from ...adapters.file.tree import plain
from ...domain.kinds.apiextensions import DEFINITIONS
from ...domain.moving.choice import (
    NAMESPACES,
    Item,
    chosen,
    resource_name,
    worth_moving,
)
from ...domain.objects.paths import dig, with_metadata
from ...ports.journal import Files, Key
from ..client.errors import ApiError
from ..client.resources import Resources
from ..cluster import Client, Cluster
from ..moving.outcome import Outcome
from ..moving.reading import Reader, name_of
from ..moving.writing import Writer
from .journals import open_journal

Opener: TypeAlias = Callable[[], AbstractContextManager[Client]]


class Job(NamedTuple):
    folder: Path
    namespaces: Sequence[str]
    resources: Sequence[str]  # as the user spelled them
    overwrite: bool


def export_tree(open_cluster: Opener, store: Path | None, job: Job) -> Outcome:
    outcome = Outcome()
    plain.require_writable(job.folder)
    stored = [] if store is None else _stored(store.expanduser(), outcome)
    with open_cluster() as cluster:
        reader = Reader(cluster.api, outcome)
        # Types that a program defines in code are not served without it.
        unserved = [each for each in stored if each.resource not in reader.served]
        resources = [_resource(name, unserved, reader.resources) for name in job.resources]
        items = reader.read(job.namespaces, resources) + unserved
        listed = set(map(str, items))
        left_out = [each for each in stored if str(each) not in listed]
        outcome.failures += _refusals(cluster, chosen(left_out, job.namespaces, resources))
    if any(each.resource == NAMESPACES for each in items):
        _require_namespaces(job.namespaces, items)
    for item in _selected(items, job.namespaces, resources):
        plural, _, group = item.resource.partition(".")
        key = Key(group, plural, item.namespace, item.name)
        obj = with_metadata(item.object, resourceVersion=None)
        try:
            is_new = plain.write_object(job.folder, key, obj, overwrite=job.overwrite)
        except OSError as error:
            outcome.failures.append(f"{error.filename or item}: {error.strerror}")
        else:
            outcome.moved += is_new
            outcome.unchanged += not is_new
    return outcome


def import_tree(open_cluster: Opener, job: Job) -> Outcome:
    found = list(plain.read_objects(job.folder))
    outcome = Outcome(failures=[each for each in found if isinstance(each, str)])
    good = (each for each in found if not isinstance(each, str))
    items = [Item(resource_name(obj["apiVersion"], plural), obj) for plural, obj in good]
    if not items:
        raise ValueError("\n".join([f"{job.folder} holds no object", *outcome.failures]))
    _require_namespaces(job.namespaces, items)
    with Cluster() as built_in:
        resources = [_resource(name, items, Resources(built_in.api)) for name in job.resources]
    with open_cluster() as cluster:
        items = _selected(items, job.namespaces, resources)
        if isinstance(cluster, Cluster):
            outcome.notes += _install_stand_ins(cluster, items)
        Writer(cluster.api, outcome, overwrite=job.overwrite).write(items)
    return outcome


def _install_stand_ins(store: Cluster, items: Sequence[Item]) -> Iterator[str]:
    """A store keeps objects for types that its program defines in code."""
    from ..server.coded.resource import Resource

    defined = {each.name for each in items if each.resource == DEFINITIONS}
    samples = {each.resource: each for each in items if isinstance(each.object.get("kind"), str)}
    for resource, item in samples.items():
        if resource not in defined:
            with suppress(ValueError):  # It is served, or else its objects will say why not.
                names = item.object["apiVersion"], item.object["kind"], resource.partition(".")[0]
                store.install(Resource(*names, namespaced=bool(item.namespace)))
                yield f"{resource}: kept unchecked, until a definition or a Resource serves them"


def _selected(items: list[Item], namespaces: Sequence[str], resources: list[str]) -> list[Item]:
    return chosen(worth_moving(items, PACKAGED.digest("startup")), namespaces, resources)


def _stored(store: Path, outcome: Outcome) -> list[Item]:
    """The objects in a store. Opening a missing or empty path would create one."""
    if not (any(store.iterdir()) if store.is_dir() else store.stat().st_size):
        raise ValueError(f"{store} is empty, so it is not a store")
    items = []
    with open_journal(store, None) as journal:
        entries = journal.load().entries
        if isinstance(entries, Files):
            outcome.failures += entries.problems
        for key in (key for key in entries if key.plural):
            with suppress(ValueError):  # It is among the problems.
                resource = f"{key.plural}.{key.group}".removesuffix(".")
                items.append(Item(resource, orjson.loads(entries[key])))
    return items


def _refusals(cluster: Client, items: Sequence[Item]) -> Iterator[str]:
    """A store leaves a file that is not valid out of its lists, and says why when asked for it."""
    for item in items:
        try:
            cluster.get(item.resource, item.name, namespace=item.namespace)
        except ApiError as error:
            yield f"{item}: {error}"


def _require_namespaces(names: Collection[str], items: Sequence[Item]) -> None:
    known = {each.name if each.resource == NAMESPACES else each.namespace for each in items}
    for name in names:
        if not name or name not in known:
            raise ValueError(f"the source has no namespace {name!r}")


def _resource(name: str, items: Sequence[Item], served: Resources) -> str:
    """The resource that `name` stands for, among those served or else those of `items`."""
    try:
        return name_of(served.named(name, None))
    except ApiError:
        bare, _, group = name.lower().partition(".")
        for resource, alias in _aliases(items):
            if alias == bare and group in ("", resource.partition(".")[2]):
                return resource
        raise ValueError(f"the source has no resource {name!r}") from None


def _aliases(items: Sequence[Item]) -> Iterator[tuple[str, object]]:
    for item in items:
        yield item.resource, item.resource.partition(".")[0]
        yield item.resource, str(item.object.get("kind")).lower()
        if item.resource == DEFINITIONS:
            names = dig(item.object, "spec", "names")
            short = dig(names, "shortNames")
            own = [dig(names, "plural"), dig(names, "singular")]
            yield from (
                (item.name, each) for each in own + (short if isinstance(short, list) else [])
            )
