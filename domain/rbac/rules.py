"""What the rules of a role allow. A rule is the JSON of a `PolicyRule`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product

from ..json_types import Object
from ..objects.wording import quote
from .attributes import Attributes

ANY = "*"
MOST_RIGHTS = 100_000
EVERYTHING: Sequence[Object] = (
    {"verbs": [ANY], "apiGroups": [ANY], "resources": [ANY]},
    {"verbs": [ANY], "nonResourceURLs": [ANY]},
)


def _among(value: str, listed: Sequence[str] | None) -> bool:
    return listed is not None and (value in listed or ANY in listed)


def _matches_path(pattern: str, path: str) -> bool:
    return path.startswith(pattern.rstrip(ANY)) if pattern.endswith(ANY) else path == pattern


def permits(rule: Object, asked: Attributes) -> bool:
    if not _among(asked.verb, rule.get("verbs")):
        return False
    if asked.path is not None:
        return any(_matches_path(each, asked.path) for each in rule.get("nonResourceURLs", ()))
    resources, names = rule.get("resources", ()), rule.get("resourceNames")
    return (
        _among(asked.group, rule.get("apiGroups"))
        and (not names or asked.name in names)
        and (
            _among(asked.full_resource, resources)
            or (asked.subresource != "" and f"{ANY}/{asked.subresource}" in resources)
        )
    )


def _single_rights(rule: Object) -> Iterator[tuple[Attributes, bool]]:
    """Each thing that `rule` grants, and whether it grants that for one name only.

    A wildcard stays as it is, since only another wildcard permits it.
    """
    verbs, names = rule.get("verbs") or (), rule.get("resourceNames")
    for group, full, verb in product(rule.get("apiGroups", ()), rule.get("resources", ()), verbs):
        resource, _, subresource = full.partition("/")
        for name in names or ("",):
            asked = Attributes(
                verb, group, resource if subresource else full, subresource, "", name
            )
            yield asked, bool(names)
    for path, verb in product(rule.get("nonResourceURLs", ()), verbs):
        yield Attributes(verb, path=path), False


def is_too_wide(rules: Iterable[Object]) -> bool:
    """The rights in a rule are the product of its lists, and each is checked on its own."""
    return any(islice(chain.from_iterable(map(_single_rights, rules)), MOST_RIGHTS, None))


def not_covered(held: Sequence[Object], wanted: Iterable[Object]) -> list[Object]:
    """Rules for what `wanted` grants beyond `held`, with the verbs on each resource together."""
    for_any_name = [rule for rule in held if not rule.get("resourceNames")]
    missing: dict[tuple[Attributes, bool], list[str]] = {}
    for rule in wanted:
        for right, named in _single_rights(rule):
            if not any(permits(each, right) for each in (held if named else for_any_name)):
                target = right._replace(verb="") if right.path is None else right
                missing.setdefault((target, named), []).append(right.verb)
    return [_rule(target, named, verbs) for (target, named), verbs in missing.items()]


def _rule(target: Attributes, named: bool, verbs: list[str]) -> Object:
    if target.path is not None:
        return {"nonResourceURLs": [target.path], "verbs": [target.verb]}
    names = {"resourceNames": [target.name]} if named else {}
    resource = {"apiGroups": [target.group], "resources": [target.full_resource]}
    return {**resource, **names, "verbs": verbs}


def quoted_list(texts: Iterable[str]) -> str:
    return f"[{' '.join(map(quote, texts))}]"


def describe(rule: Object) -> str:
    """A rule as the refusal of an escalation shows it."""
    parts = (
        f"{'APIGroups' if key == 'apiGroups' else key[0].upper() + key[1:]}:{quoted_list(values)}"
        for key, values in rule.items()
    )
    return f"{{{', '.join(parts)}}}"
