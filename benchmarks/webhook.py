"""A create on a real API server through `kubeling webhook`, against one that passes it by.

Both sides go to one server, in turns, over one plain connection. The shipped registration exempts
kube-system, so that is the side without the webhook. On the other side each create is reviewed
twice: one policy changes the object and one checks it.
"""

import argparse
import http.client
import json
import socket
import ssl
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import yaml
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
def real_server(folder: Path) -> Iterator[Path]:
    tool = PROJECT / "tools" / "real-cluster"
    try:
        subprocess.run([tool, "up", folder], check=True, stdout=subprocess.DEVNULL)
        yield folder / "kubeconfig"
    finally:
        subprocess.run([tool, "down", folder], check=True)


@contextmanager
def webhook(kubeconfig: Path) -> Iterator[None]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        str(Path(sys.executable).with_name("kubeling")),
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


def creator(kubeconfig: Path, opened: ExitStack) -> Callable[[str, str, int], float]:
    """A function that makes one object and gives the seconds. A light client adds the least."""
    config: dict[str, Any] = yaml.safe_load(kubeconfig.read_text())
    cluster, token = config["clusters"][0]["cluster"], config["users"][0]["user"]["token"]
    trust = ssl.create_default_context(cafile=cluster["certificate-authority"])
    connection = http.client.HTTPSConnection(urlsplit(cluster["server"]).netloc, context=trust)
    opened.enter_context(closing(connection))
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def create(resource: str, namespace: str, number: int) -> float:
        prefix, make = KINDS[resource]
        obj = make(f"object-{number}", "1")
        obj["metadata"]["namespace"] = namespace
        body, began = json.dumps(obj).encode(), time.perf_counter()
        connection.request("POST", f"{prefix}/namespaces/{namespace}/{resource}", body, headers)
        reply = connection.getresponse()
        answer, seconds = reply.read(), time.perf_counter() - began
        if reply.status != 201 or (b'"reviewed"' in answer) != (namespace == THROUGH):
            sys.exit(f"unexpected answer in {namespace}: {answer.decode()}")
        return seconds

    return create


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=400, help="creates on each side, of each kind")
    count = parser.parse_args().count
    with ExitStack() as opened:
        folder = Path(opened.enter_context(TemporaryDirectory()))
        kubeconfig = opened.enter_context(real_server(folder))
        install(kubeconfig, opened)
        create = creator(kubeconfig, opened)
        print(f"{'median create':<14}{'without':>10}{'through':>11}{'ratio':>7}")
        for resource in KINDS:
            times: dict[str, list[float]] = {WITHOUT: [], THROUGH: []}
            for first in range(0, WARM_UP + count, TURN):
                for namespace, taken in times.items():
                    taken += (create(resource, namespace, first + n) for n in range(TURN))
            without, through = (1000 * median(taken[WARM_UP:]) for taken in times.values())
            print(f"{resource:<14}{without:>7.2f} ms{through:>8.2f} ms{through / without:>7.2f}")


if __name__ == "__main__":
    main()
