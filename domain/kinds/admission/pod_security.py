"""Pod Security admission: what a namespace's labels ask of the pods in it."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...json_types import Object
from ...objects.field_errors import FieldError, invalid
from ...objects.paths import dig
from ...objects.wording import quote

PREFIX = "pod-security.kubernetes.io/"
_LEVELS = ("privileged", "baseline", "restricted")
_LATEST_MINOR = 34
_VERSION = r"latest|v1\.(0|[1-9][0-9]{0,17})"


class Standard(NamedTuple):
    level: str = "privileged"
    version: str = "latest"

    @property
    def minor(self) -> int:
        return _LATEST_MINOR if self.version == "latest" else int(self.version[3:])

    def __str__(self) -> str:
        return quote(f"{self.level}:{self.version}")


def label_errors(labels: Mapping[str, str]) -> list[FieldError]:
    errors = []
    for mode in ("enforce", "audit", "warn"):
        key = PREFIX + mode
        if labels.get(key, _LEVELS[0]) not in _LEVELS:
            detail = f"must be one of {', '.join(_LEVELS)}"
            errors.append(invalid(f"metadata.labels[{key}]", labels[key], detail))
        key += "-version"
        if key in labels and not re.fullmatch(_VERSION, labels[key]):
            detail = 'must be "latest" or "v1.x"'
            errors.append(invalid(f"metadata.labels[{key}]", labels[key], detail))
    return errors


def _standard(labels: Mapping[str, str], mode: str, otherwise: Standard) -> Standard:
    """A label that cannot be read counts as the strictest."""
    level = labels.get(PREFIX + mode, otherwise.level)
    version = labels.get(f"{PREFIX}{mode}-version", otherwise.version)
    return Standard(
        level if level in _LEVELS else "restricted",
        version if version == "latest" or re.fullmatch(_VERSION, version) else "latest",
    )


def enforced(labels: Mapping[str, str]) -> Standard:
    return _standard(labels, "enforce", Standard())


def warned(labels: Mapping[str, str]) -> Standard:
    """With no level of its own, this is the one that is enforced."""
    return _standard(labels, "warn", Standard() if f"{PREFIX}warn" in labels else enforced(labels))


def _violations(template: Object, standard: Standard) -> list[tuple[str, str]]:
    if standard.level == "privileged":
        return []
    from .pod_standards import violations

    return list(violations(template, standard.level, standard.minor))


def _complaint(verb: str, template: Object, standard: Standard) -> str | None:
    found = ", ".join(f"{reason} ({detail})" for reason, detail in _violations(template, standard))
    return f"{verb} PodSecurity {standard}: {found}" if found else None


def refusal(pod: Object, labels: Mapping[str, str]) -> str | None:
    return _complaint("violates", pod, enforced(labels))


def warning(template: Object, labels: Mapping[str, str]) -> str | None:
    """For a pod, or for the template of one."""
    return _complaint("would violate", template, warned(labels))


def template_of(workload: Object) -> Object:
    """A pod is its own template."""
    places = (("template",), ("spec", "template"), ("spec", "jobTemplate", "spec", "template"))
    return next(filter(None, (dig(workload, *place) for place in places)), workload)


def is_judged_again(pod: Object, old: Object) -> bool:
    """An update is let be unless it changes what runs."""
    return _images(pod) != _images(old)


def _images(pod: Object) -> list[list[str | None]]:
    lists = ("containers", "initContainers", "ephemeralContainers")
    return [[each.get("image") for each in pod["spec"].get(key) or ()] for key in lists]


def is_tightened(labels: Mapping[str, str], old: Mapping[str, str]) -> bool:
    """Whether pods that the old labels let in might be refused by the new."""
    now, before = enforced(labels), enforced(old)
    stricter = _LEVELS.index(now.level) > _LEVELS.index(before.level)
    return now.level != "privileged" and (stricter or now.version != before.version)


def existing_pod_warnings(
    namespace: str, labels: Mapping[str, str], pods: Iterable[Object]
) -> list[str]:
    """One warning for each group of pods that break the enforced standard in the same ways."""
    standard = enforced(labels)
    groups: dict[str, list[str]] = {}
    for pod in pods:
        if reasons := ", ".join(reason for reason, _ in _violations(pod, standard)):
            groups.setdefault(reasons, []).append(pod["metadata"]["name"])
    if not groups:
        return []
    return [
        f"existing pods in namespace {quote(namespace)} violate the new PodSecurity enforce "
        f"level {standard}",
        *sorted(f"{_some_of(names)}: {reasons}" for reasons, names in groups.items()),
    ]


def _some_of(names: list[str]) -> str:
    others = len(names) - 1
    return min(names) + (f" (and {others} other pod{'s' * (others > 1)})" if others else "")
