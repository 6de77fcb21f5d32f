"""Node selectors, by which pods, volumes and devices say where they can be."""

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import Errors, forbidden, invalid, invalid_each, required

_BAD_OPERATOR = "not a valid selector operator"


def validate_node_selector(selector: Object, path: str, *, any_value: bool = False) -> Errors:
    """`any_value` spares the values of expressions the rule for label values."""
    path = f"{path}.nodeSelectorTerms"
    terms = selector.get("nodeSelectorTerms") or ()
    if not terms:
        yield required(path, "must have at least one node selector term")
    for index, term in enumerate(terms):
        yield from validate_node_selector_term(term, f"{path}[{index}]", any_value=any_value)


def validate_node_selector_term(term: Object, path: str, *, any_value: bool = False) -> Errors:
    for index, expression in enumerate(term.get("matchExpressions", ())):
        yield from _expression(expression, f"{path}.matchExpressions[{index}]", any_value)
    for index, expression in enumerate(term.get("matchFields", ())):
        yield from _field_expression(expression, f"{path}.matchFields[{index}]")


def _expression(expression: Object, path: str, any_value: bool) -> Errors:
    key, operator, values = expression["key"], expression["operator"], expression.get("values", ())
    at = f"{path}.values"
    match operator:
        case "In" | "NotIn":
            if not values:
                yield required(at, "must be specified when `operator` is 'In' or 'NotIn'")
        case "Exists" | "DoesNotExist":
            if values:
                detail = "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"
                yield forbidden(at, detail)
        case "Gt" | "Lt":
            if len(values) != 1:
                yield required(at, "must be specified single value when `operator` is 'Lt' or 'Gt'")
        case _:
            yield invalid(f"{path}.operator", operator, _BAD_OPERATOR)
    yield from invalid_each(f"{path}.key", key, names.qualified_name(key))
    for index, value in enumerate(() if any_value else values):
        yield from invalid_each(f"{at}[{index}]", value, names.label_value(value))


def _field_expression(expression: Object, path: str) -> Errors:
    key, operator, values = expression["key"], expression["operator"], expression.get("values", ())
    if operator not in ("In", "NotIn"):
        yield invalid(f"{path}.operator", operator, _BAD_OPERATOR)
    elif len(values) != 1:
        detail = "must be only one value when `operator` is 'In' or 'NotIn' for node field selector"
        yield required(f"{path}.values", detail)
    if key != "metadata.name":
        yield invalid(f"{path}.key", key, "not a valid field selector key")
        return
    for index, value in enumerate(values):
        yield from invalid_each(f"{path}.values[{index}]", value, names.dns_subdomain(value))
