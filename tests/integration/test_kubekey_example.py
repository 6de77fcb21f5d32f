"""KubeKey's set-up, run as one program with no cluster and beside another."""

import runpy
from contextlib import ExitStack

import pytest

import kubeling
from support.resources import kubekey_files, run_kubekey, run_kubekey_beside
from support.serving import PROJECT


def test_with_no_cluster_everything_is_kept_in_files(tmp_path):
    lines = run_kubekey(tmp_path)
    assert lines[:2] == ["task download: Pending -> Success", "task start: Pending -> Success"]
    assert kubekey_files(tmp_path) == ["v1/inventories", "v1/playbooks", *["v1alpha1/tasks"] * 2]
    again = run_kubekey(tmp_path)
    assert (again[:2], again[3:]) == (lines[:2], ["playbooks: 2, tasks: 4"])


def test_beside_a_cluster_playbooks_move_and_tasks_stay(cluster, tmp_path):
    with cluster.serve() as server:
        run_kubekey_beside(server.kubeconfig, tmp_path)


def test_the_rules_of_its_table(tmp_path):
    example = runpy.run_path(str(PROJECT / "examples" / "kubekey.py"))
    owners = [
        {"apiVersion": "v1", "kind": kind, "name": name, "uid": f"uid-{name}"}
        for kind, name in (("Pod", "a"), ("Playbook", "b"), ("Playbook", "c"))
    ]
    given = {"metadata": {"name": "x", "ownerReferences": owners}, "spec": {"name": "step"}}
    given["status"] = {"phase": "Done"}
    with ExitStack() as stack:
        cluster = example["open_cluster"](stack, tmp_path)
        task = cluster.create(given | {"apiVersion": example["V1ALPHA1"], "kind": "Task"})
        assert task["status"] == {"phase": "Pending"}
        selector = "spec.name=step,playbook.name=b,playbook.uid=uid-b"
        assert cluster.list("tasks", fields=selector) == [task]
        assert cluster.list("tasks", fields="playbook.name=c") == []
        for kind in ("Playbook", "Inventory"):
            cluster.create(given | {"apiVersion": example["V1"], "kind": kind})
        change = {"spec": {"name": "other"}}
        assert cluster.patch("inventories", "x", change)["spec"] == change["spec"]
        for resource in ("tasks", "playbooks"):
            with pytest.raises(
                kubeling.ApiError, match=r"422 .*spec: Forbidden: spec is immutable"
            ):
                cluster.patch(resource, "x", change)
