"""Hypothesis strategies that damage valid input a little, so that a reader gets far into it."""

from functools import reduce

from e2e.differential.changes import DROP, Change, changed, find, paths
from hypothesis import strategies as st

# Digits that are not ASCII pass `isdigit`, and Python refuses to convert more than 4,300 digits.
SCRAPS = [
    *"\0\t\n\r \"'\\%/.,:;-+*?!=<>&|#@$~_()[]{}0eExXTZ",
    *"\x7f\x85\xa0\xb2\xdf\u0130\u0663\u2028\ufeff\uffff\U0001f600",
    *["-1", "00", "1e999", "nan", "null", "::", "..", "%ff", "%00", "\\u", "\\ud800", "9999"],
    *map(str, (2**31, 2**63 - 1, 2**63, 2**64, 10**400)),
    *["9" * 5000, "0" * 5000],
]
_NUMBERS = [0, -1, 2**31 - 1, -(2**31), 2**63 - 1, -(2**63), 2**64 - 1, 1.5, 1e308, 5e-324]
_OTHERS = [None, True, "", [], {}, [None], [[]], [{}], {"": None}, {"$patch": "delete"}]
_PLACES = st.integers(0, 10_000)
_EDITS = st.tuples(
    _PLACES,
    st.sampled_from([0, 0, 1, 1, 2, 3, 8, 10_000]),
    st.sampled_from(SCRAPS) | st.sampled_from([0, 2, 3, 300, 1100]) | st.text(max_size=3),
)


def _edited(text, edit):
    """A stretch of `text` is replaced, or repeated so many times."""
    place, length, change = edit
    start = place % (len(text) + 1)
    if isinstance(change, int):
        change = text[start : start + min(length, 8)] * change
    elif isinstance(text, bytes):
        change = change.encode("latin-1" if max(change, default="") <= "\xff" else "utf-8")
    return text[:start] + change + text[start + length :]


def damaged(*samples):
    """One of these texts or byte strings, after a few edits."""
    edits = st.lists(_EDITS, min_size=1, max_size=3)
    return st.builds(reduce, st.just(_edited), edits, st.sampled_from(samples))


@st.composite
def spoiled(draw, document):
    """JSON in which a few values are dropped, damaged, swapped for junk or put under other keys."""
    for _ in range(draw(st.integers(1, 2))):
        places = list(paths(document)) or [()]
        path = places[draw(_PLACES) % len(places)]
        value, how = find(document, path), draw(st.integers(0, 9))
        if how < 6 and type(value) is str:
            value = draw(damaged(value))
        elif how < 6 and type(value) in (int, float):
            value = draw(st.sampled_from(_NUMBERS))
        elif how == 6 and path:
            key = draw(damaged(path[-1])) if type(path[-1]) is str else path[-1] + 1
            path = (*path[:-1], key)
        elif how == 7:
            value = find(document, places[draw(_PLACES) % len(places)])
        else:
            value = DROP if how == 8 and path else draw(st.sampled_from(_OTHERS + _NUMBERS))
        document = changed(document, [Change(path, value)])
    return document
