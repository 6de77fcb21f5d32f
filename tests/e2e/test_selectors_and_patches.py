"""Selectors and patches, put to a real server and to the domain alike."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from returns.result import Failure

from kubeling.domain.objects.field_selectors import parse_field_selector
from kubeling.domain.objects.labels import parse_label_selector
from kubeling.domain.patch.json_patch import apply_json_patch
from kubeling.domain.patch.merge_patch import apply_merge_patch
from support.real_things import GROUP, THINGS, serving_things

LABELS = {"p": {}, "q": {"a": "b"}, "r": {"a": "", "b": "1"}, "s": {"a": "2", "in": "a"}}
CONTENT = {"l": [1, {"m": 2}], "n": None, "m": {"l": [], "m": True}}
MANY = settings(max_examples=500)

_WORDS = ["a", "b", "1", "in", " in ", " notin ", "-x", "a/b/c", " ", "==", "!=", *"=!(),,<>"]
_PLACES = ["l", "m", "n", "x", "l/0", "l/1/m", "l/-", "l/-1", "l/-3", "l/02", "m/l/0", "m/m", "m/"]
pointers = st.sampled_from([f"/s/{place}" for place in _PLACES])
keys = st.sampled_from("lmnx")
values = st.recursive(
    st.sampled_from([None, True, 1, 2, "a"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
operations = st.fixed_dictionaries(
    {
        "op": st.sampled_from(["add", "remove", "replace", "move", "copy", "test"]),
        "path": pointers,
        "from": pointers,
        "value": st.sampled_from([1, True, 2, "a", [], {"m": 2}]),
    }
)


@pytest.fixture(scope="module")
def server(real_kubeconfig):
    with serving_things(real_kubeconfig) as client:
        for name, labels in LABELS.items():
            metadata = {"name": name, "labels": labels}
            thing = {"apiVersion": f"{GROUP}/v1", "kind": "Thing", "metadata": metadata}
            client.post(THINGS, json=thing | {"s": CONTENT}).raise_for_status()
        yield client
        client.delete(THINGS)


def listed(server, **query):
    answer = server.get(THINGS, params=query).json()
    return answer.get("message") or [item["metadata"]["name"] for item in answer["items"]]


def patched(server, kind, patch):
    headers = {"Content-Type": f"application/{kind}-patch+json"}
    return server.patch(f"{THINGS}/p?dryRun=All", content=json.dumps(patch), headers=headers)


def text(value):
    return json.dumps(value, sort_keys=True)


@MANY
@given(
    st.sampled_from(["", "a", "a=", "a>", "a in (", "a notin (b,"]),
    st.lists(st.sampled_from(_WORDS), max_size=4).map("".join),
    st.sampled_from(["", ")"]),
)
def test_label_selectors_select_and_fail_alike(server, start, middle, end):
    parsed = parse_label_selector(start + middle + end)
    ours = parsed.map(lambda selector: [n for n in LABELS if selector.matches(LABELS[n])])
    expected = ours.failure() if isinstance(ours, Failure) else ours.unwrap()
    assert listed(server, labelSelector=start + middle + end) == expected


@MANY
@given(st.lists(st.sampled_from(["metadata.name=", "metadata.name!=", *"p=!,\\"]), max_size=5))
def test_field_selectors_select_and_fail_alike(server, pieces):
    parsed = parse_field_selector("".join(pieces))
    theirs = listed(server, fieldSelector="".join(pieces))
    if isinstance(parsed, Failure):
        assert theirs == parsed.failure()
    elif unknown := [term.field for term in parsed.unwrap().terms if term.field != "metadata.name"]:
        assert json.dumps(unknown[0]) in theirs or theirs.endswith(f"supported: {unknown[0]}")
    else:
        assert theirs == [n for n in LABELS if parsed.unwrap().matches({"metadata.name": n}.get)]


@MANY
@given(st.lists(operations, max_size=3))
@example({})
@example([1])
@example([None])
@example([{"op": "add", "path": "/s/x", "from": 1}])
@example([{"op": "test", "path": "/s/l/0", "value": 1.0}])
@example([{"op": "copy", "from": "/s/l", "path": "/s/l/-"}] * 25)
@example([{"op": "remove", "path": "/s"}] * 10_001)
def test_json_patches_apply_and_fail_alike(server, patch):
    answer, ours = patched(server, "json", patch), apply_json_patch({"s": CONTENT}, patch)
    if isinstance(ours, Failure):
        error = ours.failure()
        assert answer.status_code == (400 if error.malformed else 413 if error.too_large else 422)
        assert answer.status_code == 422 or answer.json()["message"].endswith(error.message)
    else:
        assert text(answer.json().get("s")) == text(ours.unwrap()["s"])


@MANY
@given(st.dictionaries(keys, values))
@example({key: [{"x": None}, None] for key in "lmnx"})
def test_merge_patches_apply_alike(server, patch):
    theirs = patched(server, "merge", {"s": patch}).json()["s"]
    assert text(theirs) == text(apply_merge_patch(CONTENT, patch))
