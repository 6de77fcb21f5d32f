"""Requests of every kind and verb, damaged: none raises, and what is stored stays readable."""

import json
from contextlib import closing

import pytest
from e2e.differential.arena import Arena, filled, remove
from e2e.differential.cases import Operation, generate, modes
from e2e.differential.kinds import Catalog, entries
from e2e.differential.steps import object_path, step_for
from hypothesis import given, settings
from hypothesis import strategies as st

from support.damage import damaged, spoiled
from support.objects import CONFIG_MAPS, config_map
from support.parsers import PARSERS, POD_PROTOBUF
from support.protobuf import message
from support.watched import Watched

PODS = "/api/v1/namespaces/default/pods"
TARGETS = [
    f"{CONFIG_MAPS}/a?resourceVersion=1&pretty=true&dryRun=All&fieldManager=m&includeObject=None",
    f"{CONFIG_MAPS}?limit=1&labelSelector=a+in+(b)&fieldSelector=metadata.name%3Da",
    f"{CONFIG_MAPS}?limit=1&continue={PARSERS['continue token'].samples[0]}",
    f"{CONFIG_MAPS}?watch=1&resourceVersion=1&timeoutSeconds=1&allowWatchBookmarks=1",
    f"{CONFIG_MAPS}/b?gracePeriodSeconds=1&propagationPolicy=Orphan",
    f"{PODS}/a/log?tailLines=1&sinceTime=2024-01-01T00:00:00Z",
    "/openapi/v3/apis/coordination.k8s.io/v1?hash=0",
    "/apis/apps/v1",
    "/readyz/ping?verbose=1&exclude=a",
]
HEADERS = {
    "Accept": PARSERS["Accept"].samples[0],
    "Authorization": f"Bearer {PARSERS['bearer token'].samples[0]}",
    "Content-Type": "application/json; charset=utf-8",
    "Impersonate-User": "system:serviceaccount:default:a",
    "Impersonate-Extra-a%2fb": "c",
    "User-Agent": "kubectl/v1.34 (linux)",
}


@pytest.fixture(scope="module")
def server():
    with closing(Watched()) as watched:
        yield watched


@pytest.fixture(scope="module")
def arena(server):
    with closing(Arena(server, server)) as one:
        one.servers = (server,)
        yield one


@pytest.fixture(scope="module")
def kinds(server):
    return {kind.label: kind for kind in Catalog(server).kinds()}


def assert_answered(answer):
    if answer.code >= 400 and isinstance(answer.body, dict):
        assert (answer.body["kind"], answer.body["code"]) == ("Status", answer.code)


@pytest.mark.parametrize("label", entries())
@settings(max_examples=settings().max_examples // 10)
@given(seed=st.integers(0, 10**8), data=st.data())
def test_a_spoiled_object(server, arena, kinds, label, seed, data):
    kind = kinds[label]
    case, names = generate(kind, modes(kind)[-1], seed), arena.names_for(kind)
    path = filled(object_path(case), names)
    try:
        for operation in case.operations:
            stored = server.ask({"request": f"GET {path}"})
            step = step_for(case, operation, stored.body if stored.code == 200 else None)
            if step.get("body") and operation.verb != "ensure":
                step["body"] = json.dumps(data.draw(spoiled(step["body"])))
                # Stored under another name, or with other content, it would sway later examples.
                if kind.stores != "anything" or operation.verb == "create":
                    step["query"] = step.get("query", {}) | {"dryRun": "All"}
            assert_answered(server.ask(filled(step, names)))
            if operation.verb == "create":
                server.ask(filled(step_for(case, Operation("ensure"), None), names))
        if kind.stores != "nothing":
            table = filled(step_for(case, Operation("table"), None), names)
            assert server.ask(table).code in (200, 404)
    finally:
        remove(server, path)


@given(damaged(POD_PROTOBUF))
def test_a_damaged_protobuf_body(server, content):
    body = b"k8s\0" + message((1, ((1, b"v1"), (2, b"Pod"))), (2, content))
    headers = {"Content-Type": "application/vnd.kubernetes.protobuf"}
    assert server.send("POST", f"{PODS}?dryRun=All", body, headers)[0] < 500


@settings(max_examples=settings().max_examples * 3)
@given(
    st.sampled_from(["GET", "GET", "POST", "PUT", "DELETE"]),
    st.sampled_from(TARGETS) | damaged(*TARGETS),
    st.sampled_from(list(HEADERS)).flatmap(
        lambda name: st.tuples(st.just(name) | damaged(name), damaged(HEADERS[name]))
    ),
)
def test_a_damaged_target_or_header(server, method, target, header):
    server.ask({"request": f"POST {CONFIG_MAPS}", "body": config_map("a")})
    code, *_ = server.send(method, target, json.dumps(config_map("a")), dict([header]))
    assert 200 <= code < 600
