"""`kubeling schemas`, and the HTTP API that it serves."""

import json
import shlex
import subprocess
from contextlib import contextmanager

import httpx
import pytest

import kubeling
from kubeling.app.cli.main import main
from support.access import binding, role, rule, user
from support.catalog import aggregated_api
from support.definitions import definition, widget
from support.fakes import PATIENCE
from support.serving import KUBELING

SETTINGS = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}
TOKENS = """\
# token,user,uid,groups
root-token,root,1,"ops, system:masters"
ann-token,ann,2
deputy-token,deputy
"""


@pytest.fixture(scope="module")
def shop():
    """Ann manages the ConfigMaps of `default`, and the deputy may act as her."""
    rules = [rule("get list create patch watch", "configmaps")]
    rules += [rule("update", "configmaps", names=["settings"])]
    with kubeling.Cluster() as cluster:
        cluster.apply(
            [
                definition(),
                aggregated_api(),
                SETTINGS,
                role("keeper", *rules),
                binding("keeper", "Role/keeper", user("ann")),
                role("deputy", rule("impersonate", "users", names=["ann"]), kind="ClusterRole"),
                binding("deputy", "ClusterRole/deputy", user("deputy"), kind="ClusterRoleBinding"),
            ]
        )
        yield cluster


@pytest.fixture(scope="module")
def server(shop):
    return shop.serve()


@contextmanager
def serving(server, *options):
    """An httpx client for the command, with the token that it printed, if any."""
    command = [KUBELING, "schemas", "--serve", "--port", "0"]
    command += ["--kubeconfig", server.kubeconfig, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            told = dict(pair.split("=") for pair in shlex.split(process.stdout.readline())[1:])
            assert told["KUBELING_URL"].startswith("http://127.0.0.1:")
            headers = bearing(told["KUBELING_TOKEN"]) if "KUBELING_TOKEN" in told else {}
            with httpx.Client(
                base_url=told["KUBELING_URL"], headers=headers, trust_env=False, timeout=PATIENCE
            ) as client:
                yield client
        finally:
            process.terminate()
    assert process.returncode == 0


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


ROOT, ANN, DEPUTY = (bearing(f"{name}-token") for name in ("root", "ann", "deputy"))


@pytest.fixture(scope="module")
def http(server, tmp_path_factory):
    file = tmp_path_factory.mktemp("schemas") / "tokens.csv"
    file.write_text(TOKENS)
    with serving(server, "--token-file", file) as client:
        yield client


@pytest.fixture
def schemas(server, capfd):
    def run(*arguments):
        status = main(["schemas", "--kubeconfig", str(server.kubeconfig), *map(str, arguments)])
        return status, *capfd.readouterr()

    return run


def rows(text):
    return [line.split() for line in text.splitlines()]


def test_a_users_types_are_listed_beside_a_dead_api(schemas):
    status, out, err = schemas("--as", "ann")
    assert err.startswith("warning: metrics.example/v1: ServiceNotFound")
    listed = "configmaps v1 ConfigMap true io.k8s.api.core.v1.ConfigMap"
    assert (status, rows(out)[1]) == (0, [*listed.split(), "create,get,list,patch,update,watch"])
    assert "pods" not in out


def test_a_type_is_shown_by_any_name(schemas):
    status, out, _ = schemas("io.k8s.api.core.v1.podspec")
    assert status == 0
    assert ["containers", "array[io.k8s.api.core.v1.Container]", "yes"] in [
        row[:3] for row in rows(out)
    ]
    assert json.loads(schemas("deploy", "-o", "json")[1])["id"] == "io.k8s.api.apps.v1.Deployment"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["unicorns"], 1, "there is no type 'unicorns'"),
        (["pods", "--as", "ann"], 1, "outside this view"),
        (["--as-group", "dev"], 2, "--as-group needs --as"),
        (["--as", ""], 2, "a user is a name"),
        (["--port", "1"], 2, "--port needs --serve"),
        (["--serve", "pods"], 2, "--serve takes no TYPE"),
        (["--context", "other"], 2, "there is no context 'other'"),
    ],
)
def test_bad_arguments_are_named(schemas, arguments, status, message):
    outcome = schemas(*arguments)
    assert outcome[:2] == (status, "")
    assert message in outcome[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it holds no token"),
        ("secret\n", "line 1 is not like"),
        ("secret,ann,1,dev,ops\n", "line 1 is not like"),
        ("secret,ann\nsecret,bob\n", "line 2 repeats a token"),
    ],
)
def test_a_bad_token_file_is_refused_without_quoting_it(schemas, tmp_path, text, message):
    (tmp_path / "tokens").write_text(text)
    status, _, err = schemas("--serve", "--port", "0", "--token-file", tmp_path / "tokens")
    assert (status, message in err, "secret" in err.partition("tokens:")[2]) == (2, True, False)


def test_the_printed_token_stands_for_the_user_of_the_kubeconfig(server):
    review = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}
    with serving(server) as client:
        answer = client.post("/v1/apis/authentication.k8s.io/v1/selfsubjectreviews", json=review)
        assert answer.json()["status"]["userInfo"]["username"] == "admin"
        assert client.get("/v1/schemas/pods").json()["collectionMethods"] == ["GET", "POST"]


@pytest.mark.parametrize("headers", [{}, bearing("wrong"), {"Authorization": "Basic ann-token"}])
def test_a_request_needs_a_token(http, headers):
    assert http.get("/v1/schemas", headers=headers).status_code == 401


def test_schemas_are_the_callers_view(http):
    listed = http.get("/v1/schemas", headers=ANN).json()
    plurals = {schema.get("pluralName") for schema in listed["data"]}
    assert (listed["type"], "configmaps" in plurals, "pods" in plurals) == (
        "collection",
        True,
        False,
    )
    schema = http.get("/v1/schemas/io.k8s.api.core.v1.ConfigMap", headers=ANN).json()
    assert schema in listed["data"]
    assert schema["attributes"]["access"]["update"] == [
        {"namespace": "default", "resourceName": "settings"}
    ]
    assert http.get("/v1/schemas/io.k8s.api.core.v1.Pod", headers=ANN).status_code == 404
    assert http.get("/v1/schemas/io.k8s.api.core.v1.PodSpec", headers=ANN).status_code == 200


def test_objects_are_read_and_written_with_ids_and_links(http, shop, server):
    made = http.post("/v1/configmaps", json={"metadata": {"name": "other"}}, headers=ANN)
    path = f"{server.url}/api/v1/namespaces/default/configmaps"
    assert (made.status_code, made.json()["id"]) == (201, "default/other")
    assert made.json()["links"] == {"view": f"{path}/other"}

    page = http.get("/v1/configmaps/default?limit=1", headers=ANN).json()
    rest = http.get("/v1/configmaps/default", params={"continue": page["continue"]}, headers=ANN)
    (settings,) = rest.json()["data"]
    assert (page["type"], settings["kind"]) == ("collection", "ConfigMap")
    assert settings["links"] == dict.fromkeys(("view", "update"), f"{path}/settings")

    item = "/v1/configmaps/default/settings"
    changed = settings | {"data": {"a": "1"}}
    assert http.put(f"{item}?fieldValidation=Strict", json=changed, headers=ANN).is_success
    assert http.patch(item, json={"data": {"b": "2"}}, headers=ANN).is_success
    assert http.patch(item, json=[{"op": "remove", "path": "/data/a"}], headers=ANN).is_success
    assert shop.get("configmap", "settings")["data"] == {"b": "2"}
    assert http.delete("/v1/configmaps/default/other", headers=ROOT).json()["status"] == "Success"


def test_a_cluster_scoped_object_keeps_its_own_id_through_a_round_trip(http, shop):
    widgets = "/v1/apis/example.com/v1/widgets"
    assert http.post(widgets, json=widget("own") | {"id": 7}, headers=ROOT).status_code == 201
    shown = http.get(f"{widgets}/own", headers=ROOT).json()
    assert (shown["id"], shown["_id"]) == ("own", 7)
    assert http.put(f"{widgets}/own", json=shown | {"spec": {"size": 1}}, headers=ROOT).is_success
    stored = shop.get("widget", "own")
    assert (stored["id"], stored["spec"], "links" in stored) == (7, {"size": 1}, False)


@pytest.mark.parametrize(
    ("method", "target", "code", "message"),
    [
        ("DELETE", "/v1/configmaps/default/settings", 403, "does not offer DELETE"),
        ("GET", "/v1/pods", 403, "does not offer GET"),
        ("GET", "/v1/configmaps/kube-system", 403, 'User "ann" cannot list'),
        ("GET", "/v1/configmaps/default/absent", 404, '"absent" not found'),
        ("DELETE", "/v1/configmaps/default", 405, "does not allow this method"),
        ("POST", "/v1/schemas", 405, "does not allow this method"),
        ("GET", "/v1/unicorns", 404, "could not find"),
        ("GET", "/api/v1/pods", 404, "could not find"),
        ("GET", "/v1/configmaps/default/settings/status", 404, "could not find"),
        ("GET", "/v1/configmaps/default/settings%2Fstatus", 400, "may not contain '/'"),
        ("GET", "/v1/configmaps/default?watch=1", 400, "/v1/subscribe"),
        ("GET", "/v1/subscribe", 400, "resourceType"),
        ("GET", "/v1/subscribe?resourceType=unicorns", 404, "not found"),
        ("GET", "/v1/subscribe?resourceType=configmaps", 403, "in all namespaces"),
    ],
)
def test_refusals(http, method, target, code, message):
    response = http.request(method, target, headers=ANN)
    assert response.status_code == code
    assert message in response.json()["message"]


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        (DEPUTY | {"Impersonate-User": "ann"}, 200),
        (ROOT | {"Impersonate-User": "ann"}, 200),
        (ROOT | {"Impersonate-User": "bob"}, 404),
        (DEPUTY, 404),
        (DEPUTY | {"Impersonate-User": "root"}, 403),
        (DEPUTY | {"Impersonate-User": "ann", "Impersonate-Group": "system:masters"}, 403),
        (ANN | {"Impersonate-User": "deputy"}, 403),
        (ANN | {"Impersonate-Group": "system:masters"}, 400),
        (ROOT | {"Impersonate-User": "ann", "Impersonate-Uid": "2"}, 400),
    ],
)
def test_a_caller_becomes_another_user_only_with_the_right_to_impersonate(http, headers, code):
    assert http.get("/v1/schemas/configmaps", headers=headers).status_code == code


def test_an_impersonated_call_reaches_the_cluster_as_that_user(http):
    refused = http.get("/v1/configmaps", headers=ROOT | {"Impersonate-User": "ann"})
    assert 'User "ann" cannot list' in refused.json()["message"]


def test_a_subscription_streams_the_changes_of_a_type(http, shop):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"}}
    with http.stream("GET", "/v1/subscribe?resourceType=secrets", headers=ROOT) as response:
        shop.create(secret)
        shop.patch("secret", "key", {"stringData": {"a": "1"}})
        shop.delete("secret", "key")
        events = [json.loads(line) for _, line in zip("123", response.iter_lines(), strict=False)]
    assert [(e["name"], e["resourceType"], e["data"]["id"]) for e in events] == [
        (f"resource.{what}", "io.k8s.api.core.v1.Secret", "default/key")
        for what in ("create", "change", "remove")
    ]


def test_a_program_names_the_user_and_the_requests_own_headers_count_for_nothing(shop):
    claims = {"Impersonate-User": "root", "Impersonate-Group": "system:masters"}
    with kubeling.SchemaCatalog(shop.api) as catalog:
        own, others = (
            catalog.respond(kubeling.Request("GET", target, headers=claims), user="ann")
            for target in ("/v1/configmaps/default/settings", "/v1/configmaps")
        )
    assert json.loads(own.body)["links"]["view"] == "/api/v1/namespaces/default/configmaps/settings"
    assert others.status == 403
