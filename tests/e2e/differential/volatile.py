"""Hides what two runs of the same request on one real server would not share."""

import re
from datetime import UTC, datetime

_YEARS = "|".join(str(datetime.now(UTC).year + ahead) for ahead in (-1, 0, 1))
_HIDDEN = re.compile(
    rf"(?P<time>(?:{_YEARS})-\d\d-\d\d[T ]\d\d:\d\d:\d\d)(?P<fraction>\.\d+)?"
    r"|(?P<uid>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
    r"|(?P<ip>\b10\.96\.(?!0\.0\b)\d+\.\d+\b)"  # A dry run is always given the first address.
    r"|(?P<pointer>0x[0-9a-f]{7,}|(?<=selfType)\d+)"
    r"|(?P<token>eyJ[\w-]+\.[\w-]+\.[\w-]+)"
)
_PORT = re.compile(r"\b3[0-2]\d{3}\b")
_VERSION = re.compile(r"""(?i)(resourceVersion(?:"?: ?"| in \w+ \(| in [\w ]+: ))\d+""")
_PATCHED = re.compile(r'(?<=Invalid value: )"\{.*\}"(?=: )')  # Holds entries in order of time.
_AGE = re.compile(r"\b(\d+m)?\d+s\b")
_GENERATED = "[bcdfghjklmnpqrstvwxz2456789]{5}"
_ENTRY_ORDER = ("manager", "operation", "subresource", "apiVersion")


class Veil:
    """Hides one server's volatile values for one case, numbering them so that sameness shows.

    `literals` is the text of what the case itself asks for: a value found there is not volatile.
    """

    def __init__(self, literals, kind):
        self._literals = literals
        self._has_ports = kind == "Service"
        self._lists_rules = kind == "SelfSubjectRulesReview"
        self._shuffles_finalizers = kind == "Namespace"
        self._seen = {}
        self._generated = None

    def expect_generated_name(self, body):
        metadata = body.get("metadata") if isinstance(body, dict) else None
        if isinstance(metadata, dict) and not metadata.get("name"):
            prefix = metadata.get("generateName")
            if prefix and isinstance(prefix, str):
                self._generated = re.compile(rf"(?<={re.escape(prefix[:58])}){_GENERATED}\b")

    def _number(self, sort, value):
        if str(value) in self._literals and sort != "version":
            return value
        seen = self._seen.setdefault(sort, {})
        return f"<{sort}-{seen.setdefault(value, len(seen) + 1)}>"

    def _replace(self, match):
        if match["time"]:
            return "<time>.<fraction>" if match["fraction"] else "<time>"
        if match.lastgroup in ("uid", "ip"):
            return self._number(match.lastgroup, match[0])
        return f"<{match.lastgroup}>"

    def _unnumbered(self, match):
        return match[0] if match[0] in self._literals and not match["pointer"] else "<volatile>"

    def text(self, text):
        if self._generated:
            text = self._generated.sub("<generated>", text)
        return _HIDDEN.sub(self._replace, text) if len(text) > 8 else text

    def prose(self, text):
        """A message or a cell. Its marks have no numbers, since wording must not shift them."""
        if self._generated:
            text = self._generated.sub("<generated>", text)
        text = _HIDDEN.sub(self._unnumbered, text)
        if self._has_ports:
            text = _PORT.sub(lambda m: m[0] if m[0] in self._literals else "<port>", text)
        if '\\"resourceVersion\\"' in text:
            text = _PATCHED.sub("<patched object>", text)
        head, *errors = text.split("\n  .")
        return _VERSION.sub(r"\1<version>", "\n  .".join([head, *sorted(errors)]))

    def cell(self, cell):
        return _AGE.sub("<age>", self.prose(cell)) if isinstance(cell, str) else cell

    def value(self, value, key=""):
        if isinstance(value, dict):
            return {name: self.value(value[name], name) for name in sorted(value)}
        if isinstance(value, list):
            if key == "managedFields" and all(isinstance(entry, dict) for entry in value):
                value = sorted(value, key=lambda entry: [entry.get(k, "") for k in _ENTRY_ORDER])
            if key in ("resourceRules", "nonResourceRules") and self._lists_rules:
                value = sorted(value, key=lambda rule: repr(sorted(rule.items())))
            if key == "finalizers" and self._shuffles_finalizers:
                value = sorted(value, key=repr)
            return [self.value(item) for item in value]
        if key == "resourceVersion" and isinstance(value, str) and value.isdigit():
            return self._number("version", value)
        if key in ("nodePort", "healthCheckNodePort") and value in range(30000, 32768):
            return self._number("port", value)
        return self.text(value) if isinstance(value, str) else value
