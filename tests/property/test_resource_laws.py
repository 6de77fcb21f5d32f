"""Laws of the values that describe a resource defined in code."""

from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.kinds.apiextensions import lifecycle
from kubeling.domain.kinds.conditions import holds
from kubeling.domain.kinds.custom.in_code import cause_in, shared_names
from kubeling.domain.objects import field_errors as errors

WORDS = st.sampled_from("abcdefgh")
NAMES = st.fixed_dictionaries(
    dict.fromkeys(("plural", "singular", "kind", "listKind"), WORDS),
    optional={"shortNames": st.lists(WORDS, min_size=1, max_size=2)},
)
PATHS = st.from_regex(r"[a-z]+(\.[a-z]+|\[[0-9]\])*", fullmatch=True)
TEXT = st.text(st.characters(codec="utf-8"))
ERRORS = st.one_of(
    *(
        st.builds(make, PATHS, TEXT)
        for make in (errors.required, errors.forbidden, errors.duplicate, errors.not_found)
    ),
    st.builds(errors.invalid, PATHS, st.integers(0, 9), TEXT),
    st.builds(errors.not_supported, PATHS, TEXT, st.lists(TEXT, max_size=2)),
    st.builds(errors.too_long, PATHS, st.integers(0, 9)),
    st.builds(errors.too_many, PATHS, st.integers(0, 9), st.integers(0, 9)),
)


@given(ERRORS)
def test_a_cause_is_read_back_from_its_wording(error):
    assert cause_in(str(error)) == error


@given(TEXT)
def test_no_word_of_a_problem_is_lost(text):
    assert str(cause_in(text)).endswith(text)


@given(NAMES, NAMES)
def test_names_clash_both_ways_and_just_when_two_definitions_would(one, other):
    definition = {
        "metadata": {"name": "a.example.com"},
        "spec": {"group": "example.com", "names": one},
        "status": {"acceptedNames": {}},
    }
    settled = lifecycle.settled(definition, [other], "2020-01-01T00:00:00Z")
    assert holds(settled, lifecycle.NAMES_ACCEPTED) == (not shared_names(one, other))
    assert sorted(shared_names(one, other)) == sorted(shared_names(other, one))
