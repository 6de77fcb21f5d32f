"""`Client` against what only a real cluster does: dropped watches, lag and broken discovery."""

import json

import pytest

from kubeling import ApiError, Client, Request, Response
from kubeling.app.client import watching
from support.fakes import FakeStream, json_response, streaming
from support.objects import config_map, names, widget, widget_definition


class Meddling:
    """`meddle` may answer a request in the cluster's place."""

    def __init__(self, cluster, meddle):
        self.cluster, self.meddle, self.streams = cluster, meddle, []

    def send(self, request):
        response = self.meddle(request) or self.cluster.api.send(request)
        self.streams += filter(None, [response.stream])
        return response


def on_watches(*answers):
    left = list(answers)
    return lambda request: left.pop(0) if "watch=" in request.target and left else None


def ending_after(*chunks):
    stream = FakeStream(*chunks)
    stream.end()
    return streaming(stream)


def test_a_dropped_watch_loses_and_repeats_nothing(cluster):
    cluster.apply([config_map("b"), config_map("a")])
    api = Meddling(cluster, on_watches(None, Response(503), ending_after(b'{"type": "AD')))
    with Client(api).watch("cm", namespace="default", timeout=10) as events:
        seen = [next(events), next(events)]
        api.streams[-1].close()
        cluster.create(config_map("c"))
        seen.append(next(events))
        api.streams[-1].close()
        cluster.create(config_map("d"))
        seen.append(next(events))
    assert names(each["object"] for each in seen) == ["a", "b", "c", "d"]


def test_a_bookmark_moves_the_point_of_resumption_and_is_not_shown(cluster):
    skipped = cluster.create(config_map("skipped"))["metadata"]["resourceVersion"]
    cluster.create(config_map("next"))
    mark = {"type": "BOOKMARK", "object": {"metadata": {"resourceVersion": skipped}}}
    api = Meddling(cluster, on_watches(ending_after(json.dumps(mark).encode() + b"\n")))
    with Client(api).watch("cm", resource_version="1", timeout=10) as events:
        assert next(events)["object"]["metadata"]["name"] == "next"


@pytest.mark.parametrize("code", [403, 503])
def test_a_watch_that_cannot_be_resumed_raises(cluster, monkeypatch, code):
    monkeypatch.setattr(watching, "OUTAGE_SECONDS", 0)
    api = Meddling(cluster, on_watches(ending_after(), *[Response(code)] * 9))
    with pytest.raises(ApiError, match=str(code)):
        next(Client(api).watch("cm", namespace="default"))


def test_someone_who_may_not_list_can_still_watch(cluster):
    cluster.create(config_map("a"))
    api = Meddling(cluster, lambda r: r.target.endswith("/configmaps") and Response(403))
    with Client(api).watch("cm", namespace="default", timeout=10) as events:
        assert next(events)["object"]["metadata"]["name"] == "a"


def test_wait_starts_over_after_410(cluster):
    def expire(request):
        if "watch=" in request.target:
            cluster.create(config_map("a"))
            return ending_after(b'{"type": "ERROR", "object": {"code": 410}}\n')
        return None

    assert Client(Meddling(cluster, expire)).wait("cm", "a", "create")["kind"] == "ConfigMap"


def test_apply_waits_until_a_new_definition_is_served(cluster):
    before, lag = cluster.api.send(Request("GET", "/apis")), [1, 2, 3]

    def slow(request):
        if lag and request.target == "/apis":
            lag.pop()
            return before
        return Response(404) if lag and "/apis/example.com" in request.target else None

    applied = Client(Meddling(cluster, slow)).apply([widget("a"), widget_definition()])
    assert names(applied) == ["widgets.example.com", "a"]


def test_apply_does_not_wait_for_a_definition_that_is_refused_its_names(cluster):
    cluster.apply(widget_definition())
    rival = widget_definition() | {"metadata": {"name": "rivals.example.com"}}
    rival["spec"]["names"] = {"plural": "rivals", "kind": "Rival", "shortNames": ["wd"]}
    asked = []
    Client(Meddling(cluster, asked.append)).apply(rival)
    assert [each.target for each in asked].count("/apis") == 1


def test_stale_and_incomplete_discovery_hides_nothing_else(cluster):
    def group(name, **version):
        return {"metadata": {"name": name}, "versions": [{"version": "v1"} | version]}

    kindless = {"resource": "things", "subresources": [{"subresource": "x"}]}
    items = [
        group("metrics.k8s.io", freshness="Stale"),
        group("odd.example", resources=[kindless]),
        group("apps", freshness="Stale", resources=None),
    ]
    answers = {
        "/apis": json_response({"items": items}),
        "/apis/metrics.k8s.io/v1": Response(503),
    }
    client = Client(Meddling(cluster, lambda request: answers.get(request.target)))
    assert client.list("pods") == client.list("deployments") == []
    with pytest.raises(ApiError, match=r"discovery failed for metrics.k8s.io/v1\)"):
        client.list("podmetrics")
