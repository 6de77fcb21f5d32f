"""The functions and operators that expressions may call. Each module is a table of overloads."""

from collections.abc import Iterable
from functools import cache

from . import (
    authorizer,
    conversions,
    formatting,
    lists,
    named_formats,
    network,
    operators,
    optionals,
    quantities,
    regex,
    semver,
    strings,
    times,
    urls,
)
from .overloads import Dispatch, Overload

_MODULES = (
    operators, conversions, times, optionals, strings, formatting, lists, regex, urls, quantities,
    network, named_formats, semver, authorizer,
)  # fmt: skip


class Library(dict[str, list[Overload]]):
    def __init__(self, overloads: Iterable[Overload]) -> None:
        self._dispatches: dict[tuple[Overload, ...], Dispatch] = {}
        for overload in overloads:
            self.setdefault(overload.name, []).append(overload)

    def dispatch(self, name: str, candidates: tuple[Overload, ...]) -> Dispatch:
        return self._dispatches.setdefault(candidates, Dispatch(self[name], candidates))


@cache
def load_library(stored: bool) -> Library:
    overloads = [overload for module in _MODULES for overload in module.overloads()]
    return Library([*overloads, *lists.extensions()] if stored else overloads)
