"""A resource defined in code, and KubeKey's example."""

import subprocess
import sys

import kubeling
from support.serving import PROJECT

PREFIX = "/apis/example.com/v1"
WIDGETS = f"{PREFIX}/namespaces/default/widgets"
KUBEKEY = "kubekey.kubesphere.io"


def widgets(**options):
    return kubeling.Resource("example.com/v1", "Widget", "widgets", **options)


def send(client, method, target, body=None, **headers):
    return client.api.send(kubeling.Request(method, target, body, headers))


def kubekey_definitions():
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1", "served": True, "storage": True}
    version["schema"] = {"openAPIV3Schema": anything}
    return [
        {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{plural}.{KUBEKEY}"},
            "spec": {
                "group": KUBEKEY,
                "scope": "Namespaced",
                "names": {"plural": plural, "kind": kind},
                "versions": [version | {"subresources": subresources}],
            },
        }
        for plural, kind, subresources in (
            ("playbooks", "Playbook", {"status": {}}),
            ("inventories", "Inventory", {}),
        )
    ]


def run_kubekey(*arguments):
    """The lines that the example prints."""
    command = [sys.executable, PROJECT / "examples" / "kubekey.py", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def kubekey_files(folder):
    """The version and plural of each of KubeKey's objects in a YAML tree."""
    files = sorted((folder / KUBEKEY).glob("*/*/default/*.yaml"))
    return ["/".join(path.parts[-4:-2]) for path in files]


def run_kubekey_beside(kubeconfig, folder):
    """Run the example, and check on which side each object has landed."""
    with kubeling.connect(kubeconfig) as other:
        other.apply(kubekey_definitions())
        try:
            lines = run_kubekey(folder, kubeconfig)
            (playbook,) = other.list("playbooks")
            assert lines == [
                "task download: Pending -> Success",
                "task start: Pending -> Success",
                f"playbook {playbook['metadata']['name']}: Succeeded",
                "playbooks: 1, tasks: 2",
            ]
            assert playbook["status"] == {"phase": "Succeeded"}
            assert len(other.list("inventories")) == 1
            assert send(other, "GET", f"/apis/{KUBEKEY}/v1alpha1/tasks").status == 404
            assert kubekey_files(folder) == ["v1alpha1/tasks"] * 2
        finally:
            for definition in kubekey_definitions():
                other.delete("crd", definition["metadata"]["name"])
