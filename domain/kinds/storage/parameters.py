"""The free-form parameters that a class hands to its driver."""

from collections.abc import Mapping

from ...objects import names
from ...objects.field_errors import Errors, invalid, too_long
from ...objects.metadata import annotations_size
from ..checks import required_name

MOST_BYTES = 256 * 1024
_MOST_PARAMETERS = 512


def validate_provisioner(name: str, path: str) -> Errors:
    return required_name(path, name.lower(), names.qualified_name)


def validate_parameters(parameters: Mapping[str, str]) -> Errors:
    if len(parameters) > _MOST_PARAMETERS:
        yield too_long("parameters", _MOST_PARAMETERS)
        return
    if "" in parameters:
        yield invalid("parameters", "", "field can not be empty.")
    if annotations_size(parameters) > MOST_BYTES:
        yield too_long("parameters", MOST_BYTES)
