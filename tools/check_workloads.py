"""Check that applications come up ready, and go away whole when their namespace is deleted.

    python tools/check_workloads.py FOLDER...

Each FOLDER holds the manifests of one application, which name no namespace. It is tried in
simulations with several seeds, and then live.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import kubeling
from kubeling.app.client.resources import Resources

Object = dict[str, Any]

NAMESPACE = "application"
SEEDS = 3
PATIENCE = 60  # seconds
WORKLOADS = ("Deployment", "StatefulSet", "ReplicaSet", "DaemonSet")


def is_ready(workload: Object) -> bool:
    status = workload["status"]
    if status.get("observedGeneration") != workload["metadata"]["generation"]:
        return False
    if workload["kind"] == "DaemonSet":
        return bool(status["numberReady"] == status["desiredNumberScheduled"])
    return bool(status.get("readyReplicas", 0) == workload["spec"]["replicas"])


def has_ready_endpoint(endpoint_slice: Object) -> bool:
    return any(each["conditions"].get("ready") for each in endpoint_slice["endpoints"] or ())


def await_ready(cluster: kubeling.Cluster, obj: Object) -> None:
    kind, name = obj["kind"], obj["metadata"]["name"]
    if kind in WORKLOADS:
        cluster.wait(kind, name, is_ready, namespace=NAMESPACE, timeout=PATIENCE)
    elif kind == "Service" and obj["spec"].get("selector"):
        labels = f"kubernetes.io/service-name={name}"
        changes = cluster.watch(
            "endpointslices", namespace=NAMESPACE, labels=labels, timeout=PATIENCE
        )
        if not any(has_ready_endpoint(change["object"]) for change in changes):
            raise AssertionError(f"the Service {name} has no ready endpoint")


def leftovers(cluster: kubeling.Cluster) -> list[str]:
    return [
        f"{served.kind} {obj['metadata']['name']}"
        for served in Resources(cluster.api).discover()
        if served.namespaced and "list" in served.verbs
        for obj in cluster.list(served.plural, api_version=served.api_version, namespace=NAMESPACE)
    ]


def check(folder: Path, start: Callable[[], kubeling.Cluster]) -> str:
    with start() as cluster:
        cluster.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}})
        applied = cluster.apply(folder, namespace=NAMESPACE)
        for obj in applied:
            await_ready(cluster, obj)
        pods = cluster.list("pods", namespace=NAMESPACE)
        if not pods:
            raise AssertionError("no pod was made")
        cluster.delete("namespace", NAMESPACE)
        cluster.wait("namespace", NAMESPACE, "delete", timeout=PATIENCE)
        if left := leftovers(cluster):
            raise AssertionError(f"left behind: {', '.join(left)}")
    return f"{len(applied)} objects, {len(pods)} pods"


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    ways: dict[str, Callable[[], kubeling.Cluster]] = {
        f"seed {seed}": partial(kubeling.Simulation, seed) for seed in range(SEEDS)
    }
    ways["live"] = partial(kubeling.Cluster, controllers=True)
    failed = False
    for folder in map(Path, sys.argv[1:]):
        for way, start in ways.items():
            try:
                print(f"ok   {folder.name}, {way}: {check(folder, start)}")
            except (AssertionError, OSError, ValueError, kubeling.ApiError) as error:
                print(f"FAIL {folder.name}, {way}: {error}")
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
