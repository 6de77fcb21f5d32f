"""Running CEL in tests, and the answers that kube-apiserver 1.34 gave.

An answer is `C` and the first line of a refusal to compile, `E` and an evaluation's error, or the
value as `'%s'.format([[value]])` prints it. An estimate is a rule's cost for one occurrence.
The random number in the name of an object's type is written as 0.
"""

import json
from pathlib import Path

from returns.result import Failure

from kubeling.domain import cel

_FOLDER = Path(__file__).parents[1] / "unit" / "cel"
RECORDED = json.loads((_FOLDER / "answers.json").read_text(encoding="utf-8"))
ESTIMATES = [
    (group["schema"], rule, cost)
    for group in json.loads((_FOLDER / "estimates.json").read_text(encoding="utf-8"))
    for rule, cost in group["costs"]
]


def evaluate(source, *, limit=cel.PER_CALL_LIMIT, stored=False, **bindings):
    environment = cel.Environment(dict.fromkeys(bindings, cel.DYN), stored=stored)
    return environment.compile(source).unwrap().evaluate(bindings, limit)


def as_rule(expression):
    """A rule that is false whatever the expression's value, and so shows its message."""
    return f"dyn({expression}) == dyn('never')"


def answer(expression):
    node = cel.schema_type(RECORDED["schema"])
    bindings = node.bindings(RECORDED["value"])
    rule = node.environment().compile(as_rule(expression))
    if isinstance(rule, Failure):
        return "C " + str(rule.failure()).partition("\n")[0]
    if error := rule.unwrap().evaluate(bindings).error:
        return f"E {error}"
    printer = node.environment().compile(f"'%s'.format([[dyn({expression})]])").unwrap()
    return printer.evaluate(bindings).value or "UNPRINTABLE"
