import pytest

from kubeling.domain.objects.field_selectors import parse_field_selector
from kubeling.domain.objects.labels import parse_label_selector, selector_from_object

LABELS = {"tier": "web", "n": "03", "blank": ""}
HOLD = ["", "tier=web", "tier==web", "x!=y", "tier in (db, web)", "x notin (y)", "tier,!x", "n>2"]
FAIL = [
    "tier=db",
    "tier!=web",
    "x=",
    "x in ()",
    "tier notin (web)",
    "!blank",
    "n<3",
    "tier>0",
    "x<1",
]


@pytest.mark.parametrize("text", [*HOLD, "n<4", "blank=", "blank in ()", *FAIL])
def test_label_operators(text):
    assert parse_label_selector(text).unwrap().matches(LABELS) == (text not in FAIL)


def test_the_canonical_form_sorts_keys_and_values():
    selector = parse_label_selector(" z == 1, ! c,b notin (y, x,y), a > 2,d").unwrap()
    assert str(selector) == "a>2,b notin (x,y),!c,d,z==1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a=b,", "found '', expected: identifier after ','"),
        (",a", "found ',', expected: !, identifier, or 'end of string'"),
        ("a=b c", "found 'c', expected: ',' or 'end of string'"),
        ("a in b", "unable to parse requirement: found 'b' expected: '('"),
        ("a in (b,,)", "unable to parse requirement: found ')', expected: ',', or identifier"),
        (
            "a>x",
            'unable to parse requirement: values[0]: Invalid value: "x": '
            "for 'Gt', 'Lt' operators, the value must be an integer",
        ),
    ],
)
def test_a_bad_label_selector_gets_the_servers_message(text, message):
    assert parse_label_selector(text).failure() == message


def test_no_selector_selects_nothing_and_an_empty_one_everything():
    nothing, everything = selector_from_object(None).unwrap(), selector_from_object({}).unwrap()
    assert (nothing.matches({}), nothing.is_empty) == (False, False)
    assert (everything.matches({}), everything.is_empty) == (True, True)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ({"key": "a", "operator": "Gt"}, '"Gt" is not a valid label selector operator'),
        ({"key": "a", "operator": "In"}, "values set can't be empty"),
        ({"key": "a", "operator": "Exists", "values": ["b"]}, "values set must be empty"),
        ({"key": "-", "operator": "Exists"}, 'key: Invalid value: "-": name part must'),
    ],
)
def test_a_bad_expression_is_refused(expression, message):
    assert message in selector_from_object({"matchExpressions": [expression]}).failure()


def test_a_field_selector_has_terms_that_all_must_hold():
    selector = parse_field_selector(r"b!=x,a==1\,2,,c=").unwrap()
    assert selector.terms == (("a", "1,2", False), ("b", "x", True), ("c", "", False))
    assert [selector.required(field) for field in "abcd"] == ["1,2", None, "", None]
    assert selector.matches({"a": "1,2", "b": "y", "c": ""}.get)
    assert not selector.matches({"a": "1,2", "b": "x", "c": ""}.get)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("z,b", "invalid selector: 'z,b'; can't understand 'b'"),
        ("a=b=c", "invalid field selector: unescaped character in value: 61"),
        (r"a=\b", r"invalid field selector: invalid escape sequence: \b"),
        ("a=\\", "invalid field selector: invalid escape sequence: \\"),
    ],
)
def test_a_bad_field_selector_gets_the_servers_message(text, message):
    assert parse_field_selector(text).failure() == message
