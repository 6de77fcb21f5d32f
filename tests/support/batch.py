"""Jobs, CronJobs and Services for simulations, and ways to read what became of them."""

import kubeling

_OF_CALLS = ("conflict", "throttle", "error", "timeout", "lost-reply", "restart")
_OF_WATCHES = ("dropped-watch", "stale-cache")


def template(behavior="complete", after=0, restart="Never"):
    steering = {"kubeling.invalid/behavior": behavior, "kubeling.invalid/after": str(after)}
    return {
        "metadata": {"labels": {"app": "web"}, "annotations": steering},
        "spec": {"restartPolicy": restart, "containers": [{"name": "main", "image": "busybox"}]},
    }


def job(pod=None, **spec):
    return {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": "work"},
        "spec": {"template": pod or template(), **spec},
    }


def cron_job(schedule, pod=None, **spec):
    return {
        "apiVersion": "batch/v1",
        "kind": "CronJob",
        "metadata": {"name": "tick"},
        "spec": {"schedule": schedule, "jobTemplate": {"spec": job(pod)["spec"]}, **spec},
    }


def workload(kind, replicas):
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": "web"}}}
    spec["template"] = template("run", restart="Always")
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": "web"}, "spec": spec}


def service(**spec):
    spec = {"selector": {"app": "web"}, "ports": [{"port": 80}], **spec}
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": spec}


def budget(**spec):
    spec["selector"] = {"matchLabels": {"app": "web"}}
    kind = {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget"}
    return {**kind, "metadata": {"name": "guard"}, "spec": spec}


def reasons(sim, kind):
    return [each["reason"] for each in sim.list("events", fields=f"involvedObject.kind={kind}")]


def trouble(sim, controller):
    """Every kind of fault, now and then, for a controller and all watches."""
    for kind in _OF_CALLS:
        sim.install(kubeling.Fault(kind, callers=controller, chance=0.08, times=3))
    for kind in _OF_WATCHES:
        sim.install(kubeling.Fault(kind, chance=0.08, times=10))
