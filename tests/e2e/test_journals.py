"""Every recorded scenario on each journal, and what they leave behind after a restart."""

import subprocess
import sys

import kubeling
from support.journals import each_store
from support.objects import ask
from support.serving import PROJECT


def _everything(cluster):
    groups = ask(cluster.api, "GET", "/apis")[1]["groups"]
    prefixes = [
        "/api/v1",
        *(f"/apis/{each['preferredVersion']['groupVersion']}" for each in groups),
    ]
    targets = [
        f"{prefix}/{resource['name']}"
        for prefix in prefixes
        for resource in ask(cluster.api, "GET", prefix)[1].get("resources", ())
        if "watch" in resource["verbs"]
    ]
    return {target: ask(cluster.api, "GET", target)[1] for target in targets}


@each_store
def test_the_answers_are_those_of_the_real_server(tmp_path, store):
    with kubeling.Cluster(path=tmp_path / store) as cluster:
        runner = PROJECT / "tests/conformance/run"
        command = [sys.executable, runner, "--kubeconfig", cluster.serve().kubeconfig]
        done = subprocess.run(command, capture_output=True, text=True)
        before = _everything(cluster)
    with kubeling.Cluster(path=tmp_path / store) as cluster:
        assert _everything(cluster) == before
    assert done.returncode == 0, done.stdout + done.stderr
