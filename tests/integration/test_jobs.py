"""Jobs and CronJobs over simulated time."""

import os

import pytest

import kubeling
from support.batch import cron_job, job, reasons, template, trouble

SEEDS = int(os.environ.get("SEEDS", "2"))


@pytest.fixture
def sim():
    with kubeling.Simulation(seed=1) as simulation:
        simulation.settle()
        yield simulation


def status(sim):
    return sim.get("job", "work")["status"]


def outcome(sim):
    return [(each["type"], each["reason"]) for each in status(sim).get("conditions", ())]


def runs(sim):
    stamp = "batch.kubernetes.io/cronjob-scheduled-timestamp"
    return [each["metadata"]["annotations"][stamp] for each in sim.list("jobs")]


def test_no_more_pods_run_at_once_than_the_parallelism(sim):
    sim.create(job(template(after=10), completions=5, parallelism=2))
    seen = []
    for seconds in (5, 10, 10, 10):
        sim.advance(seconds)
        seen.append((status(sim).get("active"), status(sim).get("succeeded")))
    assert seen == [(2, None), (2, 2), (1, 4), (None, 5)]


def test_the_delay_after_a_failure_doubles_up_to_ten_minutes(sim):
    sim.create(job(template("crash"), backoffLimit=8))
    for made, delay in enumerate((10, 20, 40, 80, 160, 320, 600, 600), 1):
        sim.advance(delay - 1)
        assert len(sim.list("pods")) == made
        sim.advance(1)
    sim.settle()
    assert (status(sim)["failed"], outcome(sim)[-1]) == (9, ("Failed", "BackoffLimitExceeded"))


def test_deleting_a_failed_pod_does_not_cut_the_delay_short(sim):
    sim.create(job(template("crash")))
    sim.advance(1)
    sim.delete("pod", sim.list("pods")[0]["metadata"]["name"])
    sim.advance(8)
    assert sim.list("pods") == []
    sim.advance(2)
    assert status(sim)["failed"] == 2


def test_each_index_has_its_own_limit(sim):
    indexed = {"completionMode": "Indexed", "completions": 3, "parallelism": 2}
    sim.create(job(template("crash"), backoffLimitPerIndex=2, **indexed))
    sim.advance(35)
    assert status(sim)["failedIndexes"] == "0,1"
    sim.advance(30)
    assert (status(sim)["failed"], outcome(sim)[-1]) == (9, ("Failed", "FailedIndexes"))


def test_restarts_in_place_count_towards_the_limit(sim):
    sim.create(job(template("crash", restart="OnFailure"), backoffLimit=2))
    sim.advance(300)
    assert (status(sim)["failed"], outcome(sim)[-1]) == (1, ("Failed", "BackoffLimitExceeded"))


def test_the_deadline_rests_while_suspended_and_starts_afresh(sim):
    sim.create(job(template("run"), activeDeadlineSeconds=100))
    sim.advance(90)
    sim.patch("job", "work", {"spec": {"suspend": True}})
    sim.advance(1000)
    assert sim.list("pods") == []
    sim.patch("job", "work", {"spec": {"suspend": False}})
    sim.advance(99)
    assert (status(sim)["active"], status(sim).get("failed")) == (1, None)
    sim.advance(40)
    assert outcome(sim)[-1] == ("Failed", "DeadlineExceeded")


def test_a_job_whose_pods_are_refused_still_meets_its_deadline(sim):
    pod = template()
    pod["spec"]["serviceAccountName"] = "missing"
    sim.create(job(pod, activeDeadlineSeconds=30))
    sim.advance(10)
    assert "active" not in status(sim)
    assert "FailedCreate" in reasons(sim, "Job")
    sim.advance(21)
    assert outcome(sim)[-1] == ("Failed", "DeadlineExceeded")


def test_a_finished_job_lives_for_its_latest_time_to_live(sim):
    sim.create(job(ttlSecondsAfterFinished=60))
    sim.advance(50)
    sim.patch("job", "work", {"spec": {"ttlSecondsAfterFinished": 100}})
    sim.advance(49)
    assert status(sim)["succeeded"] == 1
    sim.advance(2)
    assert sim.list("jobs") == sim.list("pods") == []


@pytest.mark.parametrize(("propagation", "left"), [("Foreground", 0), ("Orphan", 2)])
def test_a_deleted_job_leaves_no_finalizer_behind(sim, propagation, left):
    sim.create(job(template("run"), parallelism=2))
    sim.settle()
    sim.delete("job", "work", propagation=propagation)
    sim.advance(60)
    assert sim.list("jobs") == []
    assert [pod["metadata"].get("finalizers") for pod in sim.list("pods")] == [None] * left


def test_a_failed_pod_that_loses_its_labels_outlives_its_job(sim):
    sim.create(job(template("crash")))
    sim.settle()
    name = sim.list("pods")[0]["metadata"]["name"]
    sim.patch("pod", name, {"metadata": {"labels": None}})
    sim.settle()
    assert "ownerReferences" not in sim.get("pod", name)["metadata"]


@pytest.mark.parametrize("mode", ["NonIndexed", "Indexed"])
def test_faults_make_no_pod_run_or_count_twice(mode):
    def scenario(sim):
        trouble(sim, "job-controller")
        sim.create(job(completions=6, parallelism=3, completionMode=mode))
        sim.advance(600)
        assert (status(sim)["succeeded"], status(sim).get("failed")) == (6, None)
        assert outcome(sim)[-1] == ("Complete", "CompletionsReached")
        assert [pod["metadata"].get("finalizers") for pod in sim.list("pods")] == [None] * 6

    kubeling.explore(scenario, seeds=SEEDS)


def test_faults_do_not_change_why_a_job_failed():
    def scenario(sim):
        trouble(sim, "job-controller")
        sim.create(job(template("run"), parallelism=3, backoffLimit=0, activeDeadlineSeconds=200))
        sim.advance(600)
        assert (status(sim)["failed"], outcome(sim)[-1]) == (3, ("Failed", "DeadlineExceeded"))

    kubeling.explore(scenario, seeds=SEEDS)


def test_a_cron_job_runs_on_time_and_keeps_the_last_three(sim):
    sim.create(cron_job("*/15 * * * *"))
    sim.advance(899)
    assert runs(sim) == []
    sim.advance(1)
    assert [each["metadata"]["name"] for each in sim.list("jobs")] == ["tick-29453775"]
    sim.advance(3601)
    assert runs(sim) == [f"2026-01-01T{time}:00Z" for time in ("00:45", "01:00", "01:15")]
    times = sim.get("cronjob", "tick")["status"]
    assert times == dict.fromkeys(("lastScheduleTime", "lastSuccessfulTime"), runs(sim)[-1])


def test_a_schedule_follows_its_zone_into_summer_time(sim):
    sim.create(cron_job("0 9 1 * *", timeZone="Europe/Berlin"))
    sim.advance(100 * 86400)
    assert runs(sim)[1:] == ["2026-03-01T09:00:00+01:00", "2026-04-01T09:00:00+02:00"]


@pytest.mark.parametrize(
    ("policy", "minutes"), [("Allow", [1, 2, 3]), ("Forbid", [1, 3]), ("Replace", [3])]
)
def test_runs_that_overlap(sim, policy, minutes):
    sim.create(cron_job("* * * * *", template(after=130), concurrencyPolicy=policy))
    sim.advance(200)
    assert runs(sim) == [f"2026-01-01T00:0{minute}:00Z" for minute in minutes]


@pytest.mark.parametrize(("deadline", "made_up"), [(600, ["2026-01-01T02:00:00Z"]), (60, [])])
def test_the_last_run_missed_while_suspended_is_made_up_within_the_deadline(sim, deadline, made_up):
    sim.create(cron_job("@hourly", suspend=True, startingDeadlineSeconds=deadline))
    sim.advance(7500)
    sim.patch("cronjob", "tick", {"spec": {"suspend": False}})
    sim.settle()
    assert runs(sim) == made_up
    sim.advance(3600)
    assert runs(sim) == [*made_up, "2026-01-01T03:00:00Z"]


def test_a_new_schedule_takes_over(sim):
    sim.create(cron_job("@yearly"))
    sim.settle()
    sim.patch("cronjob", "tick", {"spec": {"schedule": "@every 90s"}})
    sim.advance(200)
    assert runs(sim) == ["2026-01-01T00:01:30Z", "2026-01-01T00:03:00Z"]


def test_faults_start_each_run_once():
    def scenario(sim):
        sim.create(cron_job("@hourly", concurrencyPolicy="Forbid", successfulJobsHistoryLimit=2))
        trouble(sim, "cronjob-controller")
        sim.advance(5.5 * 3600)
        assert runs(sim) == ["2026-01-01T04:00:00Z", "2026-01-01T05:00:00Z"]
        assert "active" not in sim.get("cronjob", "tick")["status"]
        assert reasons(sim, "Job").count("SuccessfulCreate") <= 5

    kubeling.explore(scenario, seeds=SEEDS)
