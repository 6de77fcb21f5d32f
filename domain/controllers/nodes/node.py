"""A Node as its kubelet would describe it, and the taints that follow from its conditions."""

from collections.abc import Callable
from ipaddress import IPv4Address

from ...json_types import Object
from ...kinds.conditions import condition_of, holds, with_condition
from ...objects.paths import dig, put, with_metadata
from ..kubelet.steering import BEHAVIOR, bad_steering
from ..owners import annotations_of, labels_of, name_of
from ..writes import Note
from .moves import Move, status_move

_ROOM = {"cpu": "10k", "memory": "100Ti", "ephemeral-storage": "1Pi", "pods": "100k"}
_FIRST_ADDRESS = IPv4Address("172.18.0.1")
_ZONES = "abc"
_SYSTEM = {
    "architecture": "amd64",
    "containerRuntimeVersion": "kubeling://simulated",
    "kubeletVersion": "v1.34.3",
    "operatingSystem": "linux",
    "osImage": "Kubeling",
}
_AT_EASE = {
    "MemoryPressure": ("KubeletHasSufficientMemory", "kubelet has sufficient memory available"),
    "DiskPressure": ("KubeletHasNoDiskPressure", "kubelet has no disk pressure"),
    "PIDPressure": ("KubeletHasSufficientPID", "kubelet has sufficient PID available"),
}
_ASKED_FOR = f"as the annotation {BEHAVIOR} asks"
_READINESS = {
    "run": ("True", "KubeletReady", "kubelet is posting ready status"),
    "unready": ("False", "KubeletNotReady", f"kubelet is not ready, {_ASKED_FOR}"),
    "unreachable": ("Unknown", "NodeStatusUnknown", f"Kubelet stopped posting, {_ASKED_FOR}"),
}
_BOTH = ("NoSchedule", "NoExecute")
_TAINTS = {
    ("Ready", "False"): ("not-ready", _BOTH),
    ("Ready", "Unknown"): ("unreachable", _BOTH),
    ("MemoryPressure", "True"): ("memory-pressure", _BOTH[:1]),
    ("DiskPressure", "True"): ("disk-pressure", _BOTH[:1]),
    ("PIDPressure", "True"): ("pid-pressure", _BOTH[:1]),
    ("NetworkUnavailable", "True"): ("network-unavailable", _BOTH[:1]),
}
_CORDON = ("node.kubernetes.io/unschedulable", "NoSchedule")
_MANAGED = {
    _CORDON,
    *((f"node.kubernetes.io/{key}", e) for key, effects in _TAINTS.values() for e in effects),
}


def node_address(number: int) -> str:
    return str(_FIRST_ADDRESS + number)


def address_of(node: Object) -> str | None:
    addresses = node["status"].get("addresses", ())
    return next((each["address"] for each in addresses if each["type"] == "InternalIP"), None)


def is_up(node: Object) -> bool:
    return holds(node, "Ready")


def is_introduced(node: Object) -> bool:
    return bool(dig(node, "status", "nodeInfo", "kubeletVersion"))


def new_node(number: int, now: str) -> Object:
    labels = {
        "topology.kubernetes.io/region": "simulated",
        "topology.kubernetes.io/zone": f"simulated-{_ZONES[(number - 1) % len(_ZONES)]}",
    }
    metadata = {"name": f"node-{number}", "labels": labels}
    node = {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": {}, "status": {}}
    return _described(_labelled(node), node_address(number), now)


def _labelled(node: Object) -> Object:
    usual = {
        "kubernetes.io/arch": "amd64",
        "kubernetes.io/hostname": name_of(node)[:63].rstrip("-."),
        "kubernetes.io/os": "linux",
    }
    return with_metadata(node, labels=usual | labels_of(node))


def _described(node: Object, address: str, now: str) -> Object:
    """Whatever the node's maker has said of it stands."""
    given = node["status"]
    addresses = [
        {"type": "InternalIP", "address": address},
        {"type": "Hostname", "address": name_of(node)},
    ]
    capacity = _ROOM | given.get("allocatable", {}) | given.get("capacity", {})
    system = {key: value for key, value in given.get("nodeInfo", {}).items() if value}
    status = given | {
        "capacity": capacity,
        "allocatable": capacity | given.get("allocatable", {}),
        "addresses": given.get("addresses", addresses),
        "nodeInfo": _SYSTEM | system,
    }
    node = {**node, "status": status}
    usual = {type_: ("False", *why) for type_, why in _AT_EASE.items()}
    for type_, state in (usual | {"Ready": _READINESS["run"]}).items():
        if condition_of(node, type_) is None:
            node = _reporting(node, type_, state, now)
    return node


def _reporting(node: Object, type_: str, state: tuple[str, str, str], now: str) -> Object:
    condition = dict(zip(("status", "reason", "message"), state, strict=True))
    return with_condition(node, {"type": type_, **condition, "lastHeartbeatTime": now}, now)


def introduce(node: Object, new_address: Callable[[], str], now: str) -> Move:
    """Fill in what a Node that someone else has made leaves out."""
    if (labelled := _labelled(node)) != node:
        return Move("update", labelled)
    return Move("status", _described(node, new_address(), now))


def _steered(node: Object, behavior: str, now: str) -> Move:
    """A readiness that was written by someone else is only ever lowered."""
    ready, wanted = condition_of(node, "Ready"), _READINESS[behavior]
    if ready is not None:
        is_ours = ready.get("message", "").endswith(_ASKED_FOR)
        if ready["status"] == wanted[0] or (behavior == "run" and not is_ours):
            return Move()
    reason = "NodeReady" if behavior == "run" else "NodeNotReady"
    note = Note(reason, f"Node {name_of(node)} status is now: {reason}")
    return status_move(node, _reporting(node, "Ready", wanted, now), note)


def tainted(node: Object, now: str) -> Object:
    """With the taints that its conditions and a cordon call for, and no others of those."""
    wanted = [_CORDON] if node["spec"].get("unschedulable") else []
    for condition in node["status"].get("conditions", ()):
        key, effects = _TAINTS.get((condition["type"], condition["status"]), ("", ()))
        wanted += [(f"node.kubernetes.io/{key}", effect) for effect in effects]
    had = {(taint["key"], taint["effect"]): taint for taint in node["spec"].get("taints", ())}
    taints = {id_: taint for id_, taint in had.items() if id_ in wanted or id_ not in _MANAGED}
    for key, effect in wanted:
        taints.setdefault((key, effect), {"key": key, "effect": effect, "timeAdded": now})
    return put(node, ("spec", "taints"), list(taints.values()) or None)


def plan_node(node: Object, now: str) -> Move:
    behavior, complaints = annotations_of(node).get(BEHAVIOR, "run"), []
    if behavior not in _READINESS:
        expected = ", ".join(_READINESS)
        complaints = [bad_steering(f'{BEHAVIOR} is "{behavior}", and must be one of {expected}')]
    elif (move := _steered(node, behavior, now)).verb:
        return move
    marked = tainted(node, now)
    return Move(None if marked == node else "update", marked, complaints=complaints)
