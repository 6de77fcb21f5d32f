import pytest

from kubeling.domain import cel
from support.cel import ESTIMATES, RECORDED, answer


@pytest.mark.parametrize(("expression", "expected"), RECORDED["answers"])
def test_an_expression_gives_what_the_real_server_gave(expression, expected):
    assert answer(expression) == expected


@pytest.mark.parametrize(("schema", "rule", "cost"), ESTIMATES, ids=[each[1] for each in ESTIMATES])
def test_an_estimate_is_the_real_servers(schema, rule, cost):
    assert cel.schema_type(schema).environment().compile(rule).unwrap().estimated_cost() == cost
