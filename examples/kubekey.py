"""KubeKey's set-up: one program that works with no cluster, or beside one.

    python examples/kubekey.py FOLDER [KUBECONFIG]

Tasks are bulky, so they always stay in FOLDER. Playbooks and inventories go to the cluster if there
is one, which then needs their CustomResourceDefinitions.
"""

import sys
from contextlib import ExitStack

import kubeling

V1, V1ALPHA1 = "kubekey.kubesphere.io/v1", "kubekey.kubesphere.io/v1alpha1"


def immutable_spec(new, old):
    if old and new.get("spec") != old.get("spec"):
        yield "spec: Forbidden: spec is immutable"


def start_pending(new, old):
    if old is None:
        new["status"] = {"phase": "Pending"}


def playbook_of(task):
    owners = task["metadata"].get("ownerReferences", [])
    return next((owner for owner in owners if owner["kind"] == "Playbook"), {})


TASKS = kubeling.Resource(
    V1ALPHA1,
    "Task",
    "tasks",
    status=True,
    prepare=start_pending,
    validate=immutable_spec,
    selectable={
        "spec.name": lambda task: (task.get("spec") or {}).get("name"),
        "playbook.name": lambda task: playbook_of(task).get("name"),
        "playbook.uid": lambda task: playbook_of(task).get("uid"),
    },
)
PLAYBOOKS = kubeling.Resource(V1, "Playbook", "playbooks", status=True, validate=immutable_spec)
INVENTORIES = kubeling.Resource(V1, "Inventory", "inventories")


def open_cluster(stack, folder, kubeconfig=None):
    real = stack.enter_context(kubeling.connect(kubeconfig)) if kubeconfig else None
    cluster = stack.enter_context(kubeling.Cluster(path=folder, upstream=real, local=[V1ALPHA1]))
    for resource in [TASKS] if real else [TASKS, PLAYBOOKS, INVENTORIES]:
        cluster.install(resource)
    return cluster


def run_playbook(cluster):
    """Nothing here knows where an object is kept."""

    def new(api_version, kind, spec, **metadata):
        return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}

    cluster.apply(new(V1, "Inventory", {"hosts": {"node1": {}}}, name="lab"))
    spec = {"playbook": "install.yaml", "inventoryRef": {"name": "lab"}}
    playbook = cluster.create(new(V1, "Playbook", spec, generateName="install-"))
    name, uid = playbook["metadata"]["name"], playbook["metadata"]["uid"]
    owner = {"apiVersion": V1, "kind": "Playbook", "name": name, "uid": uid}
    for step in ("download", "start"):
        metadata = {"name": f"{name}-{step}", "ownerReferences": [owner]}
        cluster.create(new(V1ALPHA1, "Task", {"name": step}, **metadata))

    def set_phase(resource, name, phase):
        done = cluster.patch(resource, name, {"status": {"phase": phase}}, subresource="status")
        return done["status"]["phase"]

    for task in cluster.list("tasks", fields={"playbook.uid": uid}):
        phase = set_phase("tasks", task["metadata"]["name"], "Success")
        print(f"task {task['spec']['name']}: {task['status']['phase']} -> {phase}")
    print(f"playbook {name}: {set_phase('playbooks', name, 'Succeeded')}")
    print(f"playbooks: {len(cluster.list('playbooks'))}, tasks: {len(cluster.list('tasks'))}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with ExitStack() as stack:
        run_playbook(open_cluster(stack, *sys.argv[1:]))
