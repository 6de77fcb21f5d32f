"""Roles and bindings, as a client that impersonates meets them."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import kubeling
from kubeling.app.server.store.history import Limits
from support.access import access_review, binding, gatherer, role, rule, user
from support.objects import config_map, names, namespace, widget, widget_definition

RBAC = "rbac.authorization.k8s.io"


def grant(cluster, name, *rules):
    cluster.apply([role(name, *rules), binding(name, f"Role/{name}", user("alice"))])


def refusal(call, *arguments, **options):
    with pytest.raises(kubeling.ApiError) as caught:
        call(*arguments, **options)
    assert caught.value.code == 403
    return caught.value.status["message"]


def may_get_pods(cluster, name):
    asked = {"namespace": "default", "verb": "get", "resource": "pods"}
    review = cluster.create(access_review({"user": name, "resourceAttributes": asked}))
    return review["status"]["allowed"]


def test_a_role_grants_its_verbs_in_its_namespace_at_once(cluster):
    alice = cluster.as_user("alice")
    cluster.apply([namespace("other"), config_map("a")])
    assert refusal(alice.get, "configmap", "a") == (
        'configmaps "a" is forbidden: User "alice" cannot get resource "configmaps" '
        'in API group "" in the namespace "default"'
    )
    grant(cluster, "reader", rule("get list", "configmaps"))
    assert names(alice.list("configmaps", namespace="default")) == ["a"]
    assert "cannot delete" in refusal(alice.delete, "configmap", "a")
    assert '"other"' in refusal(alice.list, "configmaps", namespace="other")
    assert "at the cluster scope" in refusal(alice.list, "configmaps")


def test_a_right_goes_with_its_subject_its_role_or_its_binding(cluster):
    grant(cluster, "r", rule("get", "pods"))
    assert may_get_pods(cluster, "alice")
    cluster.patch("rolebinding", "r", {"subjects": [user("bob"), user("bob")]})
    assert (may_get_pods(cluster, "alice"), may_get_pods(cluster, "bob")) == (False, True)
    cluster.delete("role", "r")
    assert not may_get_pods(cluster, "bob")
    cluster.create(role("r", rule("*", "*")))
    assert may_get_pods(cluster, "bob")
    cluster.delete("rolebinding", "r")
    assert not may_get_pods(cluster, "bob")


def test_decisions_stay_right_when_bindings_outrun_the_history(cluster):
    cluster.create(binding("old", "ClusterRole/view", user("alice")))
    assert may_get_pods(cluster, "alice")
    cluster.delete("rolebinding", "old")
    cluster.create(binding("new", "ClusterRole/view", user("bob")))
    filler = 200_000
    for number in range(Limits().size // filler + 2):
        annotations = {"filler": str(number).ljust(filler)}
        cluster.patch("rolebinding", "new", {"metadata": {"annotations": annotations}})
    assert (may_get_pods(cluster, "alice"), may_get_pods(cluster, "bob")) == (False, True)


def test_racing_writers_each_see_their_own_binding(cluster):
    def come_and_go(name):
        cluster.create(binding(name, "ClusterRole/view", user(name)))
        while_bound = may_get_pods(cluster, name)
        cluster.delete("rolebinding", name)
        return while_bound, may_get_pods(cluster, name)

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(come_and_go, map(str, range(200)))) == {(True, False)}


def test_the_default_roles_hold_their_rules_from_the_start(cluster):
    for name in ("view", "edit", "admin"):
        cluster.create(binding(name, f"ClusterRole/{name}", {"kind": "Group", "name": name}))
    view, edit, admin = (cluster.as_user("a", groups=[g]) for g in ("view", "edit", "admin"))
    edit.create(config_map("a"))
    assert names(view.list("configmaps", namespace="default")) == ["a"]
    assert "cannot list" in refusal(view.list, "secrets", namespace="default")
    assert "cannot create" in refusal(edit.create, binding("b", "ClusterRole/view", user("b")))
    admin.create(binding("b", "ClusterRole/edit", user("b")))
    assert "not currently held" in refusal(admin.create, binding("c", "ClusterRole/cluster-admin"))


def test_a_labelled_role_reaches_admin_through_view_and_edit_and_leaves_again(cluster):
    cluster.apply([widget_definition(), binding("b", "ClusterRole/admin", user("alice"))])
    cluster.create(widget("a"))
    alice, before = cluster.as_user("alice"), cluster.get("clusterrole", "admin")["rules"]
    labels = {f"{RBAC}/aggregate-to-view": "true"}
    reader = role("w", rule("get", "widgets", "example.com"), kind="ClusterRole", labels=labels)
    cluster.create(reader)
    assert alice.get("widget", "a")["kind"] == "Widget"
    cluster.patch("clusterrole", "w", {"metadata": {"labels": None}})
    assert "cannot get" in refusal(alice.get, "widget", "a")
    assert cluster.get("clusterrole", "admin")["rules"] == before


def test_roles_that_gather_each_other_end_up_with_all_rules(cluster):
    pods, jobs = rule("get", "pods"), rule("get", "jobs")
    cluster.create(gatherer("a", {"to": "a"}, labels={"to": "b"}))
    cluster.create(gatherer("b", {"to": "b"}, labels={"to": "a"}))
    cluster.create(role("p", pods, kind="ClusterRole", labels={"to": "a"}))
    cluster.create(role("j", jobs, kind="ClusterRole", labels={"to": "b"}))
    for name in "ab":
        assert cluster.get("clusterrole", name)["rules"] in ([pods, jobs], [jobs, pods])


@pytest.mark.parametrize("type_", ["merge", "strategic", "apply"])
def test_a_patch_cannot_widen_a_role_without_the_right_to_escalate(cluster, type_):
    grant(cluster, "own", rule("patch", "roles", RBAC))
    alice, wider = cluster.as_user("alice"), role("r", rule("get", "secrets"))
    cluster.create(role("r"), manager="kubeling")
    cluster.patch("role", "r", {"metadata": {"managedFields": [{}]}})
    options = {"type": type_} | ({"force": True} if type_ == "apply" else {})
    message = refusal(alice.patch, "role", "r", wider, **options)
    assert message.endswith('\n{APIGroups:[""], Resources:["secrets"], Verbs:["get"]}')
    grant(cluster, "more", rule("escalate", "roles", RBAC, ["r"]))
    assert alice.patch("role", "r", wider, **options)["rules"] == wider["rules"]


def test_the_administrator_loads_no_access_rules():
    program = (
        "import sys, kubeling\n"
        "headers = {'Authorization': 'Bearer anything'}\n"
        "request = kubeling.Request('GET', '/api/v1/namespaces', headers=headers)\n"
        "code = kubeling.Cluster().api.send(request).status\n"
        "print(code, *(name for name in sys.modules if 'rbac' in name))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "200\n"
