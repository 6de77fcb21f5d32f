"""The arguments of `Cluster` that make it a hybrid, checked before anything is opened."""

from collections.abc import Iterable
from typing import NamedTuple

from returns.result import Failure

from ...domain.routing.sides import LocalVersions, parse_local_versions
from ...ports.kube_api import KubeApi
from ..client.verbs import Verbs
from ..server.hybrid.hybrid import Hybrid
from ..server.server import Server


class Sides(NamedTuple):
    upstream: KubeApi
    local: LocalVersions

    def joined(self, here: Server) -> Hybrid:
        return Hybrid(here, self.upstream, self.local)


def sides_of(upstream: Verbs | KubeApi | None, local: Iterable[str]) -> Sides | None:
    """None without an upstream: then everything is local, whatever `local` names."""
    versions = _local_versions(local)
    return None if upstream is None else Sides(_api_of(upstream), versions)


def _local_versions(local: Iterable[str]) -> LocalVersions:
    names = None if isinstance(local, str) or not isinstance(local, Iterable) else list(local)
    if names is None or not all(isinstance(name, str) for name in names):
        raise TypeError(f'local is a list like ["apps/v1"], not {local!r}')
    parsed = parse_local_versions(names)
    if isinstance(parsed, Failure):
        raise ValueError(parsed.failure())
    return parsed.unwrap()


def _api_of(upstream: Verbs | KubeApi) -> KubeApi:
    api = upstream.api if isinstance(upstream, Verbs) else upstream
    if not callable(getattr(api, "send", None)):
        raise TypeError(f"upstream is a Client, such as kubeling.connect(path), not {upstream!r}")
    return api
