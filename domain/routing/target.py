"""A request's target, taken apart."""

from typing import TypeAlias
from urllib.parse import unquote, unquote_plus

Query: TypeAlias = dict[str, list[str]]


def split_target(target: str) -> tuple[str, Query]:
    """The decoded path, and every value of each query parameter."""
    path, _, text = target.partition("?")
    query: Query = {}
    decode = unquote_plus if "%" in text or "+" in text else str
    for pair in text.split("&") if text else ():
        key, _, value = pair.partition("=")
        query.setdefault(decode(key), []).append(decode(value))
    return unquote(path), query


def first(query: Query, key: str) -> str:
    return query[key][0] if key in query else ""


def flag(query: Query, key: str) -> bool:
    """A parameter that is present counts as true unless it says `0` or `false`."""
    return key in query and query[key][0].lower() not in ("0", "false")


def api_version_of(path: str) -> str | None:
    """The group version under whose prefix `path` lies."""
    parts = path.split("/", 4)
    if len(parts) > 2 and parts[1] == "api" and parts[2]:
        return parts[2]
    if len(parts) > 3 and parts[1] == "apis" and parts[3]:
        return f"{parts[2]}/{parts[3]}"
    return None


def prefix_of(api_version: str) -> str:
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
