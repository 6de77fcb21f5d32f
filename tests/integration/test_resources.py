"""Resources defined in code: what is served, and the rules that they bring."""

import json

import pytest

import kubeling
from support.objects import ask, config_map, names, widget, widget_definition
from support.resources import PREFIX, WIDGETS, send, widgets

SIZED = {
    "type": "object",
    "properties": {
        "spec": {
            "type": "object",
            "required": ["size"],
            "x-kubernetes-validations": [{"rule": "self.size != 13", "message": "unlucky"}],
            "properties": {
                "size": {"type": "integer", "minimum": 1},
                "colour": {"type": "string", "default": "red"},
            },
        }
    },
}
METHODS = ("DELETE", "GET", "PATCH", "POST", "PUT")


def refusal(function, *arguments, **options):
    with pytest.raises(kubeling.ApiError) as caught:
        function(*arguments, **options)
    return caught.value


def allowed(cluster, path):
    response = send(cluster, "TRACE", path)
    assert response.status in (404, 405)
    return response.headers.get("Allow")


def immutable_spec(new, old):
    if old and new["spec"] != old["spec"]:
        yield "spec: Forbidden: spec is immutable"


@pytest.mark.parametrize(
    ("verbs", "collection", "everywhere", "item", "old_watch"),
    [
        (None, "DELETE, GET, POST", "GET", "DELETE, GET, PATCH, PUT", "GET"),
        (["get", "list"], "GET", "GET", "GET", None),
        (["create"], "POST", None, None, None),
        (["watch", "delete"], "GET", "GET", "DELETE", "GET"),
        (["deletecollection", "update", "patch"], "DELETE", None, "PATCH, PUT", None),
    ],
)
def test_routes_discovery_and_openapi_follow_the_verbs(
    cluster, verbs, collection, everywhere, item, old_watch
):
    cluster.install(widgets(verbs=verbs) if verbs else widgets())
    expected = {
        "namespaces/{namespace}/widgets": collection,
        "widgets": everywhere,
        "namespaces/{namespace}/widgets/{name}": item,
        "namespaces/{namespace}/widgets/{name}/status": None,
        "watch/widgets": old_watch,
        "watch/namespaces/{namespace}/widgets": old_watch,
        "watch/namespaces/{namespace}/widgets/{name}": old_watch,
    }
    documented = ask(cluster.api, "GET", f"/openapi/v3{PREFIX}")[1]["paths"]
    for template, methods in expected.items():
        path = f"{PREFIX}/{template}"
        assert allowed(cluster, path.format(namespace="default", name="a")) == methods
        listed = [method for method in METHODS if method.lower() in documented.get(path, ())]
        assert (", ".join(listed) or None) == methods
    (entry,) = ask(cluster.api, "GET", PREFIX)[1]["resources"]
    assert entry["verbs"] == sorted(verbs) if verbs else len(entry["verbs"]) == 8


def test_a_verb_that_shares_a_route_is_not_smuggled_in(cluster):
    with cluster.install(widgets(verbs=["list", "patch"])):
        assert refusal(cluster.watch, "widgets").code == 405
        assert refusal(cluster.apply, widget("a")).code == 405
        assert cluster.list("widgets") == []
    with cluster.install(widgets(verbs=["watch", "create"])):
        assert refusal(cluster.list, "widgets").code == 405
        cluster.create(widget("a"))
        with cluster.watch("widgets", timeout=10) as events:
            assert next(iter(events))["type"] == "ADDED"


def test_names_and_scope_are_discovered(cluster):
    options = {"singular": "gizmo", "short_names": "wd", "categories": ["all"]}
    cluster.install(widgets(namespaced=False, status=True, **options))
    own, status = ask(cluster.api, "GET", PREFIX)[1]["resources"]
    assert (own["singularName"], own["shortNames"], own["categories"]) == ("gizmo", ["wd"], ["all"])
    assert (own["namespaced"], status["name"], status["singularName"]) == (
        False,
        "widgets/status",
        "",
    )
    assert "example.com" in [
        group["name"] for group in ask(cluster.api, "GET", "/apis")[1]["groups"]
    ]
    assert "namespace" not in cluster.create(widget("a"))["metadata"]
    assert cluster.get("wd", "a") == cluster.get("gizmo", "a")
    assert allowed(cluster, f"{PREFIX}/widgets/a/status") == "GET, PATCH, PUT"
    assert allowed(cluster, WIDGETS) is None


def journey(cluster):
    """Answers to many requests, without what differs from run to run."""
    merge, apply = "application/merge-patch+json", "application/apply-patch+yaml"
    item, manager = f"{WIDGETS}/a", "?fieldManager="
    steps = [
        ("PATCH", f"{item}{manager}one", widget("a", map={"x": 1}, list=[1]), apply),
        ("PATCH", f"{item}{manager}two", widget("a", map={"y": 2}), apply),
        ("PATCH", f"{item}{manager}two", widget("a", list=[2]), apply),
        ("POST", WIDGETS, widget("a")),
        ("POST", WIDGETS, widget("B")),
        ("PUT", item, widget("a")),
        ("PATCH", item, {"odd": {"kept": [None]}, "status": {"n": 1}}, merge),
        ("PATCH", f"{item}/status", {"spec": {"list": []}, "status": {"n": 2}}, merge),
        ("PATCH", item, [{"op": "remove", "path": "/odd"}], "application/json-patch+json"),
        ("PATCH", item, {}, "application/strategic-merge-patch+json"),
        ("GET", f"{WIDGETS}?fieldSelector=spec.x=1"),
        ("GET", WIDGETS),
        ("DELETE", WIDGETS),
        ("GET", item),
    ]
    volatile = ("uid", "resourceVersion", "creationTimestamp", "time")

    def steady(pairs):
        return {key: value for key, value in pairs if key not in volatile}

    answers = [ask(cluster.api, *step) for step in steps]
    return json.loads(json.dumps(answers), object_pairs_hook=steady)


def test_it_answers_as_a_custom_resource_does():
    class Stopped:
        def now(self):
            return 1e9

    with kubeling.Cluster(clock=Stopped()) as coded, kubeling.Cluster(clock=Stopped()) as defined:
        coded.install(widgets(status=True))
        defined.apply(widget_definition())
        answers = journey(coded)
        assert answers == journey(defined)
    assert answers[1][1]["spec"] == {"map": {"x": 1, "y": 2}, "list": [1]}
    assert answers[2][0] == 409
    assert answers[6][1]["odd"] == {"kept": [None]}


def test_its_table_has_name_and_created_at(cluster):
    cluster.install(widgets())
    created = cluster.create(widget("a"))["metadata"]["creationTimestamp"]
    accept = "application/json;as=Table;g=meta.k8s.io;v=v1"
    table = json.loads(send(cluster, "GET", WIDGETS, Accept=accept).body)
    assert [column["name"] for column in table["columnDefinitions"]] == ["Name", "Created At"]
    assert table["rows"][0]["cells"] == ["a", created]


def test_a_schema_prunes_defaults_judges_and_is_published(cluster):
    cluster.install(widgets(schema=SIZED, validate=lambda new, _: new["spec"]["size"] < 99))
    assert cluster.create(widget("a", size=1, odd=1))["spec"] == {"size": 1, "colour": "red"}
    assert "spec.size: Required value" in str(refusal(cluster.create, widget("b")))
    assert "unlucky" in str(refusal(cluster.create, widget("b", size=13)))
    assert refusal(cluster.create, widget("b", size=99)).code == 422
    schemas = ask(cluster.api, "GET", f"/openapi/v3{PREFIX}")[1]["components"]["schemas"]
    assert schemas["com.example.v1.Widget"]["properties"]["spec"] == SIZED["properties"]["spec"]


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({}, r"schema.properties\[spec\].type: Required value"),
        ({"type": "text"}, 'Unsupported value: "text"'),
        ({"type": "string", "maxlength": 1}, "schema.properties.spec.maxlength: unknown keyword"),
        ({"type": "string", "maxLength": "1"}, "maxLength"),
        ({"type": "string", "default": 1}, "default"),
        ({"type": "string", "x-kubernetes-validations": [{"rule": "self >"}]}, "compilation"),
    ],
)
def test_a_bad_schema_is_refused_at_the_install(cluster, spec, words):
    resource = widgets(schema={"type": "object", "properties": {"spec": spec}})
    with pytest.raises(ValueError, match=f"widgets.example.com is invalid: .*{words}"):
        cluster.install(resource)
    assert send(cluster, "GET", PREFIX).status == 404


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"plural": "widgets/a/b"}, ValueError, "too many parts"),
        ({"plural": "widgets/status"}, ValueError, "status=True"),
        ({"plural": "Widgets"}, ValueError, "plural 'Widgets' is invalid"),
        ({"plural": "watch"}, ValueError, "meaning of its own"),
        ({"plural": None}, TypeError, "strings"),
        ({"kind": ""}, ValueError, "kind '' is invalid"),
        ({"api_version": "v1"}, ValueError, "domain of your own"),
        ({"api_version": "apps/v1"}, ValueError, "domain of your own"),
        ({"api_version": "../a.b/v1"}, ValueError, "domain of your own"),
        ({"api_version": "a.b/"}, ValueError, "version '' is invalid"),
        ({"short_names": ["w d"]}, ValueError, "short name"),
        ({"verbs": ["read"]}, ValueError, "verbs are some of"),
        ({"verbs": []}, ValueError, "verbs are some of"),
        ({"schema": "type: object"}, TypeError, "as a dict"),
        ({"validate": "spec"}, TypeError, "plain function"),
        ({"selectable": ["spec.a"]}, TypeError, "dict by name"),
        ({"selectable": {"a=b": str}}, ValueError, "cannot be written"),
        ({"selectable": {"metadata.name": str}}, ValueError, "already"),
        ({"admission": [print]}, TypeError, "Validator"),
        ({"subresources": {"log": print}}, TypeError, "Subresource"),
        ({"subresources": {"a/b": kubeling.Subresource(str)}}, ValueError, "too many parts"),
        ({"subresources": {"status": kubeling.Subresource(str)}}, ValueError, "status=True"),
    ],
)
def test_a_bad_argument_is_named(options, error, words):
    given = {"api_version": "example.com/v1", "kind": "Widget", "plural": "widgets"}
    with pytest.raises(error, match=words):
        kubeling.Resource(**given | options)


def test_a_changed_immutable_spec_gives_one_exact_cause(cluster):
    cluster.install(widgets(status=True, validate=immutable_spec))
    cluster.create(widget("a", size=1))
    error = refusal(cluster.patch, "widgets", "a", {"spec": {"size": 2}})
    assert str(error) == (
        '422 Invalid: Widget.example.com "a" is invalid: spec: Forbidden: spec is immutable'
    )
    assert error.status["details"]["causes"] == [
        {
            "reason": "FieldValueForbidden",
            "message": "Forbidden: spec is immutable",
            "field": "spec",
        }
    ]
    both = {"spec": {"size": 2}, "status": {"n": 1}}
    after = cluster.patch("widgets", "a", both, subresource="status")
    assert (after["spec"], after["status"]) == ({"size": 1}, {"n": 1})


def test_validate_judges_status_too(cluster):
    def validate(new, old):
        return ["status.n: Required value", "two"] if new.get("status") == {} else None

    cluster.install(widgets(status=True, validate=validate))
    cluster.create(widget("a"))
    error = refusal(cluster.patch, "widgets", "a", {"status": {}}, subresource="status")
    reasons = [cause["reason"] for cause in error.status["details"]["causes"]]
    assert reasons == ["FieldValueRequired", "FieldValueInvalid"]


def test_prepare_changes_all_but_what_the_server_owns(cluster):
    def prepare(new, old):
        new["status"] = {"phase": "Changed" if old else "Pending"}
        new["spec"]["writes"] = old["spec"]["writes"] + 1 if old else 1
        new["metadata"] |= {"name": "other", "uid": "mine", "labels": {"seen": "yes"}}

    cluster.install(widgets(status=True, prepare=prepare))
    created = cluster.create(widget("a") | {"status": {"phase": "Done"}})
    assert created["status"] == {"phase": "Pending"}
    assert (names([created]), created["metadata"]["labels"]) == (["a"], {"seen": "yes"})
    assert created["metadata"]["uid"] != "mine"
    updated = cluster.update(created)
    assert (updated["spec"], updated["status"]) == ({"writes": 2}, {"phase": "Pending"})
    assert updated["metadata"]["generation"] == 2


def test_fields_are_selected_by_function_in_lists_watches_and_deletes(cluster):
    selectable = {"big": lambda w: w["spec"]["size"] > 5, "tag": lambda w: w["spec"].get("tag")}
    cluster.install(widgets(selectable=selectable))
    cluster.apply([widget("a", size=1, tag=7), widget("b", size=9)])
    assert names(cluster.list("widgets", fields="big=true,tag=")) == ["b"]
    assert names(cluster.list("widgets", fields="tag=7,metadata.namespace=default")) == ["a"]
    assert refusal(cluster.list, "widgets", fields="spec.size=1").code == 400
    with cluster.watch("widgets", fields="big=false", timeout=10) as watch:
        cluster.patch("widgets", "a", {"spec": {"size": 6}})
        events = iter(watch)
        assert [next(events)["type"] for _ in range(2)] == ["ADDED", "DELETED"]
    send(cluster, "DELETE", f"{WIDGETS}?fieldSelector=tag=7")
    assert names(cluster.list("widgets")) == ["b"]


def test_its_admission_hooks_concern_it_alone(cluster):
    def label(request):
        request.object["metadata"]["labels"] = {"by": request.operation}

    keep = kubeling.Validator(lambda _: "it stays", operations="DELETE")
    cluster.install(widgets(admission=[kubeling.Mutator(label), keep]))
    assert cluster.create(widget("a"))["metadata"]["labels"] == {"by": "CREATE"}
    assert "it stays" in str(refusal(cluster.delete, "widgets", "a"))
    assert "labels" not in cluster.create(config_map("a"))["metadata"]
    cluster.delete("configmaps", "a")


def test_the_clusters_own_admission_applies(cluster):
    cluster.install(widgets())
    assert refusal(cluster.create, widget("a"), namespace="nowhere").code == 404
    cluster.install(kubeling.Validator(lambda _: False, "widgets"))
    assert refusal(cluster.create, widget("a")).code == 403


def test_rbac_applies(cluster):
    log = kubeling.Subresource(lambda request: request.user, ["GET", "POST"])
    cluster.install(widgets(subresources={"log": log}))
    cluster.create(widget("a"))
    alice = cluster.as_user("alice")
    assert send(alice, "GET", f"{WIDGETS}/a/log").status == 403
    cluster.apply("""
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: logs}
        rules: [{apiGroups: [example.com], resources: [widgets/log], verbs: [get]}]
    """)
    cluster.apply("""
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: logs}
        roleRef: {kind: Role, name: logs}
        subjects: [{kind: User, name: alice}]
    """)
    assert alice.get("widgets", "a", subresource="log") == "alice"
    assert send(alice, "POST", f"{WIDGETS}/a/log").status == 403
    assert refusal(alice.get, "widgets", "a").code == 403
