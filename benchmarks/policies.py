"""What policies that do not match add to a review: 1,000 stored policies against the 10 that match.

Each row is one way in which the other 990 fail to match. The figures are CPU time, the best of
several rounds taken in turn. Exits with 1 if a ratio is over 2.
"""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from time import process_time
from typing import Any

import kubeling

Object = dict[str, Any]
MATCHING, OTHERS, ROUNDS, REVIEWS, MOST = 10, 990, 7, 100, 2
POD: Object = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "web", "namespace": "default", "labels": {"app": "web", "tier": "a"}},
    "spec": {"containers": [{"name": "app", "image": "app:1"}]},
}


def expression(key: str, operator: str, *values: str) -> Object:
    requirement = {"key": key, "operator": operator, "values": list(values)}
    return {"labelSelector": {"matchExpressions": [requirement]}}


MISSES: dict[str, Callable[[int], Object]] = {
    "kind": lambda n: {"kind": f"Kind{n}"},
    "namespace": lambda n: {"namespace": f"other-{n}"},
    "name": lambda n: {"name": f"other-{n}"},
    "label value": lambda n: {"labelSelector": {"matchLabels": {"app": "web", "tier": f"t{n}"}}},
    "label Exists": lambda n: expression(f"key-{n}", "Exists"),
    "label NotIn": lambda n: expression("app", "NotIn", "web", f"other-{n}"),
    "label DoesNotExist": lambda n: expression("app", "DoesNotExist"),
}


def policy(number: int, narrowing: Object) -> Object:
    """Overrides and validations in turn."""
    spec: Object = {"resourceSelectors": [{"apiVersion": "v1", "kind": "Pod"} | narrowing]}
    if number % 2:
        kind = "ClusterValidatePolicy"
        condition = {"cond": "Exist", "dataRef": {"from": "current", "path": "/spec/hostPID"}}
        spec["validateRules"] = [{"template": {"type": "condition", "condition": condition}}]
    else:
        kind = "ClusterOverridePolicy"
        patch = {"op": "add", "path": f"/metadata/annotations/p{number}", "value": "yes"}
        spec["overrideRules"] = [{"overriders": {"plaintext": [patch]}}]
    return {
        "apiVersion": "policy.kcloudlabs.io/v1alpha1",
        "kind": kind,
        "metadata": {"name": f"p{number}"},
        "spec": spec,
    }


def offline(policies: list[Object]) -> Callable[[], Object]:
    review = kubeling.Policies(policies).review
    return lambda: review(POD).object


def embedded(stack: ExitStack, policies: list[Object]) -> Callable[[], Object]:
    cluster = stack.enter_context(kubeling.Cluster())
    cluster.install(kubeling.PolicyEngine())
    for each in policies:
        cluster.create(each)
    return partial(cluster.create, POD, dry_run=True)


def seconds(review: Callable[[], Object]) -> float:
    began = process_time()
    for _ in range(REVIEWS):
        review()
    return (process_time() - began) / REVIEWS


def ratio(row: str, few: Callable[[], Object], many: Callable[[], Object]) -> float:
    for review in (few, many):
        assert len(review()["metadata"]["annotations"]) == MATCHING // 2
    rounds = [(seconds(few), seconds(many)) for _ in range(ROUNDS)]
    alone, among = (min(column) for column in zip(*rounds, strict=True))
    print(f"{row:34}{alone * 1e6:9.0f} µs{among * 1e6:9.0f} µs{among / alone:8.2f}")
    return among / alone


def main() -> int:
    matching = [policy(number, {}) for number in range(MATCHING)]
    numbers, misses = range(MATCHING, MATCHING + OTHERS), list(MISSES.values())
    print(f"{'the others differ in':34}{'10 stored':>12}{'1,000':>12}{'ratio':>8}")
    ratios = [
        ratio(way, offline(matching), offline(matching + [policy(n, miss(n)) for n in numbers]))
        for way, miss in MISSES.items()
    ]
    mixed = matching + [policy(n, misses[n % len(misses)](n)) for n in numbers]
    with ExitStack() as stack:
        clusters = embedded(stack, matching), embedded(stack, mixed)
        ratios.append(ratio("all of these, a create in a Cluster", *clusters))
    return int(max(ratios) > MOST)


if __name__ == "__main__":
    sys.exit(main())
