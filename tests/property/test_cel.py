import copy

from hypothesis import given
from hypothesis import strategies as st
from returns.result import Failure

from kubeling.domain import cel
from kubeling.domain.cel.library import load_library
from kubeling.domain.schema.formats import matches_format
from support.cel import RECORDED, evaluate
from support.cel_expressions import any_expression, expressions

ENVIRONMENT = cel.Environment({"a": cel.DYN, "self": cel.DYN}, stored=True)
WORDS = (
    "a x self 1 2u 1.5 'a' b'a' null true ( ) [ ] { } . , ? : + - * / % ! == < && || in has size "
    "all map optMap dyn int type format optional.of"
)
ODD_TEXT = st.text("019aefvxTZEiKmsh.:-+/%@[]#? \u00e9\u00b2", max_size=12) | st.text(max_size=5)
INTS = st.integers(-(2**63), 2**63 - 1)
JSON = st.recursive(
    st.none() | st.booleans() | INTS | st.floats(allow_nan=False) | ODD_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(ODD_TEXT, inner, max_size=3),
    max_leaves=5,
)
# For each type that is no JSON, a way to get one.
OPAQUE = {
    "uint": "18446744073709551615u",
    "bytes": "b'\\xff'",
    "optional_type": "optional.of(a[#])",
    "google.protobuf.Duration": "duration('-2562047h')",
    "google.protobuf.Timestamp": "timestamp('0001-01-01T00:00:00-01:00')",
    "kubernetes.Quantity": "quantity('1e900')",
    "kubernetes.URL": "url('a://[::1]:2/%41?b=%zz&c')",
    "kubernetes.Semver": "semver('1.0.0-a.1')",
    "kubernetes.NamedFormat": "format.uri()",
    "net.IP": "ip('::')",
    "net.CIDR": "cidr('::/0')",
}
ARGUMENTS = {"string": ODD_TEXT, "int": INTS | st.integers(-2, 4), "double": st.floats()}
OVERLOADS = [
    overload
    for overloads in load_library(True).values()
    for overload in overloads
    if overload.name[0].isalpha()
]


def assert_total(source, bindings, environment=ENVIRONMENT):
    compiled = environment.compile(source)
    if isinstance(compiled, Failure):
        assert compiled.failure().detail
        return
    before = repr(bindings.get("a"))
    result = compiled.unwrap().evaluate(bindings, limit=10_000)
    assert result.error is None or result.value is None
    assert compiled.unwrap().estimated_cost() >= 0
    assert repr(bindings.get("a")) == before


@given(st.text() | st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join), JSON)
def test_any_text_gives_a_value_or_a_refusal(source, value):
    assert_total(source, {"a": value})


@given(st.sampled_from([each for each, _ in RECORDED["answers"]]), st.data())
def test_a_damaged_rule_on_a_damaged_object_gives_a_value_or_a_refusal(source, data):
    start = data.draw(st.integers(0, len(source)))
    word = data.draw(st.sampled_from(["", *WORDS.split()]))
    damaged = source[:start] + word + source[start + data.draw(st.integers(0, 2)) :]
    node = cel.schema_type(RECORDED["schema"])
    value = RECORDED["value"] | {key: data.draw(JSON) for key in ("l", "d", "b", "x", "set")}
    for each in (source, damaged):
        assert_total(each, node.bindings(value), node.environment())


@given(st.lists(st.sampled_from(OVERLOADS), min_size=5, max_size=5), st.data())
def test_any_function_on_any_arguments_gives_a_value_or_an_error(overloads, data):
    for overload in overloads:
        values = [data.draw(ARGUMENTS.get(param.name, JSON)) for param in overload.params]
        args = [
            OPAQUE.get(param.name, "a[#]").replace("#", str(position))
            for position, param in enumerate(overload.params)
        ]
        target = f"({args.pop(0)})." if overload.member else ""
        assert_total(f"{target}{overload.name}({', '.join(args)})", {"a": values})


@given(st.sampled_from(["==", "<", "+", "-", "*", "/", "%", "in", "&&"]), JSON, JSON)
def test_any_operator_on_any_json_gives_a_value_or_an_error(sign, left, right):
    for source in (f"a[0] {sign} a[1]", "a[0][a[1]]", "{a[0]: 1}", "'%s'.format(a)"):
        assert_total(source, {"a": [left, right]})


@given(JSON, JSON)
def test_equality_is_reflexive_and_symmetric(left, right):
    assert evaluate("a == b", a=left, b=copy.deepcopy(left)).value is True
    assert evaluate("a == b", a=left, b=right).value is evaluate("b == a", a=left, b=right).value


@given(expressions("bool", 2), expressions("bool", 2), st.sampled_from(["&&", "||"]))
def test_logic_is_commutative_even_with_errors(left, right, sign):
    one, other = (ENVIRONMENT.compile(f"{a} {sign} {b}") for a, b in ((left, right), (right, left)))
    values = [each.map(lambda p: p.evaluate({}).value).value_or("refused") for each in (one, other)]
    assert values[0] == values[1]


@given(any_expression)
def test_an_evaluation_fits_a_budget_of_its_own_cost_and_no_less(source):
    program = ENVIRONMENT.compile(source).value_or(None)
    if program:
        free = program.evaluate({})
        assert program.evaluate({}, limit=free.cost + 1).error == free.error
        assert program.evaluate({}, limit=free.cost - 2).over_budget


@given(st.sampled_from(["uri", "email", "hostname", "cidr", "duration", "datetime"]), ODD_TEXT)
def test_any_text_has_a_verdict_for_a_format(name, text):
    assert matches_format(name, text) in (True, False)
