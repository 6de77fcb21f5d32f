"""Small clusters, each with one pod to place, and what kube-scheduler makes of them."""

import json
from pathlib import Path

HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
ANSWERS = Path(__file__).with_suffix(".json")


def _object(kind, name, labels=None, api_version="v1", **parts):
    metadata = {"name": name} | ({"labels": labels} if labels else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **parts}


def node(name, labels=None, room=None, **spec):
    capacity = {"cpu": "2", "memory": "2Gi", "ephemeral-storage": "9Gi", "pods": "9"} | (room or {})
    status = {"capacity": capacity, "conditions": [{"type": "Ready", "status": "True"}]}
    return _object("Node", name, {HOST: name} | (labels or {}), spec=spec, status=status)


def container(name="app", asks=None, **more):
    resources = {"resources": {"limits": asks}} if asks else {}
    return {"name": name, "image": "example.test/app:1", **resources, **more}


def pod(name="subject", labels=None, asks=None, ports=(), claims=(), **spec):
    ports = [{"containerPort": 80, **port} for port in ports]
    volumes = [{"name": each, "persistentVolumeClaim": {"claimName": each}} for each in claims]
    usual = {
        "containers": [container(asks=asks, ports=ports)],
        "volumes": volumes,
        "automountServiceAccountToken": False,
    }
    return _object("Pod", name, labels, spec=usual | spec)


def claim(name="data", storage_class="", size="1Gi", modes=("ReadWriteOnce",), **spec):
    spec |= {"accessModes": list(modes), "resources": {"requests": {"storage": size}}}
    spec |= {} if storage_class is None else {"storageClassName": storage_class}
    return _object("PersistentVolumeClaim", name, spec=spec)


def volume(name, storage_class="", size="1Gi", modes=("ReadWriteOnce",), on=None, **spec):
    spec |= {"accessModes": list(modes), "capacity": {"storage": size}}
    spec |= {"storageClassName": storage_class, "hostPath": {"path": "/data"}}
    spec |= {"nodeAffinity": {"required": _terms([_is(HOST, "In", on)])}} if on else {}
    return _object("PersistentVolume", name, spec=spec)


def storage_class(name, provisioner="example.test/disk", **more):
    return _object("StorageClass", name, None, "storage.k8s.io/v1", provisioner=provisioner, **more)


def priority_class(name, value, **more):
    return _object("PriorityClass", name, None, "scheduling.k8s.io/v1", value=value, **more)


def taint(effect, key="kept", value="yes"):
    return {"key": key, "value": value, "effect": effect}


def _is(key, operator, *values):
    return {"key": key, "operator": operator, "values": list(values)}


def _terms(*terms, by="matchExpressions"):
    return {"nodeSelectorTerms": [{by: term} for term in terms]}


def _on(*terms, **by):
    return {"nodeAffinity": {REQUIRED: _terms(*terms, **by)}}


def _term(app, key, **more):
    return {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key, **more}


def near(app, key=HOST, **more):
    return {"podAffinity": {REQUIRED: [_term(app, key, **more)]}}


def apart(app, key=HOST, **more):
    return {"podAntiAffinity": {REQUIRED: [_term(app, key, **more)]}}


def _rather(kind, app):
    return {kind: {PREFERRED: [{"weight": 50, "podAffinityTerm": _term(app, HOST)}]}}


def spread(key=ZONE, when="DoNotSchedule", **more):
    constraint = _term("web", key, maxSkew=1, whenUnsatisfiable=when, **more)
    return {"labels": WEB, "topologySpreadConstraints": [constraint]}


def _web(name, on, **more):
    return pod(name, WEB, nodeName=on, **more)


WEB = {"app": "web"}
A, B = node("a", {ZONE: "east", "size": "4"}), node("b", {ZONE: "west", "size": "16"})
TAINTED = node("b", {ZONE: "west"}, taints=[taint("NoSchedule")])
LATE = {"volumeBindingMode": "WaitForFirstConsumer"}
LOCAL = storage_class("local", "kubernetes.io/no-provisioner", **LATE)
BUSY = pod("busy", asks={"cpu": "1500m"}, nodeName="a")
PORT = pod("port", ports=[{"hostPort": 80, "hostIP": "10.0.0.1"}], nodeName="a")
ONE_POD = ("ReadWriteOncePod",)
_SIDECAR = container("side", {"cpu": "1"}, restartPolicy="Always")
_WEST = {"weight": 1, "preference": {"matchExpressions": [_is(ZONE, "In", "west")]}}

# The last object of each is the pod to place. No case leaves the scheduler a free choice.
CASES = {
    "no nodes": [pod()],
    "a selector": [A, B, pod(nodeSelector={ZONE: "west"})],
    "a selector of no node": [A, B, pod(nodeSelector={ZONE: "north"})],
    "affinity by number": [A, B, pod(affinity=_on([_is("size", "Gt", "8")]))],
    "affinity by no number": [A, pod(affinity=_on([_is("size", "Gt", "many")]))],
    "affinity with two terms": [
        *(A, B),
        pod(affinity=_on([_is(ZONE, "DoesNotExist")], [_is(ZONE, "NotIn", "west")])),
    ],
    "affinity with an empty term": [A, pod(affinity=_on([]))],
    "affinity by name": [
        *(A, B),
        pod(affinity=_on([_is("metadata.name", "In", "b")], by="matchFields")),
    ],
    "affinity by the name of a full node": [
        *(A, B, BUSY),
        pod(asks={"cpu": "1"}, affinity=_on([_is("metadata.name", "In", "a")], by="matchFields")),
    ],
    "preferred affinity": [A, B, pod(affinity={"nodeAffinity": {PREFERRED: [_WEST]}})],
    "a taint": [TAINTED, pod()],
    "a tolerated taint": [TAINTED, pod(tolerations=[taint("NoSchedule")])],
    "a toleration of another value": [TAINTED, pod(tolerations=[taint("NoSchedule", value="no")])],
    "a toleration of everything": [TAINTED, pod(tolerations=[{"operator": "Exists"}])],
    "a soft taint": [node("a", taints=[taint("PreferNoSchedule")]), B, pod()],
    "a cordon": [node("a", unschedulable=True), pod()],
    "a tolerated cordon": [
        node("a", unschedulable=True),
        pod(tolerations=[{"key": "node.kubernetes.io/unschedulable", "operator": "Exists"}]),
    ],
    "several reasons": [
        *(A, TAINTED, node("c", unschedulable=True), node("d"), BUSY),
        pod(asks={"cpu": "1"}, nodeSelector={ZONE: "east"}),
    ],
    "room on one node": [A, B, BUSY, pod(asks={"cpu": "1"})],
    "exactly enough room": [A, BUSY, pod(asks={"cpu": "500m"})],
    "no room": [A, BUSY, pod(asks={"cpu": "501m"})],
    "more than any node has": [A, B, pod(asks={"cpu": "3", "memory": "3Gi"})],
    "too many pods": [node("a", room={"pods": "1"}), BUSY, pod()],
    "a device": [A, node("b", room={"example.test/gpu": "1"}), pod(asks={"example.test/gpu": "1"})],
    "no device": [A, pod(asks={"example.test/gpu": "1"})],
    "a large init container": [A, BUSY, pod(initContainers=[container("init", {"cpu": "1"})])],
    "a sidecar": [A, pod(asks={"cpu": "1500m"}, initContainers=[_SIDECAR])],
    "a budget for the pod": [A, BUSY, pod(resources={"requests": {"cpu": "1"}})],
    "a taken port": [A, PORT, pod(ports=[{"hostPort": 80}])],
    "a port of another address": [A, PORT, pod(ports=[{"hostPort": 80, "hostIP": "10.0.0.2"}])],
    "a port of another protocol": [A, PORT, pod(ports=[{"hostPort": 80, "protocol": "UDP"}])],
    "near a pod": [A, B, _web("one", "b"), pod(affinity=near("web"))],
    "near no pod": [A, B, pod(affinity=near("web"))],
    "near itself": [A, node("b"), pod(labels=WEB, affinity=near("web", ZONE))],
    "near a pod of another namespace": [
        *(A, _web("one", "a")),
        pod(affinity=near("web", namespaces=["other"])),
    ],
    "near a pod of any namespace": [
        *(A, B, _web("one", "b")),
        pod(affinity=near("web", namespaces=["other"], namespaceSelector={})),
    ],
    "apart from a pod": [A, B, _web("one", "a"), pod(affinity=apart("web"))],
    "apart from a zone": [
        *(A, node("b", {ZONE: "east"}), _web("one", "a")),
        pod(affinity=apart("web", ZONE)),
    ],
    "kept away by a pod": [A, pod("one", nodeName="a", affinity=apart("web")), pod(labels=WEB)],
    "rather near": [A, B, _web("one", "b"), pod(affinity=_rather("podAffinity", "web"))],
    "rather apart": [
        *(A, B, _web("one", "a"), pod("two", nodeName="b"), pod("three", nodeName="b")),
        pod(affinity=_rather("podAntiAffinity", "web")),
    ],
    "spread": [A, B, _web("one", "a"), pod(**spread())],
    "spread with no room": [A, TAINTED, _web("one", "a"), pod(**spread())],
    "spread that honours taints": [
        *(A, TAINTED, _web("one", "a")),
        pod(**spread(nodeTaintsPolicy="Honor")),
    ],
    "spread over selected nodes": [
        *(A, B, _web("one", "a")),
        pod(**spread(), nodeSelector={ZONE: "east"}),
    ],
    "spread over too few zones": [A, _web("one", "a"), pod(**spread(minDomains=2))],
    "spread over no label": [node("a"), pod(**spread())],
    "rather spread": [
        *(A, B, _web("one", "a"), pod("two", nodeName="b"), pod("three", nodeName="b")),
        pod(**spread(when="ScheduleAnyway")),
    ],
    "a missing claim": [A, pod(claims=["data"])],
    "an unbound claim": [A, claim(), pod(claims=["data"])],
    "a volume on one node": [A, B, volume("v", on="b"), claim(), pod(claims=["data"])],
    "a volume on no node": [A, volume("v", on="b"), claim(), pod(claims=["data"])],
    "a late volume": [
        *(A, B, LOCAL, volume("v", "local", on="b"), claim("data", "local")),
        pod(claims=["data"]),
    ],
    "too few late volumes": [
        *(A, LOCAL, volume("v", "local", on="a"), claim("data", "local"), claim("logs", "local")),
        pod(claims=["data", "logs"]),
    ],
    "a volume for one pod": [
        *(A, volume("v", modes=ONE_POD), claim(modes=ONE_POD)),
        *(pod("one", claims=["data"], nodeName="a"), pod(claims=["data"])),
    ],
    "a priority that may not preempt": [
        *(A, BUSY, priority_class("polite", 9, preemptionPolicy="Never")),
        pod(asks={"cpu": "1"}, priorityClassName="polite"),
    ],
    "a priority that preempts in vain": [
        *(A, priority_class("high", 9), pod("low", nodeName="a")),
        pod("peer", asks={"cpu": "2"}, nodeName="a", priorityClassName="high"),
        pod(asks={"cpu": "1"}, priorityClassName="high"),
    ],
}


def answers():
    return json.loads(ANSWERS.read_text())


def outcome(placed):
    """A pod's node, or why it has none; None while no scheduler has spoken."""
    for condition in placed["status"].get("conditions", ()):
        if condition["type"] == "PodScheduled":
            return (
                placed["spec"].get("nodeName") or f"{condition['reason']}: {condition['message']}"
            )
    return None
