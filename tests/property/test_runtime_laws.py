"""Laws of retries, leases, events and differences, and of the work queue."""

import itertools

from hypothesis import given
from hypothesis import strategies as st

from kubeling.app.runtime.queue import WorkQueue
from kubeling.domain.controllers import events, leases
from kubeling.domain.controllers.differences import differences
from kubeling.domain.controllers.retries import Backoff, Bucket
from kubeling.domain.objects.paths import same
from support.json_values import json_values

times = st.floats(0, 2e9)
identities = st.sampled_from("abc")


@given(st.integers(1, 10_000))
def test_a_delay_doubles_until_it_is_the_longest(failures):
    backoff = Backoff(0.005, 1000)
    assert backoff.after(1) == 0.005
    assert backoff.after(failures + 1) == min(2 * backoff.after(failures), 1000)


@given(st.lists(st.sampled_from([0, 0, 0, 0.01, 0.5, 30]), max_size=60), st.integers(1, 9))
def test_no_span_of_time_has_more_tokens_than_the_burst_and_the_rate_allow(pauses, burst):
    bucket, now, granted = Bucket(rate=10, burst=burst), 0.0, []
    for count, pause in enumerate(pauses):
        now += pause
        bucket, allowed = bucket.take(now)
        assert allowed == now if count < burst else allowed >= now
        granted.append(allowed)
    for first, began in enumerate(granted):
        for count, ended in enumerate(granted[first:], 1):
            assert count <= burst + 10 * (ended - began) + 1e-3


@given(st.lists(identities, min_size=1), times, st.floats(1, 100), st.floats(0, 200))
def test_a_lease_is_its_last_holders_until_it_lapses_or_is_released(holders, now, duration, waited):
    lease = {}
    for holder in holders:
        lease = leases.claimed(lease, holder, duration, now)
    changes = sum(one != other for one, other in itertools.pairwise(holders))
    assert lease["spec"]["leaseTransitions"] == changes
    assert leases.may_claim(lease, holders[-1], waited)
    assert leases.may_claim(leases.released(lease), "other", 0)
    if waited < duration or waited >= duration + 1:
        assert leases.may_claim(lease, "other", waited) == (waited >= duration)


@given(st.integers(1, 253), times)
def test_an_event_has_a_name_that_is_short_enough(length, now):
    about = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n" * length}}
    event = events.new_event(about, "Normal", "Why", "what", "who", now, int(now * 1e9))
    assert len(event["metadata"]["name"]) <= 253
    assert events.repetition(event, now)["count"] == 2


@given(json_values(identities), json_values(identities))
def test_values_that_are_the_same_have_no_differences_and_others_have_some(one, other):
    assert not list(differences(one, one))
    assert bool(list(differences({"a": one}, {"b": other}))) == (not same([one, other], [None] * 2))


@given(st.lists(st.tuples(st.sampled_from(["add", "take", "done"]), identities), max_size=40))
def test_a_name_is_with_one_worker_at_a_time_and_is_taken_after_its_last_add(moves):
    queue, busy, wanted = WorkQueue(lambda: 0), set(), set()

    def take():
        try:
            next(queue.take())
        except StopIteration as taken:
            assert taken.value in wanted - busy
            wanted.remove(taken.value)
            busy.add(taken.value)
        else:
            assert not wanted - busy

    for move, name in moves:
        if move == "add":
            queue.add(name)
            wanted.add(name)
        elif move == "take":
            take()
        elif name in busy:
            queue.done(name)
            busy.remove(name)
        assert len(queue) == len(wanted)
