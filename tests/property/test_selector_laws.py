from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.objects.field_selectors import FieldSelector, FieldTerm, parse_field_selector
from kubeling.domain.objects.labels import parse_label_selector, selector_from_object

OPPOSITES = {"In": "NotIn", "NotIn": "In", "Exists": "DoesNotExist", "DoesNotExist": "Exists"}

keys = st.sampled_from(["a", "in", "example.com/b"])
values = st.sampled_from(["", "x", "notin", "1"])
labels = st.dictionaries(keys, values)
expressions = st.fixed_dictionaries(
    {
        "key": keys,
        "operator": st.sampled_from(["In", "NotIn"]),
        "values": st.lists(values, min_size=1),
    }
) | st.fixed_dictionaries({"key": keys, "operator": st.sampled_from(["Exists", "DoesNotExist"])})


def selector(*some):
    return selector_from_object({"matchExpressions": list(some)}).unwrap()


@given(labels, st.lists(expressions))
def test_a_label_selector_survives_its_text(exact, some):
    original = selector_from_object({"matchLabels": exact, "matchExpressions": some}).unwrap()
    assert parse_label_selector(str(original)).unwrap() == original


@given(st.lists(expressions), labels)
def test_a_label_selector_is_the_conjunction_of_its_parts(some, given_labels):
    each_holds = all(selector(each).matches(given_labels) for each in some)
    assert selector(*some).matches(given_labels) == each_holds


@given(expressions, labels)
def test_opposite_operators_never_agree(expression, given_labels):
    opposite = expression | {"operator": OPPOSITES[expression["operator"]]}
    assert selector(expression).matches(given_labels) != selector(opposite).matches(given_labels)


@given(st.lists(st.builds(FieldTerm, keys, st.text("a,=!\\ "), st.booleans())))
def test_a_field_selector_survives_its_text(terms):
    parsed = parse_field_selector(str(FieldSelector(tuple(terms)))).unwrap()
    assert sorted(parsed.terms) == sorted(terms)
