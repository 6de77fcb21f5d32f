"""Stores that git, a hybrid or a slip of the hand has had a part in."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import kubeling
from kubeling.app.cli.main import main
from support.journals import contents, each_store, latest, refusal, version, write
from support.objects import config_map, names

TASKS = kubeling.Resource("example.com/v1", "Task", "tasks")
LABELLED = {"metadata": {"labels": {"a": "b"}}}


def task(name, **metadata):
    return {"apiVersion": "example.com/v1", "kind": "Task", "metadata": {"name": name} | metadata}


@pytest.mark.parametrize("lost", [["ledger"], ["ledger", "startup.json"]])
def test_an_edit_in_a_clone_is_newer_than_all_that_the_clone_has_shown(tmp_path, lost):
    write(tmp_path, "core/v1/configmaps/default/a.yaml", "data: {a: old}")
    kubeling.Cluster(path=tmp_path).close()
    tracked = (tmp_path / ".kubeling/cluster.json").read_bytes()
    for name in lost:
        (tmp_path / ".kubeling" / name).unlink()
    with kubeling.Cluster(path=tmp_path) as cluster:
        shown = latest(cluster)
    write(tmp_path, "core/v1/configmaps/default/a.yaml", "data: {a: new}")
    with kubeling.Cluster(path=tmp_path) as cluster:
        assert version(cluster.get("configmap", "a")) > shown
    assert (tmp_path / ".kubeling/cluster.json").read_bytes() == tracked


@pytest.mark.parametrize("is_deleted", [True, False])
def test_a_start_up_object_that_a_checkout_brings_back_is_a_new_version(tmp_path, is_deleted):
    kubeling.Cluster(path=tmp_path).close()
    tracked = (tmp_path / ".kubeling/cluster.json").read_bytes()
    with kubeling.Cluster(path=tmp_path) as cluster:
        cluster.patch("clusterrole", "system:heapster", LABELLED)
        if is_deleted:
            cluster.delete("clusterrole", "system:heapster")
        shown = latest(cluster)
    shutil.rmtree(tmp_path / "rbac.authorization.k8s.io")
    write(tmp_path, ".kubeling/cluster.json", tracked)
    with kubeling.Cluster(path=tmp_path) as cluster:
        assert version(cluster.get("clusterrole", "system:heapster")) > shown


@each_store
def test_what_a_hybrid_stored_can_be_changed_without_the_upstream(tmp_path, store, cluster):
    with kubeling.Cluster(path=tmp_path / store, upstream=cluster, local=["example.com/v1"]) as one:
        one.install(TASKS)
        one.create(task("a", namespace="far"))
    with kubeling.Cluster(path=tmp_path / store) as alone:
        alone.install(TASKS)
        assert alone.patch("task", "a", LABELLED, namespace="far")["metadata"]["labels"]
        alone.delete("namespace", "far")
        alone.update(alone.get("namespace", "far") | {"spec": {}}, subresource="finalize")
    with kubeling.Cluster(path=tmp_path / store) as alone:
        assert "far" not in names(alone.list("namespaces"))


def test_a_file_gets_its_namespace_whoever_opened_the_tree_first(tmp_path):
    write(tmp_path, "tree/core/v1/configmaps/shop/a.yaml", "data: {a: b}")
    assert main(["export", "--data", str(tmp_path / "tree"), str(tmp_path / "out")]) == 0
    with kubeling.Cluster(path=tmp_path / "tree") as cluster:
        assert cluster.patch("configmap", "a", LABELLED, namespace="shop")["metadata"]["labels"]


@each_store
@pytest.mark.parametrize("is_replaced", [True, False])
def test_a_store_that_was_moved_away_acknowledges_nothing(tmp_path, store, is_replaced):
    with kubeling.Cluster(path=tmp_path / "here" / store) as cluster:
        (tmp_path / "here").rename(tmp_path / "away")
        if is_replaced:
            shutil.copytree(tmp_path / "away", tmp_path / "here")
        before = contents(tmp_path)
        error = refusal(cluster.create, config_map("a"))
        assert error.code == 500 and "removed or replaced" in str(error)
        assert contents(tmp_path) == before


def test_an_emptied_database_does_not_cost_its_log(tmp_path):
    with kubeling.Cluster(path=tmp_path / "a.db"):
        log = shutil.copy(tmp_path / "a.db-wal", tmp_path / "b.db-wal")
    text = log.read_bytes()
    with pytest.raises(ValueError, match="holds writes"):
        kubeling.Cluster(path=write(tmp_path, "b.db", ""))
    assert log.read_bytes() == text


@pytest.mark.parametrize("damage", ["name = 'b'", "revision = 1"])
def test_damage_to_a_key_or_a_revision_is_seen(tmp_path, damage):
    with kubeling.Cluster(path=tmp_path / "a.db") as cluster:
        cluster.create(config_map("a"))
    with closing(sqlite3.connect(tmp_path / "a.db")) as database, database:
        database.execute(f"UPDATE entries SET {damage} WHERE name = 'a'")
    with pytest.raises(ValueError, match="checksum"):
        kubeling.Cluster(path=tmp_path / "a.db")


def test_a_folder_that_only_begins_like_a_tree_is_left_untouched(tmp_path):
    write(tmp_path, "docs/v1/index.html", "somebody's work")
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=r"it holds docs/v1/index\.html"):
        kubeling.Cluster(path=tmp_path)
    assert contents(tmp_path) == before


def test_a_local_policy_judges_an_object_in_a_namespace_of_the_upstream(cluster):
    admission = "admissionregistration.k8s.io/v1"
    rule = {key: ["*"] for key in ("apiVersions", "operations", "resources")}
    specs = {
        "ValidatingAdmissionPolicy": {
            "matchConstraints": {"resourceRules": [rule | {"apiGroups": ["example.com"]}]},
            "validations": [{"expression": "namespaceObject.metadata.name == 'far'"}],
        },
        "ValidatingAdmissionPolicyBinding": {"policyName": "p", "validationActions": ["Deny"]},
    }
    with kubeling.Cluster(upstream=cluster, local=["example.com/v1", admission]) as hybrid:
        hybrid.install(TASKS)
        for kind, spec in specs.items():
            hybrid.create(task("p") | {"apiVersion": admission, "kind": kind, "spec": spec})
        hybrid.create(task("a", namespace="far"))
        assert refusal(hybrid.create, task("a", namespace="near")).code == 422


def test_an_object_of_a_type_in_code_may_be_as_large_as_a_body(cluster):
    cluster.install(TASKS)
    assert cluster.create(task("a") | {"spec": "x" * 3_000_000})["spec"]
    assert refusal(cluster.create, task("b") | {"spec": "x" * 3 * 2**20}).code == 413
