"""Hold the example policies of Kinitiras to what they must do. Needs `cue` on the PATH.

    python tools/check_kinitiras_policies.py FOLDER

Each file is stored in a cluster, and reviews an object that it selects. One of them names a host
on the internet; a stand-in answers, and nothing is sent.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import kubeling
from kubeling.domain.policy.paths import value_at

Object = dict[str, Any]
ENABLED = {"kinitiras.kcloudlabs.io/webhook": "enabled"}
CONTAINER = "spec.template.spec.containers[0].resources"
NODE_TERMS = "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
REFUSED = {"validate-pab.yaml": "spec.validateRules[0].template.type"}


def make(kind: str, name: str, spec: Object, **metadata: Any) -> Object:
    api_version = "v1" if kind in ("Pod", "Namespace") else "apps/v1"
    home = {} if kind == "Namespace" else {"namespace": "default"}
    metadata = {"name": name, **home, "labels": ENABLED} | metadata
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}


def owned_by(kind: str, name: str) -> list[Object]:
    return [{"apiVersion": "apps/v1", "kind": kind, "name": name, "uid": name}]


def namespace(**annotations: str) -> Object:
    return make("Namespace", "shop", {}, annotations=annotations)


POD = make(
    "Pod",
    "web-1-a",
    {
        "restartPolicy": "Always",
        "containers": [{"name": "app"}],
        "tolerations": [{"key": "node.kubernetes.io/no-cpu", "operator": "Exists"}],
    },
    labels=ENABLED | {"app": "web", "xxx-id": "1"},
    annotations={"xxx-id": "1"},
    ownerReferences=owned_by("ReplicaSet", "web-1"),
)
RESOURCES = {"limits": {"cpu": "2", "memory": "1000"}, "requests": {"cpu": "2"}}
DEPLOYMENT = make(
    "Deployment",
    "web",
    {"template": {"spec": {"containers": [{"name": "app", "resources": RESOURCES}]}}},
    labels=ENABLED | {"app": "web"},
)
OTHERS = [
    DEPLOYMENT,
    make("ReplicaSet", "web-1", {}, ownerReferences=owned_by("Deployment", "web")),
]


class Trial(NamedTuple):
    operation: str
    subject: Object
    # What the result has at each path, or the message of the refusal.
    expected: Object | str


TRIALS = {
    "addanno-op.yaml": [Trial("CREATE", POD, {"metadata.annotations.added-by": "op"})],
    "addanno-cop.yaml": [
        Trial("CREATE", POD, {"metadata.annotations": {"added-by": "cue", "xxx-id": "1"}}),
        Trial("CREATE", make("Pod", "bare", {}), {"metadata.annotations": {"added-by": "cue"}}),
    ],
    "deletens-cvp.yaml": [
        Trial("DELETE", namespace(), "operation rejected"),
        Trial("DELETE", make("Namespace", "a", {}, labels=dict.fromkeys(ENABLED, "off")), {}),
    ],
    "override-anno.yaml": [
        Trial("CREATE", POD, {"metadata.annotations": {}}),
        Trial(
            "UPDATE",
            POD,
            {
                "metadata.annotations": {
                    "owned-by": "cue",
                    "key1": "value1",
                    "key2": "value2",
                    "restartPolicy": "Always",
                    "deployment-name": "web",
                    "deployment-name-2": "web",
                }
            },
        ),
    ],
    "override-labels.yaml": [
        Trial(
            "UPDATE",
            POD,
            {
                "metadata.labels": ENABLED
                | {"app": "web", "owned-by": "cue", "restartPolicy": "Always"}
            },
        )
    ],
    "override-affinity.yaml": [
        Trial(
            "CREATE",
            POD,
            {
                f"{NODE_TERMS}.nodeSelectorTerms[0].matchExpressions[0].key": "test",
                f"{NODE_TERMS}.nodeSelectorTerms[1].matchExpressions[0].key": "required",
                f"spec.affinity.nodeAffinity.{PREFERRED}[1].weight": 2,
                f"spec.affinity.podAffinity.{PREFERRED}[0].weight": 100,
                f"spec.affinity.podAntiAffinity.{PREFERRED}[0].weight": 100,
            },
        )
    ],
    "override-tolerations.yaml": [
        Trial(
            "CREATE",
            POD,
            {
                "spec.tolerations[0].key": "node.kubernetes.io/no-xxx",
                "spec.tolerations[1].tolerationSeconds": 500,
                "spec.tolerations[2]": None,
            },
        )
    ],
    "override-resources.yaml": [
        Trial(
            "CREATE",
            DEPLOYMENT,
            {CONTAINER: {"limits": {"cpu": "100", "memory": "4096Gi"}, "requests": {}}},
        )
    ],
    "override-resourcesoversell.yaml": [
        Trial("CREATE", DEPLOYMENT, {f"{CONTAINER}.requests": {"cpu": "1000m", "memory": "200"}})
    ],
    "validate-multi.yaml": [
        Trial("DELETE", namespace(), {}),
        Trial("DELETE", namespace(integer="14", float="1.3"), {}),
        *(
            Trial("DELETE", namespace(**marks), "cannot delete this ns")
            for marks in (
                {"no-delete": ""},
                {"owned-by": "us"},
                {"integer": "13"},
                {"float": "1.4"},
            )
        ),
    ],
}


class StandIn:
    def fetch(self, request: kubeling.Fetch, /) -> kubeling.Response:
        return kubeling.Response(200, body=b"{}")


def refusal_of(load: Callable[[], object]) -> str | None:
    try:
        load()
    except (kubeling.ApiError, kubeling.InvalidPolicy) as error:
        return str(error)
    return None


def store(file: Path) -> None:
    with kubeling.Cluster(fetcher=StandIn()) as cluster:
        cluster.install(kubeling.PolicyEngine())
        cluster.apply(file)


def failures_of(file: Path) -> Iterator[str]:
    def load() -> kubeling.Policies:
        return kubeling.Policies(file, objects=OTHERS, fetcher=StandIn())

    field, refusals = REFUSED.get(file.name), [refusal_of(load), refusal_of(lambda: store(file))]
    if field:
        yield from (
            f"not refused for {field}: {why}" for why in refusals if field not in (why or "")
        )
    elif any(refusals) or file.name not in TRIALS:
        yield next(filter(None, refusals), "nothing is known to expect of it")
    else:
        for trial in TRIALS[file.name]:
            yield from misses(load(), trial)


def misses(policies: kubeling.Policies, trial: Trial) -> Iterator[str]:
    try:
        review = policies.review(trial.subject, operation=trial.operation, old=trial.subject)
    except kubeling.PolicyError as error:
        yield str(error)
        return
    paths = trial.expected if isinstance(trial.expected, dict) else ()
    found = review.message or {path: value_at(review.object, path) for path in paths}
    if found != trial.expected:
        yield f"{trial.operation} gave {found!r}, not {trial.expected!r}"


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    files = {file.name: file for file in sorted(Path(sys.argv[1]).rglob("*.yaml"))}
    failures = {name: ["it is missing"] for name in (*TRIALS, *REFUSED)}
    failures |= {name: list(failures_of(file)) for name, file in files.items()}
    for name, reasons in failures.items():
        for reason in reasons:
            print(f"FAIL {name}: {reason}")
    failed = sum(map(bool, failures.values()))
    print(f"{len(failures) - failed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
