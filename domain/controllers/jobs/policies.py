"""Which rule of a Job's `podFailurePolicy` or `successPolicy` applies."""

from typing import NamedTuple

from ...json_types import Object
from ...objects.paths import dig
from ..owners import name_of
from .index_set import IndexSet


class Ruling(NamedTuple):
    action: str = "Count"
    message: str = ""

    @property
    def counts(self) -> bool:
        return self.action != "Ignore"


def rule_on_failure(job: Object, pod: Object) -> Ruling:
    for position, rule in enumerate(dig(job, "spec", "podFailurePolicy", "rules") or ()):
        if finding := _exit_code_finding(rule, pod) or _condition_finding(rule, pod):
            action = rule["action"]
            return Ruling(action, f"{finding} matching {action} rule at index {position}")
    return Ruling()


def _exit_code_finding(rule: Object, pod: Object) -> str | None:
    if not (wanted := rule.get("onExitCodes")):
        return None
    status = pod["status"]
    for each in (*status.get("containerStatuses", ()), *status.get("initContainerStatuses", ())):
        name, code = each["name"], dig(each, "state", "terminated", "exitCode")
        is_meant = code and wanted.get("containerName") in (None, name)
        if is_meant and (code in wanted["values"]) == (wanted["operator"] == "In"):
            return f"Container {name} for pod {_full_name(pod)} failed with exit code {code}"
    return None


def _condition_finding(rule: Object, pod: Object) -> str | None:
    patterns = [(each["type"], each["status"]) for each in rule.get("onPodConditions") or ()]
    for condition in pod["status"].get("conditions", ()):
        if (condition["type"], condition["status"]) in patterns:
            return f"Pod {_full_name(pod)} has condition {condition['type']}"
    return None


def _full_name(pod: Object) -> str:
    return f"{pod['metadata']['namespace']}/{name_of(pod)}"


def met_success_rule(job: Object, completed: IndexSet) -> int | None:
    """The position of the first rule that these indexes satisfy."""
    for position, rule in enumerate(dig(job, "spec", "successPolicy", "rules") or ()):
        found, needed = len(completed), rule.get("succeededCount")
        if "succeededIndexes" in rule:
            named = IndexSet.parse(rule["succeededIndexes"], job["spec"]["completions"])
            found += len(named) - len(named | completed)
            needed = needed or len(named)
        if needed and found >= needed:
            return position
    return None
