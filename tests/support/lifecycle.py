"""Objects that own each other or count against quotas, and faults for the controllers."""

import os

import kubeling
from kubeling.app.simulation.faults import _KINDS as KINDS_OF_FAULT

SEEDS = int(os.environ.get("LIFECYCLE_SEEDS", 4))
HOLD = "example.com/hold"


def reference(owner, *, blocks=True):
    metadata = owner["metadata"]
    typed = {"apiVersion": owner["apiVersion"], "kind": owner["kind"]}
    return typed | {"name": metadata["name"], "uid": metadata["uid"], "blockOwnerDeletion": blocks}


def thing(name, *owners, kind="ConfigMap", api_version="v1", **metadata):
    references = {"ownerReferences": list(map(reference, owners))} if owners else {}
    metadata = {"name": name, **references, **metadata}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata}


def pod(name, cpu=None, **spec):
    resources = {"requests": {"cpu": cpu}} if cpu else {}
    containers = [{"name": "app", "image": "app:1", "resources": resources}]
    return thing(name, kind="Pod") | {"spec": {"containers": containers, **spec}}


def quota(hard, name="limits", **spec):
    return thing(name, kind="ResourceQuota") | {"spec": {"hard": hard, **spec}}


def find(cluster, resource, name, namespace=None):
    try:
        return cluster.get(resource, name, namespace=namespace)
    except kubeling.ApiError as error:
        if error.code != 404:
            raise
        return None


def let_go(cluster, resource, name, namespace=None):
    cluster.patch(resource, name, {"metadata": {"finalizers": None}}, namespace=namespace)


def with_faults(simulation):
    """Each kind strikes the controllers a few times, at moments that the seed picks."""
    for kind in KINDS_OF_FAULT:
        chance = 0.01 if kind == "restart" else 0.05
        simulation.install(kubeling.Fault(kind, chance=chance, times=3, spare_test=True))
