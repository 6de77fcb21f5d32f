"""Custom resources whose versions differ, and the webhook that converts between them."""

import asyncio
import threading

import httpx
import pytest

import kubeling
from support.definitions import GROUP, definition, version, widget, with_spec
from support.webhooks import Reply, WebhookServer, answer

TEXT = {"type": "string"}
V1, V2 = f"{GROUP}/v1", f"{GROUP}/v2"
RENAMED = {V2: {"size": "extent", "tint": "color"}, V1: {"extent": "size", "color": "tint"}}
LEAD = f"conversion webhook for {V2}, Kind=Widget"


def convert(review):
    wanted = review["request"]["desiredAPIVersion"]
    objects = [
        obj
        | {"apiVersion": wanted}
        | {"spec": {RENAMED[wanted].get(k, k): v for k, v in obj.get("spec", {}).items()}}
        for obj in review["request"]["objects"]
    ]
    return answer(review, result={"status": "Success"}, convertedObjects=objects)


@pytest.fixture
def hook():
    with WebhookServer() as server:
        yield server


def install(cluster, hook, handler=convert, reviews=("v1",)):
    config = hook.client_config("/convert", handler)
    webhook = {"clientConfig": config, "conversionReviewVersions": list(reviews)}
    versions = (
        version("v1", with_spec(size=TEXT, tint=TEXT, note=TEXT)),
        version("v2", with_spec(extent=TEXT, color=TEXT, note=TEXT)),
    )
    cluster.create(definition(*versions, conversion={"strategy": "Webhook", "webhook": webhook}))


def spoiling(change):
    def handler(review):
        reply = convert(review)
        change(reply["response"], reply["response"]["convertedObjects"][0])
        return reply

    return handler


def test_an_object_is_read_in_any_version(cluster, hook):
    install(cluster, hook)
    assert cluster.create(widget("a", "v2", extent="9"))["spec"] == {"extent": "9"}
    assert cluster.get("widget", "a", api_version=V1)["spec"] == {"size": "9"}


def test_the_stored_version_needs_no_webhook(cluster, hook):
    install(cluster, hook)
    cluster.create(widget(size="1"))
    cluster.patch("widget", "a", {"spec": {"size": "2"}}, api_version=V1)
    assert [w["spec"] for w in cluster.list("widgets", api_version=V1)] == [{"size": "2"}]
    assert hook.received == []


def test_a_list_is_converted_in_one_call(cluster, hook):
    install(cluster, hook)
    for name in "abc":
        cluster.create(widget(name, size=name))
    assert [w["spec"]["extent"] for w in cluster.list("widgets", api_version=V2)] == list("abc")
    assert [len(call.review["request"]["objects"]) for call in hook.received] == [3]


def test_the_first_known_review_version_is_sent_and_the_old_one_needs_no_uid(cluster, hook):
    install(cluster, hook, spoiling(lambda r, _: r.pop("uid")), reviews=("v9", "v1beta1", "v1"))
    cluster.create(widget("a", "v2"))
    assert {call.review["apiVersion"] for call in hook.received} == {"apiextensions.k8s.io/v1beta1"}


def test_of_metadata_a_webhook_changes_only_labels_and_annotations(cluster, hook):
    extra = {"labels": {"a": "b"}, "finalizers": ["a/b"]}
    install(cluster, hook, spoiling(lambda _, o: o.update(junk=1, metadata=o["metadata"] | extra)))
    made = cluster.create(widget("a", "v2"))
    assert made["metadata"]["labels"] == {"a": "b"}
    assert "finalizers" not in made["metadata"]
    assert "junk" not in made


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda r, _: r.update(uid="x"), "failed: expected response.uid="),
        (lambda r, _: r.update(result={"message": "no way"}), "failed: no way"),
        (lambda r, _: r.update(result=7), "failed: response.result.status was '', not 'Success'"),
        (lambda r, _: r.update(convertedObjects={}), "returned 0 objects, expected 1"),
        (lambda r, _: r.update(convertedObjects=[7]), "returned invalid object at index 0"),
        (lambda _, o: o.update(kind="Z"), "returned invalid object at index 0: invalid kind"),
        (lambda _, o: o.pop("metadata"), "returned invalid object: must have the same name: a != "),
        (
            lambda _, o: o["metadata"].update(labels={"a": 1}),
            "returned invalid metadata: metadata.labels[a] must be a string, but is int64",
        ),
        (
            lambda _, o: o["metadata"].update(labels={"a b": "c"}),
            'returned invalid metadata: metadata.labels: Invalid value: "a b"',
        ),
    ],
)
def test_a_bad_reply_stores_nothing(cluster, hook, change, complaint):
    install(cluster, hook, spoiling(change))
    with pytest.raises(kubeling.ApiError) as refusal:
        cluster.create(widget("a", "v2"))
    assert refusal.value.code == 500
    assert refusal.value.status["message"].startswith(f"{LEAD} {complaint}")
    assert cluster.list("widgets", api_version=V1) == []


def test_a_definition_whose_webhook_is_down_can_be_deleted(cluster, hook):
    install(cluster, hook, lambda _: Reply(500))
    cluster.create(widget())
    with pytest.raises(kubeling.ApiError, match="conversion webhook for"):
        cluster.list("widgets", api_version=V2)
    cluster.delete("crd", f"widgets.{GROUP}")
    assert cluster.list("crds") == []


def test_a_field_is_owned_under_each_of_its_names(cluster, hook):
    install(cluster, hook)
    cluster.apply(widget(size="1", tint="red"), manager="old")
    with pytest.raises(kubeling.ApiError, match=r'conflict with "old": \.spec\.size'):
        cluster.apply(widget("a", "v2", extent="2"), manager="new")
    cluster.apply(widget("a", "v2", extent="1"), manager="new")
    [left] = cluster.apply(widget("a", "v2", note="x"), manager="old")
    assert left["spec"] == {"extent": "1", "note": "x"}


def test_a_webhook_may_write_definitions_while_it_runs(cluster, hook):
    def meddle(review):
        cluster.apply(definition(plural="others", kind="Other"))
        return convert(review)

    install(cluster, hook, meddle)
    cluster.create(widget())
    storage = [
        {"op": "replace", "path": f"/spec/versions/{index}/storage", "value": bool(index)}
        for index in (0, 1)
    ]
    cluster.patch("crd", f"widgets.{GROUP}", storage, type="json")
    cluster.delete("crd", f"widgets.{GROUP}")
    assert [crd["metadata"]["name"] for crd in cluster.list("crds")] == [f"others.{GROUP}"]


@pytest.mark.parametrize("query", ["", "?watch=true"])
def test_a_webhook_may_need_the_event_loop_of_the_reader(cluster, hook, query):
    async def read():
        loop = asyncio.get_running_loop()

        def on_the_loop(review):
            turned = threading.Event()
            loop.call_soon_threadsafe(turned.set)
            return convert(review) if turned.wait(10) else Reply(500)

        install(cluster, hook, on_the_loop)
        cluster.create(widget(size="1"))
        async with (
            httpx.AsyncClient(transport=cluster.transport(), timeout=20) as client,
            client.stream("GET", f"https://kubeling.invalid/apis/{V2}/widgets{query}") as reply,
        ):
            return await anext(reply.aiter_lines())

    assert '"extent":"1"' in asyncio.run(read())
