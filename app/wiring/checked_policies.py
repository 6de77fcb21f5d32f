"""The policy engine of `kubeling check`, wired to its adapters."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

from ...adapters.system.cue import CueProgram
from ...domain.json_types import Object
from ...ports.kube_api import KubeApi
from ..check.policies import GivenPolicies
from ..cluster import LazyHttp
from ..components.policy.reports import Report
from ..components.policy.sources import ObjectReader
from ..server.plane import Plane
from .embedded_policies import enforce, settings_of


@contextmanager
def policies_among(
    objects: Sequence[Object],
    plane: Plane,
    namespace: str,
    allowed_hosts: Iterable[str],
    object_selector: str | None,
) -> Iterator[GivenPolicies]:
    settings = settings_of(allowed_hosts, object_selector, CueProgram())

    def start(api: KubeApi, reader: ObjectReader, observe: Callable[[Report], object]) -> None:
        # If policies judged each other, the verdicts would depend on the order of the input.
        enforce(api, plane, settings, objects=reader, observe=observe, judges_policies=False)

    with closing(LazyHttp()) as http:
        plane.outside.fetcher = http.open
        yield GivenPolicies(objects, namespace, plane.catalog.type_of_kind, start)
