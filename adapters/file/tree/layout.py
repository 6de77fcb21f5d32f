"""Where an object's file lies. No two objects share one, on Linux, macOS or Windows."""

import re
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import unquote

from ....ports.journal import Key

SUFFIX = ".yaml"
LONGEST_FILE_NAME = 255
_CORE = "core"
_KEPT_OF_A_LONG_NAME, _HASH_DIGITS = 180, 32
_DEVICE = r"(?=(?:con|prn|aux|nul|com[0-9]|lpt[0-9])(?:\.|\Z))"
_UNSAFE = re.compile(rf"[^a-z0-9._-]|\A\.|\A{_DEVICE}.")
_SHORTENED = re.compile(rf".*~[0-9a-f]{{{_HASH_DIGITS}}}")


class Place(NamedTuple):
    """What a path says of its object."""

    key: Key
    api_version: str


def _percents(found: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode())


def _folder_name(name: str) -> str:
    escaped = _UNSAFE.sub(_percents, name)
    return escaped[:-1] + "%2E" if escaped.endswith(".") else escaped


def shortened(name: str) -> str:
    """A file name that no other name has, and that fits."""
    digest = sha256(name.encode()).hexdigest()[:_HASH_DIGITS]
    return f"{_UNSAFE.sub(_percents, name)[:_KEPT_OF_A_LONG_NAME]}~{digest}{SUFFIX}"


def is_shortened(name: str) -> bool:
    return "~" in name and _SHORTENED.fullmatch(name) is not None


def file_name(name: str) -> str:
    whole = _UNSAFE.sub(_percents, name) + SUFFIX
    return whole if len(whole) <= LONGEST_FILE_NAME else shortened(name)


def path_of(key: Key, api_version: str) -> str:
    version = api_version.rpartition("/")[2]
    if not (version and key.plural and key.name):
        raise ValueError(f"{key} in version {version!r} has no place in a tree")
    group = "%63ore" if key.group == _CORE else _folder_name(key.group) or _CORE
    below = (version, key.plural, key.namespace)
    return "/".join((group, *(_folder_name(name) for name in below if name), file_name(key.name)))


def place_of(path: str) -> Place:
    """`path` is relative, with four or five parts. A shortened name is left as it is."""
    parts = path.removesuffix(SUFFIX).split("/")
    group, version, plural, *rest = map(unquote, parts) if "%" in path else parts
    group = "" if parts[0] == _CORE else group
    key = Key(group, plural, rest[0] if len(rest) == 2 else "", rest[-1])
    return Place(key, f"{group}/{version}" if group else version)
