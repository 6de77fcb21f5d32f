"""Reading a value from the subject, its old state, another object or an HTTP reply."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..json_types import Json, Object
from ..objects import names
from ..objects.labels import LabelSelector, selector_from_object
from ..objects.paths import dig
from ..objects.wording import quote
from . import requests
from .needs import Asking, Lookup, Scope, Unavailable
from .outcomes import RuleError
from .paths import Filler, value_at
from .selectors import label_expressions

SOURCES = ("current", "old", "owner", "k8s", "http")
OWN_NAMESPACE_ONLY = "an OverridePolicy may read only objects of its own namespace"
NO_SECRETS = "an OverridePolicy may not read Secrets"


class Context(NamedTuple):
    subject: Object  # as changed so far
    old: Object | None
    home: str = ""  # the namespace to which the policy is confined, if it is


def resolve(reference: Object, context: Context) -> Asking[Json]:
    """The value, or None if it is absent."""
    try:
        source = yield from _source(reference, context)
        return value_at(source, reference.get("path", ""))
    except (RuleError, Unavailable) as error:
        raise RuleError(str(error), "prepare_cue_params_error") from None


def _source(reference: Object, context: Context) -> Asking[Json]:
    match reference["from"]:
        case "owner":
            return (yield from _owner(context))
        case "k8s":
            return (yield from _other_object(reference["k8s"], context))
        case "http":
            call = requests.of_reference(reference["http"], context.subject, bool(context.home))
            return call and requests.as_source((yield call))
    return context.subject if reference["from"] == "current" else context.old


def is_secret(api_version: str, kind: str) -> bool:
    return not api_version.rpartition("/")[0] and kind.lower() == "secret"


def _owner(context: Context) -> Asking[Object | None]:
    owner = value_at(context.subject, "/metadata/ownerReferences/0")
    if owner is None:
        return None
    api_version, kind, name = (dig(owner, key) for key in ("apiVersion", "kind", "name"))
    if not all(part and type(part) is str for part in (api_version, kind, name)):
        raise RuleError("the first owner reference lacks an apiVersion, a kind or a name")
    return (yield from _find(Lookup(api_version, kind, "", name), context))


def _other_object(given: Object, context: Context) -> Asking[Object | None]:
    filler = Filler(context.subject)
    namespace, name = (filler.fill(given.get(key, "")) for key in ("namespace", "name"))
    expressions = () if given.get("name") else label_expressions(given.get("labelSelector", {}))
    selector = _selector(expressions, filler.fill)
    # An empty text must not turn a name into a search, or a namespace into all of them.
    emptied = (given.get("name") and not name) or (given.get("namespace") and not namespace)
    if filler.lacks_a_field or emptied:
        return None
    lookup = Lookup(given["apiVersion"], given["kind"], namespace, name, selector)
    return (yield from _find(lookup, context))


def _selector(expressions: Iterable[Object], fill: Callable[[str], str]) -> LabelSelector:
    """No label has a value that is malformed, so such a value never gets to be selector syntax."""
    kept, is_hopeless = [], False
    for expression in expressions:
        given = expression.get("values", ())
        values = [value for value in map(fill, given) if not names.label_value(value)]
        if values or not given:
            kept.append(expression | {"values": values})
        else:
            is_hopeless |= expression["operator"] == "In"
    return selector_from_object(None if is_hopeless else {"matchExpressions": kept}).unwrap()


def _find(asked: Lookup, context: Context) -> Asking[Object | None]:
    if context.home and is_secret(asked.api_version, asked.kind):
        raise RuleError(NO_SECRETS)
    is_namespaced = yield Scope(asked.api_version, asked.kind)
    is_wide_search = not (context.home or asked.name or asked.namespace)
    namespace = ""
    if is_namespaced and not is_wide_search:
        namespace = asked.namespace or str(dig(context.subject, "metadata", "namespace") or "")
    if context.home and namespace != context.home:
        where = f"in {quote(namespace)}" if is_namespaced else "that is cluster-scoped"
        raise RuleError(f"{OWN_NAMESPACE_ONLY}, not a {asked.kind} {where}")
    if is_namespaced and not is_wide_search and names.dns_label(namespace):
        return None
    if names.path_segment(asked.name) or asked.selector.selects_nothing:
        return None
    return (yield Lookup(asked.api_version, asked.kind, namespace, asked.name, asked.selector))
