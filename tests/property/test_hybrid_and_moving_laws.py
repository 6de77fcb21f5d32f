"""Laws of merged discovery, and of the order in which moved objects arrive."""

from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.moving import arrival
from kubeling.domain.moving.choice import Item, chosen
from kubeling.domain.routing import merging
from kubeling.domain.routing.sides import LocalVersions

VERSIONS = st.lists(
    st.tuples(st.sampled_from("abc"), st.sampled_from(["v1", "v2", "v1beta1"])).map("/".join),
    unique=True,
)
OWNERS = st.lists(st.lists(st.integers(0, 7), max_size=2), max_size=7)


def discovery(api_versions, side):
    groups = {}
    for group, version in (each.split("/") for each in api_versions):
        groups.setdefault(group, []).append({"version": version, "side": side})
    return {"items": [{"metadata": {"name": g}, "versions": v} for g, v in groups.items()]}


def entries(document, side):
    return [
        f"{group['metadata']['name']}/{each['version']}"
        for group in document["items"]
        for each in group["versions"]
        if each["side"] == side
    ]


@given(VERSIONS, VERSIONS, VERSIONS)
def test_each_version_is_described_by_the_side_that_serves_it(theirs, ours, local):
    far = discovery(theirs, "far")
    merged = merging.group_list(far, discovery(ours, "near"), LocalVersions(local))
    assert entries(merged, "far") == [each for each in entries(far, "far") if each not in local]
    assert sorted(entries(merged, "near")) == sorted({*ours} & {*local})
    assert all(group["versions"] for group in merged["items"])


def items_owned_by(owners):
    def metadata(number):
        references = [{"kind": "Pod", "name": str(each), "uid": "old"} for each in owners[number]]
        return {"name": str(number), "namespace": "ab"[number > 5], "ownerReferences": references}

    pod = {"apiVersion": "v1", "kind": "Pod"}
    return [Item("pods", pod | {"metadata": metadata(n)}) for n in range(len(owners))]


@given(OWNERS)
def test_each_object_arrives_once_whatever_circles_there_are(owners):
    items = items_owned_by(owners)
    assert sorted(arrival.in_order(items), key=lambda each: each.name) == items


@given(OWNERS)
def test_without_circles_owners_arrive_first(owners):
    owners = [[each for each in own if number < each < 6] for number, own in enumerate(owners)]
    order = [int(each.name) for each in arrival.in_order(items_owned_by(owners))]
    for place, number in enumerate(order):
        assert not {*owners[number]} & {*order[place:]}


@given(OWNERS)
def test_no_old_uid_arrives(owners):
    for item in items_owned_by(owners):
        obj = arrival.fit_to_create(item, lambda to: "new" if to.name < "4" else None)
        assert "old" not in repr(obj)
        assert arrival.says_no_more(obj, obj | {"more": 1})


@given(OWNERS)
def test_namespaces_divide_their_objects_between_them(owners):
    items = items_owned_by(owners)
    assert chosen(items, ["a"], []) + chosen(items, ["b"], []) == chosen(items, [], []) == items
