"""Laws of Job indexes, autoscaler versions, schedules, limit ranges and the pod standards."""

import json

from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.kinds.admission.limit_ranger import pod_refusal, with_default_resources
from kubeling.domain.kinds.admission.pod_standards import violations
from kubeling.domain.kinds.autoscaling import round_trip
from kubeling.domain.kinds.batch.indexes import first_shared, parse_indexes
from kubeling.domain.kinds.batch.schedules import schedule_problem
from support.json_values import json_values
from support.strategies import some_of


def all_of(**fields):
    return st.fixed_dictionaries(
        {k: v if isinstance(v, st.SearchStrategy) else st.just(v) for k, v in fields.items()}
    )


def written(indexes):
    starts = sorted(index for index in indexes if index - 1 not in indexes)
    ends = sorted(index for index in indexes if index + 1 not in indexes)
    return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))


index_sets = st.sets(st.integers(0, 19))


@given(index_sets)
def test_indexes_are_read_as_they_were_written(indexes):
    intervals = parse_indexes(written(indexes), 20).unwrap()
    assert [index for interval in intervals for index in interval] == sorted(indexes)


@given(index_sets, index_sets)
def test_the_first_shared_index_is_the_least_of_the_intersection(left, right):
    sides = (parse_indexes(written(side), 20).unwrap() for side in (left, right))
    assert first_shared(*sides) == min(left & right, default=None)


@given(st.integers(0, 70), st.integers(0, 70), st.integers(0, 3))
def test_a_range_of_minutes_must_ascend_within_the_hour(first, last, step):
    readable = first <= last <= 59 and step > 0
    assert (schedule_problem(f"{first}-{last}/{step} * * * *") is None) == readable


@given(
    st.sampled_from(["", "@every ", "TZ=", "* * * * "]), st.text("0159*/-,.?hms@ \n", max_size=12)
)
def test_any_schedule_gets_a_verdict(start, rest):
    assert schedule_problem(start + rest) != ""


amounts = st.sampled_from(["1", "500m", "2Gi"])
average = all_of(type="AverageValue", averageValue=amounts)
value = all_of(type="Value", value=amounts)
utilization = all_of(type="Utilization", averageUtilization=st.integers(1, 200))
metric = st.sampled_from([{"name": "m"}, {"name": "m", "selector": {"matchLabels": {"a": "b"}}}])
metrics = st.one_of(
    all_of(type="Pods", pods=all_of(metric=metric, target=average)),
    all_of(type="External", external=all_of(metric=metric, target=average | value)),
    all_of(type="Resource", resource=all_of(name="memory", target=average | utilization)),
    all_of(
        type="Object",
        object=all_of(describedObject={"kind": "K", "name": "n"}, metric=metric, target=value),
    ),
    all_of(
        type="ContainerResource",
        containerResource=all_of(name="cpu", container="c", target=average | utilization),
    ),
)


@given(st.lists(metrics, max_size=4), st.integers(1, 100))
def test_an_autoscaler_survives_a_trip_through_v1(others, cpu):
    autoscaler = {
        "apiVersion": "autoscaling/v2",
        "metadata": {"name": "a"},
        "spec": {"maxReplicas": 3, "metrics": [*others, round_trip.cpu_metric("target", cpu)]},
        "status": {"desiredReplicas": 0, "currentMetrics": None},
    }
    assert round_trip.to_v2(round_trip.to_v1(autoscaler)) == autoscaler


@given(
    st.sampled_from(round_trip.ANNOTATIONS),
    st.sampled_from(["type", "pods", "scaleUp"]),
    json_values(st.sampled_from(["", "Pods", "metricName", "selector", "policies"])),
)
def test_round_trip_annotations_never_reach_v2_whatever_they_hold(key, field, junk):
    for held in (junk, {field: junk}, [{field: junk}]):
        annotations = {key: json.dumps(held), "other": "kept"}
        autoscaler = {"metadata": {"annotations": annotations}, "spec": {}, "status": {}}
        assert round_trip.to_v2(autoscaler)["metadata"] == {"annotations": {"other": "kept"}}


resources = st.dictionaries(st.sampled_from(["cpu", "memory"]), amounts, min_size=1)
sized = all_of(name="c", resources=some_of(requests=resources, limits=resources))
sized_pods = all_of(metadata={}, spec=all_of(containers=st.lists(sized, min_size=1, max_size=3)))


def limit_range(**item):
    return {"spec": {"limits": [{"type": "Container", **item}]}}


@given(sized_pods, resources, resources)
def test_default_resources_fill_gaps_once_and_replace_nothing(pod, limits, requests):
    ranges = [limit_range(default=limits, defaultRequest=requests)]
    filled = with_default_resources(pod, ranges)
    assert with_default_resources(filled, ranges) == filled
    for old, new in zip(pod["spec"]["containers"], filled["spec"]["containers"], strict=True):
        assert new["resources"]["limits"] == limits | old["resources"].get("limits", {})
        assert new["resources"]["requests"] == requests | old["resources"].get("requests", {})


@given(resources)
def test_bounds_include_their_ends(exact):
    container = {"name": "c", "resources": {"requests": exact, "limits": exact}}
    pod = {"spec": {"containers": [container]}}
    assert pod_refusal(pod, [limit_range(min=exact, max=exact)]) is None


profile = all_of(type=st.sampled_from(["RuntimeDefault", "Unconfined"]))
contexts = some_of(
    privileged=st.booleans(),
    seccompProfile=profile,
    capabilities=all_of(add=st.lists(st.sampled_from(["KILL", "SYS_ADMIN"]), max_size=2)),
)
secured_pods = all_of(
    metadata={},
    spec=all_of(
        containers=st.lists(all_of(name="c", securityContext=contexts), min_size=1, max_size=2),
        volumes=st.sampled_from([[], [{"name": "v", "hostPath": {}}]]),
    ),
)


@given(secured_pods, st.integers(0, 40))
def test_restricted_has_a_complaint_for_each_of_baselines(pod, minor):
    stricter = {
        "non-default capabilities": "unrestricted capabilities",
        "hostPath volumes": "restricted volume types",
    }
    restricted = {violation.reason for violation in violations(pod, "restricted", minor)}
    for reason, _ in violations(pod, "baseline", minor):
        assert reason in restricted or stricter[reason] in restricted
    assert violations(pod, "privileged", minor) == []
