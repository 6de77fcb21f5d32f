"""Which requests webhooks and policies are for, and what any reply of a webhook comes to."""

import orjson
from hypothesis import given
from hypothesis import strategies as st
from returns.result import Failure

from kubeling.domain.admission.matching import Target, of_match_resources, of_webhook, rule_matches
from kubeling.domain.admission.replies import read_reply
from kubeling.domain.admission.reviews import operations_of, review_of, verdict_of
from support.admission import rule
from support.json_values import json_values
from support.strategies import some

VERSIONS = ["v1", "apps/v1", "apps/v2"]
EVERYTHING = rule("*/*", scope="*")
targets = st.builds(
    Target,
    *map(
        st.sampled_from,
        (["CREATE", "DELETE"], VERSIONS, ["pods", "jobs"], ["", "status"], ["", "ns"], ["a", "b"]),
    ),
)
labels = st.dictionaries(st.sampled_from("ab"), st.sampled_from("xy"))


rules = st.fixed_dictionaries(
    {
        "operations": some("*", "CREATE", "DELETE"),
        "apiGroups": some("*", "", "apps"),
        "apiVersions": some("*", "v1", "v2"),
        "resources": some("*", "*/*", "*/status", "pods", "pods/*", "pods/status", "jobs"),
        "scope": st.sampled_from(["*", "Cluster", "Namespaced"]),
    },
    optional={"resourceNames": some("a", "b")},
)
rule_lists = st.lists(rules, max_size=3)


def version_for(target, given_rules, **more):
    others = [version for version in VERSIONS if version != target.api_version]
    return of_webhook({"rules": given_rules, **more}).version_for(target, others)


@given(targets, targets)
def test_a_rule_with_no_wildcard_matches_one_target(named, other):
    group, _, version = named.api_version.rpartition("/")
    path = f"{named.resource}/{named.subresource}".rstrip("/")
    scope = "Namespaced" if named.namespace else "Cluster"
    exact = rule(path, named.operation, group, version, scope=scope, resourceNames=[named.name])
    assert rule_matches(exact, named, named.api_version)
    assert rule_matches(exact, other, other.api_version) == (other == named)


@given(targets)
def test_one_star_leaves_out_subresources_and_two_do_not(target):
    assert version_for(target, [EVERYTHING]) == target.api_version
    assert bool(version_for(target, [rule("*", scope="*")])) == (not target.subresource)


@given(targets, rules, st.sampled_from(["operations", "apiGroups", "apiVersions", "resources"]))
def test_a_wildcard_never_narrows_a_rule(target, narrow, key):
    wide = narrow | {key: EVERYTHING[key]}
    assert bool(version_for(target, [wide])) >= bool(version_for(target, [narrow]))


@given(targets, rule_lists)
def test_an_exact_match_wins_and_an_equivalent_one_is_of_a_version_named(target, listed):
    exact, version = version_for(target, listed, matchPolicy="Exact"), version_for(target, listed)
    assert exact in (None, target.api_version)
    assert version == exact or exact is None
    wanted = [v for v in VERSIONS if any(rule_matches(each, target, v) for each in listed)]
    assert version in (wanted or [None])


@given(targets, rule_lists, rule_lists)
def test_what_is_excluded_never_matches(target, listed, excluded):
    expected = None if version_for(target, excluded) else version_for(target, listed)
    assert version_for(target, listed, excludeResourceRules=excluded) == expected


@given(labels, st.lists(labels, min_size=1, max_size=2), st.none() | labels)
def test_selectors_take_either_object_and_spare_what_has_no_namespace(wanted, objects, namespace):
    selector = {"matchLabels": wanted}
    by_object = of_match_resources({"objectSelector": selector})
    by_namespace = of_match_resources({"namespaceSelector": selector})
    assert by_object.selects(objects, lambda: namespace) == any(
        wanted.items() <= each.items() for each in objects
    )
    assert by_namespace.selects(objects, lambda: namespace) == (
        namespace is None or wanted.items() <= namespace.items()
    )


values = json_values(st.text(max_size=4))
responses = st.dictionaries(
    st.sampled_from(["allowed", "status", "patch", "patchType", "warnings"]),
    values
    | st.sampled_from([True, "JSONPatch", "W10=", "e30=", "WzFd"])
    | st.dictionaries(st.sampled_from(["code", "message", "reason", "details"]), values),
)


@given(responses, st.sampled_from(["v1", "v1beta1"]), st.booleans())
def test_only_a_reply_that_says_so_allows(response, version, mutating):
    review = review_of({}, "uid", {"admissionReviewVersions": [version]})
    body = orjson.dumps(review | {"response": response | {"uid": "uid"}})
    outcome = verdict_of(read_reply(200, "", body).unwrap(), review, "a", mutating=mutating)
    if isinstance(outcome, Failure):
        return
    verdict = outcome.unwrap()
    assert (verdict.refusal is None) == (response.get("allowed") is True)
    assert verdict.refusal is None or 400 <= verdict.refusal.code <= 999
    assert mutating or operations_of(verdict).unwrap() == []
