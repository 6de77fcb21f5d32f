"""What is refused when a policy is written, and the field that is named."""

import pytest

import kubeling
from support.policies import (
    condition,
    labelling,
    noting,
    origin,
    override,
    patch,
    selector,
    template,
    validation,
)

ONE = {"integer": 1}
URL = "https://api.example"


def processing(operation, other):
    process = {"operation": operation, "operationWith": other}
    return validation(condition("Gt", "a", value=ONE, valueProcess=process))


def selecting(**more):
    return override(labelling(), select=[selector("Pod", **more)])


def confined(overriders):
    return override(overriders, namespace="shop")


FAULTS = [
    (override() | {"spec": None}, "spec: Required"),
    (override() | {"spec": {}}, "spec.overrideRules: Required"),
    (override() | {"spec": []}, "spec: Invalid"),
    (override({"plaintext": {}}), "overriders.plaintext: Invalid"),
    (override({"plaintxt": []}), 'unknown field "spec.overrideRules[0].overriders.plaintxt"'),
    (override(patch("move", "/a")), "plaintext[0].op: Unsupported"),
    (override(template("ports")), "template.type: Unsupported"),
    (override(template("labels", "set", path="a", value=ONE)), "template.operation: Unsupported"),
    (override(template("labels", path="a")), "template.value: Required"),
    (override(template("labels", value=ONE)), "template.path: Required"),
    (override(template("labels", path="a", value={"float": "x"})), "value.float: Invalid"),
    (override(template("affinity")), "template.affinity: Required"),
    (override(template("tolerations", tolerations=[{}])), "tolerations[0].operator: Invalid"),
    (override(template("resourcesOversell", resourcesOversell={"cpuFactor": "1.1"})), "cpuFactor"),
    (
        override(template("resourcesOversell", resourcesOversell={"diskFactor": "NaN"})),
        "diskFactor",
    ),
    (override(origin("ports")), "origin[0].type: Unsupported"),
    (override(origin("hostNetwork", "add")), "origin[0].operation: Unsupported"),
    (override(origin("resourceRequirements", containerCount=-1)), "containerCount: Invalid"),
    (
        override(origin("resourceOversell", resourcesOversell={"limits": {"cpu": "0"}})),
        "limits.cpu",
    ),
    (override(noting("elsewhere")), "valueRef.from: Unsupported"),
    (override(noting("k8s")), "valueRef.k8s: Required"),
    (override(noting("http")), "valueRef.http: Required"),
    (override(noting("http", url=URL, method="PUT")), "http.method: Unsupported"),
    (override(noting("http", url=URL, auth={"expireDuration": "soon"})), "expireDuration: Invalid"),
    (selecting(labelSelector={"matchExpressions": [{"key": "a", "operator": "Gt"}]}), "operator"),
    (selecting(labelSelector={"matchExpressions": [{"key": "a", "operator": "In"}]}), "values"),
    (selecting(fieldSelector={"matchExpressions": [{"field": "a", "operator": "Is"}]}), "operator"),
    (override(labelling(), select=[{"kind": "Pod"}]), "resourceSelectors[0].apiVersion: Required"),
    (validation({"targetOperations": ["PATCH"]}), "targetOperations[0]: Unsupported"),
    (validation({"template": {"type": "pab", "podAvailableBadge": {}}}), "template.type: Unsupp"),
    (validation({"template": {"type": "condition"}}), "template.condition: Required"),
    (validation(condition("Regex", "a", value=ONE)), "condition.cond: Unsupported"),
    (validation(condition("Equal", "a")), "condition.value: Required"),
    (validation(condition("Exist", "a", dataRef=None)), "condition.dataRef: Required"),
    (validation(condition("Exist", "a", affectMode="warn")), "affectMode: Unsupported"),
    (processing("%", 2), "valueProcess.operation: Unsupported"),
    (processing("*", "half"), "operationWith: Invalid"),
    (processing("/", "0%"), "division by zero"),
    (confined(noting("k8s", **selector("Secret"), name="a")), "k8s.kind: Forbidden"),
    (confined(noting("k8s", **selector("Node"), name="a")), "k8s.kind: Forbidden"),
    (confined(noting("k8s", **selector("Pod"), namespace="ops")), "k8s.namespace: Forbidden"),
    (confined(noting("http", url=URL + "/{{metadata.name}}")), "http.url: Forbidden"),
    (confined(noting("http", url=URL, auth={"authUrl": URL})), "auth.authUrl: Forbidden"),
]


@pytest.mark.parametrize(("policy", "named"), FAULTS, ids=[named for _, named in FAULTS])
def test_a_fault_is_named(policy, named):
    with pytest.raises(kubeling.InvalidPolicy) as caught:
        kubeling.Policies(policy)
    assert named in str(caught.value)


def test_what_kinitiras_writes_into_a_policy_is_accepted_and_ignored():
    auth = {"token": "old", "expireAt": "2020-01-01T00:00:00Z"}
    rendered = noting("http", url=URL + "/{{spec.id}}", auth=auth) | {"renderedCue": "not { cue"}
    thing = {"apiVersion": "v1", "kind": "Thing"}
    assert kubeling.Policies(override(rendered)).review(thing).object == thing


def test_without_the_program_cue_is_refused_with_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(kubeling.InvalidPolicy, match=r"\[0\]\.cue: .*install it with"):
        kubeling.Policies(validation({"cue": "validate: valid: true"}))
