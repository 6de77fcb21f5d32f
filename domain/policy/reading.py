"""A policy object, read once: pruned, typed and checked, so that evaluation can trust it."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from attrs import frozen

from ..json_types import Json, Object
from ..objects.field_errors import FieldError, forbidden, required
from ..objects.paths import dig
from ..schema.constraints import Constraints
from ..schema.reading import Reader, read
from ..schema.structural import structural_reader
from . import faults, requests
from .definitions import spec_schema
from .kinds import KINDS, Kind
from .masking import masked
from .needs import Asking, Credentials, CueCheck, Reach, Scope, Unavailable
from .references import OWN_NAMESPACE_ONLY
from .selectors import Selector, read_selector

Identity: TypeAlias = tuple[str, str, str]

_REFERENCES = (
    ("overriders", "template", "valueRef"),
    ("template", "condition", "dataRef"),
    ("template", "condition", "valueRef"),
)
_CUE = (("overriders", "cue"), ("cue",))


class Rule(NamedTuple):
    path: str  # in the policy
    operations: Sequence[str]
    body: Object  # what holds `template` and `cue`: the overriders, or a validate rule itself
    masked: Object


class Doubt(NamedTuple):
    """Something that only the application can confirm about a field of the policy."""

    path: str
    need: CueCheck | Reach | Scope


@frozen(eq=False)
class Policy:
    kind: str
    namespace: str
    name: str  # NAMESPACE/NAME, if it is namespaced
    spec: Json  # as given
    selectors: Sequence[Selector]
    faults: Sequence[FieldError]  # with any of these, it has no rules
    unknown_fields: Sequence[str] = ()
    rules: Sequence[Rule] = ()
    doubts: Sequence[Doubt] = ()
    credentials: Sequence[Credentials] = ()


@cache
def _schema(kind: Kind) -> tuple[Reader, Constraints]:
    schema = spec_schema(kind)
    return structural_reader(schema, lambda value, _: value, resource=False), Constraints(schema)


def identity_of(obj: Object) -> Identity:
    """The kind, namespace and name of a policy object."""
    kind, metadata = obj["kind"], obj["metadata"] if type(obj.get("metadata")) is dict else {}
    name = str(metadata.get("name") or "")
    if not KINDS[kind].namespaced:
        return kind, "", name
    namespace = str(metadata.get("namespace") or "default")
    return kind, namespace, f"{namespace}/{name}"


def read_policy(obj: Object) -> Policy:
    """`obj` is of one of the three kinds; all else about it may be wrong."""
    kind, given, identity = KINDS[obj["kind"]], obj.get("spec"), identity_of(obj)
    if given is None:
        return Policy(*identity, given, [], [required("spec")])
    reader, constraints = _schema(kind)
    spec, unknown, _ = read(reader, given).unwrap()
    unknown = [f"spec.{path}" for path in unknown]
    home = identity[1]
    selectors = _selectors(kind, dig(spec, "resourceSelectors"))
    if errors := constraints.errors(spec, path="spec") or list(_faults(spec, kind, home)):
        return Policy(*identity, given, selectors, errors, unknown)
    rules = list(faults.each_of(spec, kind.rules, "spec"))
    references = [found for each in rules for found in _found(*each, _REFERENCES)]
    doubts = [Doubt(at, CueCheck(text)) for r in rules for text, at in _found(*r, _CUE) if text]
    doubts += [doubt for each in references for doubt in _doubts(*each, confined=bool(home))]
    calls = [reference["http"] for reference, _ in references if reference["from"] == "http"]
    logins = [login for http in calls if (login := requests.credentials_of(http, bool(home)))]
    read_rules = [_rule(*each) for each in rules]
    return Policy(*identity, given, selectors, (), unknown, read_rules, doubts, logins)


def _found(rule: Object, path: str, places: Sequence[Sequence[str]]) -> Iterator[tuple[Json, str]]:
    for place in places:
        if (value := dig(rule, *place)) is not None:
            yield value, ".".join((path, *place))


def _faults(spec: Object, kind: Kind, home: str) -> Iterator[FieldError]:
    for selector, path in faults.each_of(spec, "resourceSelectors", "spec"):
        yield from faults.selector_faults(selector, path)
    for rule, path in faults.each_of(spec, kind.rules, "spec"):
        yield from faults.rule_faults(rule, path)
        for reference, at in _found(rule, path, _REFERENCES):
            yield from faults.reference_faults(reference, at, home)


def _selectors(kind: Kind, given: Json) -> list[Selector]:
    """A faulty selector is widened to the parts that can be read, so that its policy fails."""
    if not given or type(given) is not list:
        return [Selector()]
    selectors, constraints = [], _selector_constraints(kind)
    for each in given:
        if constraints.errors(each) or any(faults.selector_faults(each, "")):
            each = {k: str(dig(each, k) or "") for k in ("apiVersion", "kind", "namespace", "name")}
        selectors.append(read_selector(each))
    return selectors


@cache
def _selector_constraints(kind: Kind) -> Constraints:
    return Constraints(spec_schema(kind)["properties"]["resourceSelectors"]["items"])


def _rule(rule: Object, path: str) -> Rule:
    named = [target for target in rule.get("targetOperations", ()) if target != "*"]
    operations = named or faults.TARGETS
    if "overriders" in rule:
        return Rule(
            f"{path}.overriders", operations, rule["overriders"], masked(rule["overriders"])
        )
    return Rule(path, operations, rule, {})


def _doubts(reference: Object, path: str, *, confined: bool) -> Iterator[Doubt]:
    if reference["from"] == "k8s" and confined:
        other = reference["k8s"]
        yield Doubt(f"{path}.k8s.kind", Scope(other["apiVersion"], other["kind"]))
    if reference["from"] == "http":
        if origin := requests.origin_of(reference["http"]["url"]):
            yield Doubt(f"{path}.http.url", Reach(origin, confined))
        if login := requests.credentials_of(reference["http"], confined):
            yield Doubt(f"{path}.http.auth.authUrl", Reach(login.url, confined))


def all_faults(policy: Policy) -> Asking[list[FieldError]]:
    """Why the policy is invalid; nothing if it is valid."""
    errors = list(policy.faults)
    for path, need in policy.doubts:
        try:
            if (yield need) is False:
                errors.append(forbidden(path, f"{OWN_NAMESPACE_ONLY}, and no cluster-scoped one"))
        except Unavailable as cause:
            if isinstance(need, CueCheck):
                errors.append(FieldError("FieldValueInvalid", path, f"Invalid value: {cause}"))
            elif isinstance(need, Reach):  # an unknown kind, though, may be defined later
                errors.append(forbidden(path, str(cause)))
    return errors
