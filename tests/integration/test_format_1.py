"""Stores of format version 1, which every release must read. Never write these samples again."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import kubeling
from kubeling.adapters.file.tree.layout import file_name
from kubeling.app.wiring.journals import open_journal
from support.journals import each_store, latest, refusal, service, version
from support.objects import ask, config_map

SAMPLES = Path(__file__).with_name("format-1")
THEN = SimpleNamespace(now=lambda: 1767225600.0)


@pytest.fixture
def sample(tmp_path, store):
    expected = json.loads((SAMPLES / f"{store}.json").read_bytes())
    return shutil.copytree(SAMPLES, tmp_path / "copy") / store, expected


@each_store
def test_the_journal_holds_these_entries_and_no_others(sample):
    path, expected = sample
    with open_journal(path, None) as journal:
        snapshot = journal.load()
    assert snapshot.revision == expected["revision"]
    assert sorted(key.name for key in snapshot.entries if not key.plural) == [
        "cluster",
        "signing-key",
        "startup",
    ]
    found = sorted((key.plural, key.name) for key in snapshot.entries if key.plural)
    assert found == sorted(tuple(target.split("/")[-2:]) for target in expected["objects"])


@each_store
def test_the_cluster_is_the_one_that_was_closed(sample):
    path, expected = sample
    with kubeling.Cluster(path=path, clock=THEN) as cluster:
        found = {target: ask(cluster.api, "GET", target)[1] for target in expected["objects"]}
        assert found == expected["objects"]
        implicit = cluster.get("namespace", "kube-system")["metadata"]
        assert expected["kube-system"].items() <= implicit.items()
        assert refusal(cluster.get, "clusterrole", "system:heapster").code == 404
        assert refusal(cluster.create, service("b", clusterIP="10.96.0.80")).code == 422
        review = {"spec": {"token": expected["token"]}}
        answer = ask(cluster.api, "POST", "/apis/authentication.k8s.io/v1/tokenreviews", review)
        assert answer[1]["status"]["authenticated"]
        assert latest(cluster) >= expected["revision"]
        assert version(cluster.create(config_map("gone"))) > expected["revision"]


def test_a_long_name_is_shortened_as_it_always_was():
    assert file_name("x" * 250) == "x" * 250 + ".yaml"
    assert file_name("x" * 251) == "x" * 180 + "~90d738c31c5ee1241cbcd2ff3d4aa125.yaml"
