"""How long a Deployment takes to come up and then to roll all its pods over to a new image.

Under the real controller manager, which has no kubelet, a script marks each pod ready as soon as
it sees it. A simulation also schedules the pods and takes them through their phases. The time
that either cluster takes to start is left out.
"""

import argparse
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from contenders import real_cluster

import kubeling

Object = dict[str, Any]
_READY = {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}
_PODS_A_NODE = 50


def _deployment(name: str, replicas: int, image: str) -> Object:
    labels = {"app": name}
    template = {
        "metadata": {"labels": labels},
        "spec": {"containers": [{"name": "app", "image": image}]},
    }
    spec = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def _is_rolled_out(deployment: Object) -> bool:
    status, replicas = deployment["status"], deployment["spec"]["replicas"]
    counts = [status.get(key) for key in ("replicas", "updatedReplicas", "availableReplicas")]
    is_observed = status.get("observedGeneration") == deployment["metadata"]["generation"]
    return is_observed and counts == [replicas] * 3


def _roll(client: kubeling.Client, name: str, replicas: int, finish: Callable[[], object]) -> None:
    for image in ("app:1", "app:2"):
        client.apply(_deployment(name, replicas, image))
        finish()
        assert _is_rolled_out(client.get("deployment", name))


def simulated(replicas: int, seed: int, clock: Callable[[], float]) -> float:
    with kubeling.Simulation(seed, nodes=max(replicas // _PODS_A_NODE, 3), steps=10**8) as sim:
        sim.settle()
        began = clock()
        _roll(sim, "web", replicas, sim.settle)
        return clock() - began


def _mark_ready(client: kubeling.Client, events: Iterable[Object]) -> None:
    for event in events:
        if event["type"] == "ADDED":
            with suppress(kubeling.ApiError):  # It may be gone already.
                name = event["object"]["metadata"]["name"]
                client.patch("pod", name, _READY, subresource="status")


def _timed_on(client: kubeling.Client, name: str, replicas: int) -> float:
    finish = partial(client.wait, "deployment", name, _is_rolled_out, timeout=600)
    began = time.perf_counter()
    _roll(client, name, replicas, finish)
    return time.perf_counter() - began


def real(replicas: int) -> float:
    with (
        TemporaryDirectory() as folder,
        real_cluster(Path(folder), "--controllers") as kubeconfig,
        kubeling.connect(kubeconfig) as client,
        client.watch("pods") as pods,
    ):
        Thread(target=_mark_ready, args=(client, pods), daemon=True).start()
        _timed_on(client, "warm-up", 1)
        return _timed_on(client, "web", replicas)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicas", type=int, default=100)
    parser.add_argument("--no-real", action="store_true", help="measure only the growth")
    options = parser.parse_args()
    few, many = options.replicas, options.replicas * 10

    simulated(1, 0, time.process_time)  # compiles the schemas
    if not options.no_real:
        theirs = real(few)
        ours = sorted(simulated(few, seed, time.perf_counter) for seed in range(3))[1]
        print(f"{few} replicas: real {theirs:.2f} s, simulated {ours:.2f} s", end=", ")
        print(f"{theirs / ours:.1f} times faster", flush=True)
    small = sorted(simulated(few, seed, time.process_time) for seed in range(3))[1]
    large = simulated(many, 0, time.process_time)
    print(f"processor time: {few} replicas {small:.2f} s, {many} replicas {large:.2f} s", end=", ")
    print(f"{large / small:.1f} times as much")


if __name__ == "__main__":
    main()
