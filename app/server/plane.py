"""The state of one cluster, as the parts of the server share it."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

import orjson

from ...domain.json_types import Object
from ...domain.kinds.apiextensions import DEFINITIONS
from ...domain.objects.identity import UID_BYTES, format_uid
from ...domain.objects.record import Record
from ...domain.objects.times import format_time
from ...ports.clock import Clock
from ...ports.entropy import Entropy
from ...ports.schema_source import SchemaSource
from ..pace import Pace
from .catalog.built_in import built_ins_of
from .catalog.catalog import Catalog
from .outside import Outside
from .store.startup import new_store
from .store.store import Store

if TYPE_CHECKING:
    from ...ports.journal import Journal
    from ..simulation.faults import Striking
    from ..simulation.trace import Trace

T = TypeVar("T")

MAX_BODY = 3 * 1024 * 1024


@cache
def load_part(module: str) -> Any:
    """A module of this package that most requests never need."""
    return import_module(f".{module}", __package__)


class Plane:
    def __init__(
        self,
        schemas: SchemaSource,
        clock: Clock,
        entropy: Entropy,
        max_body: int = MAX_BODY,
        journal: "Journal | None" = None,
        base: "Plane | None" = None,
    ) -> None:
        self.clock, self.entropy, self.max_body = clock, entropy, max_body
        self.pace = Pace()
        self.catalog = Catalog(built_ins_of(schemas))
        self.outside = Outside()
        self.has_controllers = False
        # Readers take no lock: a change replaces the tuple.
        self.faults: tuple[Striking, ...] = ()
        self.trace: Trace | None = None
        # False in a hybrid whose namespaces are upstream: then every namespace counts as present.
        self.has_namespaces = True
        # Whether requests to a group version come here, rather than to a hybrid's upstream.
        self.is_local: Callable[[str], bool] = lambda api_version: True
        # Those of the open listeners, which check them themselves; only a TokenReview asks here.
        self.administrator_tokens: set[str] = set()
        self._second = (-1, "")
        self._parts: dict[object, Any] = {}
        self._derived: dict[object, tuple[tuple[int, ...], Any]] = {}
        self.store: Store
        if base:
            self._inherit(base)
        elif journal is None:
            startup = schemas.digest("startup")
            self.store = new_store(startup, self.now(), entropy.take(UID_BYTES), self._draft)
        else:
            self.store = load_part("store.durable").DurableStore(self, journal)

    def _inherit(self, base: "Plane") -> None:
        self.store = base.store.fork()
        self.outside.inherit_services(base.outside)
        if self.store.has_any(DEFINITIONS):
            keeper = load_part("keepers.definitions").KEEPER
            self.part(keeper).inherit(base.part(keeper))

    def _draft(self, obj: Object) -> Record:
        type_ = self.catalog.type_of_kind(obj["apiVersion"], obj["kind"])
        assert type_ is not None
        return type_.draft(obj)

    def now(self) -> str:
        second, known = int(self.clock.now()), self._second
        if known[0] != second:
            known = self._second = second, format_time(second)
        return known[1]

    def new_uid(self) -> str:
        return format_uid(self.entropy.take(UID_BYTES))

    def find(self, collection: str, name: str, namespace: str = "") -> Object | None:
        """One object in its stored version. A collection is named like `deployments.apps`."""
        record = self.store.get(collection, namespace, name)
        return orjson.loads(record.body) if record else None

    def objects(self, collection: str, namespace: str | None = None) -> list[Object]:
        return [orjson.loads(r.body) for r in self.store.page(collection, namespace).records]

    def part(self, make: Callable[["Plane"], T]) -> T:
        """This cluster's one instance of `make`, made on first use."""
        if make not in self._parts:
            self._parts.setdefault(make, make(self))
        return self._parts[make]

    def derived(self, build: Callable[["Plane"], T], *collections: str) -> T:
        """What `build` makes of the cluster, made again only after a write to `collections`."""
        state = tuple(map(self.store.last_change, collections))
        known = self._derived.get(build)
        if known is None or known[0] != state:
            known = self._derived[build] = state, build(self)
        return known[1]
