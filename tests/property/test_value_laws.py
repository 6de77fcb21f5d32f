"""Laws of quantities, times, names, records, deletion and the JSON and protobuf readers."""

import json
from copy import deepcopy
from fractions import Fraction
from uuid import UUID

from hypothesis import given
from hypothesis import strategies as st
from returns.result import Failure

from kubeling.adapters.file.schemas import PACKAGED
from kubeling.domain.codec.json import decode_json
from kubeling.domain.codec.protobuf import decode_protobuf, open_envelope
from kubeling.domain.objects import names
from kubeling.domain.objects.deletion import plan_deletion
from kubeling.domain.objects.identity import format_uid, generated_name
from kubeling.domain.objects.quantity import Quantity, parse_quantity
from kubeling.domain.objects.record import draft_record
from kubeling.domain.objects.times import format_time, parse_time
from kubeling.domain.routing.list_options import Position, parse_token
from kubeling.domain.schema.library import TypeLibrary
from kubeling.domain.schema.reading import read
from kubeling.domain.schema.typed import Compiler

LIBRARY = TypeLibrary(PACKAGED.digest)
POD = Compiler(LIBRARY, {}).reader("core.v1.Pod")

quantities = st.from_regex(
    r"[+-]?[0-9]{1,6}(\.[0-9]{1,4})?([numkMG]|[KMG]i|e-?[0-9])?", fullmatch=True
).map(parse_quantity)


def json_with(keys):
    leaves = st.none() | st.booleans() | st.integers(-5, 2**40) | st.text(max_size=5)
    return st.recursive(
        leaves, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=15
    )


pod_keys = ["metadata", "spec", "containers", "name", "labels", "resources", "limits", "ports", "x"]


@given(quantities)
def test_a_quantity_reads_back_as_itself_and_its_spelling_is_stable(quantity):
    again = parse_quantity(str(quantity))
    assert again == quantity
    assert str(again) == str(quantity)


@given(quantities, quantities)
def test_quantities_add_and_order_by_value(left, right):
    assert parse_quantity(str(left + right - right)) == left
    assert (left < right) == (left - right < Quantity(Fraction(0)))


@given(quantities)
def test_rounding_goes_away_from_zero_by_less_than_a_step(quantity):
    assert 0 <= abs(quantity.rounded_up(-3).value) - abs(quantity.value) < Fraction(1, 1000)


@given(st.integers(0, 2**35))
def test_a_time_reads_back_as_itself(seconds):
    assert parse_time(format_time(seconds)) == seconds


@given(st.text("az09-.A_/", max_size=8))
def test_each_name_rule_is_at_least_as_strict_as_the_next(text):
    rules = (names.dns1035_label, names.dns_label, names.dns_subdomain, names.qualified_name)
    verdicts = [not rule(text) for rule in rules]
    assert verdicts == sorted(verdicts)


@given(st.from_regex(r"[a-z][a-z0-9-]{0,80}", fullmatch=True), st.binary(min_size=16, max_size=16))
def test_generated_names_are_labels_and_uids_are_uuids(prefix, random):
    assert not names.dns_label(generated_name(prefix, random[:5]))
    assert UUID(format_uid(random)).version == 4


@given(st.integers(1, 2**40), st.text("ab-", max_size=4), st.text("ab:", min_size=1, max_size=4))
def test_a_continue_token_reads_back_as_its_position(revision, namespace, name):
    position = Position(revision, namespace, name)
    assert parse_token(position.token()).unwrap() == position


@given(json_with(st.sampled_from(["resourceVersion", "a"])), st.integers(1, 99), st.integers(1, 99))
def test_setting_a_records_revision_touches_nothing_else(content, first, second):
    metadata = {"name": "n", "annotations": {"resourceVersion": "0"}}
    obj = {"apiVersion": "v1", "kind": "K", "data": content, "metadata": metadata}
    record = draft_record(obj, (), "").at(first).at(second)
    assert json.loads(record.body) == obj | {
        "metadata": metadata | {"resourceVersion": str(second)}
    }


@given(st.lists(st.none() | st.integers(-1, 90), min_size=1, max_size=5))
def test_repeated_deletes_never_put_the_deadline_off(periods):
    obj, deadlines = {"metadata": {"finalizers": ["a/b"]}}, []
    for asked in periods:
        outcome = plan_deletion(obj, 1000, asked, lambda _, n: 30 if n is None else n, lambda o: o)
        obj = outcome.marked or obj
        deadlines.append(obj["metadata"]["deletionTimestamp"])
        assert not outcome.removed
    assert deadlines == sorted(deadlines, reverse=True)


@given(json_with(st.text(max_size=4)), st.booleans())
def test_json_reads_as_the_standard_library_reads_it(value, escaped):
    document = decode_json(json.dumps(value, ensure_ascii=escaped).encode()).unwrap()
    assert document == (value, [])


@given(json_with(st.text(max_size=4)), st.sampled_from(['""', '"\\u003a"', '":"']))
def test_a_repeated_key_is_always_noticed(value, other):
    text = f'{{"k": 1, "other": {other}, "k": {json.dumps(value)}}}'
    assert decode_json(text.encode()).unwrap().duplicates == ["k"]


@given(st.binary(max_size=60))
def test_any_bytes_are_protobuf_or_a_refusal_with_a_cause(data):
    for result in (open_envelope(b"k8s\0" + data), decode_protobuf(LIBRARY, "core.v1.Pod", data)):
        assert isinstance(result.value_or(None), tuple | dict) or result.failure()


@given(json_with(st.sampled_from(pod_keys)))
def test_reading_a_typed_object_changes_no_input_and_is_idempotent(value):
    before = deepcopy(value)
    result = read(POD, value)
    assert value == before
    if not isinstance(result, Failure):
        assert read(POD, result.unwrap().object).unwrap() == (result.unwrap().object, (), ())
