"""Laws of ownership, namespace conditions, accounts, protection and quota arithmetic."""

from copy import deepcopy

from hypothesis import given
from hypothesis import strategies as st
from returns.result import Failure

from kubeling.domain.catalog.discovery import Served
from kubeling.domain.controllers import accounts, garbage
from kubeling.domain.controllers.garbage import Delete, Ownership, Standing
from kubeling.domain.controllers.namespaces import Sweep, with_conditions
from kubeling.domain.controllers.protection import protection_patch
from kubeling.domain.controllers.quota.charging import Write, charges
from kubeling.domain.controllers.quota.counting import recounted
from kubeling.domain.kinds.admission.service_account import with_account
from kubeling.domain.kinds.core.pods.resources import amounts_of
from kubeling.domain.patch.merge_patch import apply_merge_patch
from support.lifecycle import HOLD, pod, quota, thing

NOW = "2026-01-01T00:00:00Z"
UIDS = st.sampled_from("abcde")
GRAPHS = st.dictionaries(UIDS, st.lists(UIDS, unique=True))
CPUS = st.sampled_from(["1m", "250m", "1", "1500m"])


def owned(uid, owners, **metadata):
    return thing(uid, *(thing(each, uid=each) for each in owners), uid=uid, **metadata)


@given(st.dictionaries(UIDS, st.sampled_from(Standing)), st.booleans())
def test_an_object_is_deleted_just_when_it_had_owners_and_none_stays(owners, has_dependents):
    fate = garbage.fate(owned("x", owners), owners, has_dependents=has_dependents)
    assert isinstance(fate, Delete) == (bool(owners) and Standing.PRESENT not in owners.values())


@given(st.lists(st.tuples(UIDS, st.none() | st.lists(UIDS, unique=True))))
def test_the_graph_depends_on_no_history(changes):
    graph, objects = Ownership(), {}
    for uid, owners in changes:
        old = objects.pop(uid, None)
        if owners is not None:
            objects[uid] = owned(uid, owners)
        graph.update(old, objects.get(uid))
    assert graph.objects == objects
    for uid in "abcde":
        expected = {
            k for k, o in objects.items() if uid in (r["uid"] for r in garbage.owners_of(o))
        }
        assert set(map(garbage.uid_of, graph.dependents(uid))) == expected
        assert graph.is_named(uid) == bool(expected)


@given(GRAPHS.filter(bool))
def test_objects_that_all_wait_never_wait_for_ever(edges):
    waiting = {"deletionTimestamp": NOW, "finalizers": ["foregroundDeletion"]}
    graph = Ownership(owned(uid, owners, **waiting) for uid, owners in edges.items())
    assert not all(map(graph.blocker, graph.objects.values()))


@given(st.lists(st.lists(st.sampled_from([HOLD, "orphan"]), unique=True)), st.lists(UIDS))
def test_a_namespace_reports_the_same_sweep_once(finalizers, failures):
    secrets = Served("v1", "secrets", "Secret", True, (), {}, ())
    held = [thing("a", finalizers=each) for each in finalizers]
    sweep = Sweep([(secrets, held)] if held else [], failures)
    foreign = {"type": "Other", "status": "True"}
    reported = with_conditions({"status": {"conditions": [foreign]}}, sweep, NOW)
    assert with_conditions(reported, sweep, "2027-01-01T00:00:00Z") == reported
    first, *own = reported["status"]["conditions"]
    assert first == foreign
    assert any(each["status"] == "True" for each in own) == bool(held or failures)


@given(st.sampled_from([None, True, False]), st.sampled_from([None, True, False]))
def test_a_pod_gets_its_account_once_and_has_the_last_word_on_the_token(own, accounts_wish):
    def wishing(wish):
        return {} if wish is None else {"automountServiceAccountToken": wish}

    spec, account = pod("a", **wishing(own))["spec"], thing("robot") | wishing(accounts_wish)
    before = deepcopy(spec)
    once = with_account(spec, account, lambda: "kube-api-access-1")
    assert with_account(once, account, lambda: "kube-api-access-2") == once
    assert ("volumes" in once) == (accounts_wish is not False if own is None else own)
    assert spec == before


@given(st.dictionaries(st.sampled_from(["ca.crt", "token", "other"]), st.just("eA==")))
def test_what_has_been_filled_in_needs_nothing_more(data):
    given_, account = thing("a", namespace="shop") | {"data": data}, thing("robot", uid="1")
    config = accounts.root_authority("shop", given_)
    assert accounts.root_authority("shop", config) == config
    secret = accounts.filled(given_, account, "first")
    assert accounts.filled(secret, account, "second") == secret


@given(st.lists(st.sampled_from([HOLD, "kubernetes.io/pv-protection"]), unique=True), st.data())
def test_protection_is_planned_once_and_touches_no_other_finalizer(finalizers, data):
    deleted = {"deletionTimestamp": NOW} if data.draw(st.booleans()) else {}
    in_use = data.draw(st.booleans())
    volume = thing("a", kind="PersistentVolume", resourceVersion="1", **deleted)
    volume["metadata"]["finalizers"] = finalizers
    after = apply_merge_patch(volume, protection_patch(volume, in_use=in_use) or {})
    assert protection_patch(after, in_use=in_use) is None
    assert (HOLD in after["metadata"].get("finalizers", ())) == (HOLD in finalizers)


@given(st.lists(st.tuples(CPUS, st.booleans())), st.sampled_from([[], ["Terminating"]]))
def test_charging_one_by_one_agrees_with_counting_and_stays_within_the_limits(asked, scopes):
    hard, admitted = {"cpu": "2", "pods": "4"}, []
    current = recounted(quota(hard, scopes=scopes), {"pods": []}, 0)
    for cpu, timed in asked:
        new = pod("a", cpu, **({"activeDeadlineSeconds": 1} if timed else {}))
        wanted = amounts_of(recounted(current, {"pods": [*admitted, new]}, 0)["status"]["used"])
        fits = all(wanted[name] <= most for name, most in amounts_of(hard).items())
        verdict = charges(Write("pods", "", new, None), [current], 0)
        assert isinstance(verdict, Failure) != fits
        if fits:
            admitted.append(new)
            current["status"]["used"] |= verdict.unwrap().get("limits", {})
        assert recounted(current, {"pods": admitted}, 0) is current
