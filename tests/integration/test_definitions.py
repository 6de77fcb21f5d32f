"""What no recorded scenario can show about definitions: races, watches, costs and built-ins."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import orjson
import pytest

import kubeling
from support.definitions import GROUP, definition, version, widget, with_spec

NAME, WIDGETS = f"widgets.{GROUP}", f"/apis/{GROUP}/v1/widgets"
INGRESS_CLASS = {
    "apiVersion": "networking.k8s.io/v1",
    "kind": "IngressClass",
    "metadata": {"name": "a"},
    "spec": {"controller": "example.com/a"},
}


def get(cluster, target):
    return cluster.api.send(kubeling.Request("GET", target))


def events_until_the_end(stream):
    return [orjson.loads(line)["type"] for line in iter(lambda: stream.read(10), b"")]


def refusal(cluster, obj):
    with pytest.raises(kubeling.ApiError) as caught:
        cluster.create(obj)
    return [cause["message"] for cause in caught.value.status["details"]["causes"]]


@pytest.mark.parametrize("plural", ["ingressclasses", "strangers"])
def test_a_definition_in_a_built_in_group_leaves_it_alone(cluster, plural):
    made = cluster.create(INGRESS_CLASS)
    before = get(cluster, "/apis/networking.k8s.io/v1").body
    versions = version("v1"), version("v2")
    cluster.create(
        definition(*versions, plural=plural, kind="IngressClass", group="networking.k8s.io")
    )
    assert get(cluster, "/apis/networking.k8s.io/v1").body == before
    cluster.delete("crd", f"{plural}.networking.k8s.io")
    assert cluster.list("crds") == []
    assert cluster.list("ingressclasses") == [made]
    assert cluster.get("apiservice", "v1.networking.k8s.io")


def test_forged_accepted_names_serve_nothing_under_another_plural(cluster):
    cluster.create(definition())
    cluster.create(widget())
    rival = definition(plural="rivals")
    cluster.create(rival)
    forged = {
        "acceptedNames": {"plural": "widgets", "kind": "Widget"},
        "conditions": [{"type": "Established", "status": "True"}],
    }
    cluster.patch("crd", f"rivals.{GROUP}", {"status": forged}, subresource="status")
    assert [
        item["metadata"]["name"] for item in orjson.loads(get(cluster, WIDGETS).body)["items"]
    ] == ["a"]


def test_a_watch_sees_the_objects_go_and_then_ends_with_the_definition(cluster):
    cluster.create(definition())
    cluster.create(widget())
    stream = get(cluster, f"{WIDGETS}?watch=true").stream
    cluster.delete("crd", NAME)
    assert events_until_the_end(stream) == ["ADDED", "DELETED"]


def test_a_watch_outlives_new_labels_but_not_a_new_schema(cluster):
    cluster.create(definition())
    stream = get(cluster, f"{WIDGETS}?watch=true").stream
    cluster.patch("crd", NAME, {"metadata": {"labels": {"a": "b"}}})
    cluster.create(widget())
    assert orjson.loads(stream.read(10))["type"] == "ADDED"
    cluster.patch("crd", NAME, {"spec": {"versions": [version("v1", with_spec())]}})
    assert events_until_the_end(stream) == []


def test_objects_of_an_unserved_version_go_with_the_definition(cluster):
    cluster.create(definition())
    cluster.create(widget())
    cluster.patch("crd", NAME, {"spec": {"versions": [version(served=False)]}})
    cluster.delete("crd", NAME)
    cluster.create(definition())
    assert cluster.list("widgets") == []


def test_no_object_outlives_its_definition_whatever_races(cluster):
    def write(number):
        body = orjson.dumps(widget(f"w{number}"))
        headers = {"Content-Type": "application/json"}
        return cluster.api.send(
            kubeling.Request("POST", WIDGETS, body=body, headers=headers)
        ).status

    def cycle(_):
        with suppress(kubeling.ApiError):
            cluster.create(definition())
        with suppress(kubeling.ApiError):
            cluster.delete("crd", NAME)
        return 201

    with ThreadPoolExecutor(6) as pool:
        answers = [pool.submit(write if n % 8 else cycle, n) for n in range(400)]
    assert {answer.result() for answer in answers} <= {201, 403, 404}
    assert cluster.list("crds") == []
    cluster.create(definition())
    assert cluster.list("widgets") == []


def test_an_object_that_is_stored_after_its_definition_went_is_dropped(cluster):
    cluster.create(definition())
    with cluster.install(
        kubeling.Validator(lambda _: cluster.delete("crd", NAME) and None, resources=["widgets"])
    ):
        cluster.create(widget())
    cluster.create(definition())
    assert cluster.list("widgets") == []


def test_a_rule_that_costs_too_much_stops_the_others(cluster):
    rules = [{"rule": "self.all(a, self.all(b, true))"}, {"rule": "false"}]
    numbers = {"type": "array", "maxItems": 1200, "items": {"type": "integer"}}
    cluster.create(
        definition(version("v1", with_spec(n=numbers | {"x-kubernetes-validations": rules})))
    )
    [message] = refusal(cluster, widget(n=[0] * 1100))
    assert "no further validation rules will be run due to call cost exceeds limit" in message


def test_the_rules_of_a_request_share_a_budget(cluster):
    rules = [{"rule": "self.matches('^" + "a?" * 20 + "a*$')"}] * 12
    text = {"type": "string", "maxLength": 800_000, "x-kubernetes-validations": rules}
    cluster.create(definition(version("v1", with_spec(text=text))))
    [message] = refusal(cluster, widget(text="a" * 800_000))
    assert "validation failed due to running out of cost budget" in message


def test_patterns_and_nested_choices_cannot_run_away(cluster):
    choice = {"maxLength": 1}
    for _ in range(25):
        choice = {"anyOf": [choice]}
    schema = with_spec(a={"type": "string", "pattern": "^(a+)+$"}, b={"type": "string"} | choice)
    cluster.create(definition(version("v1", schema)))
    assert len(refusal(cluster, widget(a="a" * 100 + "!", b="bb"))) == 3
