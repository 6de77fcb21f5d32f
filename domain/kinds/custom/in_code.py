"""A resource that a program defines: its names, the definition that it stands for, its verdicts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import FieldError
from ...schema.bounds import NO_PATH
from ...schema.extensions import kind_problems
from ...schema.keywords import PRESERVE

VERBS = ("create", "delete", "deletecollection", "get", "list", "patch", "update", "watch")
# The verb that each method is discovered and authorized as.
METHODS = {
    "DELETE": "delete",
    "GET": "get",
    "HEAD": "get",
    "OPTIONS": "",
    "PATCH": "patch",
    "POST": "create",
    "PUT": "update",
}
ANYTHING = {"type": "object", PRESERVE: True}

_WORDS_OF_PATHS = ("namespaces", "proxy", "watch")
_STANDARD_SUBRESOURCES = {"status": "use status=True", "scale": "only a definition can have it"}
_ALWAYS_SELECTABLE = ("metadata.name", "metadata.namespace")
_RIVALS = (("plural", "singular", "shortNames"), ("kind", "listKind"))
_REASONS = {
    "Forbidden": "FieldValueForbidden",
    "Required value": "FieldValueRequired",
    "Unsupported value": "FieldValueNotSupported",
    "Duplicate value": "FieldValueDuplicate",
    "Not found": "FieldValueNotFound",
    "Too long": "FieldValueTooLong",
    "Too many": "FieldValueTooMany",
}


class Outline(NamedTuple):
    """All that clients can learn about a resource, but for its schema."""

    api_version: str
    names: Object  # as in a definition
    namespaced: bool
    verbs: Sequence[str]
    status: bool
    selectable: Sequence[str]
    subresources: Mapping[str, Sequence[str]]  # the methods of each

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def resource(self) -> str:
        return f"{self.names['plural']}.{self.group}"


def problems(outline: Outline) -> Iterator[str]:
    yield from _group_version_problems(outline)
    yield from _name_problems(outline.names)
    if not outline.verbs or not set(outline.verbs) <= set(VERBS):
        yield f"verbs are some of {', '.join(VERBS)}, not {list(outline.verbs)}"
    for label in outline.selectable:
        if label in _ALWAYS_SELECTABLE:
            yield f"the field {label!r} can be selected already"
        elif not label or any(each in ",=!\\" or each.isspace() for each in label):
            yield f"the field {label!r} cannot be written in a selector"
    for name in outline.subresources:
        if "/" in name:
            yield f"'{outline.names['plural']}/{name}' has too many parts: two are the most"
        elif name in _STANDARD_SUBRESOURCES:
            yield f"the subresource {name!r} is a standard one: {_STANDARD_SUBRESOURCES[name]}"
        else:
            yield from _label_problems("subresource", name)


def _label_problems(what: str, name: str) -> Iterator[str]:
    return (f"the {what} {name!r} is invalid: {why}" for why in names.dns1035_label(name))


def _group_version_problems(outline: Outline) -> Iterator[str]:
    if "." not in outline.group or names.dns_subdomain(outline.group):
        yield (
            "api_version is like 'example.com/v1', with a domain of your own for its group, "
            f"not {outline.api_version!r}"
        )
    else:
        yield from _label_problems("version", outline.api_version.rpartition("/")[2])


def _name_problems(given: Object) -> Iterator[str]:
    plural, kind = given["plural"], given["kind"]
    if "/" in plural:
        yield f"the plural {plural!r} has too many parts: use status=True or subresources="
    elif plural in _WORDS_OF_PATHS:
        yield f"the plural {plural!r} has a meaning of its own in a path"
    else:
        yield from _label_problems("plural", plural)
    yield from (f"the kind {kind!r} is invalid: {why}" for why in kind_problems(kind))
    if given["singular"] != kind.lower():
        yield from _label_problems("singular", given["singular"])
    for key, what in (("shortNames", "short name"), ("categories", "category")):
        for name in given.get(key, ()):
            yield from _label_problems(what, name)


def definition_of(outline: Outline, schema: Object, uid: str) -> Object:
    """The established CustomResourceDefinition that the resource behaves like."""
    version = {
        "name": outline.api_version.rpartition("/")[2],
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": schema},
        "subresources": {"status": {}} if outline.status else {},
    }
    if outline.selectable:
        version["selectableFields"] = [{"jsonPath": f".{label}"} for label in outline.selectable]
    return {
        "metadata": {"name": outline.resource, "uid": uid, "generation": 1},
        "spec": {
            "group": outline.group,
            "scope": "Namespaced" if outline.namespaced else "Cluster",
            "names": outline.names,
            "versions": [version],
            "conversion": {"strategy": "None"},
        },
        "status": {"acceptedNames": outline.names},
    }


def narrowed_entries(outline: Outline, entries: Sequence[Object]) -> list[Object]:
    """The discovery entries of the resource, from those of its definition."""
    own, *standard = entries
    custom = [
        {
            "name": f"{own['name']}/{name}",
            "singularName": "",
            "namespaced": own["namespaced"],
            "kind": own["kind"],
            "verbs": sorted({METHODS[method] for method in methods} - {""}),
        }
        for name, methods in outline.subresources.items()
    ]
    return [own | {"verbs": sorted(set(outline.verbs))}, *standard, *custom]


def _names_at(given: Object, keys: Sequence[str]) -> list[str]:
    found = (given.get(key) or [] for key in keys)
    return [name for value in found for name in ([value] if isinstance(value, str) else value)]


def shared_names(one: Object, other: Object) -> list[str]:
    """The names of `one` that it cannot have in the same group as `other`."""
    taken = ((keys, _names_at(other, keys)) for keys in _RIVALS)
    shared = (name for keys, theirs in taken for name in _names_at(one, keys) if name in theirs)
    return list(dict.fromkeys(shared))


def cause_in(text: str) -> FieldError:
    """From a problem as Kubernetes words it, such as `spec: Forbidden: spec is immutable`."""
    field, colon, message = text.partition(": ")
    if not colon or not field or " " in field or field in _REASONS:
        field, message = NO_PATH, text
    return FieldError(_REASONS.get(message.partition(":")[0], "FieldValueInvalid"), field, message)
