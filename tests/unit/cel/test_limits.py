import tracemalloc

import pytest

from kubeling.domain import cel
from support.cel import evaluate

NUMBERS = list(range(1000))


def doubled(seed, step, times=40):
    return f"[{seed}]" + f".map(x, {step})" * times


@pytest.mark.parametrize(
    "source",
    [
        "l.all(a, l.all(b, l.all(c, true)))",
        "l.exists_one(a, l.exists_one(b, l.exists_one(c, false)))",
        "l.all(a, l.all(b, l.all(c, true))) || true",
        doubled("'ab'", "x + x"),
        doubled("[1]", "x + x"),
        doubled("'ab'", "x.replace('', x)"),
        doubled("'ab'", "[x, x].join()"),
        doubled("'ab'", "'%s%s'.format([x, x])"),
        doubled("dyn(1)", "[x, x]") + ".all(x, x == x)",
        doubled("dyn(1)", "{'a': x, 'b': x}") + ".all(x, x in [x])",
        "'%s'.format([" + doubled("dyn(1)", "[x, x]") + "])",
        "'%.999999999999f'.format([1.0])",
        "lists.range(999999999999)",
    ],
)
def test_a_runaway_is_stopped_in_little_memory(source):
    evaluate("1", stored=True)
    tracemalloc.start()
    try:
        result = evaluate(source, limit=10_000, stored=True, l=NUMBERS)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.over_budget
    assert result.error == "operation cancelled: actual cost limit exceeded"
    assert peak < 5_000_000


def test_only_the_branch_that_runs_is_paid_for():
    assert evaluate("true || l.all(a, a >= 0)", l=NUMBERS).cost == 0
    assert evaluate("false || l.all(a, a >= 0)", l=NUMBERS).cost == 5002


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("1" + " " * 100_000, "code point size exceeds limit: size: 100001, limit 100000"),
        ("(" * 5000 + "1" + ")" * 5000, "recursion limit exceeded"),
        ("[" * 5000, "recursion limit exceeded"),
        ("1" + " + 1" * 5000, "recursion limit exceeded"),
        ("a" + ".b" * 5000, "recursion limit exceeded"),
        ("9" * 5000, "invalid int literal"),
    ],
    ids=range(6),
)
def test_an_expression_that_is_too_large_is_refused(source, complaint):
    assert complaint in str(cel.Environment({}).compile(source).failure())


def test_long_chains_within_the_limits_run():
    assert evaluate(" || ".join(["false"] * 3000) + " || true").value is True
    assert evaluate("1" + " + 1" * 200).value == 201
    assert evaluate("(" * 90 + "1" + ")" * 90).value == 1


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("[3, 1, 2].sort()", [1, 2, 3]),
        ("['bb', 'a'].sortBy(x, size(x))", ["a", "bb"]),
        ("[[1], [2, 2]].flatten().distinct().reverse()", [2, 1]),
        ("lists.range(4).slice(1, 3)", [1, 2]),
    ],
)
def test_list_extensions_are_for_stored_expressions_only(source, value):
    assert evaluate(source, stored=True).value == value
    assert "undeclared reference" in str(cel.Environment({}).compile(source).failure())


def test_a_complaint_points_into_its_line():
    failure = cel.Environment({}).compile("true &&\n  nope").failure()
    assert str(failure) == (
        "compilation failed: ERROR: <input>:2:3: undeclared reference to 'nope' (in container '')\n"
        " |   nope\n"
        " | ..^"
    )
