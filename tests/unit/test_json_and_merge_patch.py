import pytest

from kubeling.domain.patch.json_patch import apply_json_patch
from kubeling.domain.patch.merge_patch import apply_merge_patch

DOCUMENT = {"l": [1, 2], "m": {"a": 1}}


def op(name, path, value=None, source=None):
    return {"op": name, "path": path, "value": value, "from": source}


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 0


@pytest.mark.parametrize(
    ("operation", "changes"),
    [
        (op("add", "/l/-", 3), {"l": [1, 2, 3]}),
        (op("add", "/l/-1", 3), {"l": [1, 2, 3]}),
        (op("add", "/l/-3", 3), {"l": [3, 1, 2]}),
        (op("add", "/l/+01", 3), {"l": [1, 3, 2]}),
        (op("add", "/~1~01", 3), {"/~1": 3}),
        (op("add", "ignored/x", 3), {"x": 3}),
        (op("remove", "/l/-1"), {"l": [1]}),
        (op("replace", "/x", 3), {"x": 3}),
        (op("replace", "", 3), {}),
        (op("move", "/l/-", source="/l/0"), {"l": [2, 1]}),
        (op("copy", "/m/b", source="/m"), {"m": {"a": 1, "b": {"a": 1}}}),
        (op("copy", "/x", source="/missing"), {"x": None}),
        (op("test", "/missing"), {}),
        (op("test", "", DOCUMENT), {}),
    ],
)
def test_what_the_server_accepts(operation, changes):
    assert apply_json_patch(DOCUMENT, [operation]).unwrap() == DOCUMENT | changes


@pytest.mark.parametrize(
    "operation",
    [
        None,
        op("frob", "/l"),
        op("add", None),
        op("add", "", {}),
        op("add", "/l/3"),
        op("add", "/l/-4"),
        op("add", "/l/" + "9" * 5000),
        op("add", "/m/a/b"),
        op("remove", "/x"),
        op("replace", "/l/-"),
        op("move", "/m/b", source="/m"),
        op("copy", "/x"),
        op("test", "/m/a", True),
        op("test", "/m/a", 1.0),
        op("test", "/x/y"),
    ],
)
def test_what_the_server_cannot_apply(operation):
    error = apply_json_patch(DOCUMENT, [operation]).failure()
    assert (error.malformed, error.too_large) == (False, False)


@pytest.mark.parametrize("patch", [{}, "x", [1], [[]], [op(1, "/a")], [op("add", ["a"])]])
def test_a_patch_of_the_wrong_shape_is_malformed(patch):
    assert apply_json_patch(DOCUMENT, patch).failure().malformed


def test_ten_thousand_operations_are_the_most():
    patch = [op("add", "/l/-", 0)] * 10_000
    assert len(apply_json_patch(DOCUMENT, patch).unwrap()["l"]) == 10_002
    assert apply_json_patch(DOCUMENT, [*patch, patch[0]]).failure().too_large


def test_copies_cannot_grow_a_document_without_bound():
    patch = [op("copy", "/l/-", source="/l")] * 60
    assert "copies may add at most" in apply_json_patch(DOCUMENT, patch).failure().message


@pytest.mark.parametrize("name", ["add", "replace", "move", "copy"])
def test_a_result_cannot_nest_too_deeply(name):
    patch = [op(name, "/a" * 200, nested(200), source="/b")]
    assert (
        "200 levels" in apply_json_patch(nested(200) | {"b": nested(200)}, patch).failure().message
    )


def test_only_the_path_is_copied():
    assert apply_json_patch(DOCUMENT, [op("add", "/m/b", 1)]).unwrap()["l"] is DOCUMENT["l"]
    assert apply_merge_patch(DOCUMENT, {"m": {"b": 1}})["l"] is DOCUMENT["l"]


@pytest.mark.parametrize(
    ("patch", "expected"),
    [
        ({"l": None, "m": {"b": 2}}, {"m": {"a": 1, "b": 2}}),
        ({"l": {"a": None}, "m": 1}, {"l": {}, "m": 1}),
        ({"l": [{"a": None}, None], "m": [{"a": None}]}, {"l": [{}, None], "m": [{"a": None}]}),
    ],
)
def test_a_merge_patch(patch, expected):
    assert apply_merge_patch(DOCUMENT, patch) == expected
