"""Whether a webhook, policy or binding is for a request, and in which version it wants it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..json_types import Object
from ..objects.labels import LabelSelector, selector_from_object

Labels = Mapping[str, str]


class Target(NamedTuple):
    """What a request does, and to what."""

    operation: str
    api_version: str
    resource: str
    subresource: str = ""
    namespace: str = ""  # empty for a Namespace too
    name: str = ""


def _among(value: str, listed: Sequence[str]) -> bool:
    return value in listed or "*" in listed


def rule_matches(rule: Object, target: Target, api_version: str) -> bool:
    """Whether the rule is for the target, were that of `api_version`."""
    group, _, version = api_version.rpartition("/")
    return (
        _among(group, rule["apiGroups"])
        and _among(target.operation, rule["operations"])
        and _among(version, rule["apiVersions"])
        and any(_names_resource(entry, target) for entry in rule["resources"])
        and rule["scope"] in ("*", "Namespaced" if target.namespace else "Cluster")
        and target.name in rule.get("resourceNames", (target.name,))
    )


def _names_resource(entry: str, target: Target) -> bool:
    resource, _, subresource = entry.partition("/")
    return resource in ("*", target.resource) and subresource in ("*", target.subresource)


class Criteria(NamedTuple):
    rules: Sequence[Object] | None  # None is for every request
    excluded: Sequence[Object]
    exact: bool
    namespaces: LabelSelector
    objects: LabelSelector

    def version_for(self, target: Target, equivalents: Sequence[str]) -> str | None:
        """The apiVersion in which the rules ask for the target, if they do.

        `equivalents` are the other apiVersions that serve the same objects.
        """
        others = () if self.exact else equivalents
        if self.excluded and _first_match(self.excluded, target, others):
            return None
        if self.rules is None:
            return target.api_version
        return _first_match(self.rules, target, others)

    def selects(self, objects: Sequence[Labels], namespace: Callable[[], Labels | None]) -> bool:
        """By the labels of the new or the old object, and of their namespace if they have one."""
        if not (self.objects.is_empty or any(map(self.objects.matches, objects))):
            return False
        labels = None if self.namespaces.is_empty else namespace()
        return labels is None or self.namespaces.matches(labels)


def _first_match(rules: Sequence[Object], target: Target, others: Sequence[str]) -> str | None:
    for rule in rules:
        if rule_matches(rule, target, target.api_version):
            return target.api_version
    if not others:
        return None
    return next((v for rule in rules for v in others if rule_matches(rule, target, v)), None)


def _criteria(rules: Sequence[Object] | None, holder: Object) -> Criteria:
    return Criteria(
        rules,
        holder.get("excludeResourceRules", ()),
        holder.get("matchPolicy") == "Exact",
        selector_from_object(holder.get("namespaceSelector", {})).unwrap(),
        selector_from_object(holder.get("objectSelector", {})).unwrap(),
    )


def of_webhook(webhook: Object) -> Criteria:
    """With no rules, a webhook is for nothing."""
    return _criteria(webhook.get("rules", ()), webhook)


def of_match_resources(match: Object) -> Criteria:
    """With no rules, a binding is for all that its policy is for."""
    return _criteria(match.get("resourceRules"), match)


def is_called(name: str, api_version: str, entry: Object) -> bool:
    """Whether kubectl would take `name` for the resource with this discovery entry."""
    bare, _, qualifier = name.lower().partition(".")
    known = (entry["name"], entry.get("singularName"), entry["kind"].lower())
    if bare not in ("*", *known, *entry.get("shortNames", ())):
        return False
    group, _, version = api_version.rpartition("/")
    in_full = f"{version}.{group}".rstrip(".")
    return qualifier in ("", in_full) or f"{group}.".startswith(f"{qualifier}.")
