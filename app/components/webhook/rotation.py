"""Keeps the Secret's certificates good, their CA in both configurations, and them in service."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey

from ....domain.json_types import Object
from ....domain.webhook.certificates import Pems, flaw_in, renewed
from ....domain.webhook.installation import Installation
from ....domain.webhook.trust import injected, wait_before_serving
from ...client.errors import ApiError
from ...log import logger
from ...runtime.effects import Call, Steps
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling, Retry
from ...runtime.runtime import Runtime

T = TypeVar("T")

_PERIOD = 12 * 3600
_TRIES, _FIRST_PAUSE = 10, 0.01
_MUTATING = "mutatingwebhookconfigurations.admissionregistration.k8s.io"
_VALIDATING = "validatingwebhookconfigurations.admissionregistration.k8s.io"


class Certification(NamedTuple):
    installation: Installation
    new_key: Callable[[], RSAPrivateKey]
    serve: Callable[[bytes], object]  # is given a PEM certificate and its key


class _Configuration(NamedTuple):
    resource: str
    name: str
    path: str


class Rotation:
    """`on_round` is told after each round what went wrong in it, or None."""

    def __init__(
        self, runtime: Runtime, means: Certification, on_round: Callable[[str | None], object]
    ) -> None:
        self._runtime, self._means, self._on_round = runtime, means, on_round
        self._plan = plan = means.installation
        self._served: Pems | None = None
        self._trusted, self._trusted_since = b"", 0.0
        self._configurations = [
            _Configuration(_MUTATING, plan.mutating_configuration, "/mutate"),
            _Configuration(_VALIDATING, plan.validating_configuration, "/validate"),
        ]
        # Each is watched by name, so that the role need grant no others.
        self.caches = [
            runtime.cache(
                "secrets", namespace=plan.namespace, fields=f"metadata.name={plan.secret}"
            ),
            *(
                runtime.cache(c.resource, fields=f"metadata.name={c.name}")
                for c in self._configurations
            ),
        ]
        loop = runtime.loop("certificates", self._reconcile)
        for cache in self.caches:
            loop.watch(cache, lambda _: [plan.secret])
        loop.add(plan.secret)

    def _reconcile(self, kube: Kube, _: str) -> Reconciling:
        try:
            wait = yield from self._rotate(kube)
        except Exception as error:
            self._on_round(str(error))
            raise
        self._on_round(None)
        return wait or _PERIOD

    def _rotate(self, kube: Kube) -> Steps[float]:
        plan, runtime = self._plan, self._runtime
        what = f"the Secret {plan.namespace}/{plan.secret}"
        found, pems = yield from self._persist(what, partial(self._renew, kube))
        authorities = [each.ca_crt for each in (self._served, found, pems) if each]
        for each in self._configurations:
            inject = partial(self._inject, kube, each, authorities)
            if (yield from self._persist(f"{each.resource} {each.name}", inject)):
                self._trusted = b""
        if self._trusted != pems.ca_crt:
            self._trusted, self._trusted_since = pems.ca_crt, runtime.uptime()
        trusted_for = runtime.uptime() - self._trusted_since
        wait = wait_before_serving(self._served, pems, trusted_for, runtime.now())
        if not wait and pems != self._served:
            yield Call(partial(self._means.serve, pems.tls_crt + b"\n" + pems.tls_key))
            self._served = pems
            logger().info("serving the certificate from %s", what)
        return wait

    def _renew(self, kube: Kube) -> Steps[tuple[Pems, Pems]]:
        """What the Secret held, and what it holds now."""
        plan, now = self._plan, kube.now()
        stored = yield from _read(kube, "secrets", plan.secret, plan.namespace)
        found = Pems.in_secret(stored or {})
        if not (flaw := (yield Call(partial(flaw_in, found, plan.names, now)))):
            return found, found
        keys = yield Call(lambda: [self._means.new_key() for _ in range(flaw.keys_needed)])
        pems: Pems = yield Call(partial(renewed, found, flaw, keys, plan.names, now))
        if stored:
            yield kube.update(pems.put_into(stored))
        else:
            metadata = {"name": plan.secret, "namespace": plan.namespace}
            yield kube.create(
                pems.put_into({"apiVersion": "v1", "kind": "Secret", "metadata": metadata})
            )
        logger().info("renewed, because %s", flaw)
        return found, pems

    def _inject(self, kube: Kube, target: _Configuration, authorities: list[bytes]) -> Steps[bool]:
        """Whether the configuration had to be changed."""
        stored = yield from _read(kube, target.resource, target.name, None)
        if stored is None:
            logger().warning("%s %s is missing; it gets the CA when it appears", *target[:2])
            return False
        url = self._plan.url and self._plan.url + target.path
        wanted = injected(stored, authorities, url, kube.now())
        if wanted == stored:
            return False
        yield kube.update(wanted)
        logger().info("put the CA into %s %s", *target[:2])
        return True

    def _persist(self, what: str, attempt: Callable[[], Steps[T]]) -> Steps[T]:
        """Each attempt reads afresh, so a replica that lost a race adopts what the winner wrote."""
        for failures in range(_TRIES):
            if failures:
                yield self._runtime.sleep(_FIRST_PAUSE * 2 ** (failures - 1), owed=True)
            try:
                return (yield from attempt())
            except ApiError as error:
                failure = f"cannot write {what}: {error}"
        raise Retry(failure)


def _read(kube: Kube, resource: str, name: str, namespace: str | None) -> Steps[Object | None]:
    try:
        return (yield kube.get(resource, name, namespace=namespace))
    except ApiError as error:
        if error.code != 404:
            raise
        return None
