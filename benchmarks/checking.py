"""Time `kubeling check` on a folder of manifests, beside `kubectl apply --dry-run=server`.

kubectl needs a running server that has the folder's definitions and namespaces. Making that one is
timed apart, and counts for nothing in the ratio; `kubeling check` does all of it in every run.
"""

import argparse
import json
import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from contenders import JSON, KUBELING, Contender, prepare, real

from kubeling.adapters.file.manifests import read_manifests
from kubeling.domain.codec.manifests import Manifest

_DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def furnish(server: Contender, objects: list[dict]) -> None:
    """What the server refuses here, it refuses again in the timed runs."""
    for obj in objects:
        if obj["kind"] == "CustomResourceDefinition":
            # Like `kubeling check`, the real server is to call no webhook that the folder names.
            plain = obj | {"spec": (obj.get("spec") or {}) | {"conversion": None}}
            server.send("POST", _DEFINITIONS, json.dumps(plain).encode(), JSON)
        if isinstance(metadata := obj.get("metadata"), dict) and metadata.get("namespace"):
            namespace = {"metadata": {"name": metadata["namespace"]}}
            server.send("POST", "/api/v1/namespaces", json.dumps(namespace).encode(), JSON)


def timed(command: list[str | Path]) -> tuple[float, list[str]]:
    began = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    return time.perf_counter() - began, done.stdout.splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    objects = [each.object for each in read_manifests(options.folder) if isinstance(each, Manifest)]
    if not objects:
        parser.error(f"no manifest in {options.folder}")

    kubectl, began = prepare() / "kubectl", time.perf_counter()
    with TemporaryDirectory() as folder, real(Path(folder)) as server:
        furnish(server, objects)
        furnishing = time.perf_counter() - began
        own = ["--kubeconfig", f"{folder}/kubeconfig", "--cache-dir", f"{folder}/cache"]
        theirs = [kubectl, *own, "apply", "--dry-run=server", "-oname", "-Rf", options.folder]
        ours = [KUBELING, "check", options.folder]
        turns = [(timed(theirs), timed(ours)) for _ in range(options.runs + 1)]
    (_, names), (_, report) = turns.pop(0)  # which warms the caches
    applying, checking = (
        median(seconds for seconds, _ in runs) for runs in zip(*turns, strict=True)
    )
    print(f"| {len(objects):,} objects | Seconds | Outcome |\n|---|--:|---|")
    print(f"| Start the real server, add definitions and namespaces | {furnishing:.2f} | |")
    print(f"| `kubectl apply --dry-run=server` on it | {applying:.2f} | {len(names):,} accepted |")
    print(f"| `kubeling check`, from a cold start | {checking:.2f} | {report[-1]} |")
    print(f"\n`kubeling check` is {applying / checking:.1f} times as fast as kubectl alone.")


if __name__ == "__main__":
    main()
