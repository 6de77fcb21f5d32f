"""What may be a key of a ConfigMap or a Secret, each of which can become a file's name."""

import re

from ...objects.names import at_most, pattern_message

_KEY = "[-._a-zA-Z0-9]+"
_is_key = re.compile(_KEY).fullmatch


def config_key(text: str) -> list[str]:
    """A `NameRule`."""
    problems = at_most(text, 253)
    if not _is_key(text):
        rule = "a valid config key must consist of alphanumeric characters, '-', '_' or '.'"
        problems.append(pattern_message(rule, _KEY, "key.name", "KEY_NAME", "key-name"))
    if text in (".", ".."):
        problems.append(f"must not be '{text}'")
    elif text.startswith(".."):
        problems.append("must not start with '..'")
    return problems
