"""The shapes that names must have. Each rule returns the server's messages; none means valid."""

import re
from collections.abc import Callable
from typing import TypeAlias

NameRule: TypeAlias = Callable[[str], list[str]]

_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_SUBDOMAIN = rf"{_LABEL}(\.{_LABEL})*"
_LABEL_1035 = "[a-z]([-a-z0-9]*[a-z0-9])?"
_NAME_PART = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]"
_LABEL_VALUE = f"({_NAME_PART})?"

_is_label = re.compile(_LABEL).fullmatch
_is_subdomain = re.compile(_SUBDOMAIN).fullmatch
_is_name_part = re.compile(_NAME_PART).fullmatch

_ENDS = "must start and end with an alphanumeric character"
_NAME_CHARACTERS = f"consist of alphanumeric characters, '-', '_' or '.', and {_ENDS}"


def pattern_message(rule: str, pattern: str, *examples: str) -> str:
    """A rule in words, followed by examples and the expression behind it."""
    if not examples:
        return f"{rule} (regex used for validation is '{pattern}')"
    shown = " or ".join(f"'{example}', " for example in examples)
    return f"{rule} (e.g. {shown}regex used for validation is '{pattern}')"


def at_most(text: str, most: int) -> list[str]:
    size = len(text) if text.isascii() else len(text.encode())
    return [f"must be no more than {most} characters"] if size > most else []


def dns_label(text: str) -> list[str]:
    if _is_label(text):
        return [] if len(text) <= 63 else at_most(text, 63)
    problems = at_most(text, 63)
    if _is_subdomain(text):
        return [*problems, "must not contain dots"]
    rule = (
        "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', "
        f"and {_ENDS}"
    )
    return [*problems, pattern_message(rule, _LABEL, "my-name", "123-abc")]


def dns_subdomain(text: str) -> list[str]:
    if _is_subdomain(text):
        return [] if len(text) <= 253 else at_most(text, 253)
    problems = at_most(text, 253)
    rule = (
        "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, "
        f"'-' or '.', and {_ENDS}"
    )
    return [*problems, pattern_message(rule, _SUBDOMAIN, "example.com")]


def dns1035_label(text: str) -> list[str]:
    problems = at_most(text, 63)
    if _is_label(text) and text[0].isalpha():
        return problems
    rule = (
        "a DNS-1035 label must consist of lower case alphanumeric characters or '-', "
        "start with an alphabetic character, and end with an alphanumeric character"
    )
    return [*problems, pattern_message(rule, _LABEL_1035, "my-name", "abc-123")]


def _name_part_message() -> str:
    return pattern_message(f"must {_NAME_CHARACTERS}", _NAME_PART, "MyName", "my.name", "123-abc")


def qualified_name(text: str) -> list[str]:
    """A label key: a name with an optional DNS prefix."""
    prefix, slash, name = text.rpartition("/")
    if "/" in prefix:
        return [
            f"a qualified name {_name_part_message()} "
            "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')"
        ]
    problems = []
    if slash:
        faults = dns_subdomain(prefix) if prefix else ["must be non-empty"]
        problems += [f"prefix part {fault}" for fault in faults]
    faults = at_most(name, 63) if name else ["must be non-empty"]
    if not _is_name_part(name):
        faults.append(_name_part_message())
    return problems + [f"name part {fault}" for fault in faults] if faults else problems


def label_value(text: str) -> list[str]:
    problems = at_most(text, 63)
    if not text or _is_name_part(text):
        return problems
    rule = f"a valid label must be an empty string or {_NAME_CHARACTERS}"
    return [*problems, pattern_message(rule, _LABEL_VALUE, "MyValue", "my_value", "12345")]


def path_segment(text: str) -> list[str]:
    """The least that any object's name must satisfy: it can stand in a URL."""
    if text in (".", ".."):
        return [f"may not be '{text}'"]
    return [f"may not contain '{character}'" for character in "/%" if character in text]


def as_prefix(rule: NameRule, prefix: str) -> list[str]:
    """Judge a `generateName`, which may end in a dash because more will follow."""
    if rule is path_segment:
        return rule(prefix + "a")
    # The server drops the character before the dash as well.
    return rule(prefix[:-2] + "a" if len(prefix) > 1 and prefix.endswith("-") else prefix)
