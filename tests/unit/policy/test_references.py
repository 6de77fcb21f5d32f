"""Paths, placeholders, other objects, HTTP, and what a namespaced policy may not read."""

import json

import pytest

import kubeling
from support.objects import config_map, namespace, widget_definition
from support.policies import Replying, noting, override, pod, selector

URL = "https://api.example/teams"
CONFIG_MAP = selector("ConfigMap")
SECRET = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s", "namespace": "shop"}}


def found(overriders, obj=None, *, home=None, **options):
    policies = kubeling.Policies(override(overriders, namespace=home), **options)
    return policies.review(obj or pod()).object["metadata"].get("annotations", {}).get("found")


def saying(text):
    return pod(metadata={"annotations": {"a.example/b": text}})


SAID = "{{metadata.annotations.a.example/b}}"


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("/metadata/annotations/a.example~1b", "x"),
        ("metadata/annotations/a.example~1b", "x"),
        ('/metadata/annotations/"a.example/b"', "x"),
        ('metadata.annotations."a.example/b"', "x"),
        ('metadata.annotations["a.example/b"]', "x"),
        ("spec.containers[0].name", "app"),
        ("spec.containers[1].name", None),
        ("/kind/deeper", None),
    ],
)
def test_paths(path, value):
    assert found(noting("current", path), saying("x")) == value


def test_an_unreadable_path_is_an_error():
    with pytest.raises(kubeling.PolicyError, match="unreadable"):
        found(noting("current", "spec.containers[x"))


@pytest.mark.parametrize("name", ["{{}}", "{{metadata}}", "{{metadata.nope}}{{spec.containers}}"])
def test_a_placeholder_needs_a_field_with_a_text(name):
    with pytest.raises(kubeling.PolicyError, match=r"\{\{"):
        found(noting("k8s", "kind", **CONFIG_MAP, name=name))


@pytest.mark.parametrize("text", ["", "..", "a/b", "x,tier"])
@pytest.mark.parametrize(
    "lookup",
    [{"name": SAID}, {"namespace": SAID}, {"labelSelector": {"matchLabels": {"tier": SAID}}}],
)
def test_text_from_the_subject_cannot_widen_a_lookup(text, lookup):
    others = [config_map("a", {"tier": "x"}, "shop")]
    assert (
        found(noting("k8s", "kind", **CONFIG_MAP, **lookup), saying(text), objects=others) is None
    )


def test_a_cluster_policy_searches_all_namespaces_by_namespace_and_name():
    places = [("a", "shop"), ("z", "a"), ("a", "a-b")]
    others = [config_map(name, {"t": "x"}, space, v=f"{space}/{name}") for name, space in places]
    search = noting("k8s", "data.v", **CONFIG_MAP, labelSelector={"matchLabels": {"t": "x"}})
    assert found(search, objects=others) == "a/z"
    assert found(search, objects=others, home="shop") == "shop/a"


def test_an_unknown_kind_is_an_error_until_it_is_defined():
    reading = noting("k8s", "kind", **selector("Widget", "example.com/v1"), name="w")
    with pytest.raises(kubeling.PolicyError, match='no matches for kind "Widget"'):
        found(reading)
    assert found(reading, objects=widget_definition()) is None


def owned_by(kind, name):
    return pod(metadata={"ownerReferences": [selector(kind, name=name)]})


def test_an_owner_may_be_cluster_scoped_or_missing():
    assert found(noting("owner", "kind"), owned_by("Namespace", "a"), objects=namespace("a"))
    assert found(noting("owner", "kind"), owned_by("ConfigMap", "a")) is None


@pytest.mark.parametrize(("kind", "why"), [("Secret", "Secrets"), ("Namespace", "own namespace")])
def test_a_namespaced_policy_cannot_follow_an_owner_out(kind, why):
    with pytest.raises(kubeling.PolicyError, match=why):
        found(noting("owner", "kind"), owned_by(kind, "s"), home="shop", objects=SECRET)


def test_a_namespaced_policy_cannot_move_its_subject_to_read_elsewhere():
    moving = {"plaintext": [{"op": "add", "path": "/metadata/namespace", "value": "ops"}]}
    policy = override(moving, noting("k8s", "kind", **CONFIG_MAP, name="a"), namespace="shop")
    with pytest.raises(kubeling.PolicyError, match="own namespace"):
        kubeling.Policies(policy, objects=config_map(namespace="ops")).review(pod())


def test_a_cluster_policy_may_read_a_secret():
    assert found(noting("k8s", "kind", **selector("Secret"), name="s"), objects=SECRET) == "Secret"


def test_a_request_keeps_text_from_the_subject_as_text():
    fetcher = Replying({"team": "blue"})
    http = {"url": f"{URL}/{SAID}?v=1", "params": {"q": f"<{SAID}>"}, "header": {"X-A": SAID}}
    assert found(noting("http", "body.team", **http), saying("a/b?c&d"), fetcher=fetcher) == "blue"
    found(noting("http", "body.team", url=f"{URL}/{SAID}"), saying(".."), fetcher=fetcher)
    first, second = fetcher.requests
    assert first.url == f"{URL}/a%2Fb%3Fc%26d?v=1&q=%3Ca%2Fb%3Fc%26d%3E"
    assert (first.method, first.headers["X-A"], first.timeout) == ("GET", SAID, 1)
    assert second.url == f"{URL}/%2E%2E"


def test_a_post_sends_json_and_the_static_token_and_headers_can_be_read():
    fetcher = Replying(headers=[("x-team", "a"), ("X-TEAM", "b")])
    auth = {"staticToken": "t", "authUrl": "https://login.example"}
    http = {"url": URL, "method": "POST", "body": {"a": [1]}, "auth": auth}
    assert found(noting("http", "header.X-Team[1]", **http), fetcher=fetcher) == "b"
    (request,) = fetcher.requests
    assert json.loads(request.body) == {"a": [1]}
    assert dict(request.headers) == {
        "Content-Type": "application/json",
        "Authorization": "Bearer t",
    }


def test_nothing_is_fetched_for_a_missing_field():
    fetcher = Replying()
    assert found(noting("http", "body", url=URL, params={"q": SAID}), fetcher=fetcher) is None
    assert fetcher.requests == []


@pytest.mark.parametrize("url", [f"https://{SAID}/a", f"https://api.example{SAID}", f"{SAID}://a"])
def test_the_subject_cannot_choose_the_host(url):
    fetcher = Replying()
    with pytest.raises(kubeling.PolicyError, match="a host"):
        found(noting("http", "body", url=url), saying("https"), fetcher=fetcher)
    assert fetcher.requests == []


@pytest.mark.parametrize(
    ("fetcher", "why"),
    [(Replying(status=404), "404"), (Replying([1]), "no JSON object"), (Replying(b"{"), "JSON")],
)
def test_a_bad_reply_is_an_error_that_shows_no_credential(fetcher, why):
    http = {"url": f"{URL}?key=hush", "auth": {"staticToken": "hush"}}
    with pytest.raises(kubeling.PolicyError, match=why) as caught:
        found(noting("http", "body.a", **http), fetcher=fetcher)
    assert "hush" not in str(caught.value)


def test_a_namespaced_policy_calls_a_listed_host():
    options = {"fetcher": Replying({"a": 1}), "allowed_hosts": ["api.example"]}
    assert found(noting("http", "body.a", url=URL), home="shop", **options) == "1"
