"""What makes a well-typed policy invalid, as far as its own text shows."""

from collections.abc import Iterable, Iterator

from ..json_types import Object
from ..kinds.core.pods.tolerations import validate_tolerations
from ..objects import names
from ..objects.durations import parse_duration
from ..objects.field_errors import (
    Errors,
    forbidden,
    invalid,
    invalid_each,
    non_negative,
    not_supported,
    required,
)
from . import conditions, origins, references, requests, selectors, templates
from .patches import OPERATIONS
from .paths import has_placeholder
from .values import constant_field, decimal, factor

TARGETS = ("CREATE", "UPDATE", "DELETE", "CONNECT")
_ON_A_CONTAINER = ("resourceRequirements", "resourceOversell")


def each_of(holder: Object, key: str, path: str) -> Iterator[tuple[Object, str]]:
    for index, item in enumerate(holder.get(key, ())):
        yield item, f"{path}.{key}[{index}]"


def _needed(holder: Object, key: str, path: str) -> Errors:
    return [] if holder.get(key, "") != "" else [required(f"{path}.{key}")]


def _choice(
    holder: Object, key: str, path: str, choices: Iterable[str], default: str = ""
) -> Errors:
    value = holder.get(key) or default
    if not value:
        return [required(f"{path}.{key}")]
    return [] if value in choices else [not_supported(f"{path}.{key}", value, choices)]


def selector_faults(selector: Object, path: str, *, placeholders: bool = False) -> Errors:
    yield from _needed(selector, "apiVersion", path)
    yield from _needed(selector, "kind", path)
    labels, at = selector.get("labelSelector", {}), f"{path}.labelSelector"
    for key, value in labels.get("matchLabels", {}).items():
        yield from _label(key, [value], f"{at}.matchLabels", placeholders)
    for each, place in each_of(labels, "matchExpressions", at):
        yield from _choice(each, "operator", place, selectors.OPERATORS)
        yield from _label(each["key"], each.get("values", ()), place, placeholders)
        if each["operator"] in ("In", "NotIn") and not each.get("values"):
            yield required(f"{place}.values", "In and NotIn need a value")
        if each["operator"] in ("Exists", "DoesNotExist") and each.get("values"):
            yield forbidden(f"{place}.values", "Exists and DoesNotExist take no value")
    fields = selector.get("fieldSelector", {})
    for each, place in each_of(fields, "matchExpressions", f"{path}.fieldSelector"):
        yield from _choice(each, "operator", place, selectors.OPERATORS)


def _label(key: str, values: Iterable[str], path: str, placeholders: bool) -> Errors:
    yield from invalid_each(path, key, names.qualified_name(key))
    for value in values:
        if not (placeholders and has_placeholder(value)):
            yield from invalid_each(path, value, names.label_value(value))


def rule_faults(rule: Object, path: str) -> Errors:
    """Of either kind of rule, but for the insides of its references."""
    targets = rule.get("targetOperations", [])
    for index, target in enumerate(targets):
        if target not in (*TARGETS, "*"):
            yield not_supported(f"{path}.targetOperations[{index}]", target, (*TARGETS, "*"))
    if "*" in targets and len(targets) > 1:
        yield invalid(f"{path}.targetOperations", targets, "* must stand alone")
    if "overriders" in rule:
        yield from _overriders(rule["overriders"], f"{path}.overriders")
    if (template := rule.get("template")) is not None:
        yield from _choice(template, "type", f"{path}.template", ["condition"])
        if "condition" in template:
            yield from _condition(template["condition"], f"{path}.template.condition")
        elif template.get("type") == "condition":
            yield required(f"{path}.template.condition")


def _overriders(overriders: Object, path: str) -> Errors:
    if "template" in overriders:
        yield from _template(overriders["template"], f"{path}.template")
    for patch, at in each_of(overriders, "plaintext", path):
        yield from _choice(patch, "op", at, OPERATIONS)
    claimed: dict[int, str] = {}
    for origin, at in each_of(overriders, "origin", path):
        yield from _origin(origin, at)
        type_, container = origin.get("type"), origin.get("containerCount", 0)
        if type_ in _ON_A_CONTAINER and claimed.setdefault(container, type_) != type_:
            why = "one rule cannot have resourceRequirements and resourceOversell for one container"
            yield invalid(f"{at}.containerCount", container, why)


def _template(template: Object, path: str) -> Errors:
    yield from _choice(template, "type", path, (*templates.KEYED, *templates.ON_PODS))
    yield from _choice(template, "operation", path, OPERATIONS)
    type_, removes = template.get("type"), template.get("operation") == "remove"
    if type_ in templates.KEYED:
        if constant_field(template.get("value", {})) != "stringMap":
            yield from _needed(template, "path", path)
        yield from _operand(template, path, is_needed=not removes)
    elif type_ in templates.ON_PODS:
        yield from _needed(template, type_, path)
    if type_ == "tolerations":
        yield from validate_tolerations(template.get(type_, ()), f"{path}.{type_}")
    if type_ == "resourcesOversell" and not removes:
        for name, text in template.get(type_, {}).items():
            number = decimal(text or "0")
            if number is None or not 0 <= number <= 1:
                yield invalid(f"{path}.{type_}.{name}", text, "must be a number from 0 to 1")


def _origin(origin: Object, path: str) -> Errors:
    yield from _choice(origin, "type", path, origins.TYPES)
    type_ = origin.get("type")
    replaces_only = type_ in origins.TYPES and type_ not in origins.MERGING
    yield from _choice(origin, "operation", path, ["replace"] if replaces_only else OPERATIONS)
    yield from non_negative(f"{path}.containerCount", origin.get("containerCount"))
    if type_ == "tolerations":
        yield from validate_tolerations(origin.get(type_, ()), f"{path}.{type_}")
    for side, factors in origin.get("resourcesOversell", {}).items():
        at = f"{path}.resourcesOversell.{side}"
        if side not in ("requests", "limits"):
            yield not_supported(at, side, ("requests", "limits"))
        for name, text in factors.items():
            if (decimal(text) or 0) <= 0:
                yield invalid(f"{at}.{name}", text, "must be a positive number")


def _operand(holder: Object, path: str, *, is_needed: bool) -> Errors:
    value = holder.get("value", {})
    name = constant_field(value)
    if name in ("float", "floatSlice"):
        for text in [value[name]] if name == "float" else value[name]:
            if decimal(text) is None:
                yield invalid(f"{path}.value.{name}", text, "must be a number")
    if is_needed and name is None and "valueRef" not in holder:
        yield required(f"{path}.value", "give value or valueRef")


def _condition(condition: Object, path: str) -> Errors:
    yield from _choice(condition, "cond", path, conditions.CONDS)
    yield from _choice(condition, "affectMode", path, ("reject", "allow"), default="reject")
    yield from _needed(condition, "dataRef", path)
    cond = condition.get("cond")
    compares = cond in conditions.CONDS and cond not in conditions.PRESENCE
    yield from _operand(condition, path, is_needed=compares)
    if "valueProcess" in condition:
        yield from _process(condition["valueProcess"], f"{path}.valueProcess")


def _process(process: Object, path: str) -> Errors:
    yield from _choice(process, "operation", path, conditions.ARITHMETIC)
    given, at = process.get("operationWith"), f"{path}.operationWith"
    if given is None:
        yield required(at)
    elif (number := factor(given)) is None:
        yield invalid(at, given, 'must be an integer, or a string such as "0.5" or "50%"')
    elif number == 0 and process.get("operation") == "/":
        yield invalid(at, given, "division by zero")


def reference_faults(reference: Object, path: str, home: str) -> Errors:
    """`home` is the namespace to which the policy is confined, if it is."""
    yield from _choice(reference, "from", path, references.SOURCES)
    source = reference.get("from")
    if source in ("k8s", "http") and source not in reference:
        yield required(f"{path}.{source}")
    elif source == "k8s":
        yield from _other_object(reference[source], f"{path}.k8s", home)
    elif source == "http":
        yield from _http(reference[source], f"{path}.http")


def _other_object(given: Object, path: str, home: str) -> Errors:
    yield from selector_faults(given, path, placeholders=True)
    namespace = given.get("namespace") or home
    if home and references.is_secret(given["apiVersion"], given["kind"]):
        yield forbidden(f"{path}.kind", references.NO_SECRETS)
    if home and namespace != home and not has_placeholder(namespace):
        yield forbidden(f"{path}.namespace", references.OWN_NAMESPACE_ONLY)


def _http(http: Object, path: str) -> Errors:
    yield from _needed(http, "url", path)
    yield from _choice(http, "method", path, requests.METHODS, default="GET")
    duration = http.get("auth", {}).get("expireDuration")
    if duration and parse_duration(duration).value_or(None) is None:
        yield invalid(f"{path}.auth.expireDuration", duration, "must be a duration such as 10m")
