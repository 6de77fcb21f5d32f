"""The tokens of service accounts, in process and over `serve`."""

import base64
import json
import ssl

import httpx
import pytest
import yaml

import kubeling
from support.access import binding, role, rule
from support.objects import CONFIG_MAPS, ask

ACCOUNT = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "robot"}}
SECRET = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "anchor"}}
ROBOT = {"kind": "ServiceAccount", "name": "robot"}
SECRETS = "/api/v1/namespaces/default/secrets"


class Clock:
    seconds = 1_000_000_000

    def now(self):
        return self.seconds


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def cluster(clock):
    with kubeling.Cluster(clock=clock) as cluster:
        cluster.apply(
            [ACCOUNT, role("r", rule("list", "configmaps")), binding("b", "Role/r", ROBOT)]
        )
        yield cluster


@pytest.fixture(params=["in process", "served"])
def get(request, cluster):
    """The status of a GET with a token."""
    options = {"transport": cluster.transport(), "base_url": "https://kubeling.invalid"}
    if request.param == "served":
        server = cluster.serve()
        [entry] = yaml.safe_load(server.kubeconfig.read_text())["clusters"]
        authority = base64.b64decode(entry["cluster"]["certificate-authority-data"]).decode()
        options = {"base_url": server.url, "verify": ssl.create_default_context(cadata=authority)}
    with httpx.Client(trust_env=False, **options) as client:

        def get(token, path=CONFIG_MAPS, headers=()):
            headers = [("Authorization", f"Bearer {token}"), *headers]
            return client.get(path, headers=headers).status_code

        yield get


def issue(cluster, **spec):
    path = "/api/v1/namespaces/default/serviceaccounts/robot/token"
    code, answer = ask(cluster.api, "POST", path, {"spec": spec})
    assert code == 201, answer
    return answer["status"]["token"]


def claims(token):
    return json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))


def test_a_token_has_its_accounts_rights_and_no_more(cluster, get):
    token = issue(cluster)
    assert (get(token), get(token, "/apis"), get(token, SECRETS)) == (200, 200, 403)


def test_a_token_holds_the_real_claims(cluster, clock):
    uid, issuer = cluster.get("sa", "robot")["metadata"]["uid"], "https://kubernetes.default.svc"
    found = claims(issue(cluster))
    assert found.pop("jti") != claims(issue(cluster))["jti"]
    assert found == {
        "aud": [issuer],
        "exp": clock.seconds + 3600,
        "iat": clock.seconds,
        "iss": issuer,
        "kubernetes.io": {"namespace": "default", "serviceaccount": {"name": "robot", "uid": uid}},
        "nbf": clock.seconds,
        "sub": "system:serviceaccount:default:robot",
    }


def test_a_token_expires_by_the_clusters_clock_with_a_minutes_leeway(cluster, clock, get):
    token = issue(cluster, expirationSeconds=600)
    clock.seconds += 660
    assert get(token) == 200
    clock.seconds += 1
    assert get(token) == 401


def test_a_token_for_others_or_from_elsewhere_or_cut_short_is_refused(cluster, get):
    with kubeling.Cluster() as other:
        other.create(ACCOUNT)
        foreign = issue(other)
    token = issue(cluster)
    for each in (issue(cluster, audiences=["vault"]), foreign, token[:-1], token[:60]):
        assert get(each) == 401


@pytest.mark.parametrize("anchor", [ACCOUNT, SECRET], ids=lambda anchor: anchor["kind"])
def test_a_token_ends_for_good_with_its_account_or_bound_object(cluster, get, anchor):
    cluster.create(SECRET)
    token = issue(cluster, boundObjectRef={"kind": "Secret", "name": "anchor"})
    assert get(token) == 200
    cluster.delete(anchor["kind"], anchor["metadata"]["name"])
    assert get(token) == 401
    cluster.create(anchor)
    assert get(token) == 401


def test_a_token_ends_a_minute_after_a_delete_that_a_finalizer_holds_up(cluster, clock, get):
    token = issue(cluster)
    cluster.patch("sa", "robot", {"metadata": {"finalizers": ["example.com/hold"]}})
    cluster.delete("sa", "robot")
    assert get(token) == 200
    clock.seconds += 61
    assert get(token) == 401


def test_each_part_of_an_impersonation_must_be_granted(cluster, get):
    token, as_bob = issue(cluster), [("Impersonate-User", "bob")]
    assert get(token, "/apis", as_bob) == 403
    right = role("i", rule("impersonate", "users", names=["bob"]), kind="ClusterRole")
    robot = ROBOT | {"namespace": "default"}
    cluster.apply([right, binding("i", "ClusterRole/i", robot, kind="ClusterRoleBinding")])
    assert (get(token, "/apis", as_bob), get(token, CONFIG_MAPS, as_bob)) == (200, 403)
    for part in ("Group", "Uid", "Extra-Scope"):
        assert get(token, "/apis", [*as_bob, (f"Impersonate-{part}", "system:masters")]) == 403


def test_a_review_knows_the_kubeconfigs_token_while_it_is_served(cluster):
    def review(**spec):
        asked = {"apiVersion": "authentication.k8s.io/v1", "kind": "TokenReview", "spec": spec}
        return cluster.create(asked)["status"]

    unknown = {"user": {}, "error": "invalid bearer token"}
    with cluster.serve() as server:
        assert review(token=server.token) == {
            "authenticated": True,
            "user": {
                "username": "admin",
                "uid": "admin",
                "groups": ["system:masters", "system:authenticated"],
            },
            "audiences": ["https://kubernetes.default.svc"],
        }
        assert review(token=server.token, audiences=["other"]) == unknown
        assert review(token=f"{server.token}x") == unknown
    assert review(token=server.token) == unknown
