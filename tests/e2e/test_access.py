"""Decisions, escalation checks and aggregation, held against a real control plane."""

import time
from contextlib import ExitStack, closing, contextmanager
from itertools import count

import pytest
from e2e.differential.servers import Embedded, Remote
from hypothesis import given
from hypothesis import strategies as st

from support.access import (
    RBAC,
    binding,
    gatherer,
    questions,
    resource_rules,
    role,
    rule,
    rules,
    user,
)

REVIEWS = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
HOMES = ("default", "kube-public")
SUBJECTS = (
    user("ann"),
    user("system:serviceaccount:kube-public:bot"),
    {"kind": "Group", "name": "ann"},
    {"kind": "Group", "name": "team"},
    {"kind": "ServiceAccount", "name": "bot", "namespace": "default"},
)
USERS = ("ann", "team", *(f"system:serviceaccount:{home}:bot" for home in HOMES))
_serial = count()


@pytest.fixture(scope="module")
def servers(controlled_kubeconfig):
    with closing(Remote(controlled_kubeconfig)) as real, closing(Embedded()) as ours:
        yield real, ours


def collection(obj):
    home = obj["metadata"].get("namespace")
    return f"/apis/{RBAC}/{f'namespaces/{home}/' if home else ''}{obj['kind'].lower()}s"


def post(server, path, body, **more):
    return server.ask({"request": f"POST {path}", "body": body, **more})


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def markers():
    """One object of each kind. Once they count, the real server has seen all earlier ones."""
    name, home = f"marker-{next(_serial)}", {"namespace": "default"}
    objects = [
        role(name, rule("get", "near"), **home),
        role(name, rule("get", "far"), kind="ClusterRole"),
        binding(name, f"Role/{name}", user(name), **home),
        binding(name, f"ClusterRole/{name}", user(name), kind="ClusterRoleBinding"),
    ]
    asked = ({"verb": "get", "resource": each, **home} for each in ("near", "far"))
    return objects, [{"user": name, "resourceAttributes": each} for each in asked]


def decision(server, spec):
    return post(server, REVIEWS, {"spec": spec}).body["status"]


@contextmanager
def holding(servers, objects):
    last, checks = markers()
    with ExitStack() as cleanup:
        for server in servers:
            for obj in (*objects, *last):
                assert post(server, collection(obj), obj).code == 201
                path = f"{collection(obj)}/{obj['metadata']['name']}"
                cleanup.callback(server.ask, {"request": f"DELETE {path}"})
        eventually(lambda: all(decision(servers[0], spec)["allowed"] for spec in checks))
        yield


@st.composite
def worlds(draw):
    objects = [
        role(name, *draw(st.lists(rules, min_size=1, max_size=3)), kind="ClusterRole")
        for name in ("one", "two")
    ]
    for home in HOMES:
        objects.append(role("one", *draw(st.lists(resource_rules, max_size=3)), namespace=home))
    for home in ("", *HOMES):
        targets = ["ClusterRole/one", "ClusterRole/two", "ClusterRole/absent"]
        targets += ["Role/one", "Role/two"] if home else []
        choices = [*SUBJECTS, {"kind": "ServiceAccount", "name": "bot"}] if home else SUBJECTS
        subjects = draw(st.lists(st.sampled_from(choices), min_size=1, max_size=4))
        where = {"namespace": home} if home else {"kind": "ClusterRoleBinding"}
        objects.append(binding("b", draw(st.sampled_from(targets)), *subjects, **where))
    return objects


@given(worlds(), st.lists(questions(("", *HOMES)), min_size=6, max_size=6))
def test_decisions_and_their_reasons_are_the_real_servers(servers, world, asked):
    real, ours = servers
    with holding(servers, world):
        for number, name in enumerate(USERS):
            for question in asked:
                spec = question | {"user": name, "groups": ["team"] * (number % 2)}
                assert decision(ours, spec) == decision(real, spec), spec


@given(st.lists(rules, max_size=4), st.lists(rules, min_size=4, max_size=4))
def test_escalation_is_refused_as_the_real_server_refuses_it(servers, held, wanted):
    author = rule("create", "clusterroles", "rbac.authorization.k8s.io")
    world = [
        role("held", author, *held, kind="ClusterRole"),
        binding("held", "ClusterRole/held", user("ann"), kind="ClusterRoleBinding"),
    ]
    as_ann = {"headers": {"Impersonate-User": "ann"}, "query": {"dryRun": "All"}}
    with holding(servers, world):
        for each in wanted:
            new = role("new", each, kind="ClusterRole")
            real, ours = (post(server, collection(new), new, **as_ann) for server in servers)
            assert (ours.code, ours.body.get("message")) == (real.code, real.body.get("message"))


def test_roles_are_aggregated_as_the_controller_manager_does_it(servers):
    def state(server):
        for name in ("view", "edit", "admin", "whole"):
            found = server.ask({"request": f"GET /apis/{RBAC}/clusterroles/{name}"}).body
            entries = found["metadata"]["managedFields"]
            yield found["rules"], [entry | {"time": None} for entry in entries]

    to_view, shared = {"rbac.authorization.k8s.io/aggregate-to-view": "true"}, rule("get", "both")
    world = [
        gatherer("whole", {"to": "first"}, {"to": "second"}, labels=to_view),
        role("a", rule("get", "a"), shared, kind="ClusterRole", labels={"to": "second"}),
        role("z", shared, rule("get", "z"), kind="ClusterRole", labels={"to": "first"}),
    ]
    real, ours = servers
    with holding(servers, world):
        expected = list(state(ours))
        assert expected[-1][0] == [shared, rule("get", "z"), rule("get", "a")]
        eventually(lambda: list(state(real)) == expected)
