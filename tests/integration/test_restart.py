"""A cluster that is opened again, and one whose journal fails."""

import json
import threading
from itertools import count

import pytest

import kubeling
from kubeling.adapters.file.schemas import PACKAGED
from kubeling.app.server.store import durable
from support.journals import (
    Notebook,
    cluster_role,
    each_store,
    latest,
    refusal,
    service,
    version,
)
from support.objects import (
    CONFIG_MAPS,
    ask,
    config_map,
    deployment,
    names,
    namespace,
    widget,
    widget_definition,
)

TO_VIEW = {"rbac.authorization.k8s.io/aggregate-to-view": "true"}
LISTED = "namespaces services ipaddresses servicecidrs apiservices clusterroles flowschemas crd"


def everything(cluster, *more):
    return {resource: cluster.list(resource) for resource in (*LISTED.split(), *more)}


def first_event(cluster, revision):
    target = f"{CONFIG_MAPS}?watch=true&resourceVersion={revision}"
    stream = cluster.api.send(kubeling.Request("GET", target)).stream
    try:
        return json.loads(stream.read(5).splitlines()[0])
    finally:
        stream.close()


@each_store
class TestAfterARestart:
    def test_everything_is_as_it_was(self, tmp_path, store):
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            cluster.apply([namespace("shop"), widget_definition(), widget("w", size=1)])
            cluster.apply([deployment("d"), service("s"), cluster_role("a:B", TO_VIEW)])
            before = everything(cluster, "widgets", "deployments"), latest(cluster)
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            assert (everything(cluster, "widgets", "deployments"), latest(cluster)) == before
            assert names(cluster.list("namespaces", fields="status.phase=Active"))[-1] == "shop"
            assert cluster.apply(deployment("d")) == before[0]["deployments"]

    def test_a_zero_time_comes_back_as_it_was_stored(self, tmp_path, store):
        zero = {"status": {"startTime": "0001-01-01T00:00:00Z"}}
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            cluster.create(POD)
            before = cluster.patch("pod", "p", zero, subresource="status")
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            assert cluster.get("pod", "p") == before

    def test_revisions_go_on_from_the_last_delete(self, tmp_path, store):
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            cluster.create(config_map("a"))
            cluster.delete("configmap", "a")
            revision = latest(cluster)
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            assert version(cluster.create(config_map("a"))) == revision + 1

    def test_addresses_and_node_ports_are_taken(self, tmp_path, store):
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            spec = cluster.create(service("a"))["spec"]
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            for claim in ({"clusterIP": spec["clusterIP"]}, {"ports": spec["ports"]}):
                assert "already allocated" in str(refusal(cluster.create, service("b", **claim)))

    def test_a_watch_or_a_page_resumes_if_nothing_was_missed(self, tmp_path, store):
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            cluster.apply([config_map("a"), config_map("b")])
            old = ask(cluster.api, "GET", f"{CONFIG_MAPS}?limit=1")[1]["metadata"]
            cluster.create(config_map("c"))
            new = ask(cluster.api, "GET", f"{CONFIG_MAPS}?limit=1")[1]["metadata"]
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            cluster.create(config_map("d"))
            assert names([first_event(cluster, new["resourceVersion"])["object"]]) == ["d"]
            assert first_event(cluster, old["resourceVersion"])["object"]["code"] == 410
            pages = [f"{CONFIG_MAPS}?continue={each['continue']}" for each in (new, old)]
            assert names(ask(cluster.api, "GET", pages[0])[1]["items"]) == ["b", "c"]
            assert ask(cluster.api, "GET", pages[1])[0] == 410

    def test_a_token_is_still_good(self, tmp_path, store):
        account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "a"}}
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            cluster.create(account)
            target = "/api/v1/namespaces/default/serviceaccounts/a/token"
            token = ask(cluster.api, "POST", target, {"spec": {}})[1]["status"]["token"]
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            target = "/apis/authentication.k8s.io/v1/tokenreviews"
            review = ask(cluster.api, "POST", target, {"spec": {"token": token}})[1]
            assert review["status"]["user"]["username"] == "system:serviceaccount:default:a"

    def test_policies_and_webhooks_apply(self, tmp_path, store):
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            cluster.apply(ADMISSION)
        with kubeling.Cluster(path=tmp_path / store, fetcher=Unreachable()) as cluster:
            assert "no maps today" in str(refusal(cluster.create, config_map("a")))
            assert "failed calling webhook" in str(refusal(cluster.create, service("a")))

    def test_start_up_objects_stay_changed_or_deleted(self, tmp_path, store):
        label = {"metadata": {"labels": {"a": "b"}}}
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            for name in ("cluster-admin", "system:node", "system:heapster"):
                cluster.patch("clusterrole", name, label)
            for name in ("system:node", "system:heapster", "system:monitoring"):
                cluster.delete("clusterrole", name)
            cluster.create(cluster_role("system:heapster"))
            before = everything(cluster), latest(cluster)
        for _ in range(2):
            with kubeling.Cluster(path=tmp_path / store) as cluster:
                assert (everything(cluster), latest(cluster)) == before

    @pytest.mark.parametrize("name", ["a\\b", "a\0b", "a/b", "a%b", "..", "."])
    def test_an_unsafe_name_is_refused(self, tmp_path, store, name):
        encoded = "".join(f"%{byte:02X}" for byte in name.encode())
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            assert refusal(cluster.create, cluster_role(name)).code == 422
            for target in (f"{CONFIG_MAPS}/{encoded}", f"/api/v1/namespaces/{encoded}/pods"):
                assert ask(cluster.api, "GET", target)[0] == 400

    def test_one_of_several_racing_creators_wins(self, tmp_path, store):
        def create(number):
            codes[number] = ask(cluster.api, "POST", CONFIG_MAPS, config_map("a", by=number))[0]

        codes = {}
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            threads = [threading.Thread(target=create, args=(str(n),)) for n in range(8)]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
        assert sorted(codes.values()) == [201] + [409] * 7
        with kubeling.Cluster(path=tmp_path / store) as cluster:
            assert codes[cluster.get("configmap", "a")["data"]["by"]] == 201


class Unreachable:
    def fetch(self, request):
        raise OSError("nobody is there")


ADMISSION = """
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: p}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
  validations: [{expression: "false", message: no maps today}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: p}
spec: {policyName: p, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: w}
webhooks:
- name: a.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "https://hook.invalid"}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [services]}]
"""


def test_a_release_with_other_start_up_objects_keeps_uids_and_renumbers(monkeypatch):
    journal, digest = Notebook(), PACKAGED.digest
    with kubeling.Cluster(journal=journal) as cluster:
        revision, before = (
            version(cluster.create(config_map("a"))),
            cluster.get("ns", "kube-system"),
        )
    startup = digest("startup") | {"namespaces": digest("startup")["namespaces"][:0:-1]}
    monkeypatch.setattr(
        type(PACKAGED), "digest", lambda _, name: startup if name == "startup" else digest(name)
    )
    with kubeling.Cluster(journal=journal) as cluster:
        now = cluster.get("ns", "kube-system")
        assert now["metadata"]["uid"] == before["metadata"]["uid"]
        assert latest(cluster) >= version(now) > revision


def test_opening_decodes_no_resource_that_is_not_asked_for(monkeypatch):
    journal, decoded, revive = Notebook(), [], durable.revive
    with kubeling.Cluster(journal=journal) as cluster:
        cluster.apply([widget_definition(), widget("w"), config_map("a"), deployment("d")])
    monkeypatch.setattr(durable, "revive", lambda *a: decoded.append(a[1].plural) or revive(*a))
    with kubeling.Cluster(journal=journal) as cluster:
        cluster.list("deployments")
    assert decoded == ["customresourcedefinitions", "apiservices", "deployments"]


def test_a_write_is_seen_only_once_recorded_and_readers_do_not_wait():
    journal, began, go_on = Notebook(), threading.Event(), threading.Event()
    with kubeling.Cluster(journal=journal) as cluster:
        journal.refuses = lambda _: began.set() or not go_on.wait(10)
        writer = threading.Thread(target=cluster.create, args=(config_map("a"),))
        revision = latest(cluster)
        writer.start()
        assert began.wait(10)
        assert (cluster.list("configmaps"), latest(cluster)) == ([], revision)
        go_on.set()
        writer.join()
        assert names(cluster.list("configmaps")) == ["a"]


def test_a_failed_write_holds_no_reservation_and_takes_no_revision():
    journal = Notebook()
    wanted = service("a", clusterIP="10.96.0.9", ports=[{"port": 80, "nodePort": 30009}])
    with kubeling.Cluster(journal=journal) as cluster:
        before, journal.refuses = (everything(cluster), latest(cluster)), lambda _: True
        for error in (
            refusal(cluster.create, wanted),
            refusal(cluster.delete, "clusterrole", "view"),
        ):
            assert error.code == 500 and "No space left on device" in str(error)
        assert (everything(cluster), latest(cluster)) == before
        journal.refuses = lambda _: False
        assert version(cluster.create(wanted | {"metadata": {"name": "b"}})) == before[1] + 1


POD = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "p"},
    "spec": {"containers": [{"name": "a", "image": "a"}]},
}
SERVICE = service("s", clusterIP="10.96.0.9")
DEFINED = [widget_definition(), widget("a"), widget("b")]
# What is there, and a request that takes several changes.
COMPOUND = {
    "service": ([], lambda c: c.create(SERVICE)),
    "service gone": ([SERVICE], lambda c: c.delete("service", "s")),
    "definition": ([], lambda c: c.create(widget_definition())),
    "definition gone": (DEFINED, lambda c: c.delete("crd", "widgets.example.com")),
    "aggregation": ([], lambda c: c.create(cluster_role("r", TO_VIEW, ["gadgets"]))),
    "aggregation gone": (
        [cluster_role("r", TO_VIEW, ["gadgets"])],
        lambda c: c.delete("clusterrole", "r"),
    ),
    "changed role gone": ([cluster_role("r", TO_VIEW)], lambda c: c.delete("clusterrole", "admin")),
    "pod gone": ([POD], lambda c: c.delete("pod", "p")),
    "default range gone": ([], lambda c: c.delete("servicecidr", "kubernetes")),
    "priority level gone": ([], lambda c: c.delete("prioritylevelconfiguration", "system")),
}


def outline(cluster):
    def gist(obj):
        conditions = obj.get("status", {}).get("conditions") or ()
        states = sorted((each["type"], each["status"]) for each in conditions)
        return (
            obj["metadata"]["name"],
            "deletionTimestamp" in obj["metadata"],
            obj.get("rules"),
            states,
        )

    listed = everything(cluster, "pods")
    status, widgets = (
        ask(cluster.api, "GET", "/apis/example.com/v1/widgets") if listed["crd"] else (404, {})
    )
    return (
        {key: list(map(gist, found)) for key, found in listed.items()},
        status,
        names(widgets.get("items", ())),
    )


@pytest.mark.parametrize("mended_by", ["opening", "the next write"])
@pytest.mark.parametrize("case", COMPOUND)
def test_a_request_that_is_cut_anywhere_ends_up_whole_or_undone(case, mended_by):
    there, request = COMPOUND[case]
    outcomes = []
    for allowed in count():
        journal, calls = Notebook(), count()
        cluster = kubeling.Cluster(journal=journal)
        cluster.apply(there)
        before = outline(cluster)
        journal.refuses = lambda _, calls=calls, allowed=allowed: next(calls) >= allowed
        try:
            request(cluster)
        except kubeling.ApiError as error:
            assert error.code == 500 and outline(cluster) == before
            was_stored = False
        else:
            was_stored = True
        is_uncut, journal.refuses = next(calls) <= allowed, lambda _: False
        if mended_by == "opening":
            cluster = kubeling.Cluster(journal=journal)
        cluster.create(config_map("next"))
        if was_stored:
            outcomes.append(outline(cluster))
        else:
            assert outline(cluster) == before
        if is_uncut:
            break
    assert allowed and outcomes == [outcomes[-1]] * len(outcomes)


def test_a_definition_is_served_even_if_its_status_cannot_be_stored():
    journal, calls = Notebook(), count()
    with kubeling.Cluster(journal=journal) as cluster:
        journal.refuses = lambda _: next(calls) > 0
        cluster.create(widget_definition())
        assert cluster.list("widgets") == []
