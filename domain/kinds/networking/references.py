"""References to an object of any kind, by group, kind and name."""

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors
from ..checks import named, required_name


def validate_typed_reference(path: str, reference: Object) -> Errors:
    yield from named(f"{path}.apiGroup", reference.get("apiGroup"), names.dns_subdomain)
    for key in ("kind", "name"):
        yield from required_name(f"{path}.{key}", reference[key], names.path_segment)
