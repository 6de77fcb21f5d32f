"""The objects of one resource, as far as a watch has told of them."""

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from ...domain.json_types import Object
from ..client.errors import ApiError
from ..client.resources import Served
from .effects import Signal

K = TypeVar("K", bound=Hashable)
# Told the object before and after a change; None where it did not exist.
Handler: TypeAlias = Callable[[Object | None, Object | None], object]


class Name(NamedTuple):
    namespace: str  # empty for a cluster-scoped object
    name: str

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}".lstrip("/")


def name_of(obj: Object) -> Name:
    metadata = obj["metadata"]
    return Name(metadata.get("namespace", ""), metadata["name"])


def namespace_of(obj: Object) -> tuple[str]:
    return (obj["metadata"].get("namespace", ""),)


class Subject(NamedTuple):
    """What a cache holds. To share it, name the resource like `pods` or `deployments.apps`."""

    resource: str
    api_version: str | None = None
    namespace: str | None = None
    labels: str | None = None
    fields: str | None = None
    metadata_only: bool = False


class Meter:
    """Counts the objects that are read from caches in bulk."""

    def __init__(self) -> None:
        self.count = 0

    def read(self, objects: dict[Name, Object]) -> list[Object]:
        self.count += len(objects)
        return list(objects.values())


class Index(Generic[K]):
    def __init__(self, keys_of: Callable[[Object], Iterable[K]], meter: Meter) -> None:
        self._keys_of, self._meter = keys_of, meter
        self._groups: dict[K, dict[Name, Object]] = {}

    def get(self, key: K) -> list[Object]:
        return self._meter.read(self._groups.get(key, {}))

    def count(self, key: K) -> int:
        return len(self._groups.get(key, ()))

    def update(self, name: Name, old: Object | None, new: Object | None) -> None:
        keys = tuple(self._keys_of(new)) if new else ()
        for key in self._keys_of(old) if old else ():
            if key not in keys and (group := self._groups.get(key)):
                group.pop(name, None)
                if not group:
                    del self._groups[key]
        if new:
            for key in keys:
                self._groups.setdefault(key, {})[name] = new


class Cache:
    """Objects have `apiVersion` and `kind`, and lack `managedFields`."""

    def __init__(
        self, subject: Subject, meter: Meter, blame: Callable[[Exception], object]
    ) -> None:
        self.subject, self._meter, self._blame = subject, meter, blame
        self._objects: dict[Name, Object] = {}
        self._indexes: dict[object, Index[Hashable]] = {}
        self._handlers: list[Handler] = []
        self.served: Served | None = None  # None while the type is not known to be served
        self.synced = False  # a type that is not served counts as synced, and empty
        self.error: ApiError | None = None  # why the last list or watch failed
        self.version = ""
        self.changed = Signal()
        self.hurried = Signal()  # ends the pause after a failed list or watch

    def __len__(self) -> int:
        return len(self._objects)

    def get(self, name: tuple[str, str]) -> Object | None:
        """By namespace and name."""
        return self._objects.get(Name(*name))

    def objects(self, namespace: str | None = None) -> list[Object]:
        if namespace is None:
            return self._meter.read(self._objects)
        return self.index(namespace_of).get(namespace)

    def index(self, keys_of: Callable[[Object], Iterable[K]]) -> Index[K]:
        """The objects by each key that `keys_of` gives for them. One function has one index."""
        if keys_of not in self._indexes:
            index: Index[Hashable] = Index(keys_of, self._meter)
            for name, obj in self._objects.items():
                index.update(name, None, obj)
            self._indexes[keys_of] = index
        return self._indexes[keys_of]  # type: ignore[return-value]

    def on_change(self, handler: Handler) -> None:
        """It hears of the objects that are here already, too. One that is replaced by another of
        its name is first deleted. The cache and its indexes show the change by then."""
        self._handlers.append(handler)
        for obj in list(self._objects.values()):
            handler(None, obj)

    def put(self, name: Name, new: Object | None) -> None:
        old = self._objects.get(name)
        if old and new and old["metadata"].get("uid") != new["metadata"].get("uid"):
            self.put(name, None)
            old = None
        if new:
            self._objects[name] = new
        elif not self._objects.pop(name, None):
            return
        for index in self._indexes.values():
            index.update(name, old, new)
        for handler in self._handlers:
            try:
                handler(old, new)
            except Exception as error:  # one odd object must not end the watch
                self._blame(error)

    def replace(self, objects: Iterable[Object]) -> None:
        fresh = {name_of(obj): obj for obj in objects}
        for name in [name for name in self._objects if name not in fresh]:
            self.put(name, None)
        for name, obj in fresh.items():
            if obj != self._objects.get(name):
                self.put(name, obj)
        self.synced = True
