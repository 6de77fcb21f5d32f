"""Laws of the policy engine."""

import copy

from hypothesis import given
from hypothesis import strategies as st

import kubeling
from kubeling.domain.codec.json import encode_json
from kubeling.domain.objects.labels import selector_from_object
from kubeling.domain.patch.json_patch import apply_json_patch
from kubeling.domain.policy.kinds import CLUSTER_OVERRIDE
from kubeling.domain.policy.patches import difference
from kubeling.domain.policy.policy_set import PolicySet
from support.json_values import json_values
from support.policies import (
    CASES,
    Replying,
    changed,
    condition,
    origin,
    outcome_of,
    override,
    patch,
    pod,
    template,
    validation,
)

WORDS = st.sampled_from("abc")
MAPS = st.dictionaries(WORDS, WORDS)
VALUES = json_values(st.sampled_from(["a", "b", "0", "-", "", "~1", "a/b"]))
TOLERATIONS = st.lists(
    st.fixed_dictionaries({"key": WORDS, "operator": st.just("Exists")})
    | st.fixed_dictionaries(
        {"key": WORDS, "value": WORDS}, optional={"effect": st.just("NoExecute")}
    ),
    max_size=3,
)
TERMS = st.lists(st.fixed_dictionaries({"topologyKey": WORDS}), max_size=3)
AFFINITIES = TERMS.map(
    lambda terms: {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}
)
QUANTITIES = st.dictionaries(
    st.sampled_from(["cpu", "memory"]), st.sampled_from(["0", "1m", "3Gi"])
)
RESOURCES = st.fixed_dictionaries({"requests": QUANTITIES, "limits": QUANTITIES})
PODS = st.builds(
    pod,
    name=WORDS,
    namespace=WORDS,
    metadata=st.fixed_dictionaries({}, optional={"labels": MAPS}),
    resources=st.none() | RESOURCES,
    tolerations=TOLERATIONS,
    affinity=AFFINITIES,
)
ADDITIONS = st.one_of(
    MAPS.map(lambda entries: template("labels", value={"stringMap": entries})),
    RESOURCES.map(lambda resources: template("resources", resources=resources)),
    st.just(template("resourcesOversell", resourcesOversell={"cpuFactor": "0.3"})),
    TOLERATIONS.map(lambda entries: template("tolerations", tolerations=entries)),
    AFFINITIES.map(lambda affinity: template("affinity", affinity=affinity)),
    TOLERATIONS.map(lambda entries: origin("tolerations", "add", tolerations=entries)),
    MAPS.map(lambda entries: origin("nodeSelector", "add", nodeSelector=entries)),
    st.builds(patch, st.just("add"), WORDS.map("/metadata/labels/{}".format), WORDS),
)
EXPRESSIONS = st.fixed_dictionaries(
    {
        "key": WORDS,
        "operator": st.sampled_from(["In", "NotIn"]),
        "values": st.lists(WORDS, min_size=1, max_size=2),
    }
) | st.fixed_dictionaries({"key": WORDS, "operator": st.sampled_from(["Exists", "DoesNotExist"])})
SELECTORS = st.fixed_dictionaries(
    {"apiVersion": st.just("v1"), "kind": st.sampled_from(["Pod", "Pod", "Service"])},
    optional={
        "namespace": WORDS,
        "name": WORDS,
        "labelSelector": st.fixed_dictionaries(
            {},
            optional={"matchLabels": MAPS, "matchExpressions": st.lists(EXPRESSIONS, max_size=3)},
        ),
    },
)
SELECTIONS = st.lists(SELECTORS, max_size=2)
NAMES = st.text("abc", min_size=1, max_size=2)
POLICIES = st.lists(
    st.builds(override, ADDITIONS, name=NAMES, namespace=st.none() | WORDS, select=SELECTIONS)
    | st.builds(
        validation,
        st.builds(condition, st.just("Exist"), WORDS.map("metadata.labels.{}".format), WORDS),
        name=NAMES,
        select=SELECTIONS,
    ),
    max_size=5,
    unique_by=lambda policy: (policy["kind"], *policy["metadata"].values()),
)


def turns_into(before, after):
    patched = apply_json_patch(before, list(difference(before, after))).unwrap()
    return encode_json(patched) == encode_json(after)


@given(VALUES, VALUES)
def test_the_patch_turns_any_object_into_any_other(before, after):
    assert turns_into({"x": before}, {"x": after})


@given(POLICIES, PODS)
def test_the_patch_turns_the_incoming_object_into_the_final_one(policies, obj):
    kept = copy.deepcopy((policies, obj))
    assert turns_into(obj, kubeling.Policies(policies).review(obj).object)
    assert (policies, obj) == kept


@given(ADDITIONS, PODS)
def test_adding_twice_is_adding_once(addition, obj):
    once = changed(obj, addition)
    assert changed(once, addition) == once


@given(POLICIES, PODS, st.data())
def test_the_order_of_storing_does_not_matter(policies, obj, data):
    shuffled = data.draw(st.permutations(policies))
    assert kubeling.Policies(shuffled).review(obj) == kubeling.Policies(policies).review(obj)


def _selects(selector, obj):
    metadata = obj["metadata"]
    if selector["kind"] != "Pod" or selector.get("namespace") not in (None, metadata["namespace"]):
        return False
    if "name" in selector:
        return selector["name"] == metadata["name"]
    labels = selector_from_object(selector.get("labelSelector", {})).unwrap()
    return labels.matches(metadata.get("labels", {}))


@given(st.lists(SELECTIONS, max_size=9), PODS)
def test_the_index_finds_what_trying_each_selector_would(selections, obj):
    stored = PolicySet(override(name=str(n), select=each) for n, each in enumerate(selections))
    assert [policy.name for policy in stored.selecting(obj, CLUSTER_OVERRIDE)] == [
        str(n)
        for n, selection in enumerate(selections)
        if not selection or any(_selects(selector, obj) for selector in selection)
    ]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.none() | SELECTIONS), max_size=8), PODS)
def test_a_changed_set_selects_as_a_new_one_does_and_leaves_the_old_one_alone(writes, obj):
    def selected(policies):
        return [(p.name, p.spec) for p in policies.selecting(obj, CLUSTER_OVERRIDE)]

    history = [({}, PolicySet())]
    for name, selection in writes:
        change = {
            (CLUSTER_OVERRIDE.name, "", name): None
            if selection is None
            else override(name=name, select=selection)
        }
        stored, policies = history[-1]
        history.append((stored | change, policies.changed(change)))
    for stored, policies in history:
        assert selected(policies) == selected(PolicySet(filter(None, stored.values())))


def _places(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from _places(child)


@given(st.sampled_from([case for case in CASES if not case.get("needsCue")]), VALUES, st.data())
def test_any_damage_ends_in_a_verdict_or_a_named_error(case, junk, data):
    case = copy.deepcopy(case)
    parts = [*(policy["spec"] for policy in case["policies"]), *case["object"].values()]
    places = [place for part in parts if isinstance(part, dict) for place in _places(part)]
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = junk
    assert outcome_of(case, fetcher=Replying()).keys() <= {"object", "denied", "error", "invalid"}
