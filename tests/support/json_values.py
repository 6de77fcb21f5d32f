"""Hypothesis strategies for plain JSON."""

from hypothesis import strategies as st


def json_values(texts, keys=None, *, nulls=True):
    """Values whose strings come from `texts`, and whose keys do unless `keys` is given."""
    leaves = st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.just(0.5) | texts
    return st.recursive(
        leaves | st.none() if nulls else leaves,
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.dictionaries(texts if keys is None else keys, inner, max_size=3)
        ),
        max_leaves=10,
    )
