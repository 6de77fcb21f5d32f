import json

from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.patch.json_patch import apply_json_patch
from kubeling.domain.patch.merge_patch import apply_merge_patch
from support.json_values import json_values

keys = st.sampled_from(["a", "b", "0"])
values = json_values(keys)
documents = st.dictionaries(keys, values)
without_nulls = st.dictionaries(keys, json_values(keys, nulls=False))
pointers = st.lists(keys, min_size=1, max_size=2).map(lambda tokens: "/" + "/".join(tokens))
names = st.sampled_from(["add", "remove", "replace", "move", "copy", "test"])
operations = st.fixed_dictionaries(
    {"op": names, "path": pointers, "from": pointers, "value": values}
)


@given(documents, st.lists(operations, max_size=5))
def test_a_json_patch_is_its_operations_in_turn_and_changes_no_argument(document, patch):
    before = json.dumps([document, patch])
    stepwise, applied = document, []
    for operation in patch:
        if (result := apply_json_patch(stepwise, [operation]).value_or(None)) is not None:
            stepwise, applied = json.loads(json.dumps(result)), [*applied, operation]
    assert apply_json_patch(document, applied).unwrap() == stepwise
    assert json.dumps([document, patch]) == before


@given(documents, st.text("x~/"), values)
def test_what_is_added_can_be_tested_and_removed(document, key, value):
    path = "/" + key.replace("~", "~0").replace("/", "~1")
    patch = [{"op": name, "path": path, "value": value} for name in ("add", "test", "remove")]
    assert apply_json_patch(document, patch[:1]).unwrap() == document | {key: value}
    assert apply_json_patch(document, patch).unwrap() == document


@given(documents, documents)
def test_a_merge_patch_touches_only_what_it_names_and_changes_no_argument(document, patch):
    before = json.dumps([document, patch])
    merged = apply_merge_patch(document, patch)
    assert all(merged[key] is document[key] for key in document if key not in patch)
    assert all((key in merged) == (patch[key] is not None) for key in patch)
    assert json.dumps([document, patch]) == before


@given(documents, without_nulls)
def test_merging_twice_is_merging_once(document, patch):
    once = apply_merge_patch(document, patch)
    assert apply_merge_patch(once, patch) == once
