"""What the simulated nodes promise holds whatever fails on the way. SEEDS=N tries more."""

import os
from collections import Counter
from contextlib import ExitStack

import pytest

import kubeling
from support.scheduling import LATE, WEB, apart, claim, node, outcome, pod, storage_class, volume
from support.simulated_nodes import condition, names, steered

CHANCES = {
    "conflict": 0.1,
    "throttle": 0.02,
    "error": 0.05,
    "timeout": 0.02,
    "lost-reply": 0.1,
    "dropped-watch": 0.1,
    "stale-cache": 0.2,
    "restart": 0.01,
}


def objects():
    yield from (node(name, room={"pods": "99"}) for name in "abc")
    yield storage_class("local", "kubernetes.io/no-provisioner", **LATE)
    yield from (volume(f"plain-{number}", "manual") for number in range(2))
    yield from (claim(f"plain-{number}", "manual") for number in range(3))
    yield from (pod(f"large-{number}", asks={"cpu": "1"}) for number in range(7))
    for name in "abc":
        yield volume(f"local-{name}", "local", on=name)
        yield claim(f"local-{name}", "local")
        yield claim(f"made-{name}", None)
        yield pod(
            f"web-{name}", WEB, claims=[f"local-{name}", f"made-{name}"], affinity=apart("web")
        )
    yield steered(pod("task", restartPolicy="Never"), {"behavior": "complete"})


def under_faults(sim, act):
    with ExitStack() as stack:
        for kind, chance in CHANCES.items():
            stack.enter_context(sim.install(kubeling.Fault(kind, chance=chance, spare_test=True)))
        act()
        sim.advance(20)
    sim.advance(60)
    sim.settle()


def placed(sim, prefix):
    pods = (each for each in sim.list("pods") if each["metadata"]["name"].startswith(prefix))
    return Counter(outcome(each) for each in pods if condition(each, "PodScheduled") == ("True",))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 3))))
def test_nothing_is_given_out_twice_and_nothing_is_left_undone(seed):
    with kubeling.Simulation(seed, nodes=1) as sim:
        sim.delete("node", "node-1")
        sim.settle()
        under_faults(sim, lambda: list(map(sim.create, objects())))

        assert placed(sim, "large") == {"a": 2, "b": 2, "c": 2}
        assert placed(sim, "web") == {"a": 1, "b": 1, "c": 1}
        statuses = [each["status"] for each in sim.list("pods")]
        assert Counter(s["phase"] for s in statuses) == {"Running": 9, "Succeeded": 1, "Pending": 1}
        assert len({s["podIP"] for s in statuses if "podIP" in s}) == 10
        bound = [
            c["spec"]["volumeName"] for c in sim.list("pvc") if c["status"]["phase"] == "Bound"
        ]
        assert (sorted(bound), len(bound)) == (names(sim, "pv"), 8)

        under_faults(sim, lambda: sim.delete("node", "a"))
        assert "a" not in map(outcome, sim.list("pods"))
        assert placed(sim, "large") == {"b": 2, "c": 2}
