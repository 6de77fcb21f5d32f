"""The recorded answers and estimates, asked of a real server again."""

import re
import time

import pytest

from kubeling.domain import cel
from support.cel import ESTIMATES, RECORDED, as_rule
from support.real_things import serving_things

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
GROUP = "cel.example"
ANSWERS = [(each, said) for each, said in RECORDED["answers"] if not said.startswith("C ")]
REFUSALS = [(each, said) for each, said in RECORDED["answers"] if said.startswith("C ")]


@pytest.fixture(scope="module")
def client(real_kubeconfig):
    with serving_things(real_kubeconfig) as client:
        yield client


def definition(spec):
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    return {
        "metadata": {"name": f"probes.{GROUP}"},
        "spec": {
            "group": GROUP,
            "scope": "Cluster",
            "names": {"plural": "probes", "kind": "Probe"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def with_rules(schema, rules):
    return {**schema, "x-kubernetes-validations": rules}


def causes(response):
    return response.json()["details"]["causes"]


def answer_in(message):
    message = message.removeprefix('Invalid value: "object": ')
    if printed := re.search("@@(.*)", message, re.DOTALL):
        return printed[1]
    if " evaluating rule" in message:
        return "E " + message.partition(" evaluating rule")[0]
    return (
        "E " + message[1:].partition("': call arg")[0] if "call arg" in message else "UNPRINTABLE"
    )


def test_the_refusals(client):
    rules = [{"rule": as_rule(each), "message": "m"} for each, _ in REFUSALS]
    body = definition(with_rules(RECORDED["schema"], rules))
    messages = [cause["message"] for cause in causes(client.post(f"{CRDS}?dryRun=All", json=body))]
    for message, (_, said) in zip(messages, REFUSALS, strict=True):
        assert said[2:] in re.sub(r"selfType\d+", "selfType0", message)


def test_the_values_and_errors(client):
    rules = [
        {"rule": as_rule(e), "message": "m", "messageExpression": f"'@@%s'.format([[dyn({e})]])"}
        for e, _ in ANSWERS
    ]
    client.post(CRDS, json=definition(with_rules(RECORDED["schema"], rules))).raise_for_status()
    probe = {"apiVersion": f"{GROUP}/v1", "kind": "Probe", "metadata": {"name": "a"}}
    try:
        for _ in range(300):
            response = client.post(
                f"/apis/{GROUP}/v1/probes", json={**probe, "spec": RECORDED["value"]}
            )
            if response.status_code != 404:
                break
            time.sleep(0.1)
    finally:
        client.delete(f"{CRDS}/probes.{GROUP}")
    found = [answer_in(cause["message"]) for cause in causes(response)]
    assert found == [said for _, said in ANSWERS]


def test_the_estimates(client):
    """Each rule occurs just often enough to be refused, so that six decimals give its cost."""
    fields, expected = {}, {}
    for position, (schema, rule, cost) in enumerate(ESTIMATES):
        count = max(12_000_000 // cost, 1)
        items = with_rules(schema, [{"rule": rule}])
        fields[f"p{position}"] = {"type": "array", "maxItems": count, "items": items}
        if cost * count > cel.RULE_COST_LIMIT:
            refusal = cel.cost_refusal("estimated rule cost", cost * count, cel.RULE_COST_LIMIT)
            expected[position] = f"Forbidden: {refusal}"
    body = definition({"type": "object", "properties": fields})
    found = {
        int(re.search(r"\[p(\d+)\]", cause["field"])[1]): cause["message"]
        for cause in causes(client.post(f"{CRDS}?dryRun=All", json=body))
        if cause["message"].startswith("Forbidden: estimated rule cost")
    }
    assert found == expected
