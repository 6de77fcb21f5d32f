"""A create on a real API server through `kubeling webhook`, against one that passes it by.

Both sides go to one server, in turns, over one plain connection. The shipped registration exempts
kube-system, so that is the side without the webhook. On the other side each create is reviewed
twice: one policy changes the object and one checks it.
"""

import argparse
import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from contenders import JSON, KUBELING, Contender, over_tls, real_cluster
from workloads import config_map, deployment

import kubeling

PROJECT = Path(__file__).parents[1]
KINDS = {"configmaps": ("/api/v1", config_map), "deployments": ("/apis/apps/v1", deployment)}
WITHOUT, THROUGH = "kube-system", "default"
TURN, WARM_UP, PATIENCE = 10, 50, 60
POLICIES = """
apiVersion: policy.kcloudlabs.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: label}
spec:
  overrideRules:
    - overriders:
        plaintext: [{op: add, path: /metadata/labels/reviewed, value: "yes"}]
---
apiVersion: policy.kcloudlabs.io/v1alpha1
kind: ClusterValidatePolicy
metadata: {name: check}
spec:
  validateRules:
    - template:
        type: condition
        condition: {cond: Exist, dataRef: {from: current, path: metadata.labels.banned}}
"""


@contextmanager
def webhook(kubeconfig: Path) -> Iterator[None]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        str(KUBELING),
        "webhook",
        f"--kubeconfig={kubeconfig}",
        f"--cert-dir={kubeconfig.parent}",
        "--bind-address=127.0.0.1",
        f"--secure-port={port}",
        "--metrics-bind-address=0",
        f"--url=https://127.0.0.1:{port}",
    ]
    log = kubeconfig.with_name("webhook.log")
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as process:
        try:
            yield
        finally:
            process.terminate()


def install(kubeconfig: Path, opened: ExitStack) -> None:
    client = opened.enter_context(kubeling.connect(kubeconfig))
    client.apply(PROJECT / "deploy" / "policies")
    client.apply(POLICIES)
    client.apply(PROJECT / "deploy" / "webhook")
    opened.enter_context(webhook(kubeconfig))
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(kubeling.ApiError):
            probe = client.create(config_map("probe", "1"), dry_run=True)
            if "reviewed" in probe["metadata"].get("labels", {}):
                return
        time.sleep(0.1)
    sys.exit(f"the webhook did not start:\n{kubeconfig.with_name('webhook.log').read_text()}")


def create(server: Contender, resource: str, namespace: str, number: int) -> float:
    """Make one object, and give the seconds."""
    prefix, make = KINDS[resource]
    obj = make(f"object-{number}", "1")
    obj["metadata"]["namespace"] = namespace
    target, body = f"{prefix}/namespaces/{namespace}/{resource}", json.dumps(obj).encode()
    began = time.perf_counter()
    status, answer = server.send("POST", target, body, JSON)
    seconds = time.perf_counter() - began
    if status != 201 or (b'"reviewed"' in answer) != (namespace == THROUGH):
        sys.exit(f"unexpected answer in {namespace}: {answer.decode()}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=400, help="creates on each side, of each kind")
    count = parser.parse_args().count
    with ExitStack() as opened:
        folder = Path(opened.enter_context(TemporaryDirectory()))
        kubeconfig = opened.enter_context(real_cluster(folder))
        install(kubeconfig, opened)
        server = opened.enter_context(over_tls(kubeconfig, []))
        print(f"{'median create':<14}{'without':>10}{'through':>11}{'ratio':>7}")
        for resource in KINDS:
            times: dict[str, list[float]] = {WITHOUT: [], THROUGH: []}
            for first in range(0, WARM_UP + count, TURN):
                for namespace, taken in times.items():
                    taken += (create(server, resource, namespace, first + n) for n in range(TURN))
            without, through = (1000 * median(taken[WARM_UP:]) for taken in times.values())
            print(f"{resource:<14}{without:>7.2f} ms{through:>8.2f} ms{through / without:>7.2f}")


if __name__ == "__main__":
    main()
