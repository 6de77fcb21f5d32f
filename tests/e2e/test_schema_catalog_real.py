"""The schema catalog, held against a real server."""

import os
import runpy
import time
from contextlib import ExitStack, contextmanager
from itertools import count, product
from pathlib import Path

import orjson
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import kubeling
from support.access import access_review, binding, role, rule, user
from support.catalog import VERBS, aggregated_api, dangling, types_in
from support.definitions import definition, version, with_spec
from support.serving import PROJECT
from support.strategies import some

COMPARISON = runpy.run_path(str(PROJECT / "tools" / "compare_catalogs.py"))
DEFINITIONS = Path(__file__).with_name("catalog-definitions.yaml")
WORLDS = int(os.environ.get("KUBELING_CATALOG_WORLDS", "6"))
HOMES = ("default", "kube-public")
TYPES = (("", "pods"), ("", "nodes"), ("", "namespaces"), ("apps", "deployments"))
BOT = "system:serviceaccount:default:bot"
USERS = (("ann", []), ("bob", ["team"]), (BOT, ["ann"]))
SUBJECTS = (
    user("ann"),
    {"kind": "Group", "name": "team"},
    {"kind": "Group", "name": "ann"},
    {"kind": "ServiceAccount", "name": "bot", "namespace": "default"},
    {"kind": "ServiceAccount", "name": "bot", "namespace": "kube-public"},
)
_serial = count()


@pytest.fixture(scope="module")
def real(second_real_kubeconfig):
    """A server of its own, since whole catalogs are compared."""
    with kubeling.connect(second_real_kubeconfig) as client:
        client.apply(DEFINITIONS)
        yield client


@pytest.fixture(scope="module")
def catalog(real):
    with kubeling.SchemaCatalog(real.api) as current:
        yield current


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def holding(client, *objects):
    with ExitStack() as cleanup:
        for obj in objects:
            metadata = client.create(obj)["metadata"]
            home = metadata.get("namespace")
            cleanup.callback(client.delete, obj["kind"], metadata["name"], namespace=home)
        yield


class Before124:
    """A server as it was before OpenAPI 3 and aggregated discovery."""

    def __init__(self, api):
        self._api = api

    def send(self, request):
        if request.target.startswith("/openapi/v3"):
            return kubeling.Response(404)
        return self._api.send(kubeling.Request(request.method, request.target))


@pytest.mark.parametrize("wrap", [lambda api: api, Before124], ids=["v3", "v2"])
def test_both_servers_give_the_same_catalog(real, cluster, wrap):
    cluster.apply(DEFINITIONS)
    theirs, ours = (
        COMPARISON["settled_schemas"](kubeling.Client(wrap(each.api))) for each in (real, cluster)
    )
    assert list(COMPARISON["differences"](theirs, ours)) == []
    assert {"io.k8s.api.core.v1.Pod", "example.catalog.v1.Oddity.spec"} <= {s["id"] for s in ours}
    assert not dangling(theirs)


def test_definitions_are_followed_beside_a_dead_api_service(real, catalog):
    def spec():
        schema = catalog.by_id("com.example.v1.Widget.spec")
        return schema and types_in(schema)

    eventually(lambda: not catalog.failures)
    before = catalog.schemas()
    with holding(real, aggregated_api()):
        eventually(lambda: catalog.failures.get("metrics.example/v1", "").startswith("ServiceNot"))
        for api in (real.api, Before124(real.api)):
            with kubeling.SchemaCatalog(api) as fresh:
                assert list(fresh.failures) == ["metrics.example/v1"]
                assert len(fresh.resources()) == len(catalog.resources())
        with holding(real, definition(version(schema=with_spec(size={"type": "integer"})))):
            eventually(lambda: spec() == {"size": "int"})
            changed = definition(version(schema=with_spec(on={"type": "boolean"})))
            real.patch("crd", "widgets.example.com", {"spec": changed["spec"]})
            eventually(lambda: spec() == {"on": "boolean"})
    eventually(lambda: not catalog.failures and catalog.schemas() == before)


def test_objects_are_served_and_streamed_as_the_user(real, catalog):
    def ask(method, target, body=None):
        request = kubeling.Request(method, target, body and orjson.dumps(body))
        return catalog.respond(request, user="cyd")

    keeper = role("keeper", rule("create watch", "configmaps"), kind="ClusterRole")
    bound = binding("keeper", "ClusterRole/keeper", user("cyd"), kind="ClusterRoleBinding")
    with holding(real, keeper, bound), marked(real, catalog):
        stream = ask("GET", "/v1/subscribe?resourceType=configmaps&labelSelector=own").stream
        made = ask("POST", "/v1/configmaps", {"metadata": {"name": "a", "labels": {"own": ""}}})
        event = orjson.loads(stream.read(30))
        stream.close()
        assert (event["name"], event["data"]) == ("resource.create", orjson.loads(made.body))
        assert ask("GET", "/v1/configmaps/default/a").status == 403


def is_allowed(real, who, groups, **attributes):
    spec = {"user": who, "groups": groups, "resourceAttributes": attributes}
    return real.create(access_review(spec))["status"]["allowed"]


@contextmanager
def marked(real, catalog):
    """One object of each kind. Once they count, server and catalog have seen all earlier ones."""
    name, home = f"marker-{next(_serial)}", {"namespace": "default"}
    with holding(
        real,
        role(name, rule("get", "secrets"), **home),
        role(name, rule("get", "services"), kind="ClusterRole"),
        binding(name, f"Role/{name}", user(name), **home),
        binding(name, f"ClusterRole/{name}", user(name), kind="ClusterRoleBinding"),
    ):
        eventually(
            lambda: all(
                catalog.view(name).allows("get", plural, **home)
                and is_allowed(real, name, [], verb="get", resource=plural, **home)
                for plural in ("secrets", "services")
            )
        )
        yield


RULES = st.fixed_dictionaries(
    {
        "verbs": some(*VERBS, "*", "*", "GET"),
        "apiGroups": some("", "", "apps", "*"),
        "resources": some(*(plural for _, plural in TYPES), "*", "pods/log", "Pods", "*/status"),
    },
    optional={"resourceNames": some("default", "other", "*", "")},
)


@st.composite
def worlds(draw):
    rules = st.lists(RULES, min_size=2, max_size=4)
    objects = [role(name, *draw(rules), kind="ClusterRole") for name in ("one", "two")]
    objects += [role("one", *draw(rules), namespace=home) for home in HOMES]
    for name, home in product(("b", "c"), ("", *HOMES)):
        targets = ["ClusterRole/one", "ClusterRole/two", "ClusterRole/absent"]
        targets += ["Role/one", "Role/two"] if home else []
        choices = [*SUBJECTS, {"kind": "ServiceAccount", "name": "bot"}] if home else SUBJECTS
        subjects = draw(st.lists(st.sampled_from(choices), min_size=1, max_size=2))
        where = {"namespace": home} if home else {"kind": "ClusterRoleBinding"}
        objects.append(binding(name, draw(st.sampled_from(targets)), *subjects, **where))
    return objects


def questions(about):
    """Each that a request can put to the authorizer, and the namespace that it then names."""
    for verb, name in product(about["verbs"], (None, "default", "kube-public")):
        if name and verb in ("create", "deletecollection"):
            continue
        if about["namespaced"]:
            yield from ((verb, name, home, home) for home in (None, *HOMES))
        else:
            lies_in_itself = about["resource"] == "namespaces" and verb not in ("list", "watch")
            yield verb, name, None, name if lies_in_itself else None


@settings(max_examples=WORLDS, phases=[Phase.generate])
@given(worlds())
def test_a_view_agrees_with_the_servers_access_reviews(real, catalog, world):
    with holding(real, *world), marked(real, catalog):
        for (who, groups), (group, plural) in product(USERS, TYPES):
            view, schema = catalog.view(who, groups=groups), catalog.by_gvr(group, "v1", plural)
            for verb, name, home, named_home in questions(schema["attributes"]):
                asked = {"verb": verb, "group": group, "resource": plural, "name": name}
                expected = is_allowed(real, who, groups, namespace=named_home, **asked)
                held = view.allows(verb, schema["id"], name, namespace=home)
                assert held == expected, (who, asked, home)
