"""The recorded decisions that the simulated scheduler is held to are those of kube-scheduler.

RECORD=1 writes them anew.
"""

import json
import os
import subprocess
from contextlib import ExitStack, suppress

import pytest

import kubeling
from support.scheduling import ANSWERS, CASES, answers, outcome, pod


@pytest.fixture(scope="module")
def real(controlled_kubeconfig, tools):
    command = [tools / "kube-scheduler", "--kubeconfig", controlled_kubeconfig]
    command += ["--secure-port=0", "--leader-elect=false"]
    with (
        subprocess.Popen(command, stderr=subprocess.DEVNULL) as scheduler,
        kubeling.connect(controlled_kubeconfig) as client,
    ):
        try:
            client.wait("serviceaccount", "default", "create", timeout=90)
            _ask(client, pod())
            yield client
        finally:
            scheduler.kill()


def _remove(client, obj):
    kind, name = obj["kind"], obj["metadata"]["name"]
    client.delete(kind, name, grace_period=0)
    with suppress(kubeling.ApiError):
        client.patch(kind, name, {"metadata": {"finalizers": None}})


def _is_in_service(node):
    return all("not-ready" not in taint["key"] for taint in node["spec"].get("taints", ()))


def _ask(client, subject):
    client.create(subject)
    try:
        return outcome(client.wait("pod", "subject", outcome, timeout=60))
    finally:
        _remove(client, subject)


def _set_up(client, objects, stack):
    for obj in objects:
        client.create(obj)
        stack.callback(_remove, client, obj)
        kind, name = obj["kind"], obj["metadata"]["name"]
        if kind == "Node":
            client.wait(kind, name, _is_in_service)
        elif kind == "PersistentVolume":
            client.wait(kind, name, lambda volume: volume["status"]["phase"] == "Available")
    if any(obj["kind"] == "PersistentVolume" for obj in objects):
        for each in client.list("pvc", namespace="default"):
            if not each["spec"]["storageClassName"]:
                client.wait("pvc", "data", lambda claim: claim["status"]["phase"] == "Bound")


@pytest.mark.parametrize("name", CASES)
def test_kube_scheduler_decides_as_recorded(real, name):
    *objects, subject = CASES[name]
    with ExitStack() as stack:
        _set_up(real, objects, stack)
        if os.environ.get("RECORD"):
            _ask(real, subject)
            ANSWERS.write_text(json.dumps(answers() | {name: _ask(real, subject)}, indent=2) + "\n")
        # The scheduler's caches may not yet show all that was set up.
        expected = answers()[name]
        assert expected in (_ask(real, subject) for _ in range(3))
