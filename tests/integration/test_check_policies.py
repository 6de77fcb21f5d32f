"""Policies among the inputs of `kubeling check`."""

import json
from itertools import permutations

import pytest
import yaml

from kubeling.app.cli.main import main
from support.objects import config_map, namespace
from support.policies import (
    condition,
    labelling,
    noting,
    override,
    patch,
    pod,
    selector,
    validation,
)
from support.serving import PROJECT

CONFIG_MAPS = [selector("ConfigMap")]
LABELLING = override(labelling(), labelling("b"), select=CONFIG_MAPS)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def check(objects, *arguments):
        (tmp_path / "m.yaml").write_text(yaml.safe_dump_all(objects))
        return main(["check", "m.yaml", *arguments]), capsys.readouterr().out

    return check


@pytest.fixture
def by_name(run):
    return lambda *given: {each["name"]: each for each in json.loads(run(*given, "-o", "json")[1])}


def found(entry):
    return entry["object"]["metadata"].get("annotations", {}).get("found")


def test_a_diff_is_shown_for_each_policy_only_when_asked_for(run, by_name):
    objects = [config_map(), LABELLING, override(labelling(), name="q", select=CONFIG_MAPS)]
    assert run(objects) == (0, "3 accepted, 0 refused\n")
    assert "changes" not in by_name(objects)["a"]
    lines = run(objects, "--diff")[1].splitlines()
    assert lines[0] == "m.yaml:1: note: ConfigMap default/a: changed by ClusterOverridePolicy p"
    added = ["+++ after p", "+  labels:", '+    b: "yes"', '+    hit: "yes"']
    assert [line for line in lines if line.startswith("+")] == added
    (change,) = by_name(objects, "--diff")["a"]["changes"]
    labels = {"b": "yes", "hit": "yes"}
    assert change["patch"] == [{"op": "add", "path": "/metadata/labels", "value": labels}]


def test_a_refusal_and_an_invalid_policy_are_findings(run):
    bad = override(patch("copy", "/a"), name="bad")
    status, text = run([config_map(), validation(condition("Exist", "kind", "not here")), bad])
    assert status == 1
    assert "ConfigMap default/a: admission webhook" in text
    assert "not here" in text
    assert "ClusterOverridePolicy bad: spec.overrideRules[0].overriders.plaintext[0].op" in text
    assert text.endswith("1 accepted, 2 refused\n")


def test_the_order_of_the_input_does_not_matter(by_name):
    reading = noting("k8s", "metadata.labels.hit", **selector("ConfigMap"), name="a")
    objects = [
        override(labelling(), namespace="shop", select=CONFIG_MAPS),
        override(reading, name="q", select=[selector("Pod")]),
        config_map(namespace="shop"),
        pod(),
    ]
    assert {found(by_name(order)["web"]) for order in list(permutations(objects))[::5]} == {"yes"}


def test_an_owner_is_judged_before_what_it_owns(by_name):
    owned = config_map("b")
    owned["metadata"]["ownerReferences"] = [selector("ConfigMap", name="a", uid="1")]
    policy = override(labelling(), noting("owner", "metadata.labels.hit"), select=CONFIG_MAPS)
    assert found(by_name([owned, config_map("a"), policy])["b"]) == "yes"


def test_a_namespace_is_judged_and_can_read_what_comes_later(by_name):
    reading = noting("k8s", "data.v", **selector("ConfigMap"), name="a", namespace="default")
    objects = [namespace("shop"), config_map(v="1"), override(reading)]
    assert found(by_name(objects)["shop"]) == "1"


def test_the_definitions_may_be_among_the_inputs(by_name):
    entries = by_name([LABELLING, config_map()], str(PROJECT / "deploy/policies"))
    assert all(entry["accepted"] and not entry["warnings"] for entry in entries.values())
    assert "hit" in entries["a"]["object"]["metadata"]["labels"]


def test_a_reference_does_not_swallow_the_warning_of_a_skipped_webhook(by_name):
    rule = dict.fromkeys(("apiGroups", "apiVersions", "operations", "resources"), ("*",))
    webhook = {
        "name": "a.example.com",
        "clientConfig": {"service": {"namespace": "a", "name": "a"}},
        "rules": [{key: list(value) for key, value in rule.items()}],
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    configuration = selector("MutatingWebhookConfiguration", "admissionregistration.k8s.io/v1")
    configuration |= {"metadata": {"name": "w"}, "webhooks": [webhook]}
    policy = override(noting("k8s", "kind", **selector("Namespace"), name="default"))
    entry = by_name([configuration, policy, config_map()])["a"]
    assert (found(entry), entry["warnings"]) == ("Namespace", ['skipped webhook "a.example.com"'])


def test_the_operators_options(by_name):
    calling = noting("http", url="https://api.example/{{spec.absent}}")
    objects = [override(calling, name="q", namespace="default"), LABELLING, config_map()]
    assert not by_name(objects)["q"]["accepted"]
    entries = by_name(objects, "--allow-host", "api.example", "--object-selector", "policed")
    assert entries["q"]["accepted"]
    assert "labels" not in entries["a"]["object"]["metadata"]


@pytest.mark.parametrize("flag", ["--allow-host=https://a/b", "--object-selector=a in"])
def test_a_bad_option_is_bad_input(run, flag):
    with pytest.raises(SystemExit, match="2"):
        run([config_map()], flag)


def test_the_example(by_name):
    web = by_name([], str(PROJECT / "examples/policies"), "--diff")["web"]
    assert [change["policy"] for change in web["changes"]] == ["team-label", "shop/oversell"]
    assert web["object"]["metadata"]["labels"] == {"team": "blue"}
