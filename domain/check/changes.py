"""What each policy changed in an object."""

from collections.abc import Iterable
from difflib import unified_diff
from itertools import groupby
from typing import NamedTuple

import orjson

from ..codec.json import encode_json
from ..codec.yaml import write_yaml
from ..json_types import Object
from ..objects.paths import put, same
from ..policy.outcomes import Outcome
from ..policy.patches import difference


class Change(NamedTuple):
    kind: str
    policy: str
    before: Object
    after: Object

    @property
    def by(self) -> str:
        return f"{self.kind} {self.policy}"

    def diff(self) -> str:
        """A unified diff of the object as YAML."""
        lines = unified_diff(
            _lines(self.before), _lines(self.after), "before", f"after {self.policy}"
        )
        return "".join(lines)

    def as_object(self) -> Object:
        patch = list(difference(self.before, self.after))
        return {"kind": self.kind, "policy": self.policy, "patch": patch, "diff": self.diff()}


def _lines(obj: Object) -> list[str]:
    shown = orjson.loads(encode_json(put(obj, ("metadata", "managedFields"), None)))
    return [line.decode() for line in write_yaml(shown).splitlines(keepends=True)]


def changes_in(outcomes: Iterable[Outcome]) -> list[Change]:
    """One for each policy whose rules, taken together, changed something."""
    changes = []
    for (kind, policy), rules in groupby(outcomes, key=lambda each: (each.kind, each.policy)):
        steps = [rule.change for rule in rules if rule.change]
        if steps and not same(steps[0][0], steps[-1][1]):
            changes.append(Change(kind, policy, steps[0][0], steps[-1][1]))
    return changes
