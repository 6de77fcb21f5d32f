"""Field sets behave as the plain sets of paths that they stand for."""

from functools import reduce

from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.patch import field_set

steps = st.sampled_from(["f:a", "f:b", "f:c", 'k:{"name":"x"}', 'v:"y"'])
path_sets = st.frozensets(st.lists(steps, min_size=1, max_size=4).map(tuple), max_size=8)


def built(paths):
    chains = (reduce(lambda below, step: {step: below}, reversed(path), {}) for path in paths)
    return reduce(field_set.union, chains, {})


@given(path_sets)
def test_a_set_holds_exactly_the_paths_that_went_in(paths):
    assert sorted(field_set.members(built(paths))) == sorted(paths)


@given(path_sets)
def test_a_set_has_one_form_whatever_the_order(paths):
    assert built(sorted(paths)) == built(sorted(paths, reverse=True))


@given(path_sets, path_sets)
def test_the_operations_are_those_of_sets(left, right):
    assert field_set.union(built(left), built(right)) == built(left | right)
    assert field_set.intersection(built(left), built(right)) == built(left & right)
    assert field_set.difference(built(left), built(right)) == built(left - right)


@given(path_sets, path_sets)
def test_removing_subtrees_removes_every_path_below_a_root(paths, roots):
    kept = {path for path in paths if not any(path[: len(root)] == root for root in roots)}
    assert field_set.without_subtrees(built(paths), built(roots)) == built(kept)


@given(path_sets)
def test_a_set_parses_as_itself(paths):
    assert field_set.parse(built(paths)) == built(paths)


def test_keys_are_brought_to_one_spelling():
    written = {'k:{"protocol": "TCP", "port": 80}': {".": {}}}
    assert field_set.parse(written) == {'k:{"port":80,"protocol":"TCP"}': {}}
