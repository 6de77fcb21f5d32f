"""The differential tester's requests, which need no real server to show a fault of our own."""

import logging
from contextlib import closing

import pytest
from e2e.differential.arena import Arena
from e2e.differential.cases import Operation, generate, modes
from e2e.differential.kinds import Catalog, entries
from e2e.differential.servers import CRASHED, Embedded
from hypothesis import given, settings
from hypothesis import strategies as st


class Watched(Embedded, logging.Handler):
    """Fails on an exception, where a server that is in use would log it and answer 500."""

    def __init__(self):
        Embedded.__init__(self)
        logging.Handler.__init__(self, logging.ERROR)
        self.faults = []

    def emit(self, record):
        self.faults.append(self.format(record))

    def send(self, *request):
        logging.getLogger("kubeling").addHandler(self)
        try:
            code, content, warnings = super().send(*request)
        finally:
            logging.getLogger("kubeling").removeHandler(self)
        faults, self.faults = self.faults, []
        assert code != CRASHED, content
        assert not faults, request
        return code, content, warnings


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
