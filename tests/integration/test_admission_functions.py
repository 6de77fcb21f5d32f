"""`Mutator` and `Validator`, as a user writes them."""

import asyncio
import logging
import subprocess
import sys

import httpx
import pytest

import kubeling
from kubeling import ApiError, Mutator, Validator
from support.admission import pod, widget, widget_definition
from support.fakes import PATIENCE, FakeApi
from support.objects import config_map, deployment


def refusal(write, *arguments):
    with pytest.raises(ApiError) as raised:
        write(*arguments)
    return raised.value.code, raised.value.status["message"]


def in_place(request):
    request.object["data"]["by"] = "mutator"


def returning(request):
    return request.object | {"data": {"k": "v", "by": "mutator"}}


def assigning(request):
    request.object = returning(request)


@pytest.mark.parametrize("function", [in_place, returning, assigning])
def test_a_mutator_changes_what_is_stored_until_it_is_stopped(cluster, function):
    with cluster.install(Mutator(function, "configmaps")) as handle:
        cluster.create(config_map("a", k="v"))
    handle.stop()
    assert cluster.get("cm", "a")["data"] == {"k": "v", "by": "mutator"}
    assert cluster.create(config_map("b", k="v"))["data"] == {"k": "v"}


def test_what_a_mutator_adds_is_defaulted_admitted_and_validated(cluster):
    def inject(request):
        request.object["spec"]["containers"].append({"name": request.name, "image": "side:1"})

    limits = {"limits": [{"type": "Container", "default": {"cpu": "1"}}]}
    cluster.create(config_map() | {"kind": "LimitRange", "spec": limits, "data": None})
    cluster.install(Mutator(inject, "po"))
    added = cluster.create(pod("side"))["spec"]["containers"][1]
    assert (added["imagePullPolicy"], added["resources"]["limits"]) == (
        "IfNotPresent",
        {"cpu": "1"},
    )
    assert refusal(cluster.create, pod("app"))[0] == 422


@pytest.mark.parametrize("answer", [None, True, ""])
def test_a_validator_allows_and_cannot_change_anything(cluster, answer):
    cluster.install(Validator(lambda request: request.object.clear() or answer))
    assert cluster.create(config_map(k="v"))["data"] == {"k": "v"}


def careful(request):
    try:
        request.refuse("not today")
    except Exception:
        return True


@pytest.mark.parametrize("kind", [Mutator, Validator])
@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda _: False, '"<lambda>" denied the request without explanation'),
        (lambda _: "too big", '"<lambda>" denied the request: too big'),
        (careful, '"careful" denied the request: not today'),
    ],
)
def test_ways_to_refuse(cluster, kind, function, message):
    cluster.install(kind(function))
    assert refusal(cluster.create, config_map()) == (403, f"admission function {message}")
    assert cluster.list("configmaps", namespace="default") == []


@pytest.mark.parametrize(
    ("kind", "function", "cause"),
    [
        (Validator, lambda request: request.object["spec"], "KeyError: 'spec'"),
        (Validator, lambda _: ["a problem"], "not a list"),
        (Validator, lambda _: 0, "not a int"),
        (Mutator, lambda _: [{"op": "add"}], "not a list"),
        (Mutator, lambda _: {"data": {}}, "the whole object"),
        (Mutator, lambda request: request.object | {"data": {"k": {1}}}, "not JSON serializable"),
        (Mutator, lambda request: request.object | {"data": {"k": 1}}, "cannot unmarshal number"),
        (Mutator, lambda request: request.object | {"kind": "Secret"}, "must remain a ConfigMap"),
    ],
)
def test_a_faulty_function_is_named_and_logged(cluster, caplog, kind, function, cause):
    cluster.install(kind(function))
    code, message = refusal(cluster.create, config_map())
    assert code == 500
    assert 'admission function "<lambda>" failed' in message
    assert cause in message
    assert [record.levelno for record in caplog.records if cause in record.message] == [
        logging.ERROR
    ]


def test_warnings_reach_the_client_even_with_a_refusal(cluster, caplog):
    cluster.install(Validator(lambda request: request.warn("two\nlines") or request.name == "a"))
    cluster.create(config_map("a"))
    refusal(cluster.create, config_map("b"))
    assert caplog.messages == ["two lines", "two lines"]


def test_the_request_tells_what_is_being_done(cluster):
    seen = []
    cluster.install(Validator(seen.append, "cm", operations="*"))
    cluster.install(Mutator(lambda _: None, operations="*"))
    cluster.as_user("alice", groups=["system:masters"]).create(config_map(k="1"), dry_run=True)
    cluster.apply(config_map(k="1"))
    cluster.apply(config_map(k="2"))
    cluster.delete("configmap", "a")
    assert [
        (r.operation, r.old_object and r.old_object["data"], r.object and r.object["data"])
        for r in seen[1:]
    ] == [
        ("CREATE", None, {"k": "1"}),
        ("UPDATE", {"k": "1"}, {"k": "2"}),
        ("DELETE", {"k": "2"}, None),
    ]
    first = seen[0]
    assert (first.user, first.dry_run, "system:masters" in first.groups) == ("alice", True, True)
    assert (first.resource, first.namespace, first.name) == ("configmaps", "default", "a")


@pytest.mark.parametrize(
    ("resources", "expected"),
    [
        *((name, [""]) for name in ("deploy", "Deployment", "deployments.v1.apps", "*.apps")),
        ("deployments.batch", []),
        ("deploy/scale", ["scale"]),
        ("deploy/*", ["", "scale", "status"]),
        (["pods", "*/status"], ["status"]),
    ],
)
def test_resources_are_named_as_for_kubectl(cluster, resources, expected):
    seen = []
    cluster.install(Validator(lambda request: seen.append(request.subresource), resources))
    cluster.create(deployment())
    cluster.patch("deploy", "a", {"spec": {"replicas": 2}}, subresource="scale")
    cluster.patch("deploy", "a", {"status": {"replicas": 2}}, subresource="status")
    assert seen == expected


def test_a_function_may_come_before_its_definition_and_ask_for_one_version(cluster):
    def paint(request):
        request.object["spec"]["color"] = request.object["apiVersion"]

    cluster.install(Mutator(paint, "wd.v1.example.com"))
    cluster.apply(widget_definition())
    made = cluster.create(widget("v2"))
    assert (made["apiVersion"], made["spec"]["color"]) == ("example.com/v2", "example.com/v1")


def test_a_function_may_write_to_the_object_that_it_is_judging(cluster):
    def meddle(request):
        if "meddled" not in request.object["data"]:
            cluster.patch("cm", "a", {"data": {"meddled": "yes"}})

    cluster.create(config_map(k="1"))
    cluster.install(Validator(meddle))
    assert cluster.patch("cm", "a", {"data": {"k": "2"}})["data"] == {"k": "2", "meddled": "yes"}


def test_a_function_may_call_back_through_its_clients_event_loop(cluster):
    async def scenario():
        loop = asyncio.get_running_loop()
        async with httpx.AsyncClient(transport=cluster.transport(), base_url="http://k") as http:

            def look(_):
                asked = asyncio.run_coroutine_threadsafe(http.get("/api/v1/namespaces"), loop)
                return asked.result(PATIENCE).is_success

            cluster.install(Validator(look))
            return await http.post("/api/v1/namespaces/default/configmaps", json=config_map())

    assert asyncio.run(scenario()).status_code == 201


def test_mistakes_are_met_at_once(cluster):
    async def later(_):
        pass

    with pytest.raises(TypeError, match="plain function"):
        Validator(later)
    with pytest.raises(ValueError, match="CREATE, UPDATE"):
        Validator(print, operations=["PATCH"])
    with pytest.raises(ValueError, match="resources"):
        Validator(print, [])
    with pytest.raises(TypeError, match=r"Validator\(function\)"):
        cluster.install(print)
    with pytest.raises(TypeError, match="a real cluster needs a webhook"):
        kubeling.Client(FakeApi()).install(Mutator(print))


def test_a_cluster_with_no_admission_of_its_own_imports_none():
    program = (
        "import sys, kubeling\n"
        f"kubeling.Cluster().create({config_map()!r})\n"
        "heavy = ('httpx', 'ssl', 'kubeling.domain.cel', 'kubeling.domain.admission')\n"
        "print([name for name in heavy if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_a_failed_lookup_is_not_mistaken_for_the_answer_about_the_object(cluster):
    cluster.create(config_map())
    cluster.install(Validator(lambda _: cluster.get("secret", "gone"), operations="DELETE"))
    code, message = refusal(cluster.delete, "cm", "a")
    assert code == 500
    assert 'ApiError: 404 NotFound: secrets "gone" not found' in message


@pytest.mark.parametrize("name", ["podz", "deployments.batch", "deploy/scales", "cm/status"])
@pytest.mark.parametrize("stops", [True, False])
def test_a_name_that_is_never_served_is_logged_once_at_the_end(cluster, caplog, name, stops):
    handle = cluster.install(Validator(print, ["pods", "deploy/scale", "*/*", name]))
    assert caplog.messages == []
    (handle.stop if stops else cluster.close)()
    told = f'admission function "print" was never called for "{name}", which this cluster does not'
    assert caplog.messages == [f"{told} serve"]
    handle.stop()
    cluster.close()
    assert len(caplog.messages) == 1


def test_a_name_whose_definition_came_and_went_is_not_doubted(cluster, caplog):
    with cluster.install(Validator(lambda _: None, "widgets")):
        [definition] = cluster.apply(widget_definition())
        cluster.create(widget("v1"))
        cluster.delete("crd", definition["metadata"]["name"])
    assert caplog.messages == []
