"""The core of the language against Google's C++ implementation."""

from cel_expr_python import cel as oracle
from hypothesis import given, settings
from returns.result import Failure

from kubeling.domain import cel
from support.cel_expressions import any_expression

ORACLE = oracle.NewEnv(variables={})


def theirs(source):
    result = ORACLE.compile(source).eval()
    return "error" if result.type() == oracle.Type.ERROR else repr(result.plain_value())


def ours(source):
    compiled = cel.Environment({}).compile(source)
    if isinstance(compiled, Failure):
        assert compiled.failure().stage == "instantiation"
        return None
    value, error, _ = compiled.unwrap().evaluate({})
    return "error" if error else repr(value)


@settings(max_examples=max(settings().max_examples, 2000))
@given(any_expression)
def test_an_expression_has_the_oracles_value(source):
    # Kubernetes alone refuses a constant that cannot be converted, even where it would not run.
    assert ours(source) in (None, theirs(source))
