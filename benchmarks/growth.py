"""What a request costs in a small cluster and in one ten times as large, taking turns.

Times are the CPU time of the whole process, and so include what controllers do about a request.
Half of the objects lie in `default`, where the single requests go; the others fill namespaces of
25 a kind. It exits with 1 if a cost grows by more than half. That is not asked of a write to a CRD
while controllers run, since they then read all of discovery again.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from statistics import median
from threading import Thread
from typing import NamedTuple

from workloads import config_map, definition, pod, service, widget

import kubeling

MOST_GROWTH = 1.5
PER_TURN, PER_NAMESPACE = 50, 25
_DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_WATCHED_BY = (
    "namespaces/other-{}/pods?",
    "pods?labelSelector=app%3Dother-{}",
    "pods?fieldSelector=spec.nodeName%3Dother-{}",
    "namespaces/default/pods?fieldSelector=metadata.name%3Dother-{}",
)


class Kind(NamedTuple):
    path: str
    make: Callable[[int], dict]


KINDS = {
    "ConfigMap": Kind("/api/v1/namespaces/{}/configmaps", lambda n: config_map(f"web-{n}", "1")),
    "Pod": Kind("/api/v1/namespaces/{}/pods", pod),
    "Service": Kind("/api/v1/namespaces/{}/services", service),
    "Custom object": Kind("/apis/group0.example.com/v1/namespaces/{}/kind0s", widget),
}
Work = Iterator[tuple[str, list[Callable[[], object]]]]
"""Rows, each with its requests. What runs between two rows is not timed."""


def ask(cluster: kubeling.Cluster, method: str, target: str, body: object = None) -> bytes:
    media = "application/merge-patch+json" if method == "PATCH" else "application/json"
    data = json.dumps(body) if body else b""
    response = cluster.api.send(kubeling.Request(method, target, data, {"Content-Type": media}))
    assert response.status < 300, f"{method} {target}: {response.body[:300]}"
    return response.body


def come_to_rest() -> None:
    """Wait until the controllers of every cluster have nothing left to do."""
    while True:
        before = time.process_time()
        time.sleep(0.1)
        if time.process_time() - before < 0.002:
            return


def with_definitions(count: int) -> kubeling.Cluster:
    cluster = kubeling.Cluster()
    for number in range(count):
        ask(cluster, "POST", _DEFINITIONS, definition(number))
    return cluster


def with_objects(count: int) -> kubeling.Cluster:
    cluster, half = with_definitions(1), count // len(KINDS) // 2
    for number in range(2 * half):
        namespace = "default" if number >= half else f"team-{number // PER_NAMESPACE}"
        if number < half and number % PER_NAMESPACE == 0:
            ask(cluster, "POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
        for kind in KINDS.values():
            obj = kind.make(number)
            obj["metadata"].setdefault("labels", {})["team"] = str(number // PER_NAMESPACE)
            ask(cluster, "POST", kind.path.format(namespace), obj)
    return cluster


def lives(cluster: kubeling.Cluster, label: str, collection: str, objects: list[dict]) -> Work:
    send = partial(partial, ask, cluster)
    items = [f"{collection}/{obj['metadata']['name']}" for obj in objects]
    change = {"metadata": {"labels": {"changed": "yes"}}}
    yield f"{label} create", [send("POST", collection, obj) for obj in objects]
    yield f"{label} get", [send("GET", item) for item in items] * 10
    yield f"{label} update", [send("PATCH", item, change) for item in items]
    yield f"{label} delete", [send("DELETE", item) for item in items]


def singles(cluster: kubeling.Cluster, labels: tuple[str, ...] = tuple(KINDS)) -> Work:
    for label in labels:
        objects = [KINDS[label].make(1_000_000 + number) for number in range(PER_TURN)]
        yield from lives(cluster, label, KINDS[label].path.format("default"), objects)


def lists(cluster: kubeling.Cluster) -> Work:
    own, first = KINDS["ConfigMap"].path.format("default"), "/api/v1/configmaps?limit=100"

    def get(target: str, count: int) -> list[Callable[[], object]]:
        assert len(json.loads(ask(cluster, "GET", target))["items"]) == count, target
        return [partial(ask, cluster, "GET", target)] * PER_TURN

    def between_writes(target: str) -> None:
        ask(cluster, "POST", own, config_map("new", "1"))
        ask(cluster, "GET", target)
        ask(cluster, "DELETE", f"{own}/new")

    page = json.loads(ask(cluster, "GET", "/api/v1/configmaps?limit=200"))
    later = f"{first}&continue={page['metadata']['continue']}"
    named = f"{own}?fieldSelector=metadata.name%3D{page['items'][-1]['metadata']['name']}"
    in_namespace = "/api/v1/namespaces/team-7/configmaps"
    labelled = "/api/v1/configmaps?labelSelector=team%3D7"
    yield f"List a namespace of {PER_NAMESPACE}", get(in_namespace, PER_NAMESPACE)
    yield f"List {PER_NAMESPACE} by label", get(labelled, PER_NAMESPACE)
    yield "List one object by name", get(named, 1)
    yield "First page of 100", get(first, 100)
    yield "Later page of 100", get(later, 100)
    yield "Create, first page, delete", [partial(between_writes, first)] * PER_TURN
    yield "Create, later page, delete", [partial(between_writes, later)] * PER_TURN


def among_objects(cluster: kubeling.Cluster) -> Work:
    yield from singles(cluster)
    yield from lists(cluster)


def among_definitions(cluster: kubeling.Cluster) -> Work:
    yield from singles(cluster, ("ConfigMap", "Custom object"))
    yield from lives(cluster, "CRD", _DEFINITIONS, [definition(1000 + n) for n in range(10)])


def watched(count: int, stack: ExitStack) -> kubeling.Cluster:
    """By watchers that wait for other pods: by namespace, label, field or name."""
    cluster = kubeling.Cluster()
    for number in range(count):
        target = f"/api/v1/{_WATCHED_BY[number % len(_WATCHED_BY)].format(number)}&watch=true"
        stream = cluster.api.send(kubeling.Request("GET", target)).stream
        Thread(target=stack.enter_context(closing(stream)).read).start()
    return cluster


def compare(
    what: str,
    clusters: dict[int, kubeling.Cluster],
    work: Callable[[kubeling.Cluster], Work],
    turns: int,
    rest: Callable[[], None] = lambda: None,
) -> bool:
    """Print one table, and say whether every cost is level."""
    costs: dict[str, dict[int, list[float]]] = {}
    for _ in range(turns + 1):
        for size, cluster in clusters.items():
            for row, requests in work(cluster):
                began = time.process_time()
                for request in requests:
                    request()
                rest()
                each = (time.process_time() - began) / len(requests) * 1e6
                costs.setdefault(row, {}).setdefault(size, []).append(each)
    few, many = clusters
    print(f"\n| µs, by {what} | {few:,} | {many:,} | Growth |\n|---|--:|--:|--:|")
    is_level = True
    for row, samples in costs.items():
        small, large = (median(samples[size][1:]) for size in clusters)
        mark = "" if large / small <= MOST_GROWTH else " (grows)"
        print(f"| {row} | {small:,.0f} | {large:,.0f} | {large / small:.2f}{mark} |", flush=True)
        is_level &= not mark or ("controllers" in what and row.startswith("CRD"))
    return is_level


def measure(parts: list[str], objects: list[int], turns: int) -> Iterator[bool]:
    def controlled(bases: dict[int, kubeling.Cluster], what: str, work: Callable) -> bool:
        with ExitStack() as stack:
            clusters = {
                size: stack.enter_context(kubeling.Cluster(base=base, controllers=True))
                for size, base in bases.items()
            }
            come_to_rest()
            return compare(f"{what}, with controllers", clusters, work, turns, come_to_rest)

    if "objects" in parts:
        clusters = {size: with_objects(size) for size in objects}
        yield compare("objects", clusters, among_objects, turns)
        if "controllers" in parts:
            yield controlled(clusters, "objects", singles)
    if "definitions" in parts:
        clusters = {size: with_definitions(size) for size in (50, 500)}
        yield compare("CRDs", clusters, among_definitions, turns)
        if "controllers" in parts:
            yield controlled(clusters, "CRDs", among_definitions)
    if "watchers" in parts:
        with ExitStack() as stack:
            clusters = {size: watched(size, stack) for size in (100, 1000)}
            yield compare(
                "watchers of other pods", clusters, partial(singles, labels=("Pod",)), turns
            )


def main() -> None:
    parts = ["objects", "definitions", "watchers", "controllers"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--parts", nargs="+", choices=parts, default=parts, help="controllers repeats the first two"
    )
    parser.add_argument("--objects", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--turns", type=int, default=7, help=f"of {PER_TURN} requests a cell")
    options = parser.parse_args()
    if min(options.objects) < 2000:
        parser.error("the lists need at least 2000 objects")
    verdicts = list(measure(options.parts, options.objects, options.turns))
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
