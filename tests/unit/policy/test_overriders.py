"""Plaintext, templates and origins, beyond the shared cases."""

import pytest

import kubeling
from support.policies import changed, origin, override, patch, pod, reference, template

THING = {"apiVersion": "v1", "kind": "Thing", "metadata": {"name": "a"}}
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


@pytest.mark.parametrize(
    ("before", "step", "after"),
    [
        ([1, 3], ("add", "/x/1", 2), [1, 2, 3]),
        ([1], ("add", "/x/1", 2), [1, 2]),
        ([1], ("replace", "/x/0", 2), [2]),
        ([1], ("replace", "/x/-", 2), [1, 2]),
        (None, ("add", "/x/-/a", 1), [{"a": 1}]),
        (None, ("replace", "/x/a/b", 1), {"a": {"b": 1}}),
        ({}, ("add", "/x/0", 1), {"0": 1}),
        ({}, ("add", "/x/~01~1", 1), {"~1/": 1}),
        ({"a": 1}, ("replace", "/x/a", True), {"a": True}),
        ([1], ("remove", "/x/0"), []),
        ([1], ("remove", "/x/1"), [1]),
        ([1], ("remove", "/x/-"), [1]),
        ([{"a": 1}], ("remove", "/x/0/a"), [{}]),
        (5, ("remove", "/x/a/b"), 5),
    ],
)
def test_plaintext(before, step, after):
    assert repr(changed(THING | {"x": before}, patch(*step))["x"]) == repr(after)


@pytest.mark.parametrize(
    ("before", "op", "path", "why"),
    [
        (None, "add", "/x/0", "no list"),
        ([1], "add", "/x/2", "no index"),
        ([1], "replace", "/x/1", "no index"),
        ([1], "add", "/x/-1", "no index"),
        ([1], "add", "/x/a", "no index"),
        ("text", "add", "/x/a", "inside a string"),
        ({}, "add", "x", "starts with /"),
        ({}, "add", "/x" * 300, "levels deep"),
    ],
)
def test_plaintext_that_cannot_be_applied(before, op, path, why):
    with pytest.raises(kubeling.PolicyError, match=why):
        changed(THING | {"x": before}, patch(op, path, 1))


@pytest.mark.parametrize(
    ("value", "text"),
    [({"boolean": False}, "false"), ({"float": "0.50"}, "0.5"), ({"string": "", "integer": 1}, "")],
)
def test_a_constant_becomes_text(value, text):
    obj = changed(THING, template("labels", path="a~1b", value=value))
    assert obj["metadata"]["labels"] == {"a/b": text}


@pytest.mark.parametrize(
    "given", [{"value": {"stringSlice": ["a"]}}, {"valueRef": reference("current", "/metadata")}]
)
def test_a_list_or_map_is_no_label(given):
    with pytest.raises(kubeling.PolicyError, match="has no text"):
        changed(THING, template("labels", path="a", **given))


def test_the_constant_outranks_the_reference_in_a_template():
    both = template(
        "labels", path="a", value={"string": "x"}, valueRef=reference("current", "kind")
    )
    assert changed(THING, both)["metadata"]["labels"] == {"a": "x"}


@pytest.mark.parametrize(
    "removal",
    [
        template("labels", "remove", value={"stringMap": {"a": ""}}),
        template("resources", "remove", resources={"limits": {"cpu": 0}}),
        template("resourcesOversell", "remove", resourcesOversell={"cpuFactor": "7"}),
        template("tolerations", "remove", tolerations=[{"operator": "Exists"}]),
        template("affinity", "remove", affinity={"podAffinity": {REQUIRED: []}}),
        origin("nodeSelector", "remove", nodeSelector={"a": ""}),
        origin("tolerations", "remove", replace=True),
    ],
)
def test_a_removal_creates_nothing(removal):
    assert changed(pod(), removal) == pod()


@pytest.mark.parametrize(
    ("resources", "requests"),
    [
        ({"limits": {"cpu": "1m", "memory": "1k"}}, {"cpu": "1m", "memory": "500"}),
        ({"limits": {"cpu": 2, "ephemeral-storage": "1Gi"}}, {"cpu": "1000m"}),
        ({"limits": {"cpu": "1"}, "requests": {"cpu": "0"}}, {"cpu": "0"}),
        ({"limits": {"memory": "2"}, "requests": {"memory": "0"}}, {"memory": "1"}),
        ({"limits": {"cpu": "0"}}, None),
    ],
)
def test_the_oversell_template(resources, requests):
    factors = {"cpuFactor": "0.5", "memoryFactor": "0.5", "diskFactor": "0"}
    obj = changed(
        pod(resources=resources), template("resourcesOversell", resourcesOversell=factors)
    )
    assert obj["spec"]["containers"][0]["resources"].get("requests") == requests


def test_the_oversell_origin_skips_what_an_update_left_alone():
    factors = {"requests": {"cpu": "0.29", "memory": "0.5", "example.com/gpu": "0.5"}}
    policies = kubeling.Policies(override(origin("resourceOversell", resourcesOversell=factors)))
    old = pod(resources={"requests": {"cpu": "1", "memory": "1Ki"}})
    new = pod(resources={"requests": {"cpu": "100m", "memory": "1024", "example.com/gpu": "2"}})
    container = policies.review(new, operation="UPDATE", old=old).object["spec"]["containers"][0]
    assert container["resources"]["requests"] == {
        "cpu": "29m",
        "memory": "1024",
        "example.com/gpu": "2",
    }


def test_a_missing_container_is_an_error():
    with pytest.raises(kubeling.PolicyError, match=r"no container at spec.containers\[1\]"):
        changed(pod(), origin("resourceRequirements", containerCount=1))


def test_two_replacing_tolerations_of_one_key_both_survive():
    entries = [{"key": "a", "operator": "Exists", "effect": e} for e in ("NoSchedule", "NoExecute")]
    replacing = template("tolerations", "replace", tolerations=entries)
    once = changed(pod(tolerations=[{"key": "a", "value": str(n)} for n in range(3)]), replacing)
    assert once["spec"]["tolerations"] == entries
    assert changed(once, replacing) == once


def test_an_affinity_term_is_known_after_the_server_has_dropped_its_empty_lists():
    def affinity(**more):
        return {"podAffinity": {REQUIRED: [{"topologyKey": "zone", **more}]}}

    stored = pod(affinity=affinity())
    assert changed(stored, template("affinity", affinity=affinity(namespaces=[]))) == stored


def test_affinity_replace_overwrites_only_the_named_field():
    zone, rack = ({REQUIRED: [{"topologyKey": key}]} for key in ("zone", "rack"))
    obj = pod(affinity={"podAffinity": zone, "podAntiAffinity": zone})
    obj = changed(obj, template("affinity", "replace", affinity={"podAffinity": rack}))
    assert obj["spec"]["affinity"] == {"podAffinity": rack, "podAntiAffinity": zone}
