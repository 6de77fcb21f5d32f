"""One webhook server, called by a real kube-apiserver and by Kubeling: both must send it the same
reviews, and give their clients the same answers."""

import base64
import json
import re
import time
from contextlib import closing
from itertools import count

import pytest
from e2e.differential.servers import Embedded, Remote

from support import admission
from support.admission import configuration, pod, rule, widget
from support.objects import config_map, deployment
from support.webhooks import Reply, WebhookServer, answer, closed_port, patching

REGISTRATION = "/apis/admissionregistration.k8s.io/v1"
MAPS, PODS = "/api/v1/namespaces/$ns/configmaps", "/api/v1/namespaces/$ns/pods"
DEPLOYMENTS = "/apis/apps/v1/namespaces/$ns/deployments"
MERGE = {"Content-Type": "application/merge-patch+json"}
APPLY = {"Content-Type": "application/apply-patch+yaml"}
BOTH = pytest.mark.parametrize("phase", ["Mutating", "Validating"])
_VOLATILE = (
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\dT[\d:]{8}Z"
    r'|(?<="resourceVersion": ")\d+|(?<=made-)[a-z0-9]{5}'
)
_numbers = count()


def allow(review):
    return answer(review, allowed=True)


def deny(review):
    return answer(review, allowed=False)


def adding(path, value):
    return lambda review: patching(review, {"op": "add", "path": path, "value": value})


def step(request, body=None, headers=None):
    return {"request": request, "body": body, "headers": headers or {}}


def create(name="a", labels=None):
    return step(f"POST {MAPS}", config_map(name, labels, k="v"))


class Bench:
    def __init__(self, servers, hooks):
        self.servers, self.hooks = servers, hooks

    def hook(self, name, handler=allow, **more):
        return admission.webhook(name, self.hooks.client_config(f"/{name}", handler), **more)

    def compare(self, phase, webhooks, *steps, wording=True):
        """Returns the answers and the reviews, which have been found the same on both servers."""
        namespace = f"case-{next(_numbers)}"
        real, ours = (self._run(s, namespace, phase, webhooks, steps) for s in self.servers)
        for each in () if wording else (*real["answers"], *ours["answers"]):
            each[1:] = [each[1].get("reason"), len(each[2])]
        assert ours == real
        return real["answers"], [each["review"]["request"] for each in real["calls"]]

    def _run(self, server, namespace, phase, webhooks, steps):
        for each in ("Mutating", "Validating"):
            self._configure(server, each, [])
        labelled = {"metadata": {"name": namespace, "labels": {"tier": "test"}}}
        assert server.ask(step("POST /api/v1/namespaces", labelled)).code == 201
        self._configure(server, phase, webhooks)
        answers, calls = [], []
        for each in steps:
            self.hooks.received.clear()
            answers.append(server.ask(json.loads(json.dumps(each).replace("$ns", namespace))))
            calls += self._calls()
        if phase == "Validating":
            calls.sort(key=lambda call: call["target"])
        text = json.dumps({"answers": answers, "calls": calls}, sort_keys=True)
        return json.loads(re.sub(_VOLATILE, "-", text))

    def _calls(self):
        """The real server may first try an update or a delete on a stale copy: keep the last."""
        calls = {}
        for number, each in enumerate(self.hooks.received):
            review = each.review
            user, old = review["request"]["userInfo"], review["request"]["oldObject"]
            user.pop("extra", None)  # the real token's fingerprint
            if user["username"] != "system:apiserver":
                key = (each.target, old["metadata"]["name"]) if old else number
                calls[key] = {"target": each.target, "review": review}
        return list(calls.values())

    def _configure(self, server, phase, webhooks):
        """Returns once a last webhook, which refuses one Lease, shows that all are in force."""
        mark = f"mark-{next(_numbers)}"
        only = {"rules": [rule("leases")], "objectSelector": {"matchLabels": {mark: ""}}}
        last = admission.webhook("mark", self.hooks.client_config("/mark", deny), **only)
        path = f"{REGISTRATION}/{phase.lower()}webhookconfigurations/hooks?fieldManager=test"
        stored = server.ask(step(f"PATCH {path}", configuration(phase, *webhooks, last), APPLY))
        assert stored.code in (200, 201), stored
        probe = step(
            "POST /apis/coordination.k8s.io/v1/namespaces/default/leases?dryRun=All",
            {"metadata": {"name": "a", "labels": {mark: ""}}},
        )
        deadline = time.monotonic() + server.patience
        while server.ask(probe).code != 400:
            assert time.monotonic() < deadline
            time.sleep(0.005)


@pytest.fixture(scope="module")
def bench(second_real_kubeconfig):
    with (
        closing(Remote(second_real_kubeconfig)) as real,
        closing(Embedded()) as ours,
        WebhookServer() as hooks,
    ):
        definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
        for server in (real, ours):
            server.ask(step(f"POST {definitions}", admission.widget_definition()))
            server.wait(
                f"{definitions}/widgets.example.com", lambda d: d["status"].get("conditions")
            )
        yield Bench((real, ours), hooks)


def codes(answers):
    return [each[0] for each in answers]


@BOTH
@pytest.mark.parametrize("version", ["v1", "v1beta1"])
def test_every_kind_of_write(bench, phase, version):
    answers, reviews = bench.compare(
        phase,
        [bench.hook("all", admissionReviewVersions=["v9", version], timeoutSeconds=7)],
        create(),
        create(),
        step(f"POST {MAPS}?dryRun=All&fieldManager=m", {"metadata": {"generateName": "made-"}}),
        step(f"POST {MAPS}", config_map("Invalid")),
        step(f"PUT {MAPS}/a?fieldValidation=Strict", config_map(k="w")),
        step(f"PUT {MAPS}/absent", config_map("absent")),
        step(f"PATCH {MAPS}/a", {"data": {"j": "x"}}, MERGE),
        step(f"PATCH {MAPS}/a", {}, MERGE),
        step(f"PATCH {MAPS}/b?fieldManager=m&force=true", config_map("b", k="v"), APPLY),
        step(f"PATCH {MAPS}/b?fieldManager=m", config_map("b", k="w"), APPLY),
        step(f"DELETE {MAPS}/a?dryRun=All"),
        step(f"DELETE {MAPS}/a", {"propagationPolicy": "Background", "gracePeriodSeconds": 3}),
        step(f"DELETE {MAPS}/absent"),
        step(f"DELETE {MAPS}"),
    )
    assert codes(answers)[:4] == [201, 409, 201, 422]
    assert {review["operation"] for review in reviews} == {"CREATE", "UPDATE", "DELETE"}


@BOTH
def test_subresources(bench, phase):
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "a"}}
    _, reviews = bench.compare(
        phase,
        [bench.hook("below", rules=[rule("pods/*,*/scale,deployments/status")])],
        step(f"POST {DEPLOYMENTS}", deployment()),
        step(f"PATCH {DEPLOYMENTS}/a/scale", {"spec": {"replicas": 3}}, MERGE),
        step(f"PUT {DEPLOYMENTS}/a/scale", {"metadata": {"name": "a"}, "spec": {"replicas": 2}}),
        step(f"PATCH {DEPLOYMENTS}/a/status", {"status": {"replicas": 1}}, MERGE),
        step(f"POST {PODS}", pod()),
        step(f"POST {PODS}/a/exec?command=ls&stdout=true"),
        step(f"POST {PODS}/a/binding", {"metadata": {"name": "a"}, "target": {"name": "n"}}),
        step(f"POST {PODS}/a/eviction?dryRun=All", eviction),
        step(f"DELETE {PODS}/a"),
    )
    assert {r.get("subResource") for r in reviews} > {"scale", "status", "exec", "eviction"}


@BOTH
@pytest.mark.parametrize("version", ["v0", "v1", "v2"])
def test_custom_resources(bench, phase, version):
    widgets = "/apis/example.com/v2/namespaces/$ns/widgets"
    answers, _ = bench.compare(
        phase,
        [bench.hook("custom", rules=[rule("widgets/*", versions=version)])],
        step(f"POST {widgets}", widget("v2", unknown=1)),
        step(f"PATCH {widgets}/a", {"metadata": {"finalizers": ["a/b"]}}, MERGE),
        step(f"PATCH {widgets}/a/status", {"metadata": {"labels": {"a": "b"}}}, MERGE),
        step(f"PATCH {widgets}/a/scale", {"spec": {"replicas": 3}}, MERGE),
        step(f"DELETE {widgets}/a"),
        step(f"DELETE {widgets}/a"),
        step(f"PATCH {widgets}/a", {"metadata": {"finalizers": None}}, MERGE),
    )
    assert codes(answers) == [201, *[200] * 6]


@BOTH
def test_kinds_that_the_server_prepares(bench, phase):
    core, named = "/api/v1/namespaces/$ns", {"metadata": {"name": "a"}}
    service = {"clusterIP": "None", "ports": [{"port": 80}]}
    role = {"roleRef": {"kind": "Role", "name": "a"}, "subjects": [{"kind": "User", "name": "a"}]}
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    resources = "secrets,services,persistentvolumeclaims,rolebindings,namespaces/*"
    _, reviews = bench.compare(
        phase,
        [bench.hook("prepared", rules=[rule(resources)])],
        step(f"POST {core}/secrets", named | {"stringData": {"k": "v"}}),
        step(f"POST {core}/persistentvolumeclaims", named | {"spec": claim}),
        step(f"POST {core}/services", named | {"spec": service}),
        step(f"PUT {core}/services/a", named | {"spec": {"ports": [{"port": 81}]}}),
        step("PUT /apis/rbac.authorization.k8s.io/v1/namespaces/$ns/rolebindings/a", named | role),
        step(f"DELETE {core}"),
        step(f"PUT {core}/finalize", {"metadata": {"name": "$ns"}}),
    )
    assert len(reviews) >= 7


@BOTH
def test_selectors_scopes_and_conditions(bench, phase):
    both = [rule("configmaps,namespaces,priorityclasses")]
    named = [{"name": "named", "expression": "request.name == 'b'"}]
    allowed = "authorizer.requestResource.check('get').allowed() && namespaceObject == null"
    _, reviews = bench.compare(
        phase,
        [
            bench.hook("tier", rules=both, namespaceSelector={"matchLabels": {"tier": "test"}}),
            bench.hook("other", rules=both, namespaceSelector={"matchLabels": {"tier": "other"}}),
            bench.hook("marked", rules=both, objectSelector={"matchLabels": {"mark": "x"}}),
            bench.hook("wide", rules=[both[0] | {"scope": "Cluster"}]),
            bench.hook("narrow", rules=[both[0] | {"scope": "Namespaced"}]),
            bench.hook("named", matchConditions=named),
            bench.hook("allowed", matchConditions=[{"name": "a", "expression": allowed}]),
            bench.hook("ruleless", rules=[]),
        ],
        create("a", {"mark": "x"}),
        create("b"),
        step(f"PATCH {MAPS}/a", {"metadata": {"labels": None}}, MERGE),
        step("POST /api/v1/namespaces?dryRun=All", {"metadata": {"name": "new"}}),
        step("PATCH /api/v1/namespaces/$ns", {"metadata": {"labels": {"tier": "other"}}}, MERGE),
        step("DELETE /api/v1/namespaces/default"),
        step(
            "POST /apis/scheduling.k8s.io/v1/priorityclasses?dryRun=All",
            {"metadata": {"name": "a"}},
        ),
    )
    assert len(reviews) > 15


@BOTH
@pytest.mark.parametrize(("failure_policy", "code"), [("Fail", 403), ("Ignore", 201)])
def test_conditions_that_cannot_be_evaluated(bench, phase, failure_policy, code):
    sources = ["object.x == 1", "object.y == 1", "request.name != 'b'"]
    conditions = [{"name": f"c{n}", "expression": source} for n, source in enumerate(sources)]
    hook = bench.hook("broken", matchConditions=conditions, failurePolicy=failure_policy)
    unnamed = step(f"POST {MAPS}", {"metadata": {"generateName": "made-"}})
    answers, _ = bench.compare(phase, [hook], create("a"), create("b"), unnamed)
    assert codes(answers)[:2] == [code, 201]


@pytest.mark.parametrize(("match_policy", "calls"), [("Equivalent", 3), ("Exact", 0)])
def test_other_versions(bench, match_policy, calls):
    target = {"kind": "Deployment", "name": "a", "apiVersion": "apps/v1"}
    scaler = {"metadata": {"name": "a"}, "spec": {"maxReplicas": 3, "scaleTargetRef": target}}
    event = {"metadata": {"name": "a"}, "involvedObject": {"namespace": "$ns"}, "message": "m"}
    cases = {
        "widgets": (rule("widgets", versions="v1"), adding("/spec", {"color": "red"})),
        "scalers": (
            rule("horizontalpodautoscalers", versions="v1"),
            adding("/spec/targetCPUUtilizationPercentage", 7),
        ),
        "events": (rule("events", groups="events.k8s.io"), adding("/note", "changed")),
    }
    _, reviews = bench.compare(
        "Mutating",
        [bench.hook(n, h, rules=[r], matchPolicy=match_policy) for n, (r, h) in cases.items()],
        step("POST /apis/example.com/v2/namespaces/$ns/widgets", widget("v2", size=3)),
        step("POST /apis/autoscaling/v2/namespaces/$ns/horizontalpodautoscalers", scaler),
        step("POST /api/v1/namespaces/$ns/events", event),
    )
    assert len(reviews) == calls


@pytest.mark.parametrize(("limited", "calls"), [(False, 5), (True, 7)])
def test_order_reinvocation_and_defaults(bench, limited, calls):
    def inject(review):
        present = len(review["request"]["object"]["spec"]["containers"]) > 1
        sidecar = {"name": "side", "image": "side", "unknown": 1}
        return allow(review) if present else adding("/spec/containers/-", sidecar)(review)

    pods, again = {"rules": [rule("pods")]}, {"reinvocationPolicy": "IfNeeded"}
    limit = {"type": "Container", "default": {"cpu": "1"}}
    limits = {"metadata": {"name": "a"}, "spec": {"limits": [limit]}}
    _, reviews = bench.compare(
        "Mutating",
        [
            bench.hook("first", adding("/metadata/labels", {"a": "b"}), **pods, **again),
            bench.hook("once", **pods, objectSelector={"matchLabels": {"a": "b"}}),
            bench.hook("inject", inject, **pods, **again),
            bench.hook("last", **pods, **again),
        ],
        *([step("POST /api/v1/namespaces/$ns/limitranges", limits)] if limited else []),
        step(f"POST {PODS}", pod()),
    )
    assert len(reviews) == calls


def raw_patch(text, patch_type="JSONPatch"):
    encoded = base64.b64encode(text.encode()).decode()
    return lambda review: answer(review, allowed=True, patch=encoded, patchType=patch_type)


def replying(*arguments):
    return lambda _: Reply(*arguments)


TEXT = [("Content-Type", "text/plain")]
FAILURE = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "message": "m", "code": 409}
REPLIES = {
    "silent-denial": deny,
    "denial": lambda r: answer(r, status={"code": 403, "message": "no", "reason": "Forbidden"}),
    "reason-only": lambda r: answer(r, status={"reason": "because", "code": 200}),
    "details": lambda r: answer(r, status={"code": 422, "details": {"causes": [{"field": "a"}]}}),
    "warnings": lambda r: answer(r, allowed=True, warnings=["one", 'a "b"', "one", "", "c\nd"]),
    "warned-denial": lambda r: answer(r, warnings=["one"]),
    "no-response": lambda r: {"apiVersion": r["apiVersion"], "kind": r["kind"]},
    "other-uid": lambda r: answer(r, allowed=True, uid="other"),
    "no-kind": lambda r: {"response": allow(r)["response"]},
    "no-version": lambda r: {"kind": r["kind"], "response": allow(r)["response"]},
    "old-version": lambda r: allow(r) | {"apiVersion": "admission.k8s.io/v1beta1"},
    "mistyped": lambda r: answer(r, allowed="yes"),
    "mistyped-code": lambda r: answer(r, status={"code": "403"}),
    "mistyped-status": lambda r: answer(r, status="no"),
    "mistyped-warning": lambda r: answer(r, warnings=[1]),
    "patch": adding("/data/j", "w"),
    "same": adding("/data/k", "v"),
    "renaming": adding("/metadata/name", "b"),
    "moving": adding("/metadata/namespace", "default"),
    "invalidating": adding("/data/a b", "w"),
    "mistyping": adding("/data/j", 1),
    "disowning": adding("/metadata/managedFields", []),
    "misowning": adding("/metadata/managedFields", [{"manager": "m"}]),
    "removing": lambda r: patching(r, {"op": "remove", "path": "/data"}),
    "no-type": raw_patch("[]", None),
    "only-type": raw_patch(""),
    "other-type": raw_patch('[{"op": "remove", "path": "/data"}]', "Merge"),
    "empty-patch": raw_patch("[]"),
    "null-patch": raw_patch("null"),
    "merge-patch": raw_patch("{}"),
    "empty": replying(200),
    "yaml": lambda r: Reply(200, b"# a comment\n" + json.dumps(allow(r)).encode(), TEXT),
    "status": replying(409, json.dumps(FAILURE).encode()),
    "good-status": replying(200, json.dumps(FAILURE).encode()),
    "json-500": lambda r: Reply(500, json.dumps(allow(r)).encode()),
    **{f"code-{code}": replying(code, b"oh\n", TEXT) for code in (400, 403, 404, 418, 500, 503)},
}
# These are refused in the words of Go's libraries.
REPLIES_WORDED_APART = {
    "missing-path": adding("/spec/a/b", 1),
    "unknown-op": raw_patch('[{"op": "x", "path": "/a"}]'),
    "broken-patch": raw_patch("[{"),
    "not-base64": lambda r: answer(r, allowed=True, patch="[]", patchType="JSONPatch"),
    "other-kind": lambda r: allow(r) | {"kind": "Other"},
    "text": replying(200, b"fine", TEXT),
    "broken-json": replying(200, b"{"),
    "other-kind-patch": adding("/kind", "Secret"),
}


@BOTH
@pytest.mark.parametrize("version", ["v1", "v1beta1"])
@pytest.mark.parametrize("name", REPLIES | REPLIES_WORDED_APART)
def test_replies(bench, phase, version, name):
    handler = (REPLIES | REPLIES_WORDED_APART)[name]
    webhooks = [
        bench.hook(
            policy.lower(),
            handler,
            admissionReviewVersions=[version],
            failurePolicy=policy,
            objectSelector={"matchLabels": {"policy": policy}},
        )
        for policy in ("Fail", "Ignore")
    ]
    steps = [create(policy.lower(), {"policy": policy}) for policy in ("Fail", "Ignore")]
    _, reviews = bench.compare(phase, webhooks, *steps, wording=name in REPLIES)
    assert len(reviews) == 2


def test_a_delete_cannot_be_patched(bench):
    hook = bench.hook("late", adding("/data", {}), rules=[rule(operations="DELETE")])
    answers, _ = bench.compare("Mutating", [hook], create(), step(f"DELETE {MAPS}/a"))
    assert codes(answers) == [201, 500]


@BOTH
def test_webhooks_that_cannot_be_reached(bench, phase):
    with WebhookServer(names=("other.example",)) as other:
        configs = {
            "closed": {"url": f"https://127.0.0.1:{closed_port()}"},
            "untrusted": {"url": bench.hooks.url, "caBundle": other.ca_bundle},
            "unbundled": {"url": bench.hooks.url},
            "no-pem": {"url": bench.hooks.url, "caBundle": "Cg=="},
            "slow": bench.hooks.client_config("/slow", lambda r: time.sleep(1.5) or allow(r)),
        }
        webhooks = [
            admission.webhook(n, c, objectSelector={"matchLabels": {n: ""}}, timeoutSeconds=1)
            for n, c in configs.items()
        ]
        answers, _ = bench.compare(phase, webhooks, *(create(n, {n: ""}) for n in configs))
    assert set(codes(answers)) == {500}


@BOTH
def test_which_kinds_no_webhook_sees(bench, phase):
    groups = "admissionregistration.k8s.io,authentication.k8s.io,authorization.k8s.io"
    asked = {"spec": {"user": "a", "nonResourceAttributes": {"path": "/", "verb": "get"}}}
    answers, _ = bench.compare(
        phase,
        [bench.hook("own", deny, rules=[rule("*/*", groups=groups), rule("*/token")])],
        step(
            f"POST {REGISTRATION}/validatingadmissionpolicies?dryRun=All", admission.policy("true")
        ),
        step("POST /apis/authorization.k8s.io/v1/subjectaccessreviews", asked),
        step("POST /apis/authentication.k8s.io/v1/tokenreviews", {"spec": {"token": "a"}}),
        step("POST /api/v1/namespaces/$ns/serviceaccounts", {"metadata": {"name": "a"}}),
        step("POST /api/v1/namespaces/$ns/serviceaccounts/a/token", {"spec": {}}),
    )
    assert answers[0][0] == 201
