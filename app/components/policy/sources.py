"""Where a `Reviewer` gets what policies ask for. Every method is safe from any thread."""

from typing import Protocol

from ....domain.json_types import Object
from ....domain.policy.needs import HttpCall, HttpReply, Lookup


class ObjectReader(Protocol):
    """Both methods raise `Unavailable` for an unknown kind or a failed read."""

    def is_namespaced(self, api_version: str, kind: str, /) -> bool:
        """Must read no object of the kind: confinement is judged on the answer."""

    def find(self, lookup: Lookup, /) -> Object | None:
        """With its apiVersion and kind. It is never changed, so it may be a cache's own."""


class HttpCaller(Protocol):
    """Both methods raise `Unavailable`, in words that hold no credential."""

    def check(self, url: str, /, *, confined: bool) -> None:
        """Raise if the text of `url` already shows that it may not be called. Does no I/O."""

    def call(self, call: HttpCall, /) -> HttpReply:
        """The last reply, whatever its status, within the limits and confinement."""
