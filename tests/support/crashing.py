"""Kills a busy writer again and again, and holds what is found to what it had been told.

`python tests/support/crashing.py PATH KILLS` runs in a process of its own, so that it can fork its
writers: starting an interpreter for each would take longer than all the rest.
"""

import json
import os
import random
import signal
import sys
import threading
import time
from collections import Counter
from itertools import count

import kubeling

WRITERS, NAMES = 3, 5
_LONGEST_LIFE = 0.04


def _object(kind, name, stamp):
    metadata = {"name": name, "annotations": {"stamp": stamp, "copies": f"{stamp}\n" * 400}}
    spec = {"spec": {"type": "NodePort", "ports": [{"port": 80}]}} if kind == "Service" else {}
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata, **spec}


def _write(cluster, pipe, writer, dice):
    """Each writer has names of its own. It reports what it is about to do, and then the answer."""
    kind = "Service" if writer == 0 else "ConfigMap"
    there = {each["metadata"]["name"] for each in cluster.list(kind)}
    for number in count():
        name = f"w{writer}-{dice.randrange(NAMES)}"
        stamp = None if name in there and dice.random() < 0.3 else f"{os.getpid()}-{number}"
        os.write(pipe, json.dumps([name, stamp]).encode() + b"\n")
        if stamp is None:
            cluster.delete(kind, name)
            there.remove(name)
            revision = _latest(cluster)
        else:
            revision = int(
                cluster.apply(_object(kind, name, stamp))[0]["metadata"]["resourceVersion"]
            )
            there.add(name)
        os.write(pipe, json.dumps([name, stamp, revision]).encode() + b"\n")


def _latest(cluster):
    body = cluster.api.send(kubeling.Request("GET", "/api/v1/namespaces?limit=1")).body
    return int(json.loads(body)["metadata"]["resourceVersion"])


def _child(path, pipe, seed):
    threading.excepthook = lambda failure: (sys.excepthook(*failure[:3]), os._exit(1))
    cluster = kubeling.Cluster(path=path)
    for writer in range(WRITERS):
        dice = random.Random(f"{seed} {writer}")
        threading.Thread(target=_write, args=(cluster, pipe, writer, dice)).start()
    signal.pause()


def _reports_of_one_life(path, seed):
    dice, (reading, writing) = random.Random(seed), os.pipe()
    if not (pid := os.fork()):
        try:
            _child(path, writing, seed)
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        # One life in ten ends while the store is being opened.
        lines = [pipe.readline() for _ in range(2 * WRITERS if seed % 10 else 0)]
        time.sleep(dice.uniform(0, _LONGEST_LIFE if lines else _LONGEST_LIFE / 4))
        os.kill(pid, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL
        return [json.loads(line) for line in (*lines, *pipe)]


def _found(path):
    """The stamp and revision of each object, which must be whole, and the latest revision."""
    with kubeling.Cluster(path=path) as cluster:
        services, found = cluster.list("services"), {}
        for obj in (*cluster.list("configmaps"), *services):
            metadata = obj["metadata"]
            if notes := metadata.get("annotations"):
                assert notes["copies"] == f"{notes['stamp']}\n" * 400, f"torn: {metadata['name']}"
                found[metadata["name"]] = notes["stamp"], int(metadata["resourceVersion"])
        addresses = sorted(each["metadata"]["name"] for each in cluster.list("ipaddresses"))
        assert addresses == sorted(each["spec"]["clusterIP"] for each in services)
        return found, _latest(cluster)


def crash(path, kills):
    with kubeling.Cluster() as warm:  # so that no writer spends its life on imports
        warm.apply([_object(kind, "a", "a") for kind in ("ConfigMap", "Service")] * 2)
        warm.delete("service", "a")
    known, highest, tally = {}, 0, Counter()
    for seed in range(kills):
        unanswered, before = {}, highest
        for name, stamp, *answer in _reports_of_one_life(path, seed):
            unanswered[name] = stamp
            if answer:
                del unanswered[name]
                assert answer[0] > before, "a revision was given out twice"
                highest, known[name] = (
                    max(highest, answer[0]),
                    (stamp, answer[0]) if stamp else None,
                )
                tally["acknowledged"] += 1
        found, latest = _found(path)
        assert latest >= highest, "the revision went back"
        for name in known.keys() | found.keys():
            if found.get(name) != known.get(name):
                stamp = found[name][0] if name in found else None
                assert name in unanswered and unanswered[name] == stamp, f"lost a write to {name}"
                tally["stored but unanswered"] += 1
        known, highest = dict(found), latest
        tally["kills"] += 1
    return tally


if __name__ == "__main__":
    print(json.dumps(crash(sys.argv[1], int(sys.argv[2]))))
