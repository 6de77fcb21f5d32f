"""The whole allocator, under creates, deletes, restores, faults and crashes in any order.

ALLOCATOR_SEEDS=1000 explores that many simulations.
"""

import os
from base64 import b64decode
from contextlib import suppress
from functools import partial
from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import kubeling
from kubeling.app.components.allocator.figures import Figures
from kubeling.app.components.allocator.worker import set_up
from kubeling.app.runtime.running import start
from kubeling.domain.allocation.settings import parse_settings
from support.allocation import UIDS, annotated, annotations, blocks, keep_out, remove

# Four restored namespaces touch eight blocks at most, so there is always one for the fifth. Leaks
# and deletions fill the range all the time.
NAMES, FIRST, SIZE, BLOCKS = "abcde", 100, 10, 9
SETTINGS = parse_settings(f"{FIRST}-{FIRST + SIZE * BLOCKS - 1}/{SIZE}").unwrap()
STARTS = range(FIRST, FIRST + SIZE * BLOCKS, SIZE // 2)
FAULTS = (
    *("conflict", "lost-reply", "restart", "error"),
    *("throttle", "timeout", "dropped-watch", "stale-cache"),
)
RESOURCES = ("namespaces", "rangeallocations")


def ids(block):
    first, size = map(int, (block or "0/0").split("/"))
    return set(range(first, first + size))


class World:
    """A validator sees each block at the moment when the allocator hands it out."""

    def __init__(self, sim):
        self.sim, self.faults, self.violations = sim, [], []
        self.holders = {}  # the block of each namespace that has one
        self.known = set()  # those that it has annotated, or that were there when it started
        keep_out(sim)
        self.running = self._start()
        sim.install(kubeling.Validator(self._witness, resources="ns", operations="UPDATE"))

    def _start(self):
        self.known = set(self.holders)
        return start(self.sim.api, "allocator", partial(set_up, SETTINGS, Figures()))

    def _witness(self, request):
        block = annotations(request.object).get(UIDS)
        if block == annotations(request.old_object).get(UIDS):
            return
        cached = self.running.runtime.cache("namespaces").objects()
        seen = [annotations(each).get(UIDS) for each in cached]
        seen += (self.holders[name] for name in self.known)
        if request.name in self.holders or any(ids(block) & ids(each) for each in seen):
            self.violations.append(f"{request.name} got {block} beside {self.holders}")
        if not self.recorded() >> (min(ids(block)) - FIRST) // SIZE & 1:
            self.violations.append(f"{request.name} got {block} before it was recorded")
        self.holders[request.name] = block
        self.known.add(request.name)

    def recorded(self):
        return int.from_bytes(b64decode(self.sim.get("rangeallocation", "scc-uid")["data"]))

    def create(self, name, first_id=None):
        if name not in blocks(self.sim):
            if first_id is not None:
                self.holders[name] = f"{first_id}/{SIZE}"
            self.sim.create(annotated(name, self.holders.get(name)))

    def delete(self, name):
        if name in blocks(self.sim):
            remove(self.sim, name)
            self.holders.pop(name, None)
            self.known.discard(name)

    def touch(self, name):
        """Someone else's write, which is a true conflict for a round that is under way."""
        if name in blocks(self.sim):
            version = self.sim.get("ns", name)["metadata"]["resourceVersion"]
            self.sim.patch("ns", name, {"metadata": {"labels": {"touched": version}}})

    def strike(self, kind, resource):
        fault = kubeling.Fault(kind, resources=resource, spare_test=True, chance=0.5, times=2)
        self.faults.append(self.sim.install(fault))

    def run(self, steps):
        """A step is at most one call, so whatever comes next falls between any two."""
        with suppress(kubeling.Unsettled):
            self.sim.settle(steps=steps)

    def crash(self):
        self.running.stop()
        self.running = self._start()

    def check(self):
        assert self.violations == []
        assert {n: b for n, b in blocks(self.sim).items() if b and n in NAMES} == self.holders

    def finish(self):
        for fault in self.faults:
            fault.stop()
        self.sim.settle()
        self.check()
        assert None not in blocks(self.sim).values()
        held = {(id_ - FIRST) // SIZE for block in self.holders.values() for id_ in ids(block)}
        recorded = self.recorded()
        assert [offset for offset in held if offset < BLOCKS and not recorded >> offset & 1] == []


class Machine(RuleBasedStateMachine):
    names, steps = st.sampled_from(NAMES), st.integers(1, 30)
    world = None

    @initialize(seed=st.integers(0, 1000), steps=steps)
    def begin(self, seed, steps):
        self.world = World(kubeling.Simulation(seed, controllers=False))
        self.world.run(steps)

    @rule(name=names, steps=steps)
    def create(self, name, steps):
        self.world.create(name)
        self.world.run(steps)

    @rule(name=names, first_id=st.sampled_from(STARTS), steps=steps)
    def restore(self, name, first_id, steps):
        self.world.create(name, first_id)
        self.world.run(steps)

    @rule(name=names, steps=steps)
    def delete(self, name, steps):
        self.world.delete(name)
        self.world.run(steps)

    @rule(name=names)
    def touch(self, name):
        self.world.touch(name)

    @rule(kind=st.sampled_from(FAULTS), resource=st.sampled_from(RESOURCES))
    def strike(self, kind, resource):
        self.world.strike(kind, resource)

    @rule(steps=steps)
    def crash(self, steps):
        self.world.crash()
        self.world.run(steps)

    @invariant()
    def no_block_is_given_twice_or_rewritten(self):
        self.world.check()

    def teardown(self):
        if self.world:
            with self.world.sim:
                self.world.finish()


TestMachine = Machine.TestCase
TestMachine.settings = settings(max_examples=settings().max_examples // 7, stateful_step_count=30)


def upheaval(sim):
    world, random = World(sim), Random(sim.seed)
    pick = random.choice
    acts = {
        lambda: world.create(pick(NAMES)): 6,
        lambda: world.create(pick(NAMES), pick(STARTS)): 3,
        lambda: world.delete(pick(NAMES)): 6,
        lambda: world.touch(pick(NAMES)): 2,
        lambda: world.strike(pick(FAULTS), pick(RESOURCES)): 3,
        world.crash: 1,
    }
    for act in random.choices(list(acts), list(acts.values()), k=60):
        act()
        world.run(random.randint(1, 12))
    world.finish()


def test_the_invariants_hold_on_every_seed():
    kubeling.explore(upheaval, int(os.environ.get("ALLOCATOR_SEEDS", 15)), controllers=False)


def restore_onto_the_block_in_flight(sim):
    world = World(sim)
    sim.settle()
    world.create("a")
    while not world.recorded():
        world.run(1)
    world.create("b", FIRST)
    world.finish()


def test_a_restore_that_is_seen_between_the_two_writes_keeps_its_block():
    kubeling.explore(restore_onto_the_block_in_flight, 10, controllers=False)
