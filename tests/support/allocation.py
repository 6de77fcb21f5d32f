"""Namespaces with OpenShift's annotations, and the recorded cases."""

import json
from pathlib import Path

import pytest

from .objects import namespace

UIDS = "openshift.io/sa.scc.uid-range"
GROUPS = "openshift.io/sa.scc.supplemental-groups"
MCS = "openshift.io/sa.scc.mcs"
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
