"""CronJob."""

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, invalid, not_supported, required
from ...objects.paths import dig
from .. import workloads
from ..checks import named, one_of
from ..layouts import selector_in_order
from ..rules import Facet, Rules, spec
from ..tables import AGE, NAME, Column, Table, since
from .job_spec import JOB_SPEC_DEFAULTS, job_warnings, validate_job_spec
from .schedules import schedule_problem
from .time_zones import explicit_zone

_JOB = ("spec", "jobTemplate", "spec")
_TEMPLATE = (*_JOB, "template")
_HISTORY = {"successfulJobsHistoryLimit": 3, "failedJobsHistoryLimit": 1}
# The controller appends 11 characters to name each Job.
_LONGEST_NAME = 52


def _validate_schedule(schedule: str) -> Errors:
    if not schedule:
        yield required("spec.schedule")
        return
    if problem := schedule_problem(schedule):
        yield invalid("spec.schedule", schedule, problem)
    if "TZ" in schedule:
        detail = "cannot use TZ or CRON_TZ in schedule, use timeZone field instead"
        yield invalid("spec.schedule", schedule, detail)


def _validate_job(job: Object) -> Errors:
    path = "spec.jobTemplate.spec"
    yield from validate_job_spec(job, path)
    if "selector" in job:
        shown = selector_in_order(job["selector"])
        yield invalid(f"{path}.selector", shown, "`selector` will be auto-generated")
    if job.get("manualSelector"):
        yield not_supported(f"{path}.manualSelector", True, ("nil", "false"))


def _validate(cron_job: Object, old: Object | None = None) -> Errors:
    spec = cron_job["spec"]
    yield from _validate_schedule(spec["schedule"])
    yield from workloads.validate_counts(spec, "spec", "startingDeadlineSeconds")
    yield from named("spec.timeZone", spec.get("timeZone"), explicit_zone)
    policies = ("Allow", "Forbid", "Replace")
    yield from one_of("spec.concurrencyPolicy", spec["concurrencyPolicy"], policies)
    yield from _validate_job(dig(cron_job, *_JOB))
    yield from workloads.validate_counts(spec, "spec", *_HISTORY)
    if not old:
        name = cron_job["metadata"].get("name")
        yield from named("metadata.name", name, lambda text: names.at_most(text, _LONGEST_NAME))


def _last_schedule(cron_job: Object, now: float) -> str:
    time = cron_job["status"].get("lastScheduleTime")
    return since(time, now) if time else "<none>"


V1 = Rules(
    defaults={
        **JOB_SPEC_DEFAULTS,
        "batch.v1.CronJobSpec": {"concurrencyPolicy": "Allow", "suspend": False, **_HISTORY},
    },
    prepare_create=lambda new, _: workloads.with_enabled_pod_fields(new, _TEMPLATE),
    prepare_update=lambda new, *_: workloads.with_enabled_pod_fields(new, _TEMPLATE),
    generation=spec,
    name_on_update=False,
    validate=_validate,
    validate_update=_validate,
    warnings=lambda cron_job, old: job_warnings(cron_job, old, _JOB),
    facets={"status": Facet(strict_finalizers=False)},
    table=Table(
        (
            NAME,
            Column("Schedule", lambda cron_job, _: cron_job["spec"]["schedule"]),
            Column("Timezone", lambda cron_job, _: cron_job["spec"].get("timeZone", "<none>")),
            Column("Suspend", lambda cron_job, _: str(cron_job["spec"]["suspend"]), "boolean"),
            Column(
                "Active", lambda cron_job, _: len(cron_job["status"].get("active", ())), "integer"
            ),
            Column("Last Schedule", _last_schedule),
            AGE,
            *workloads.container_columns(_TEMPLATE),
            workloads.selector_column(*_JOB, "selector"),
        )
    ),
)
