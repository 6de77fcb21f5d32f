"""CEL as kube-apiserver 1.34 configures it, compiled to closures.

Compile once, evaluate often. Importing this takes some milliseconds: do so on first use.

    compiled = environment.compile(source)      # Result[Program, CompileError]
    str(compiled.failure())                     # "compilation failed: ERROR: <input>:1:5: ...";
                                                # or put it in other words from .stage and .detail
    program.result_type == BOOL                 # also STRING, NULL, DYN; str() gives its name
    "oldSelf" in program.mentions               # the variables that it reads
    value, error, cost = program.evaluate(bindings)

`evaluate` never raises. `error` is None or the real server's words ("no such key: x"). It stops
at `limit=PER_CALL_LIMIT`, and then `.over_budget` is true. Take each `cost` from a budget of your
own: `REQUEST_BUDGET`, or `MATCH_CONDITIONS_BUDGET`. Plain JSON is a valid binding, and bools,
strings and null come back as Python's own.

Rules of a custom resource, at one node of its schema:

    node = schema_type(schema, resource_root=is_root)       # None: it has no CEL type
    program = node.environment(optional_old_self=False).compile(rule).unwrap()
    program.evaluate(node.bindings(value, old_or_none, optional_old_self=False))
    cost = program.estimated_cost() * occurrences

`occurrences` is the product of `maxItems` and `maxProperties` above the node or, if one of them is
missing, `node.max_occurrences`. A message expression's estimate is not multiplied. Hold each cost
to `RULE_COST_LIMIT` and their sum to `SCHEMA_COST_LIMIT`; `cost_refusal("estimated rule cost",
cost, limit)` words the refusal. `escape(name)` is a property's name in an expression.

Admission policies and match conditions:

    environment = admission_environment(params=True, authorizer=True, variables={"n": INT})
    bindings = {"object": new, "oldObject": None, "params": None, "request": admission_request,
                "namespaceObject": None, **authorizer_bindings(authorize, admission_request)}
    bindings = {**bindings, "variables": Variables({"n": program_or_compile_error}, bindings)}

A condition must have the type `BOOL`: the real server refuses `DYN` ("must evaluate to bool but got
dyn"). `variables=` gives the `result_type` of each variable so far (`DYN` if it did not compile);
None, as for a webhook, leaves `variables` undeclared. Message expressions have `authorizer=False`.
A variable's cost is added to that of the evaluation which first reads it. `authorize` is called
with the `spec` of a SubjectAccessReview and returns its `status` (`allowed`, `reason`,
`evaluationError`).

`stored=True`, on any environment, adds the list functions that 1.34 runs but does not yet accept
in a new expression.
"""

from .admission import admission_environment
from .library.authorizer import Authorize, authorizer_bindings
from .program import (
    MATCH_CONDITIONS_BUDGET,
    PER_CALL_LIMIT,
    REQUEST_BUDGET,
    CompileError,
    Environment,
    Evaluation,
    Program,
    Variables,
)
from .schemas import (
    RULE_COST_LIMIT,
    SCHEMA_COST_LIMIT,
    SchemaType,
    cost_refusal,
    escape,
    schema_type,
)
from .types import BOOL, DYN, INT, NULL, STRING, Type

__all__ = [
    "BOOL",
    "DYN",
    "INT",
    "MATCH_CONDITIONS_BUDGET",
    "NULL",
    "PER_CALL_LIMIT",
    "REQUEST_BUDGET",
    "RULE_COST_LIMIT",
    "SCHEMA_COST_LIMIT",
    "STRING",
    "Authorize",
    "CompileError",
    "Environment",
    "Evaluation",
    "Program",
    "SchemaType",
    "Type",
    "Variables",
    "admission_environment",
    "authorizer_bindings",
    "cost_refusal",
    "escape",
    "schema_type",
]
