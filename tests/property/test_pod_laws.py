"""Laws of pod defaults, resource totals, tolerations and disruption budgets."""

from copy import deepcopy

from hypothesis import given
from hypothesis import strategies as st
from returns.result import Failure

import kubeling
from kubeling.domain.kinds.core.pods import eviction
from kubeling.domain.kinds.core.pods.changes import equivalent
from kubeling.domain.kinds.core.pods.features import without_disabled_fields
from kubeling.domain.kinds.core.pods.resources import amount, containers_total, qos_class
from kubeling.domain.kinds.core.pods.tolerations import covers, merge_tolerations
from support.strategies import some_of

NOW = "2001-02-03T04:05:06Z"


def amounts(cpu, memory):
    return some_of(cpu=st.sampled_from(cpu), memory=st.sampled_from(memory))


resources = some_of(
    requests=amounts(["0", "250m", "1"], ["1Mi", "1G", "1Gi"]),
    limits=amounts(["1", "1500m"], ["1Gi", "2G"]),
)
containers = some_of(
    {"image": st.sampled_from(["app", "app:1"]), "resources": resources},
    restartPolicy=st.sampled_from(["Always", "Never"]),
    restartPolicyRules=st.just([{"action": "Restart"}]),
    ports=st.just([{"containerPort": 80, "protocol": "UDP"}]),
)


@st.composite
def specs(draw):
    spec = draw(some_of(hostnameOverride=st.just("h"), serviceAccount=st.just("s")))
    for key, least in (("containers", 1), ("initContainers", 0)):
        drawn = draw(st.lists(containers, min_size=least, max_size=3))
        spec[key] = [each | {"name": f"{key[0]}{index}"} for index, each in enumerate(drawn)]
    return spec


tolerations = some_of(
    {"operator": st.sampled_from(["Exists", "Equal"])},
    key=st.sampled_from("ab"),
    value=st.sampled_from("xy"),
    effect=st.sampled_from(["NoExecute", "NoSchedule"]),
)


@given(specs())
def test_a_stored_spec_makes_the_same_pod_again_and_is_no_change_to_its_own(spec):
    def pod(name, spec):
        return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}

    with kubeling.Cluster() as cluster:
        first = cluster.create(pod("a", spec))
        second = cluster.create(pod("b", first["spec"]))
        assert (second["spec"], second["status"]) == (first["spec"], first["status"])
        assert cluster.update(first) == first


@given(specs())
def test_dropping_disabled_fields_is_idempotent_and_spares_its_argument(spec):
    before = deepcopy(spec)
    once = without_disabled_fields(spec)
    assert without_disabled_fields(once) == once
    assert spec == before


@given(specs())
def test_a_total_lies_between_the_largest_container_and_the_sum_of_all(spec):
    every = [
        c["resources"].get("requests", {}) for c in spec["containers"] + spec["initContainers"]
    ]
    for name, total in containers_total(spec, "requests").items():
        parts = [amount(each[name]).value for each in every if name in each]
        assert max(parts) <= total.value <= sum(parts)


@given(specs())
def test_the_qos_class_does_not_depend_on_the_list_that_a_container_is_in(spec):
    together = {"containers": spec["initContainers"] + spec["containers"]}
    assert qos_class(together) == qos_class(spec)


@given(st.integers(1, 10**6), st.integers(0, 1))
def test_amounts_compare_by_value_and_labels_by_text(kibibytes, more):
    short, long = f"{kibibytes}Ki", str(kibibytes * 1024 + more)
    assert equivalent({"limits": {"memory": short}}, {"limits": {"memory": long}}) == (not more)
    assert not equivalent({"labels": {"divisor": short}}, {"labels": {"divisor": long}})


@given(st.lists(tolerations, max_size=4), st.lists(tolerations, max_size=4))
def test_merged_tolerations_are_some_of_those_given_and_cover_them_all(first, second):
    merged = merge_tolerations(first, second)
    assert all(each in first + second for each in merged)
    assert all(any(covers(kept, each) for kept in merged) for each in first + second)


@given(st.integers(0, 5))
def test_a_budget_pays_for_as_many_evictions_as_it_allows(allowed):
    counts = {"disruptionsAllowed": allowed, "currentHealthy": allowed, "desiredHealthy": 0}
    budget = {
        "metadata": {"name": "b", "generation": 1},
        "status": counts | {"observedGeneration": 1},
    }
    for number in range(allowed):
        budget = eviction.charge(budget, f"p{number}", NOW).unwrap()
    refused = eviction.charge(budget, "last", NOW)
    assert isinstance(refused, Failure)
    assert refused.failure().code == 429
    assert len(budget["status"].get("disruptedPods", ())) == allowed
