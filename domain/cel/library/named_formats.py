"""`format.dns1123Label().validate(name)` and its kin."""

from collections.abc import Iterator
from functools import partial

from ...objects import names
from ...objects.wording import quote
from ...schema.formats import matches_format, parse_request_uri
from ..values import NONE, Opaque, Optional, traversal
from .overloads import Overload


class NamedFormat(Opaque):
    __slots__ = ()
    type_name = "kubernetes.NamedFormat"


def _schema_format(name: str, complaint: str) -> names.NameRule:
    return lambda text: [] if matches_format(name, text) else [complaint]


def _uri(text: str) -> list[str]:
    parsed = parse_request_uri(text)
    return [f"parse {quote(text)}: {parsed}"] if isinstance(parsed, str) else []


_RULES: dict[str, names.NameRule] = {
    "dns1123Label": names.dns_label,
    "dns1123Subdomain": names.dns_subdomain,
    "dns1035Label": names.dns1035_label,
    "qualifiedName": names.qualified_name,
    "dns1123LabelPrefix": partial(names.as_prefix, names.dns_label),
    "dns1123SubdomainPrefix": partial(names.as_prefix, names.dns_subdomain),
    "dns1035LabelPrefix": partial(names.as_prefix, names.dns1035_label),
    "labelValue": names.label_value,
    "uri": _uri,
    "uuid": _schema_format("uuid", "does not match the UUID format"),
    "byte": _schema_format("byte", "invalid base64"),
    "date": _schema_format("date", "invalid date"),
    "datetime": _schema_format("datetime", "invalid datetime"),
}


def _validate(named: NamedFormat, text: str) -> Optional:
    problems = _RULES[named.key](text)
    return Optional(problems) if problems else NONE


def overloads() -> Iterator[Overload]:
    for name in _RULES:
        yield Overload(f"format.{name}: -> NamedFormat", partial(NamedFormat, name))
    yield Overload(
        "format.named: string -> optional(NamedFormat)",
        lambda name: Optional(NamedFormat(name)) if name in _RULES else NONE,
    )
    yield Overload(
        ".validate: NamedFormat, string -> optional(list(string))",
        _validate,
        lambda _, text: traversal(len(text) + 1) * 8,
        lambda _, text: (traversal(text.most) * 32, None),
    )
