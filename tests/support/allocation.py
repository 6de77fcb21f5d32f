"""Namespaces with OpenShift's annotations, and the recorded cases."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from .objects import namespace
from .serving import KUBELING, PROJECT

UIDS = "openshift.io/sa.scc.uid-range"
GROUPS = "openshift.io/sa.scc.supplemental-groups"
MCS = "openshift.io/sa.scc.mcs"
DEPLOY = PROJECT / "deploy" / "allocator"
_VECTORS = Path(__file__).parents[1] / "unit" / "vectors" / "allocation.json"


def vectors(kind):
    """Runs a test on each `case` of this kind."""
    cases = [case for case in json.loads(_VECTORS.read_text())["cases"] if case["kind"] == kind]
    assert cases
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["name"])


def annotated(name, uids=None, mcs=None, others=None):
    given = {UIDS: uids, MCS: mcs} | (others or {})
    annotations = {key: value for key, value in given.items() if value is not None}
    return namespace(name) | {"metadata": {"name": name, "annotations": annotations}}


def annotations(obj):
    return obj["metadata"].get("annotations", {})


def blocks(client):
    """The block of each namespace, or None."""
    return {each["metadata"]["name"]: annotations(each).get(UIDS) for each in client.list("ns")}


def await_block(client, name):
    found = client.wait("ns", name, lambda each: UIDS in annotations(each), timeout=120)
    return annotations(found)[UIDS]


def keep_out(client):
    """Give the namespaces of a new cluster ids that are outside every range of these tests."""
    for number, name in enumerate(blocks(client)):
        client.patch("ns", name, annotated(name, f"{number}/1"))


def remove(client, name):
    """Delete a namespace where no controller would finish that."""
    client.update(client.delete("ns", name) | {"spec": {}}, subresource="finalize")


def events(client, reason):
    """The name of the object and the message, for each Event with this reason."""
    found = client.list("events", fields={"reason": reason})
    return sorted((each["involvedObject"]["name"], each["message"]) for each in found)


def shipped_kubeconfig(admin, kubeconfig, target):
    """Applies the manifests, and writes a kubeconfig for the account that they make."""
    admin.apply(DEPLOY)
    request = {
        "apiVersion": "authentication.k8s.io/v1",
        "kind": "TokenRequest",
        "metadata": {"name": "kubeling-allocator", "namespace": "kubeling-system"},
        "spec": {},
    }
    token = admin.create(request, resource="serviceaccounts", subresource="token")
    config = yaml.safe_load(kubeconfig.read_text())
    config["users"][0]["user"] = {"token": token["status"]["token"]}
    target.write_text(yaml.safe_dump(config))
    return target


@contextmanager
def allocating(kubeconfig, log, *arguments):
    """A running `kubeling allocate`, with the `url` of its metrics. It logs to the file `log`."""
    command = [KUBELING, "allocate", "--kubeconfig", kubeconfig, *arguments]
    with (
        log.open("a") as errors,
        subprocess.Popen(command, text=True, stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        try:
            process.url = process.stdout.readline().rpartition(" ")[2].strip()
            assert process.url, log.read_text()
            yield process
        finally:
            process.kill()
