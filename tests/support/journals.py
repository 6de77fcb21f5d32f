"""Stores of both kinds, a journal of a user's own, and ways to look at what they hold."""

import json

import pytest

import kubeling

each_store = pytest.mark.parametrize("store", ["state.db", "tree"])


class Notebook:
    """The smallest journal. `refuses` picks the changes that fail."""

    def __init__(self):
        self.entries, self.revision, self.refuses = {}, 0, lambda change: False

    def load(self):
        return kubeling.Snapshot(dict(self.entries), self.revision)

    def record(self, change):
        assert change.revision >= self.revision
        if self.refuses(change):
            raise OSError(28, "No space left on device")
        self.revision = change.revision
        if change.body is None:
            self.entries.pop(change.key, None)
        else:
            self.entries[change.key] = change.body


def contents(folder):
    """Every file's bytes, and every folder, by path."""
    found = sorted(folder.rglob("*"))
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() if p.is_file() else None for p in found
    }


def write(folder, path, text):
    file = folder / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file


def version(obj):
    return int(obj["metadata"]["resourceVersion"])


def latest(cluster):
    response = cluster.api.send(kubeling.Request("GET", "/api/v1/namespaces?limit=1"))
    return version(json.loads(response.body))


def refusal(act, *arguments, **options):
    with pytest.raises(kubeling.ApiError) as raised:
        act(*arguments, **options)
    return raised.value


def service(name, **spec):
    spec = {"type": "NodePort", "ports": [{"port": 80}]} | spec
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec}


def cluster_role(name, labels=None, resources=("pods",)):
    return {
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "ClusterRole",
        "metadata": {"name": name, "labels": labels or {}},
        "rules": [{"apiGroups": [""], "resources": list(resources), "verbs": ["get"]}],
    }
