"""Laws of the plans for Jobs, CronJobs, endpoints and disruption budgets."""

from copy import deepcopy
from datetime import datetime
from itertools import count
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.controllers.cron_jobs.timetable import Timetable
from kubeling.domain.controllers.disruption_budget import assess
from kubeling.domain.controllers.endpoints.classic import plan_endpoints
from kubeling.domain.controllers.endpoints.packing import Group, Wanted, pack
from kubeling.domain.controllers.jobs.backoff import Streak
from kubeling.domain.controllers.jobs.index_set import IndexSet
from kubeling.domain.controllers.jobs.plan import plan_job
from kubeling.domain.controllers.jobs.states import final_condition
from kubeling.domain.kinds.batch.job_status import validate_status
from kubeling.domain.kinds.batch.schedules import parse_schedule
from support.batch import job, service

START, STARTED = 1_767_225_600, "2026-01-01T00:00:00Z"
IDENTITY = {"namespace": "default", "uid": "owner", "creationTimestamp": STARTED}
index_sets = st.sets(st.integers(0, 19))


@given(index_sets, index_sets, st.integers(0, 20))
def test_an_index_set_is_a_set(left, right, size):
    both = IndexSet().adding(left) | IndexSet().adding(right)
    assert {index for index in range(-1, 21) if index in both} == left | right
    assert len(both) == len(left | right)
    assert list(both.missing(size)) == sorted(set(range(size)) - left - right)
    assert IndexSet.parse(str(both), size) == IndexSet().adding((left | right) & set(range(size)))


@given(
    st.sampled_from(["0", "*/20", "45"]),
    st.sampled_from(["*", "0", "2", "23"]),
    st.sampled_from(["*", "0", "1", "6"]),
    st.sampled_from(["UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"]),
    st.sampled_from(["03-28", "04-04", "09-05", "10-03", "10-24"]),  # on the eve of clock changes
)
def test_the_search_misses_no_firing_in_either_direction(minute, hour, weekday, zone, day):
    calendar, zone = parse_schedule(f"{minute} {hour} * * {weekday}").unwrap(), ZoneInfo(zone)
    start = int(datetime.fromisoformat(f"2026-{day}T00:00Z").timestamp())
    end = start + 3 * 86400
    expected = [
        moment
        for moment in range(start + 300, end + 1, 300)
        if (local := datetime.fromtimestamp(moment, zone)).minute in calendar.minutes
        and local.hour in calendar.hours
        and int(f"{local:%w}") in calendar.weekdays
    ]
    timetable = Timetable(calendar, zone)
    assert [timetable.first_after(each) for each in [start, *expected][:-1]] == expected
    before = [timetable.last_between(start, each - 1) for each in (*expected, end + 1)]
    assert before == [None, *expected]


class JobWorld:
    """A Job and its pods, changed as the server would change them."""

    def __init__(self, **spec):
        self.job = job(suspend=False, podReplacementPolicy="TerminatingOrFailed", **spec)
        self.job["metadata"] |= IDENTITY
        self.job["status"], self.pods, self.uids = {}, {}, map(str, count())

    def running(self):
        return [pod for pod in self.pods.values() if not pod["status"]]

    def round(self, crash_after=None):
        """Says whether there was anything to do."""
        if final_condition(self.job):
            return False
        pods = deepcopy(list(self.pods.values()))
        plan = plan_job(self.job, pods, Streak(), START + 10**6)
        assert pods == list(self.pods.values())
        assert not plan.dismiss
        steps = [(self._create, pod) for pod in plan.create]
        steps += [(self._report, plan.status)] * (plan.status != self.job["status"])
        steps += [(self._stop, pod) for pod in plan.stop]
        steps += [(self._release, pod) for pod in plan.release]
        for step, argument in steps[:crash_after]:
            step(argument)
        return bool(steps)

    def _create(self, pod):
        uid = next(self.uids)
        self.pods[uid] = deepcopy(pod) | {"status": {}}
        self.pods[uid]["metadata"] |= IDENTITY | {"uid": uid, "name": uid}

    def _report(self, status):
        assert list(validate_status(self.job | {"status": status}, self.job)) == []
        self.job["status"] = status

    def _stop(self, pod):
        self.pods[pod["metadata"]["uid"]]["status"] = {"phase": "Failed"}

    def _release(self, pod):
        del self.pods[pod["metadata"]["uid"]]["metadata"]["finalizers"]


@given(
    st.sampled_from(
        [
            {"completionMode": "NonIndexed", "backoffLimit": 2},
            {"completionMode": "Indexed", "backoffLimit": 2},
            {"completionMode": "Indexed", "backoffLimit": 99, "backoffLimitPerIndex": 1},
        ]
    ),
    st.integers(0, 4),
    st.integers(1, 3),
    st.lists(st.integers(0, 4) | st.sampled_from(["Succeeded", "Failed"]), max_size=30),
)
def test_each_pod_is_counted_once_wherever_the_controller_crashes(spec, size, parallelism, story):
    world = JobWorld(completions=size, parallelism=parallelism, **spec)
    for happening in story:
        if isinstance(happening, int):
            world.round(crash_after=happening)
        elif running := world.running():
            running[0]["status"]["phase"] = happening
        assert len(world.running()) <= parallelism
    for _ in range(30):
        if not world.round():
            for pod in world.running():
                pod["status"]["phase"] = "Succeeded"
    status, phases = world.job["status"], [pod["status"]["phase"] for pod in world.pods.values()]
    assert status.get("succeeded", 0) == phases.count("Succeeded") <= size
    assert status.get("failed", 0) == phases.count("Failed")
    if final_condition(world.job)["type"] == "Complete":
        assert phases.count("Succeeded") == size
    else:
        assert phases.count("Failed") >= 2


def web_service():
    found = service(ipFamilies=["IPv4"], ports=[{"port": 80, "targetPort": 80, "protocol": "TCP"}])
    found["metadata"] |= IDENTITY
    return found


@given(st.lists(st.dictionaries(st.integers(1, 12), st.sampled_from([80, 81])), max_size=5))
def test_slices_hold_each_endpoint_once_and_then_rest(history):
    slices, names = {}, map(str, count())
    for ports in history:
        groups = {} if ports else {Group("IPv4"): []}
        for host, port in ports.items():
            endpoint = {"addresses": [f"10.0.0.{host}"]}
            groups.setdefault(Group.of("IPv4", [{"port": port}]), []).append(endpoint)
        wanted = Wanted(web_service(), groups, {"a": "b"}, {}, capacity=3)
        for write in pack(wanted, slices.values()):
            name = write.obj["metadata"].setdefault("name", next(names))
            slices[name] = write.obj
            if write.verb == "delete":
                del slices[name]
        held = [
            (endpoint["addresses"][0], each["ports"][0]["port"])
            for each in slices.values()
            for endpoint in each["endpoints"] or ()
        ]
        assert sorted(held) == sorted((f"10.0.0.{host}", port) for host, port in ports.items())
        sizes = [len(each["endpoints"] or ()) for each in slices.values()]
        assert all(0 < size <= 3 for size in sizes) if ports else sizes == [0]
        assert pack(wanted, slices.values()) == []


def pods_of(readiness):
    return [
        {
            "metadata": {"namespace": "default", "name": f"p{number}", "uid": f"u{number}"},
            "spec": {},
            "status": {
                "podIPs": [{"ip": f"10.0.{number // 250}.{number % 250}"}],
                "conditions": [{"type": "Ready", "status": str(ready)}],
            },
        }
        for number, ready in enumerate(readiness)
    ]


@given(st.lists(st.booleans(), max_size=6), st.sampled_from([0] * 9 + [998]))
def test_endpoints_keep_the_ready_pods_first_whatever_their_order(readiness, more_unready):
    pods = pods_of([False] * more_unready + readiness)
    written = plan_endpoints(web_service(), pods, None)
    [subset] = written.get("subsets", [{}])
    assert len(subset.get("addresses", ())) == sum(readiness)
    assert len(subset.get("notReadyAddresses", ())) == min(len(pods), 1000) - sum(readiness)
    is_marked = "endpoints.kubernetes.io/over-capacity" in written["metadata"]["annotations"]
    assert is_marked == (len(pods) > 1000)
    assert plan_endpoints(web_service(), pods[::-1], written) is None


@given(st.lists(st.booleans(), max_size=6), st.integers(0, 6), st.sets(st.integers(0, 6)))
def test_spending_a_whole_budget_leaves_its_minimum(readiness, least, evicted):
    pods, granted = pods_of(readiness), {f"p{number}": STARTED for number in sorted(evicted)}
    budget = {"metadata": {"generation": 1}, "spec": {"minAvailable": least}}
    status = assess(budget | {"status": {"disruptedPods": granted}}, pods, 0, {}, START).status
    staying = sum(ready for number, ready in enumerate(readiness) if number not in evicted)
    assert status["disruptionsAllowed"] == max(0, staying - least)
    assert assess(budget | {"status": status}, pods, 0, {}, START + 1).status == status
