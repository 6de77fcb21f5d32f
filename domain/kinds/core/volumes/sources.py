"""How a volume's one source is found and checked, and the pieces that checks are built from."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

from ....json_types import Object
from ....objects.field_errors import Errors, FieldError, forbidden, required

Check: TypeAlias = Callable[[Object, str], Errors]
"""From a struct and its path."""

RETIRED = {
    "cephfs": "deprecated in v1.28, non-functional in v1.31+",
    "photonPersistentDisk": "deprecated in v1.11, non-functional in v1.16+",
    "gitRepo": "deprecated in v1.11, and disabled by default in v1.33+",
    "scaleIO": "deprecated in v1.16, non-functional in v1.22+",
    "flocker": "deprecated in v1.22, non-functional in v1.25+",
    "storageos": "deprecated in v1.22, non-functional in v1.25+",
    "quobyte": "deprecated in v1.22, non-functional in v1.25+",
    "glusterfs": "deprecated in v1.25, non-functional in v1.26+",
    "rbd": "deprecated in v1.28, non-functional in v1.31+",
}


def retirement(key: str) -> str:
    """The warning about a source in `RETIRED`, from its field on."""
    return f"{'storageOS' if key == 'storageos' else key}: {RETIRED[key]}"


def needs(*keys: str) -> Check:
    return lambda source, path: [required(f"{path}.{key}") for key in keys if not source.get(key)]


def every(*checks: Check) -> Check:
    return lambda source, path: [error for check in checks for error in check(source, path)]


def within(key: str, check: Check) -> Check:
    """Applies `check` to an optional struct."""
    return lambda source, path: check(source[key], f"{path}.{key}") if key in source else ()


def one_source(
    holder: Object, path: str, checks: Mapping[str, Check], misspelled: Mapping[str, str]
) -> Iterator[FieldError]:
    """Check the source that comes first in `checks`, and refuse any other that `holder` has.

    `misspelled` has the names under which the server reports a surplus source.
    """
    present = [key for key in holder if key in checks]
    if not present:
        yield required(path, "must specify a volume type")
        return
    first, *surplus = present if len(present) == 1 else (key for key in checks if key in holder)
    reported = "persistentDisk" if first == "gcePersistentDisk" else first
    yield from checks[first](holder[first], f"{path}.{reported}")
    for key in surplus:
        detail = "may not specify more than 1 volume type"
        yield forbidden(f"{path}.{misspelled.get(key, key)}", detail)
