"""From a pod's annotations to what each container does."""

import pytest

from kubeling.domain.controllers.kubelet.steering import Script, read_scripts
from support.scheduling import container, pod
from support.simulated_nodes import steered

RUNS, COMPLETES = Script("run"), Script("complete", 0, 0, "Completed")
CRASHES = Script("crash", 0, 1, "Error")


def scripts(settings, owner="ReplicaSet"):
    containers = {"initContainers": [container("init")], "containers": [container(n) for n in "ab"]}
    subject = steered(pod(restartPolicy="Never", **containers), settings)
    subject["metadata"]["ownerReferences"] = [{"kind": owner, "controller": True}]
    return list(read_scripts(subject).unwrap().values())


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [COMPLETES, RUNS, RUNS]),
        ({"behavior": "crash"}, [COMPLETES, CRASHES, CRASHES]),
        ({"behavior.init": "crash"}, [CRASHES, RUNS, RUNS]),
        ({"exit-code.b": "3"}, [COMPLETES, RUNS, Script("complete", 0, 3, "Error")]),
        ({"after": "1h", "after.b": "2s"}, [COMPLETES, Script("run", 3600), Script("run", 2)]),
        ({"after": "5", "behavior.b": "crash"}, [COMPLETES, Script("run", 5), CRASHES]),
    ],
)
def test_a_containers_own_settings_come_before_the_pods(settings, expected):
    assert scripts(settings) == expected


def test_a_jobs_pod_completes_unless_it_is_told_to_run():
    assert scripts({}, "Job") == [COMPLETES] * 3
    assert scripts({"behavior": "run"}, "Job") == [COMPLETES, RUNS, RUNS]
