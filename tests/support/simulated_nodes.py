"""Reading what the simulated nodes have done."""

from kubeling.domain.kinds.conditions import condition_of

PREFIX = "kubeling.invalid/"


def steered(pod, settings):
    annotations = {PREFIX + key: value for key, value in settings.items()}
    return pod | {"metadata": pod["metadata"] | {"annotations": annotations}}


def steer(sim, settings, name="subject", kind="pod"):
    annotations = {PREFIX + key: value for key, value in settings.items()}
    sim.patch(kind, name, {"metadata": {"annotations": annotations}})
    sim.settle()


def run(sim, *objects):
    """Returns the last, once all have come to rest."""
    for obj in objects:
        sim.create(obj)
        sim.settle()
    return sim.get(objects[-1]["kind"], objects[-1]["metadata"]["name"])


def told(sim, name="subject"):
    events = sim.list("events", fields={"involvedObject.name": name})
    return [(event["reason"], event["message"]) for event in events]


def reasons(sim, name="subject"):
    return [reason for reason, _ in told(sim, name)]


def names(sim, resource):
    return [each["metadata"]["name"] for each in sim.list(resource)]


def condition(obj, type_):
    found = condition_of(obj, type_)
    return tuple(found[key] for key in ("status", "reason", "message") if key in found)


def states(pod):
    """For each container, `running` or the reason for which it waits or has ended."""
    lists = ("initContainerStatuses", "containerStatuses", "ephemeralContainerStatuses")
    return [
        detail.get("reason", state)
        for key in lists
        for status in pod["status"].get(key, ())
        for state, detail in status["state"].items()
    ]
