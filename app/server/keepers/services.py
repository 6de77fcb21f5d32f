"""Keeps any two services from holding the same address or node port.

The stored services say what is in use. They are read once, and then each again when it is written.
A write in flight adds its own claims until it is stored or has failed. An IPAddress object follows
each address that is held, and one that somebody else made keeps its address from being given out.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

import orjson

from ....domain.json_types import Object
from ....domain.kinds.addresses import SERVICE_RANGE
from ....domain.kinds.core.services import allocation
from ....domain.kinds.networking.ip_address import MANAGED_BY, address_of_service
from ....domain.kinds.networking.service_cidr import usable_ranges
from ....domain.objects.ip import Network
from ....domain.objects.paths import dig
from ....domain.objects.record import Record
from ...log import logger
from ..admission.attempt import Attempt
from ..plane import Plane
from ..refusal import or_refuse
from .housekeeping import amend, insert
from .keeper import Keeper

_SERVICES = "services"
_ADDRESSES = "ipaddresses.networking.k8s.io"
_RANGES = "servicecidrs.networking.k8s.io"


class _Holding(NamedTuple):
    revision: int = 0
    address: str | None = None
    ports: frozenset[int] = frozenset()

    @classmethod
    def of(cls, service: Object, revision: int = 0) -> "_Holding":
        ports = frozenset(allocation.held_ports(service))
        return cls(revision, allocation.held_address(service), ports)

    @property
    def claims(self) -> set[str | int]:
        return {self.address, *self.ports} if self.address else set(self.ports)


class _Claims:
    """Addresses and ports, each with the number of services and writes that count on it."""

    def __init__(self, plane: Plane) -> None:
        self._store = plane.store
        self.counts: Counter[object] = Counter()

    def __contains__(self, claim: object) -> bool:
        if claim in self.counts:
            return True
        return isinstance(claim, str) and self._store.get(_ADDRESSES, "", claim) is not None

    def change(self, holding: _Holding, by: int) -> None:
        for claim in holding.claims:
            self.counts[claim] += by
            if not self.counts[claim]:
                del self.counts[claim]


def _ranges(plane: Plane) -> tuple[Network, ...]:
    return tuple(dict.fromkeys([SERVICE_RANGE, *usable_ranges(plane.objects(_RANGES))]))


class ServiceKeeper(Keeper):
    def __init__(self, plane: Plane) -> None:
        super().__init__(plane)
        self._lock = Lock()
        self._claims = _Claims(plane)
        self._holdings: dict[tuple[str, str], _Holding] = {}
        for record in plane.store.page(_SERVICES).records:
            self._note((record.namespace, record.name), record)

    @contextmanager
    def reserve(self, attempt: Attempt) -> Iterator[Object]:
        if attempt.call.subresource:
            yield attempt.object
            return
        seed = int.from_bytes(self.plane.entropy.take(8))
        ranges = self.plane.derived(_ranges, _RANGES)
        supply = allocation.Supply(self._claims, self._claims, seed, attempt.dry_run, ranges)
        with self._lock:
            service = or_refuse(allocation.allocate(attempt.object, attempt.old, supply))
            wanted = _Holding() if attempt.dry_run else _Holding.of(service)
            self._claims.change(wanted, +1)
        try:
            yield service
        finally:
            with self._lock:
                self._claims.change(wanted, -1)
                self._catch_up(attempt.call.namespace, attempt.name)

    def stored(self, before: Record | None, after: Record | None) -> None:
        if record := after or before:
            with self._lock:
                self._catch_up(record.namespace, record.name)

    def mend(self) -> None:
        plane = self.plane
        type_ = plane.catalog.type("networking.k8s.io/v1", "ipaddresses")
        with self._lock:
            services, was_edited = plane.store.page(_SERVICES).records, plane.store.was_edited
            self._complete([s for s in services if was_edited(_SERVICES, s.namespace, s.name)])
            holders = {each.address: key for key, each in self._holdings.items() if each.address}
            for record in plane.store.page(_ADDRESSES).records:
                if holders.pop(record.name, None) is None and self._is_left_over(record):
                    amend(plane, type_, record.name, lambda _: None)
            for address, key in holders.items():
                insert(plane, type_, address_of_service(address, *key))

    def _is_left_over(self, address: Record) -> bool:
        """A service whose file cannot be read keeps its address."""
        parent = orjson.loads(address.body)["spec"]["parentRef"]
        damage = self.plane.store.damage(_SERVICES, parent.get("namespace", ""), parent["name"])
        return MANAGED_BY.items() <= address.labels.items() and not damage

    def _complete(self, edited: list[Record]) -> None:
        """A service that was written by hand may lack its address or node ports, or name another's.

        All that they name and may keep is claimed before anything is given out.
        """
        type_, kept = self.plane.catalog.type("v1", _SERVICES), []
        for record in edited:
            self._note((record.namespace, record.name), None)
        for record in sorted(edited, key=self._is_newcomer):
            service = allocation.without_held(type_.load(record), self._claims.counts)
            self._hold((record.namespace, record.name), _Holding.of(service))
            kept.append((record, service))
        for record, service in kept:
            key, written = (record.namespace, record.name), type_.load(record)
            self._note(key, None)
            if service != written:
                lost = _Holding.of(written).claims - _Holding.of(service).claims
                taken = ", ".join(sorted(map(str, lost)))
                logger().warning("the Service %s/%s cannot keep %s: another has it", *key, taken)
            if service != written or allocation.lacks_any(service):
                self._allocate(key, written, service)
            self._note(key, self.plane.store.get(_SERVICES, *key))

    def _is_newcomer(self, record: Record) -> bool:
        """Whether its address is not yet on record as its own, as in a copy of another's file."""
        address = allocation.held_address(orjson.loads(record.body))
        parent = dig(self.plane.find(_ADDRESSES, address or ""), "spec", "parentRef") or {}
        return (parent.get("namespace"), parent.get("name")) != (record.namespace, record.name)

    def _allocate(self, key: tuple[str, str], written: Object, service: Object) -> None:
        plane, claims, own = self.plane, self._claims, allocation.held_address(service)
        type_, seed = plane.catalog.type("v1", _SERVICES), int.from_bytes(plane.entropy.take(8))
        supply = allocation.Supply(() if own else claims, claims, seed, False, _ranges(plane))
        if whole := allocation.allocate(service, None, supply).value_or(None):
            amend(
                plane,
                type_,
                key[1],
                lambda found: whole if found == written else found,
                namespace=key[0],
            )

    def _hold(self, key: tuple[str, str], holding: _Holding) -> _Holding:
        self._holdings[key] = holding
        self._claims.change(holding, +1)
        return holding

    def _note(self, key: tuple[str, str], record: Record | None) -> _Holding:
        self._claims.change(self._holdings.pop(key, _Holding()), -1)
        if record is None:
            return _Holding()
        return self._hold(key, _Holding.of(orjson.loads(record.body), record.revision))

    def _catch_up(self, namespace: str, name: str) -> None:
        record = self.plane.store.get(_SERVICES, namespace, name)
        known = self._holdings.get((namespace, name), _Holding())
        if known.revision == (record.revision if record else 0):
            return
        address = self._note((namespace, name), record).address
        if address != known.address:
            type_ = self.plane.catalog.type("networking.k8s.io/v1", "ipaddresses")
            if known.address:
                amend(self.plane, type_, known.address, lambda _: None)
            if address:
                insert(self.plane, type_, address_of_service(address, namespace, name))


KEEPER = ServiceKeeper
