"""ClusterRoles that gather the rules of others."""

from collections.abc import Iterable, Mapping, Sequence

from ..json_types import Object
from ..objects.labels import LabelSelector, selector_from_object

MANAGER = "clusterrole-aggregation-controller"


def selectors_of(role: Object) -> list[LabelSelector]:
    """Of a valid role. There are none unless it aggregates."""
    given = role.get("aggregationRule", {}).get("clusterRoleSelectors", ())
    return [selector_from_object(selector).unwrap() for selector in given]


def selects(selectors: Iterable[LabelSelector], labels: Mapping[str, str]) -> bool:
    return any(selector.matches(labels) for selector in selectors)


def gathered_rules(role: Object, candidates: Sequence[Object]) -> list[Object]:
    """Each rule of the selected roles once: by selector, and then by the name of its role."""
    others = {each["metadata"]["name"]: each for each in candidates}
    others.pop(role["metadata"]["name"], None)
    rules = (
        rule
        for selector in selectors_of(role)
        for name in sorted(others)
        if selector.matches(others[name]["metadata"].get("labels", {}))
        for rule in others[name].get("rules") or ()
    )
    return list({repr(sorted(rule.items())): rule for rule in rules}.values())
