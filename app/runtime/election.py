"""Leader election on a Lease."""

from collections.abc import Callable
from contextlib import suppress

from attrs import frozen

from ...domain.controllers import leases
from ...domain.controllers.retries import is_passing
from ...domain.json_types import Object
from ...domain.objects.names import dns_label, dns_subdomain
from ..client.errors import ApiError
from ..client.verbs import Verbs
from ..log import logger
from ..pace import Pace
from .effects import Call, Steps, Wait


@frozen
class Election:
    """A leader works for two thirds of `duration` after each renewal, and others wait all of it."""

    namespace: str
    name: str
    duration: float = 15
    identity: str = ""  # such as the host's name; a random part is added

    def __attrs_post_init__(self) -> None:
        if problems := [*dns_label(self.namespace), *dns_subdomain(self.name)]:
            lease = f"{self.namespace}/{self.name}"
            raise ValueError(f"a lease is NAMESPACE/NAME, not {lease!r}: {problems[0]}")
        if not 1 <= self.duration < 2**31:
            raise ValueError(f"a lease lasts at least 1 second, not {self.duration!r}")

    @classmethod
    def of(cls, lease: str) -> "Election":
        if not isinstance(lease, str) or "/" not in lease:
            raise ValueError(f"a lease is NAMESPACE/NAME, not {lease!r}")
        namespace, _, name = lease.partition("/")
        return cls(namespace, name)


class Candidate:
    def __init__(self, election: Election, verbs: Verbs, pace: Pace) -> None:
        self._election, self._verbs, self._pace = election, verbs, pace
        self.identity = f"{election.identity or 'kubeling'}_{pace.take(8).hex()}"
        self._seen: tuple[Object | None, float] = None, 0
        self._last: Object | None = None

    def campaign(self, lead_until: Callable[[float], None]) -> Steps[None]:
        """After each try, says until which uptime it may lead."""
        duration, uptime = self._election.duration, self._pace.uptime
        while True:
            # Others count from when they saw the renewal, which is later than this.
            began, owed = uptime(), False
            try:
                leads = yield Call(self._claim)
                lead_until(began + duration * 2 / 3 if leads else float("-inf"))
            except ApiError as error:
                owed = is_passing(error.code)
                if error.code != 409:
                    logger().warning("cannot claim the lease %s: %s", self._election.name, error)
            yield Wait(until=uptime() + duration * 2 / 15, owed=owed)

    def _claim(self) -> bool:
        lease, now = self._read(), self._pace.uptime()
        if lease != self._seen[0]:
            self._seen = lease, now
        # A lease that someone has deleted is still its last holder's, until it lapses.
        if not leases.may_claim(lease or self._last, self.identity, now - self._seen[1]):
            self._last = lease or self._last
            return False
        election = self._election
        blank = {
            "apiVersion": "coordination.k8s.io/v1",
            "kind": "Lease",
            "metadata": {"namespace": election.namespace, "name": election.name},
        }
        claim = leases.claimed(lease or blank, self.identity, election.duration, self._pace.now())
        self._last = self._verbs.update(claim) if lease else self._verbs.create(claim)
        return True

    def _read(self) -> Object | None:
        name, namespace = self._election.name, self._election.namespace
        try:
            return self._verbs.get(
                "leases", name, namespace=namespace, api_version="coordination.k8s.io/v1"
            )
        except ApiError as error:
            if error.code != 404:
                raise
        return None

    def resign(self) -> Steps[None]:
        """Spare the next leader the wait."""
        with suppress(ApiError):
            lease = yield Call(self._read)
            if lease and lease["spec"].get("holderIdentity") == self.identity:
                yield Call(lambda: self._verbs.update(leases.released(lease)))
