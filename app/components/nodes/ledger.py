"""What each node holds, kept up to date one pod at a time."""

from typing import NamedTuple

from ....domain.controllers.scheduling.load import Load, Site, room_of, tally
from ....domain.json_types import Object
from ...runtime.cache import Name

_EMPTY = Load()


class Seat(NamedTuple):
    node: str
    load: Load


class Ledger:
    """A pod has a seat from when a node is chosen for it, which is before any cache shows that."""

    def __init__(self) -> None:
        self.sites: dict[str, Site] = {}
        self._loads: dict[str, Load] = {}  # of nodes that are gone or yet to come, too
        self._seats: dict[Name, Seat] = {}

    def put_node(self, name: str, node: Object | None) -> None:
        if node is None:
            self.sites.pop(name, None)
        else:
            self.sites[name] = Site(node, room_of(node), self._loads.get(name, _EMPTY))

    def put_seat(self, pod: Name, seat: Seat | None) -> Seat | None:
        """Returns the seat that the pod had."""
        old = self._seats.pop(pod, None)
        if seat:
            self._seats[pod] = seat
        if old != seat:
            if old:
                self._count(old, -1)
            if seat:
                self._count(seat, 1)
        return old

    def sites_without(self, pod: Name) -> dict[str, Site]:
        seat = self._seats.get(pod)
        if seat is None or seat.node not in self.sites:
            return self.sites
        site = self.sites[seat.node]
        return self.sites | {seat.node: site._replace(load=site.load.minus(seat.load))}

    def _count(self, seat: Seat, times: int) -> None:
        """In place, since a copy would cost by how many kinds of pod the node has."""
        load = self._loads.pop(seat.node, None) or Load(*({} for _ in _EMPTY))
        for total, counts in zip(load, seat.load, strict=True):
            tally(total, counts, times)
        if load != _EMPTY:
            self._loads[seat.node] = load
        if site := self.sites.get(seat.node):
            self.sites[seat.node] = site._replace(load=load)
