"""AdmissionReviews in and out, and what is reported of them."""

import json
from base64 import b64decode

import pytest

from kubeling.adapters.system.sources import SystemClock
from kubeling.app.components.policy.calls import Caller
from kubeling.app.components.policy.objects import GivenObjects
from kubeling.app.components.policy.reviewer import Reviewer
from kubeling.domain.policy.hosts import Hosts
from kubeling.domain.policy.policy_set import PolicySet
from kubeling.domain.policy.reading import identity_of
from support.objects import config_map, namespace
from support.policies import (
    Replying,
    condition,
    labelling,
    noting,
    origin,
    override,
    patch,
    pod,
    selector,
    template,
    validation,
)

BROKEN = patch("add", "/kind/a", 1)
INVALID = {"targetOperations": ["*", "CREATE"]}


class Harness:
    def __init__(self, *policies):
        self.reports, stored = [], PolicySet(policies)
        caller = Caller(lambda: Replying({"a": "b"}), SystemClock(), Hosts())
        objects = GivenObjects((), lambda *_: None)
        self.reviewer = Reviewer(lambda: stored, objects, caller, None, observe=self.reports.append)

    def ask(self, phase, obj, operation="CREATE", old=None, namespace="shop"):
        request = {"uid": "u", "operation": operation, "namespace": namespace}
        review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}
        review["request"] = request | {"object": obj, "oldObject": old}
        return getattr(self.reviewer, f"{phase}_review")(review)["response"]


def patch_of(response):
    assert response["patchType"] == "JSONPatch"
    return json.loads(b64decode(response["patch"]))


def test_no_change_is_no_patch():
    undone = override(labelling(), patch("remove", "/metadata/labels"))
    assert Harness(undone).ask("mutate", pod()) == {"uid": "u", "allowed": True}


def test_the_namespace_of_the_request_counts_but_is_never_patched_in():
    harness = Harness(
        override(noting("current", "metadata.namespace"), namespace="shop"),
        validation(condition("Exist", "metadata.namespace")),
    )
    added = {"op": "add", "path": "/metadata/annotations", "value": {"found": "shop"}}
    assert patch_of(harness.ask("mutate", config_map())) == [added]
    refusal = {"status": "Failure", "code": 403, "message": "no"}
    assert harness.ask("validate", config_map())["status"] == refusal
    for phase in ("mutate", "validate"):
        assert harness.ask(phase, namespace("shop")) == {"uid": "u", "allowed": True}


def test_an_error_names_the_policy_and_gives_no_patch():
    response = Harness(override(labelling(), BROKEN, name="bad")).ask("mutate", pod())
    assert (response["allowed"], response["status"]["code"]) == (False, 500)
    assert response["status"]["message"].startswith("policy bad failed: spec.overrideRules[1]")
    assert "patch" not in response


@pytest.mark.parametrize(
    "asked", [(None,), ([],), ({"metadata": 1},), (pod(), "PATCH"), (pod(), "DELETE")]
)
def test_an_unreadable_request_is_refused_with_400(asked):
    response = Harness().ask("mutate", *asked)
    assert (response["uid"], response["status"]["code"]) == ("u", 400)


@pytest.mark.parametrize("body", [None, [], {}, {"kind": "AdmissionReview", "request": 1}])
def test_an_unreadable_review_is_refused_with_400(body):
    assert Harness().reviewer.validate_review(body)["response"]["status"]["code"] == 400


def test_connect_is_validated_and_never_mutated():
    harness = Harness(override(BROKEN), validation(condition("Exist", "command")))
    options = {"apiVersion": "v1", "kind": "PodExecOptions", "command": ["sh"]}
    assert harness.ask("mutate", options, "CONNECT") == {"uid": "u", "allowed": True}
    assert harness.ask("validate", options, "CONNECT")["status"]["code"] == 403


def test_a_stored_invalid_policy_fails_only_what_it_selects():
    wrong = {"matchExpressions": [{"key": "a", "operator": "Near"}]}
    harness = Harness(validation(select=[selector("Pod", labelSelector=wrong)]))
    assert "policy v failed: it is invalid" in harness.ask("validate", pod())["status"]["message"]
    assert harness.ask("validate", config_map())["allowed"]


def test_errors_block_creating_a_policy_but_not_changing_or_deleting_one():
    bad = validation(INVALID)
    harness = Harness(bad, override(labelling(), BROKEN), override(labelling("z"), name="z"))
    assert harness.ask("validate", validation())["status"]["code"] == 500
    assert harness.ask("validate", None, "DELETE", bad)["allowed"]
    assert harness.ask("validate", validation(), "UPDATE", bad)["allowed"]
    assert patch_of(harness.ask("mutate", bad, "UPDATE", bad))[0]["value"] == {"z": "yes"}


def test_a_policy_is_checked_and_defaulted_only_if_its_spec_changes():
    bad, harness = validation(condition("Exist", "a") | INVALID), Harness()
    assert harness.ask("validate", bad)["status"]["code"] == 422
    (operation,) = patch_of(harness.ask("mutate", bad, namespace=""))
    assert operation["path"].endswith("/condition/affectMode")
    assert operation["value"] == "reject"
    for phase in ("mutate", "validate"):
        assert harness.ask(phase, bad, "UPDATE", bad) == {"uid": "u", "allowed": True}


@pytest.mark.parametrize(
    ("overriders", "error_type"),
    [
        (noting("k8s", **selector("Nothing"), name="a"), "prepare_cue_params_error"),
        (template("tolerations", tolerations=[]), "cue_execute_error"),
        (origin("hostNetwork"), "cue_origin_error"),
        (BROKEN, "unknown"),
    ],
)
def test_each_rule_has_an_outcome(overriders, error_type):
    harness = Harness(override(labelling(), labelling(), overriders, namespace="shop"))
    harness.ask("mutate", config_map())
    (report,) = harness.reports
    assert (report.resource_type, report.allowed, report.applied()) == ("/v1/ConfigMap", False, {})
    assert [(each.policy, each.error_type) for each in report.outcomes] == [
        ("shop/p", None),
        ("shop/p", None),
        ("shop/p", error_type),
    ]


def test_what_was_applied_is_reported_without_credentials():
    http = {
        "url": "https://me:hush@api.example/a?key=hush",
        "header": {"X-Key": "hush"},
        "params": {"key": "hush"},
        "body": {"key": "hush"},
        "auth": {"staticToken": "hush", "password": "hush"},
    }
    harness = Harness(override(noting("http", "body.a", **http), labelling(), labelling()))
    harness.ask("mutate", pod())
    (report,) = harness.reports
    first, second = report.applied()["policy.kcloudlabs.io/applied-cluster-overrides"]
    assert (
        first["overriders"]["template"]["valueRef"]["http"]["url"]
        == "https://***@api.example/a?***"
    )
    assert second == {"policyName": "p", "overriders": labelling()}
    assert "hush" not in repr(report)


def test_a_set_knows_its_credentials_and_reads_only_what_changed():
    auth = {"authUrl": "https://login.example", "username": "me", "expireDuration": "10m"}
    calling = override(noting("http", url="https://api.example", auth=auth), namespace="shop")
    before = PolicySet([calling, override(labelling())])
    after = before.changed({identity_of(p): p for p in (calling, override(labelling("other")))})
    assert [a is b for a, b in zip(before.policies, after.policies, strict=True)] == [False, True]
    (login,) = after.credentials
    assert (login.url, login.lifetime, login.confined) == ("https://login.example", 600, True)
    assert after.changed({identity_of(calling): None}).credentials == []
