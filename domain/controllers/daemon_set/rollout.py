"""The next step of a DaemonSet: give each node the pods it should have, then replace old ones."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import frozen

from ...json_types import Object
from ...objects.paths import dig
from .. import revisions
from ..amounts import scaled
from ..owners import by_age, is_deleting, labels_of, name_of
from ..placement import may_start, may_stay
from ..pods import is_active, is_available, is_finished, is_ready, next_available, phase_of
from ..replica_set import BURST
from ..writes import Note, Plan, Write, pod_creation, pod_deletion, soonest, status_writes
from .daemons import daemon_spec, new_pod, node_of, version_labels
from .respite import Respites

_WHY_FINISHED = {
    "Failed": ("FailedDaemonPod", "kill", "Warning"),
    "Succeeded": ("SucceededDaemonPod", "delete", "Normal"),
}


class Post(NamedTuple):
    """A node, and the set's pods on it. Those that are placed come first, then the oldest."""

    node: str
    may_start: bool
    may_stay: bool
    pods: list[Object]


@frozen
class Rollout:
    owner: Object
    posts: Sequence[Post]
    strays: Sequence[Object]  # meant for a node that does not exist
    history: Sequence[Object]  # in order, so the last holds the owner's template
    version: dict[str, str]
    surge: int
    max_unavailable: int
    now: float

    @property
    def pods(self) -> Iterator[Object]:
        return (pod for post in self.posts for pod in post.pods)

    @property
    def min_ready(self) -> int:
        return int(self.owner["spec"].get("minReadySeconds", 0))

    def is_available(self, pod: Object) -> bool:
        return is_available(pod, self.min_ready, self.now)

    def is_updated(self, pod: Object) -> bool:
        return _has_version(pod, self.version)

    def new_and_old(self, post: Post) -> tuple[list[Object], list[Object]]:
        active = [pod for pod in post.pods if is_active(pod)]
        new = [pod for pod in active if self.is_updated(pod)]
        return new, [pod for pod in active if not self.is_updated(pod)]

    def creation(self, post: Post) -> Write:
        return pod_creation(new_pod(self.owner, self.version, post.node))


def _has_version(pod: Object, version: dict[str, str]) -> bool:
    return not version.items().isdisjoint(labels_of(pod).items())


def survey(
    owner: Object,
    nodes: Iterable[Object],
    pods: Iterable[Object],
    history: Sequence[Object],
    now: float,
) -> Rollout:
    version = version_labels(owner, history[-1])

    def seniority(pod: Object) -> tuple[bool, str, bool, str]:
        """Ages are in whole seconds, so the template must tell a pod from its replacement."""
        created, name = by_age(pod)
        return "nodeName" not in pod["spec"], created, _has_version(pod, version), name

    by_node: dict[str, list[Object]] = defaultdict(list)
    for pod in sorted(pods, key=seniority):
        if (node := node_of(pod)) and not (is_finished(pod) and is_deleting(pod)):
            by_node[node].append(pod)
    spec = daemon_spec(owner)
    posts = [
        Post(name_of(n), may_start(spec, n), may_stay(spec, n), by_node.pop(name_of(n), []))
        for n in sorted(nodes, key=name_of)
    ]
    # Those that were placed are for the collector of pods to delete.
    strays = [pod for left in by_node.values() for pod in left if "nodeName" not in pod["spec"]]
    surge, unavailable = _limits(owner, sum(post.may_start for post in posts))
    return Rollout(owner, posts, strays, history, version, surge, unavailable, now)


def _limits(owner: Object, desired: int) -> tuple[int, int]:
    """Both are zero for a set that replaces no pod by itself."""
    strategy = owner["spec"]["updateStrategy"]
    if strategy["type"] != "RollingUpdate":
        return 0, 0
    surge, unavailable = (
        scaled(dig(strategy, "rollingUpdate", name), desired, round_up=True)
        for name in ("maxSurge", "maxUnavailable")
    )
    return surge, unavailable if surge or unavailable else 1


def plan(rollout: Rollout, respites: Respites) -> Plan:
    wake_at = next_available(rollout.pods, rollout.min_ready, rollout.now)
    if is_deleting(rollout.owner):
        return Plan([], wake_at)
    resting = dict(_resting(rollout, respites))
    writes = [write for post in rollout.posts for write in _staff(rollout, post, resting)]
    writes += [pod_deletion(pod) for pod in rollout.strays if not is_deleting(pod)]
    if not writes and (rollout.surge or rollout.max_unavailable):
        writes = _surge(rollout) if rollout.surge else _replace(rollout)
    # Deletions come first, since they may free the quota that a creation needs.
    writes.sort(key=lambda write: write.verb == "create")
    return Plan(writes[:BURST] or _forget(rollout), soonest([wake_at, *resting.values()]))


def _resting(rollout: Rollout, respites: Respites) -> Iterator[tuple[str, float]]:
    """The nodes whose failed pod is left for now, and until when."""
    for post in rollout.posts:
        if (respite := respites.get(post.node)) and rollout.now < respite.until:
            failed = [pod["metadata"]["uid"] for pod in post.pods if phase_of(pod) == "Failed"]
            if failed and respite.pod_uid not in failed:
                yield post.node, respite.until


def _staff(rollout: Rollout, post: Post, resting: Collection[str]) -> Iterator[Write]:
    staying = [pod for pod in post.pods if not is_deleting(pod)]
    if not post.may_stay:
        yield from map(pod_deletion, staying)
        return
    for pod in filter(is_finished, staying):
        if phase_of(pod) != "Failed" or post.node not in resting:
            yield _clearing(pod, post.node)
    # Only a set that surges may start a pod beside one that is still terminating.
    if post.may_start and not (staying if rollout.surge else post.pods):
        yield rollout.creation(post)
    yield from map(pod_deletion, _surplus(rollout, post))


def _clearing(pod: Object, node: str) -> Write:
    reason, verb, type_ = _WHY_FINISHED[phase_of(pod)]
    found = f"{phase_of(pod).lower()} daemon pod {pod['metadata']['namespace']}/{name_of(pod)}"
    message = f"Found {found} on node {node}, will try to {verb} it"
    return pod_deletion(pod, Note(reason, message, type_))


def _surplus(rollout: Rollout, post: Post) -> list[Object]:
    if not rollout.surge:
        return [pod for pod in post.pods if is_active(pod)][1:]
    new, old = rollout.new_and_old(post)
    is_relieved = new and old and (rollout.is_available(new[0]) or not is_ready(old[0]))
    return new[1:] + (old if is_relieved else old[1:])


def _replace(rollout: Rollout) -> list[Write]:
    """Delete the old pods that are down anyway, and as many others as may be missed."""
    down, broken, working = 0, [], []
    for post in rollout.posts:
        new, old = rollout.new_and_old(post)
        if post.may_start or post.pods:
            down += not any(map(rollout.is_available, new + old))
        broken += [pod for pod in old if not rollout.is_available(pod)]
        working += [pod for pod in old if rollout.is_available(pod)]
    doomed = broken + working[: max(rollout.max_unavailable - down, 0)]
    return [pod_deletion(pod) for pod in doomed]


def _surge(rollout: Rollout) -> list[Write]:
    """Start a new pod beside each old one that is down, and beside as many others as allowed."""
    doubled, writes, waiting = 0, [], []
    for post in rollout.posts:
        new, old = rollout.new_and_old(post)
        if not old:
            continue
        if new:
            doubled += 1
        elif not post.may_start:
            writes.append(pod_deletion(old[0]))
        elif rollout.is_available(old[0]):
            waiting.append(post)
        else:
            writes.append(rollout.creation(post))
    return writes + [rollout.creation(post) for post in waiting[: max(rollout.surge - doubled, 0)]]


def _forget(rollout: Rollout) -> list[Write]:
    label, old = revisions.HASH_LABEL, rollout.history[:-1]
    hashes = {labels_of(pod).get(label) for pod in rollout.pods}
    in_use = [name_of(each) for each in old if labels_of(each).get(label) in hashes]
    keep = max(rollout.owner["spec"]["revisionHistoryLimit"] - len(in_use), 0)
    return revisions.forget(old, in_use, keep)


def report(rollout: Rollout) -> list[Write]:
    owner, desired = rollout.owner, [post for post in rollout.posts if post.may_start]
    pods = [post.pods[0] for post in desired if post.pods]
    available = sum(map(rollout.is_available, pods))
    status = {
        **owner["status"],
        "observedGeneration": owner["metadata"]["generation"],
        "desiredNumberScheduled": len(desired),
        "currentNumberScheduled": len(pods),
        "numberMisscheduled": sum(bool(post.pods) for post in rollout.posts) - len(pods),
        "numberReady": sum(map(is_ready, pods)),
        "updatedNumberScheduled": sum(map(rollout.is_updated, pods)),
        "numberAvailable": available,
        "numberUnavailable": len(desired) - available,
    }
    return status_writes(owner, status)
