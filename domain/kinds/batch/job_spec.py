"""The spec of a Job, which a CronJob also holds."""

from collections.abc import Iterator

from ...json_types import Object
from ...objects.field_errors import Errors, invalid, not_supported, required
from ...objects.paths import dig
from ...schema.typed import Default
from .. import workloads
from ..checks import domain_prefixed_path, most_bytes, one_of
from ..core.pods.defaults import POD_SPEC_DEFAULTS
from ..core.pods.template import validate_pod_template
from ..rules import Path
from .job_policies import validate_failure_policy, validate_success_policy

JOB_SPEC_DEFAULTS: dict[str, Default] = {
    **POD_SPEC_DEFAULTS,
    "batch.v1.PodFailurePolicyOnPodConditionsPattern": lambda pattern: {
        **pattern,
        "status": pattern["status"] or "True",
    },
}

_COUNTS = (
    "parallelism",
    "completions",
    "activeDeadlineSeconds",
    "backoffLimit",
    "ttlSecondsAfterFinished",
    "backoffLimitPerIndex",
    "maxFailedIndexes",
)
_MANY_INDEXES, _MOST_WITH_MANY_INDEXES = 100_000, 10_000


def validate_job_spec(spec: Object, path: str) -> Errors:
    """Everything but the selector."""
    yield from workloads.validate_counts(spec, path, *_COUNTS)
    if "maxFailedIndexes" in spec and "backoffLimitPerIndex" not in spec:
        yield required(f"{path}.backoffLimitPerIndex", "when maxFailedIndexes is specified")
    if "managedBy" in spec:
        yield from domain_prefixed_path(f"{path}.managedBy", spec["managedBy"])
        yield from most_bytes(f"{path}.managedBy", spec["managedBy"], 63)
    yield from _validate_completion_mode(spec, path)
    if "podFailurePolicy" in spec:
        yield from validate_failure_policy(spec, f"{path}.podFailurePolicy")
    if "successPolicy" in spec:
        yield from validate_success_policy(spec, f"{path}.successPolicy")
    policies = ("Failed",) if "podFailurePolicy" in spec else ("Failed", "TerminatingOrFailed")
    yield from one_of(f"{path}.podReplacementPolicy", spec.get("podReplacementPolicy"), policies)
    yield from validate_pod_template(spec["template"], f"{path}.template")
    yield from _validate_restart_policy(spec, f"{path}.template.spec.restartPolicy")


def _validate_completion_mode(spec: Object, path: str) -> Errors:
    mode = spec.get("completionMode")
    yield from one_of(f"{path}.completionMode", mode, ("NonIndexed", "Indexed"))
    if mode == "Indexed":
        yield from _validate_indexed(spec, path)
    elif mode in (None, "NonIndexed"):
        for key in ("backoffLimitPerIndex", "maxFailedIndexes"):
            if key in spec:
                yield invalid(f"{path}.{key}", spec[key], "requires indexed completion mode")


def _validate_indexed(spec: Object, path: str) -> Errors:
    def at_most(key: str, most: int, words: str) -> Errors:
        if key in spec and spec[key] > most:
            yield invalid(f"{path}.{key}", spec[key], f"must be less than or equal to {words}")

    if "completions" not in spec:
        yield required(f"{path}.completions", "when completion mode is Indexed")
    many, most = _MANY_INDEXES, _MOST_WITH_MANY_INDEXES
    yield from at_most("parallelism", many, f"{many} when completion mode is Indexed")
    if "completions" in spec:
        yield from at_most("maxFailedIndexes", spec["completions"], "completions")
    yield from at_most("maxFailedIndexes", many, str(many))
    if spec.get("completions", 0) > many and "backoffLimitPerIndex" in spec:
        if "maxFailedIndexes" not in spec:
            detail = f"must be specified when completions is above {many}"
            yield required(f"{path}.maxFailedIndexes", detail)
        words = f"{most} when completions are above {many} and used with backoff limit per index"
        yield from at_most("parallelism", most, words)
        yield from at_most("maxFailedIndexes", most, words)


def _validate_restart_policy(spec: Object, path: str) -> Errors:
    policy = spec["template"]["spec"]["restartPolicy"]
    if policy == "Always":
        yield required(path, 'valid values: "OnFailure", "Never"')
    elif policy not in ("OnFailure", "Never"):
        yield not_supported(path, policy, ("OnFailure", "Never"))
    elif policy != "Never" and "podFailurePolicy" in spec:
        yield invalid(path, policy, 'only "Never" is supported when podFailurePolicy is specified')


def job_warnings(holder: Object, old: Object | None, at: Path) -> Iterator[str]:
    """For an object that has a Job's spec at `at`."""
    yield from workloads.name_warnings(holder, old)
    spec = dig(holder, *at)
    if (
        spec.get("completionMode") == "Indexed"
        and spec.get("completions", 0) > _MANY_INDEXES
        and spec.get("parallelism", 0) > _MOST_WITH_MANY_INDEXES
        and workloads.is_new_generation(holder, old)
    ):
        yield (
            f"{'.'.join(at)}: In Indexed Jobs with a number of completions higher than 10^5 and a "
            "parallelism higher than 10^4, Kubernetes might not be able to track completedIndexes "
            "when a big number of indexes fail"
        )
    yield from workloads.pod_warnings(holder, old, (*at, "template"))
