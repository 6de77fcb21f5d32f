import re

from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.routing.router import Match, NoRoute, Router

PATTERNS = {"?": "([^/]+)", "#": "([0-9]+)", "*": "(.*)"}
SPELLINGS = {"?": "{v%d}", "#": "{v%d:[0-9]+}", "*": "{v%d:*}"}

shapes = st.builds(
    lambda head, rest: (*head, *rest),
    st.lists(st.sampled_from(["a", "bb", "1", "?", "?", "#"]), max_size=3),
    st.sampled_from(["", "", "*"]),
)
tables = st.lists(shapes, min_size=3, max_size=15, unique=True)
paths = st.lists(st.sampled_from(["/a", "/bb", "/1", "/"]), min_size=1, max_size=4).map("".join)


def template(shape):
    return "/" + "/".join(SPELLINGS[s] % at if s in SPELLINGS else s for at, s in enumerate(shape))


def rank(shape):
    literal = sum(len(each) for each in shape if each not in PATTERNS)
    return literal, sum(each in PATTERNS for each in shape), shape.count("#"), "*" not in shape


def naive_match(shape, path):
    return re.fullmatch("".join("/" + PATTERNS.get(each, each) for each in shape) + "/?", path)


def dispatch(table, path):
    router = Router.build((template(shape), "GET", shape) for shape in table).unwrap()
    return router.dispatch("GET", path)


@given(tables, st.lists(paths, min_size=5))
def test_the_trie_agrees_with_trying_every_template(table, some_paths):
    for path in some_paths:
        winner = max((s for s in table if naive_match(s, path)), key=rank, default=None)
        if winner is None:
            assert dispatch(table, path) == NoRoute()
            continue
        names = [f"v{at}" for at, each in enumerate(winner) if each in PATTERNS]
        variables = dict(zip(names, naive_match(winner, path).groups(), strict=True))
        assert dispatch(table, path) == Match(winner, variables, template(winner))


@given(tables, paths, st.data())
def test_registration_order_only_breaks_ties(table, path, data):
    one, other = dispatch(table, path), dispatch(data.draw(st.permutations(table)), path)
    assert one == other or rank(one.handler) == rank(other.handler)
