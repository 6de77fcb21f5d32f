"""Each workload's plans, carried out on a model in any order: they keep their limits and end."""

from copy import deepcopy
from itertools import count

from hypothesis import assume, given
from hypothesis import strategies as st

from kubeling.domain.controllers import replica_set, revisions
from kubeling.domain.controllers.daemon_set import rollout as daemon_set
from kubeling.domain.controllers.daemon_set.daemons import node_of
from kubeling.domain.controllers.deployment import rollout as deployment
from kubeling.domain.controllers.deployment.family import counted, family_of, size
from kubeling.domain.controllers.deployment.status import is_complete
from kubeling.domain.controllers.hashing import template_hash
from kubeling.domain.controllers.pods import is_ready
from kubeling.domain.controllers.stateful_set import rollout as stateful_set
from kubeling.domain.objects.paths import put, with_metadata
from support.workloads import KINDS, image_of, stored, template, workload

STORED = {kind: stored(workload(kind)) for kind in KINDS.values()}
READY = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
NOTHING_AROUND = deployment.Surroundings(lambda _: [], lambda _: None)
amounts = st.integers(0, 4) | st.sampled_from(["1%", "25%", "100%"])
chance = st.randoms(use_true_random=True)


class Model:
    """A store with one workload in it, which refuses nothing."""

    def __init__(self, kind, **spec):
        self.owner, self.objects, self._serial = STORED[kind], {}, count(1000)
        self.change(**spec)

    def change(self, **spec):
        self.owner = self.owner | {"spec": self.owner["spec"] | spec}

    def all(self, kind):
        return [each for each in self.objects.values() if each["kind"] == kind]

    def write(self, writes):
        for verb, obj, *_ in writes:
            if verb == "create":
                serial = str(next(self._serial))
                name = obj["metadata"].get("name", serial)
                assert name not in self.objects
                obj = with_metadata(obj, name=name, uid=serial, generation=0) | {"status": {}}
            if obj["kind"] == self.owner["kind"]:
                self.owner = obj
            elif verb == "delete":
                del self.objects[obj["metadata"]["name"]]
            else:
                self.objects[obj["metadata"]["name"]] = obj

    def run(self, plan, progress, random, check=lambda: None):
        """Until nothing is planned or left to come up. Any plan may be cut short by a crash."""
        for _ in range(2000):
            before = deepcopy((self.owner, self.objects))
            writes = plan()
            assert (self.owner, self.objects) == before
            if writes and random.random() < 0.7:
                self.write(writes[: random.randint(1, len(writes))])
            elif not progress() and not writes:
                return
            check()
        raise AssertionError("the plans never end")

    def start_a_pod(self):
        for pod in self.all("Pod"):
            if not is_ready(pod):
                pod["status"] = READY
                return True
        return False

    def history(self):
        history = revisions.in_order(self.all("ControllerRevision"))
        if not revisions.is_recorded(self.owner, history):
            self.write(revisions.record(self.owner, history, self.objects.get))
        return revisions.in_order(self.all("ControllerRevision"))

    def images(self):
        return sorted(map(image_of, self.all("Pod")))


@given(st.lists(st.integers(0, 8), min_size=1, max_size=3), chance)
def test_a_replica_set_comes_to_each_size(sizes, random):
    model = Model("ReplicaSet")

    def plan():
        owner, pods = model.owner, model.all("Pod")
        return replica_set.plan(owner, pods, 0, list).writes or replica_set.report(owner, pods, 0)

    for replicas in sizes:
        model.change(replicas=replicas)
        model.run(plan, model.start_a_pod, random)
        assert len(model.all("Pod")) == counted(model.owner, "availableReplicas") == replicas


class Deploying(Model):
    def __init__(self, replicas, surge, unavailable):
        assume(surge or unavailable)
        limits = {"maxSurge": surge, "maxUnavailable": unavailable}
        strategy = {"type": "RollingUpdate", "rollingUpdate": limits}
        super().__init__("Deployment", replicas=replicas, strategy=strategy)

    @property
    def family(self):
        return family_of(self.owner, self.all("ReplicaSet"))

    def plan(self):
        return deployment.plan(self.family, NOTHING_AROUND, 0).writes

    def progress(self):
        """One set gets its pods, and one more of them becomes available."""
        for each in self.all("ReplicaSet"):
            available = min(counted(each, "availableReplicas") + 1, size(each))
            status = {"replicas": size(each), "availableReplicas": available}
            if each["status"] != status:
                each["status"] = status
                return True
        return False


@given(st.integers(0, 7), amounts, amounts, chance)
def test_a_rolling_update_stays_between_its_floor_and_its_ceiling(replicas, up, down, random):
    model = Deploying(replicas, up, down)

    def check():
        family = model.family
        serving = sum(min(counted(each, "availableReplicas"), size(each)) for each in family.sets)
        assert family.min_available <= serving <= sum(map(size, family.sets)) <= family.max_pods

    model.run(model.plan, model.progress, random)
    model.change(template=template(image="app:2"))
    model.run(model.plan, model.progress, random, check)
    assert is_complete(model.owner)


@given(amounts, amounts, st.lists(st.tuples(st.integers(0, 7), st.integers(1, 3))), chance)
def test_a_deployment_completes_however_it_was_changed_on_the_way(up, down, changes, random):
    model = Deploying(3, up, down)
    for replicas, tag in changes[:6]:
        model.change(replicas=replicas, template=template(image=f"app:{tag}"))
        model.change(paused=random.random() < 0.2)
        for _ in range(random.randint(0, 5)):
            model.write(model.plan()[: random.randint(1, 3)])
            model.progress()
    model.change(paused=False)
    model.run(model.plan, model.progress, random)
    assert is_complete(model.owner)
    assert not any(map(size, model.family.old))


@given(st.integers(0, 4), st.integers(0, 4), st.integers(0, 5), st.booleans(), chance)
def test_a_stateful_set_updates_just_what_its_partition_allows(first, then, held, ordered, random):
    policy = "OrderedReady" if ordered else "Parallel"
    strategy = {"type": "RollingUpdate", "rollingUpdate": {"partition": held}}
    model = Model(
        "StatefulSet", replicas=first, podManagementPolicy=policy, updateStrategy=strategy
    )

    def rollout():
        pods, find = stateful_set.by_ordinal(model.all("Pod")), model.objects.get
        return stateful_set.Rollout(model.owner, pods, model.history(), find, find, 0)

    def plan():
        return stateful_set.plan(rollout()).writes or stateful_set.report(rollout())

    def check():
        assert not ordered or sum(not is_ready(pod) for pod in model.all("Pod")) <= 1

    model.history()
    model.run(plan, model.start_a_pod, random, check)
    model.change(replicas=then, template=template(image="app:2"))
    model.history()
    model.run(plan, model.start_a_pod, random, check)
    found = {ordinal: image_of(pod) for ordinal, pod in rollout().pods.items()}
    assert found == {each: "app:1" if each < held else "app:2" for each in range(then)}


@given(st.integers(0, 5), st.integers(1, 3), st.booleans(), chance)
def test_a_daemon_set_rolls_within_its_limit(many, limit, surges, random):
    limits = {"maxSurge": limit * surges, "maxUnavailable": limit * (not surges)}
    model = Model("DaemonSet", updateStrategy={"type": "RollingUpdate", "rollingUpdate": limits})
    model.owner = with_metadata(model.owner, annotations=None)  # where the server counts templates
    nodes = [{"metadata": {"name": f"node-{each}"}, "spec": {}} for each in range(many)]

    def plan():
        rollout = daemon_set.survey(model.owner, nodes, model.all("Pod"), model.history(), 0)
        return daemon_set.plan(rollout, {}).writes or daemon_set.report(rollout)

    def check():
        served = {node_of(pod) for pod in model.all("Pod") if is_ready(pod)}
        assert len(served) >= many - limits["maxUnavailable"]
        assert len(model.all("Pod")) <= many + limits["maxSurge"]

    model.history()
    model.run(plan, model.start_a_pod, random)
    model.change(template=template(image="app:2"))
    model.history()
    model.run(plan, model.start_a_pod, random, check)
    assert model.images() == ["app:2"] * many


@given(st.dictionaries(st.text("abc", min_size=1), st.text("abc"), max_size=4))
def test_a_hash_depends_on_the_collisions_and_not_on_the_order_of_keys(labels):
    one, other = (
        put(template(), ("metadata", "labels"), dict(order(list(labels.items()))))
        for order in (list, reversed)
    )
    assert template_hash(one) == template_hash(other) != template_hash(one, 1)
