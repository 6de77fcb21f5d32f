"""Damaged input gives a value or a typed refusal, whichever parser reads it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from returns.result import Failure, Result

from kubeling.domain.patch import field_set
from kubeling.domain.patch.json_patch import apply_json_patch
from kubeling.domain.patch.merge_patch import apply_merge_patch
from kubeling.domain.patch.strategic import apply_strategic_patch
from kubeling.domain.schema.shape import Shapes
from support.damage import damaged, spoiled
from support.parsers import LIBRARY, PARSERS

POD_SHAPE = Shapes(LIBRARY).of_type("core.v1.Pod")
POD = {
    "metadata": {"finalizers": ["a", "b"]},
    "spec": {
        "containers": [{"name": "a", "args": ["x"]}, {"name": "b"}],
        "volumes": [{"name": "v"}],
    },
}
JSON_PATCH = [
    {"op": "test", "path": "/spec/containers/1", "value": {"name": "b"}},
    {"op": "copy", "from": "/spec/containers/0", "path": "/spec/containers/-"},
    {"op": "move", "from": "/spec/volumes", "path": "/spec/~0~1"},
    {"op": "add", "path": "/metadata/finalizers/0", "value": "c"},
    {"op": "replace", "path": "/spec/containers/-1/args", "value": []},
    {"op": "remove", "path": "/metadata"},
]
STRATEGIC_PATCH = {
    "metadata": {"$deleteFromPrimitiveList/finalizers": ["a"], "finalizers": ["c"]},
    "spec": {
        "$setElementOrder/containers": [{"name": "c"}, {"name": "a"}],
        "containers": [
            {"name": "c"},
            {"name": "a", "args": None},
            {"name": "b", "$patch": "delete"},
        ],
        "volumes": [{"$retainKeys": ["name", "emptyDir"], "name": "v", "emptyDir": {}}],
    },
}
FIELDS = {"f:a": {".": {}, 'k:{"name":"a"}': {"f:b": {}}, 'v:"c"': {}, "i:0": {}}}


def assert_decided(result):
    assert isinstance(result, Result)
    assert not isinstance(result, Failure) or result.failure(), "a refusal names its cause"


@pytest.mark.parametrize("name", PARSERS)
def test_the_samples_are_valid(name):
    for sample in PARSERS[name].samples:
        PARSERS[name].read(sample).unwrap()


@pytest.mark.parametrize("name", PARSERS)
@settings(max_examples=settings().max_examples // 2)
@given(data=st.data())
def test_damaged_text(name, data):
    read, samples, refusal = PARSERS[name]
    text = data.draw(damaged(*samples))
    try:
        result = read(text)
    except refusal as error:
        result = Failure(str(error))
    assert_decided(result)


@given(spoiled(JSON_PATCH))
def test_a_spoiled_json_patch(patch):
    assert_decided(apply_json_patch(POD, patch))


@given(spoiled(STRATEGIC_PATCH))
def test_a_spoiled_strategic_patch(patch):
    assert_decided(apply_strategic_patch(POD_SHAPE, POD, patch))


@given(spoiled(POD))
def test_a_spoiled_merge_patch_leaves_just_the_members_that_are_not_null(patch):
    assert set(apply_merge_patch(POD, patch)) == {
        k for k, v in (POD | patch).items() if v is not None
    }


@given(spoiled(FIELDS))
def test_a_spoiled_field_set_is_refused_or_brought_to_its_one_form(given):
    fields = field_set.parse(given)
    assert fields is None or field_set.parse(fields) == fields
