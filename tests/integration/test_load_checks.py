"""The checks of the load run can fail: each is shown a true record with one thing wrong in it."""

import asyncio
from collections import Counter

import pytest

import kubeling
from support.load.crowd import Crowd
from support.load.ledger import Ledger, Scope
from support.load.ways import InProcess
from support.load.writers import COUNTERS


def run_crowd(client):
    async def load():
        async with Crowd(InProcess(client), 8, 3).gathered() as crowd:
            await crowd.work(0)
        return crowd

    return asyncio.run(load())


@pytest.fixture(scope="module")
def crowd():
    with kubeling.Cluster() as cluster:
        return run_crowd(cluster)


@pytest.fixture
def ledger(crowd):
    return Ledger(crowd.writers.acknowledged)


@pytest.fixture
def sighting(crowd):
    (watcher,) = (each for each in crowd.watchers if each.scope == Scope())
    return watcher.sightings[-1]


def increments(ledger):
    return [state for state, _ in ledger.histories[COUNTERS[0]]]


WRONG_EVENTS = {
    "first missed": lambda events: events[1:],
    "one missed": lambda events: events[:5] + events[6:],
    "last missed": lambda events: events[:-1],
    "repeated": lambda events: events[:6] + events[5:],
    "last repeated": lambda events: events + events[-1:],
    "out of order": lambda events: [events[1], events[0], *events[2:]],
    "wrong type": lambda events: [each._replace(type="MODIFIED") for each in events],
}


@pytest.mark.parametrize("spoil", WRONG_EVENTS.values(), ids=WRONG_EVENTS)
def test_wrong_events_are_caught(ledger, sighting, spoil):
    ledger.check_watcher(Scope(), [sighting])
    with pytest.raises(AssertionError, match="in place of"):
        ledger.check_watcher(Scope(), [sighting._replace(events=spoil(sighting.events))])


def test_an_incomplete_list_is_caught(ledger, sighting):
    with pytest.raises(AssertionError, match="listed"):
        ledger.check_watcher(Scope(), [sighting._replace(listed=sighting.listed[1:])])


def test_two_increments_from_one_value_are_caught(ledger):
    again = increments(ledger)[-1]._replace(revision=ledger.writes[-1][0].revision + 1)
    with pytest.raises(AssertionError, match="does not add up"):
        Ledger([*ledger.writes, (again, False)]).check_writes()


@pytest.mark.parametrize("was_being_written", [False, True])
@pytest.mark.parametrize("kept", [slice(0), slice(-2, -1)], ids=["gone", "older"])
def test_a_lost_write_is_caught(crowd, ledger, kept, was_being_written):
    others = [each for each in crowd.stored if each.key != COUNTERS[0]]
    unanswered = Counter({COUNTERS[0]: was_being_written})
    with pytest.raises(AssertionError, match="the store has"):
        ledger.check_store(others + increments(ledger)[kept], unanswered)


def test_an_object_from_nowhere_is_caught(crowd, ledger):
    with pytest.raises(AssertionError, match="nobody wrote"):
        ledger.check_store([*crowd.stored, crowd.stored[0]._replace(name="stray")], Counter())


def test_a_server_that_acknowledges_what_it_does_not_store_fails_the_run(cluster):
    class Forgetful:
        def send(self, request):
            forgets = request.method == "PUT" and request.target.endswith("/counter")
            target = request.target + "?dryRun=All" * forgets
            return cluster.api.send(
                kubeling.Request(request.method, target, request.body, request.headers)
            )

    with pytest.RaisesGroup(pytest.RaisesExc(AssertionError, match="one revision")):
        run_crowd(kubeling.Client(Forgetful()))
