"""Kubernetes versions, in the order of Semantic Versioning, and constraints on them.

A vendor's mark is no part of a version: `v1.21.0-eks-4f47` is 1.21.0, while `1.21.0-rc.1` is less.
"""

import operator
import re
from collections.abc import Callable
from functools import total_ordering
from typing import NamedTuple, TypeAlias

from attrs import frozen
from returns.result import Failure, Result, Success

from ..json_types import Json
from ..objects.paths import dig

_NUMBERS = re.compile(r"[0-9]+(\.[0-9]+){0,2}")
_MOST_DIGITS = 20
_STAGE = re.compile(r"(alpha|beta|rc|snapshot)[0-9]*")
_TERM = re.compile(r"(>=|<=|==|!=|>|<|=|)\s*([^\s<>=!|]+)(?:\s+|$)")
_Test: TypeAlias = Callable[["Version", "Version"], bool]
_OPERATORS: dict[str, _Test] = {
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
    "!=": operator.ne,
}


def _rank(part: str) -> tuple[int, int, str]:
    """Numbers by value and before words."""
    if part.isascii() and part.isdigit():
        return 0, len(part.lstrip("0")), part.lstrip("0")
    return 1, 0, part


@total_ordering
@frozen(eq=False)
class Version:
    major: int
    minor: int = 0
    patch: int = 0
    prerelease: str = ""

    @classmethod
    def parse(cls, text: str) -> "Version":
        """Raises `ValueError` for text that is no version."""
        parsed = parse_version(text)
        if isinstance(parsed, Failure):
            raise ValueError(parsed.failure())
        return parsed.unwrap()

    def satisfies(self, constraint: str) -> bool:
        """Such as `>=1.21 <1.30 || 1.31.2`. Raises `ValueError` for one that is malformed."""
        parsed = parse_constraint(constraint)
        if isinstance(parsed, Failure):
            raise ValueError(parsed.failure())
        return parsed.unwrap().admits(self)

    def _key(self) -> tuple[object, ...]:
        stage = tuple(map(_rank, self.prerelease.split(".")))
        return self.major, self.minor, self.patch, not self.prerelease, stage

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Version) else NotImplemented

    def __lt__(self, other: "Version") -> bool:
        return self._key() < other._key() if isinstance(other, Version) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        stage = f"-{self.prerelease}" if self.prerelease else ""
        return f"{self.major}.{self.minor}.{self.patch}{stage}"


def parse_version(text: object) -> Result[Version, str]:
    if not isinstance(text, str):
        return Failure(f"{text!r} is no version: that is text, like 'v1.27.3'")
    bare = text.strip().removeprefix("v").partition("+")[0]
    release, _, suffix = bare.partition("-")
    numbers = [number.lstrip("0") for number in release.split(".")]
    if not _NUMBERS.fullmatch(release) or max(map(len, numbers)) > _MOST_DIGITS:
        return Failure(f"{text!r} is no version: that has one to three numbers, like v1.27.3")
    is_early = any(map(_STAGE.fullmatch, re.split("[.-]", suffix)))
    major, minor, patch = [*(int(number or 0) for number in numbers), 0, 0][:3]
    return Success(Version(major, minor, patch, suffix.rstrip() if is_early else ""))


def server_version(info: Json) -> Result[Version, str]:
    """From the body of `/version`. A build without a stamp calls itself 0.0.0."""
    stamped = parse_version(dig(info, "gitVersion")).value_or(None)
    if stamped and (stamped.major, stamped.minor, stamped.patch) != (0, 0, 0):
        return Success(stamped)
    major, minor = dig(info, "major"), dig(info, "minor")
    return parse_version(f"{major}.{minor}" if major and minor else "").alt(
        lambda _: f"cannot parse k8s server version from {str(info)[:500]}"
    )


class Constraint(NamedTuple):
    alternatives: tuple[tuple[tuple[_Test, Version], ...], ...]

    def admits(self, version: Version) -> bool:
        return any(
            all(test(version, bound) for test, bound in terms) for terms in self.alternatives
        )


def _terms(text: str) -> tuple[tuple[_Test, Version], ...]:
    """None at all if one is malformed."""
    terms, position = [], 0
    while position < len(text):
        term = _TERM.match(text, position)
        if not term or not (bound := parse_version(term[2]).value_or(None)):
            return ()
        terms.append((_OPERATORS.get(term[1], operator.eq), bound))
        position = term.end()
    return tuple(terms)


def parse_constraint(text: object) -> Result[Constraint, str]:
    parts = text.split("||") if isinstance(text, str) else [""]
    alternatives = tuple(_terms(part.strip()) for part in parts)
    if not all(alternatives):
        return Failure(f"{text!r} is no constraint: that is like '>=1.21 <1.30 || 1.31.2'")
    return Success(Constraint(alternatives))
