"""Requests whose replies need not end."""

from .target import api_version_of, flag, prefix_of, split_target


def _below_prefix(path: str) -> list[str]:
    api_version = api_version_of(path)
    return path[len(prefix_of(api_version)) + 1 :].split("/") if api_version else [""]


def is_open_ended(target: str) -> bool:
    """A watch, in either spelling, or a log that is followed."""
    path, query = split_target(target)
    parts = _below_prefix(path)
    rest = parts[2:] if parts[0] == "namespaces" and len(parts) > 2 else parts
    if parts[0] == "watch" or (len(rest) > 2 and flag(query, "follow")):
        return True
    # The server ignores `watch` on the path of one object.
    return bool(rest[0]) and not any(rest[1:]) and flag(query, "watch")


def is_proxied(target: str) -> bool:
    """Whether a pod, a Service or a node answers in the server's place."""
    parts = _below_prefix(split_target(target)[0])
    return (parts[2:] if parts[0] == "namespaces" else parts)[2:3] == ["proxy"]
