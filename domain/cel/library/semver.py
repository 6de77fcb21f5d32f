"""Semantic versions."""

from collections.abc import Iterator
from string import ascii_letters, digits

from ...objects.wording import quote
from ..values import MAX_UINT, CelError, Opaque
from .overloads import Function, Overload, comparisons, one_pass, reading, succeeds

_PARTS = ("major", "minor", "patch")
_ALLOWED = f"{ascii_letters}{digits}-"


class Semver(Opaque):
    """Its key sorts by precedence: three numbers, whether it is a release, its pre-release."""

    __slots__ = ()
    type_name = "kubernetes.Semver"


def _number(text: str, subject: str) -> int:
    if len(text) > 1 and text[0] == "0":
        raise CelError(f"{subject} must not contain leading zeroes {quote(text)}")
    if not text or len(text) > 20 or int(text) > MAX_UINT:
        fault = "value out of range" if text else "invalid syntax"
        raise CelError(f"strconv.ParseUint: parsing {quote(text)}: {fault}")
    return int(text)


def _core(text: str, part: str) -> int:
    if text.strip(digits):
        raise CelError(f"Invalid character(s) found in {part} number {quote(text)}")
    return _number(text, f"{part.capitalize()} number")


def _identifier(text: str, part: str) -> str:
    if not text:
        raise CelError(f"{part.capitalize()} is empty")
    if text.strip(_ALLOWED):
        raise CelError(f"Invalid character(s) found in {part} {quote(text)}")
    return text


def _pre_release(text: str) -> tuple[bool, int | str]:
    if _identifier(text, "prerelease").strip(digits):
        return True, text
    return False, _number(text, "Numeric PreRelease version")


def _normalized(text: str) -> str:
    """Without a `v` or leading zeros, and with a minor and a patch number."""
    parts = []
    for part in text.removeprefix("v").split(".", 2):
        bare = part.lstrip("0")
        parts.append(part if len(part) < 2 else bare if bare[:1].isdigit() else f"0{bare}")
    if len(parts) < 3 and ("+" in parts[-1] or "-" in parts[-1]):
        raise CelError("short version cannot contain PreRelease/Build meta data")
    return ".".join([*parts, "0", "0"][:3])


def _semver(text: str, normalize: bool = False) -> Semver:
    text = _normalized(text) if normalize else text
    if text.count(".") < 2:
        raise CelError("No Major.Minor.Patch elements found" if text else "Version string empty")
    major, minor, rest = text.split(".", 2)
    rest, plus, build = rest.partition("+")
    patch, dash, early = rest.partition("-")
    numbers = tuple(map(_core, (major, minor, patch), _PARTS))
    pre_release = tuple(map(_pre_release, early.split("."))) if dash else ()
    for each in build.split(".") if plus else ():
        _identifier(each, "build meta data")
    return Semver((*numbers, not dash, pre_release))


def _part(position: int) -> Function:
    return lambda version: (version.key[position] + 2**63) % 2**64 - 2**63


def overloads() -> Iterator[Overload]:
    for params in ("string", "string, bool"):
        yield Overload(f"semver: {params} -> Semver", _semver, reading, one_pass)
        yield Overload(f"isSemver: {params} -> bool", succeeds(_semver), reading, one_pass)
    for position, name in enumerate(_PARTS):
        yield Overload(f".{name}: Semver -> int", _part(position))
    yield from comparisons("Semver", lambda version: version.key)
