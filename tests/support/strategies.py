"""Short ways to write Hypothesis strategies."""

from hypothesis import strategies as st


def some_of(required=None, **fields):
    """Objects with every field of `required`, and any of the others."""
    return st.fixed_dictionaries(required or {}, optional=fields)


def some(*choices, least=1):
    return st.lists(st.sampled_from(choices), min_size=least, max_size=3)
