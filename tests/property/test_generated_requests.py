"""The differential tester's requests, which need no real server to show a fault of our own."""

from contextlib import closing

import pytest
from e2e.differential.arena import Arena
from e2e.differential.cases import Operation, generate, modes
from e2e.differential.kinds import Catalog, entries
from hypothesis import given, settings
from hypothesis import strategies as st

from support.watched import Watched


@pytest.fixture(scope="module")
def arena():
    with closing(Watched()) as one, closing(Watched()) as other, closing(Arena(one, other)) as both:
        yield both


@pytest.fixture(scope="module")
def catalog(arena):
    return Catalog(arena.servers[0])


@pytest.mark.parametrize("label", entries())
@settings(max_examples=settings().max_examples // 10)
@given(seed=st.integers(0, 10**8))
def test_no_request_raises_and_two_clusters_answer_alike(arena, catalog, label, seed):
    kind = next(kind for kind in catalog.kinds(label) if kind.label == label)
    for mode in modes(kind):
        case = generate(kind, mode, seed)
        read_as_table = (Operation("table"),) if mode == "sequence" else ()
        outcome = arena.play(case._replace(operations=case.operations + read_as_table))
        assert outcome.difference is None
