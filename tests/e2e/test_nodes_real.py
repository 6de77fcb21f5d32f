"""The simulated scheduler and volume binder, beside kube-scheduler and kube-controller-manager.

The scheduler is held to recorded decisions, which RECORD=1 writes anew.
"""

import json
import os
import subprocess
from contextlib import ExitStack, suppress

import pytest

import kubeling
from support.scheduling import ANSWERS, CASES, LOCAL, WEB, answers, claim, outcome, pod, volume
from support.simulated_nodes import run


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


def _fate(client, name):
    """What a claim is bound to, or else the first Event that says why it is not."""
    about = {"involvedObject.uid": client.get("pvc", name)["metadata"]["uid"]}
    for _ in range(600):
        if events := client.list("events", fields=about):
            return {key: events[0][key] for key in ("type", "reason", "message", "source")}
        with suppress(TimeoutError):
            bound = client.wait("pvc", name, lambda c: c["status"]["phase"] == "Bound", timeout=0.1)
            taken = client.get("pv", bound["spec"]["volumeName"])
            marks = [each["metadata"].get("annotations") for each in (bound, taken)]
            return bound["spec"], bound["status"], marks, taken["status"]["phase"]
    raise TimeoutError(f"nothing became of the claim {name}")


def _set_up(client, objects, stack):
    for obj in objects:
        client.create(obj)
        stack.callback(_remove, client, obj)
        kind, name = obj["kind"], obj["metadata"]["name"]
        if kind == "Node":
            client.wait(kind, name, _is_in_service)
        elif kind == "PersistentVolume":
            client.wait(kind, name, lambda volume: volume["status"]["phase"] == "Available")
        elif kind == "PersistentVolumeClaim":
            _fate(client, name)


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


MANY = ("ReadWriteOnce", "ReadWriteMany")
KEPT = {"claimRef": {"namespace": "default", "name": "data"}}
BINDINGS = {
    "the smallest": [volume("a", size="9Gi"), volume("b", size="3Gi"), claim(size="2Gi")],
    "the fewest modes": [volume("a", modes=MANY), volume("b", size="3Gi"), claim()],
    "no volume": [volume("a", volumeMode="Block"), claim()],
    "no label": [volume("a"), claim(selector={"matchLabels": WEB})],
    "no class": [claim("data", "missing")],
    "no consumer": [LOCAL, volume("a", "local"), claim("data", "local")],
    "a kept volume": [volume("a"), volume("b", "other", "9Gi", **KEPT), claim()],
    "a named volume": [volume("a"), volume("b", size="9Gi"), claim(volumeName="b")],
    "named and small": [volume("a"), claim(volumeName="a", size="2Gi")],
    "named and of another class": [volume("a", "other"), claim(volumeName="a")],
    "named and for one node": [volume("a"), claim(volumeName="a", modes=MANY)],
    "named and kept": [volume("a", **KEPT), claim("thief", volumeName="a")],
}


@pytest.mark.parametrize("name", BINDINGS)
def test_claims_fare_as_under_kube_controller_manager(real, name):
    subject = BINDINGS[name][-1]["metadata"]["name"]
    with ExitStack() as stack, kubeling.Simulation() as sim:
        _set_up(real, BINDINGS[name], stack)
        run(sim, *BINDINGS[name])
        assert _fate(sim, subject) == _fate(real, subject)
