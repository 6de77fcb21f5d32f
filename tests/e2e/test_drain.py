"""`kubectl drain` against simulated nodes and a disruption budget."""

import subprocess

import kubeling
from support.batch import budget, workload


def test_a_drain_waits_for_the_budget(tools):
    with kubeling.Cluster(controllers=True, nodes=2) as cluster, cluster.serve() as server:

        def kubectl(*arguments):
            command = [tools / "kubectl", "--kubeconfig", server.kubeconfig, *arguments]
            return subprocess.run(command, capture_output=True, text=True, timeout=60)

        def await_budget(field, value):
            condition = f"--for=jsonpath={{.status.{field}}}={value}"
            assert kubectl("wait", "pdb/guard", condition).returncode == 0

        cluster.apply([workload("Deployment", 2), budget(minAvailable=2)])
        await_budget("currentHealthy", 2)
        node = cluster.list("pods")[0]["spec"]["nodeName"]
        refused = kubectl("drain", node, "--timeout=1s")
        assert refused.returncode != 0
        assert "would violate the pod's disruption budget" in refused.stderr

        cluster.patch("pdb", "guard", {"spec": {"minAvailable": 1}})
        await_budget("disruptionsAllowed", 1)
        drained = kubectl("drain", node)
        assert drained.returncode == 0, drained.stderr
        await_budget("currentHealthy", 2)
        assert node not in [pod["spec"].get("nodeName") for pod in cluster.list("pods")]
