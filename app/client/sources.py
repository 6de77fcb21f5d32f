"""What `apply` is given, as a list of objects in the order in which they can be applied."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...domain.json_types import Object
from ...domain.objects.paths import dig

if TYPE_CHECKING:
    from ...domain.codec.manifests import Manifest, Unreadable

_DEFINITION = ("apiextensions.k8s.io/v1", "CustomResourceDefinition")
_FIRST = {_DEFINITION, ("v1", "Namespace")}


def is_definition(obj: Object) -> bool:
    return (obj["apiVersion"], obj["kind"]) == _DEFINITION


def goes_first(obj: Object) -> bool:
    return (obj["apiVersion"], obj["kind"]) in _FIRST


def objects_read(found: "Iterable[Manifest | Unreadable]", source: str) -> list[Object]:
    from ...domain.codec.manifests import Manifest

    found = list(found)
    if problems := [str(each) for each in found if not isinstance(each, Manifest)]:
        raise ValueError("\n".join(problems))
    if not found:
        raise ValueError(f"{source} holds no manifest")
    return [each.object for each in found if isinstance(each, Manifest)]


def objects_in_text(text: str | bytes) -> list[Object]:
    from ...domain.codec.manifests import parse_manifests

    try:
        return objects_read(parse_manifests(text, "<text>"), "the text")
    except ValueError as error:
        if isinstance(text, bytes) or "\n" in text.strip() or text.lstrip().startswith(("{", "[")):
            raise
        raise ValueError(
            f"{text!r} is no manifest; for a file or folder, pass Path({text!r})"
        ) from error


def objects_given(obj: Object) -> list[Object]:
    """The object, or the items of a `List`."""
    is_list = str(obj.get("kind")).endswith("List") and "items" in obj
    return list(obj["items"] or ()) if is_list else [obj]


def in_order(objects: Iterable[Object]) -> list[Object]:
    """Definitions and namespaces first. Nothing is applied if one object cannot be addressed."""
    objects = list(objects)
    for number, obj in enumerate(objects, 1):
        for path in (("apiVersion",), ("kind",), ("metadata", "name")):
            if not isinstance(dig(obj, *path), str) or not dig(obj, *path):
                raise ValueError(
                    f"object {number} ({obj.get('kind', 'no kind')}) needs {'.'.join(path)}"
                )
    return sorted(objects, key=lambda obj: not goes_first(obj))
