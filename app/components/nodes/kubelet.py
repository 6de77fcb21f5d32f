"""One kubelet for all nodes. It leaves the pods of a node that is not ready as they are."""

from itertools import count

from ....domain.controllers.kubelet.addresses import pod_address
from ....domain.controllers.kubelet.needs import CLAIM, CONFIG_MAP, SECRET
from ....domain.controllers.kubelet.plan import Host, plan_pod
from ....domain.controllers.nodes.node import address_of, is_up
from ....domain.json_types import Object
from ...runtime.cache import Name, name_of
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime
from .moving import Mover, node_of
from .volumes import CLAIMS

_NEEDED = {CONFIG_MAP: "configmaps", SECRET: "secrets", CLAIM: CLAIMS}


def set_up(runtime: Runtime) -> None:
    _Kubelet(runtime)


def _addresses(pod: Object) -> list[str]:
    return [each["ip"] for each in pod["status"].get("podIPs", ())]


class _Kubelet:
    def __init__(self, runtime: Runtime) -> None:
        self._pods, self._nodes = runtime.cache("pods"), runtime.cache("nodes")
        self._needed = {kind: runtime.cache(resource) for kind, resource in _NEEDED.items()}
        self._on_node, self._at_address = self._pods.index(node_of), self._pods.index(_addresses)
        self._numbers, self._mover = count(), Mover(self._pods)
        # What each pod's last plan looked for, and the other way round.
        self._sought: dict[Name, list[tuple[str, Name]]] = {}
        self._seekers: dict[tuple[str, Name], dict[Name, None]] = {}
        self._loop = runtime.loop("kubelet", self._reconcile)
        self._loop.watch(self._pods, lambda pod: [name_of(pod)] if node_of(pod) else [])
        self._nodes.on_change(self._node_changed)
        for cache in self._needed.values():
            self._loop.watch(cache, lambda obj: self._seekers.get((obj["kind"], name_of(obj)), ()))

    def _node_changed(self, old: Object | None, new: Object | None) -> None:
        if new and is_up(new) and not (old and is_up(old) and address_of(old) == address_of(new)):
            for pod in self._on_node.get(name_of(new).name):
                self._loop.add(name_of(pod))

    def _new_address(self) -> str:
        """No number is used twice, so an address is safe before the cache shows it."""
        addresses = map(pod_address, self._numbers)
        return next(address for address in addresses if not self._at_address.count(address))

    def _forget_search(self, pod: Name) -> None:
        for key in self._sought.pop(pod, ()):
            del self._seekers[key][pod]
            if not self._seekers[key]:
                del self._seekers[key]

    def _reconcile(self, kube: Kube, name: Name) -> Reconciling:
        def find(kind: str, wanted: str) -> Object | None:
            key = kind, Name(name.namespace, wanted)
            if name not in self._seekers.setdefault(key, {}):
                self._seekers[key][name] = None
                self._sought.setdefault(name, []).append(key)
            return self._needed[kind].get(key[1])

        self._forget_search(name)
        pod = self._pods.get(name)
        node = pod and self._nodes.get(("", pod["spec"].get("nodeName", "")))
        if not pod or not node or not is_up(node):
            return None
        move = plan_pod(pod, Host(address_of(node), find, self._new_address), kube.now())
        return (yield from self._mover.make(kube, pod, move))
