"""Laws of pruning, defaulting and validating custom objects, and of checking their schemas."""

from copy import deepcopy

import orjson
from hypothesis import given
from hypothesis import strategies as st

import kubeling
from kubeling.domain.kinds.custom.json_path import compile_path
from kubeling.domain.schema.constraints import Constraints
from kubeling.domain.schema.correlation import unchanged
from kubeling.domain.schema.extensions import keyed_lists, list_errors
from kubeling.domain.schema.reading import read
from kubeling.domain.schema.structural import structural_reader, without_defaults
from support.definitions import definition, version, widget
from support.json_values import json_values

KEYS = st.sampled_from(["a", "b", "k"])
TEXTS = st.sampled_from(["", "a", "bb", "é"])
VALUES = json_values(TEXTS, KEYS)
COUNTS = st.integers(0, 2)
BOUNDS = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(("minimum", "maximum", "multipleOf"), st.sampled_from([0, 0.5, 2, 1e300])),
        **dict.fromkeys(("minLength", "maxItems", "minProperties"), COUNTS),
        "pattern": st.just("^a"),
        "format": st.sampled_from(["date", "int32"]),
        "enum": st.lists(VALUES, min_size=1, max_size=2),
        "required": st.lists(KEYS, min_size=1, max_size=1),
    },
)


def decorated(cores):
    extras = st.fixed_dictionaries(
        {},
        optional={
            "nullable": st.just(True),
            "default": VALUES.filter(lambda value: value is not None),
            "not": BOUNDS,
            **dict.fromkeys(("anyOf", "oneOf", "allOf"), st.lists(BOUNDS, min_size=1, max_size=2)),
        },
    )
    return st.builds(dict.__or__, cores, st.just({}) | BOUNDS | extras)


def containers(inner):
    properties = st.dictionaries(KEYS, inner, min_size=1)
    objects = properties.map(lambda p: {"type": "object", "properties": p})
    keyed = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["k"]}
    return decorated(
        objects
        | objects.map(lambda s: s | {"x-kubernetes-preserve-unknown-fields": True})
        | inner.map(lambda s: {"type": "object", "additionalProperties": s})
        | inner.map(lambda s: {"type": "array", "items": s})
        | inner.map(lambda s: {"type": "array", "items": s, "x-kubernetes-list-type": "set"})
        | objects.map(lambda s: {"type": "array", "items": s} | keyed)
    )


SCALARS = [{"type": name} for name in ("string", "integer", "number", "boolean")]
LEAVES = decorated(st.sampled_from([*SCALARS, {"x-kubernetes-int-or-string": True}]))
SCHEMAS = st.recursive(LEAVES, containers, max_leaves=4)


def near(schema):
    """Values that mostly have the shape of a schema."""
    if "items" in schema:
        return st.lists(near(schema["items"]), max_size=3) | VALUES
    if "properties" in schema:
        fields = {key: near(below) for key, below in schema["properties"].items()}
        return st.fixed_dictionaries({}, optional=fields) | VALUES
    if "additionalProperties" in schema:
        return st.dictionaries(KEYS, near(schema["additionalProperties"])) | VALUES
    return VALUES


CASES = SCHEMAS.flatmap(lambda schema: st.tuples(st.just(schema), near(schema), near(schema)))


def kept(schema, value):
    return read(structural_reader(schema, lambda v, _: v, resource=False), value).unwrap()


@given(CASES)
def test_reading_twice_is_reading_once_and_changes_no_input(case):
    schema, value, _ = before = deepcopy(case)
    once = kept(*case[:2]).object
    again = kept(schema, once)
    assert (again.object, list(again.unknown_fields)) == (once, [])
    assert case == before
    assert kept(schema, value).object == once


@given(CASES)
def test_pruning_beforehand_makes_no_difference(case):
    schema, value, _ = case
    pruned = kept(without_defaults(schema), value).object
    assert kept(schema, pruned).object == kept(schema, value).object


@given(CASES)
def test_an_old_value_only_ever_forgives_and_no_input_changes(case):
    before, (schema, value, old) = deepcopy(case), case
    constraints = Constraints(schema)
    assert set(constraints.errors(value, old)) <= set(constraints.errors(value))
    assert all(e.reason for e in list_errors(keyed_lists(schema), value))
    assert case == before


@given(CASES)
def test_an_unchanged_value_ratchets_through(case):
    """As on the real server, unless part of it has no schema or two items share a key."""
    schema, value, _ = case
    value = kept(schema, value).object
    comparable = "x-kubernetes-list-map-keys" not in repr(schema) and "preserve" not in repr(schema)
    if value is not None and (comparable or unchanged(schema, value, value)):
        assert Constraints(schema).errors(value, deepcopy(value)) == []


@given(CASES, st.sampled_from(["true", "self == oldSelf", "self == self", "size(self) > 0"]))
def test_any_definition_and_object_get_a_verdict(case, rule):
    schema, first, second = case
    ruled = schema | {"x-kubernetes-validations": [{"rule": rule}]}
    crd = definition(version("v1", {"type": "object", "properties": {"spec": ruled}}))
    widgets = "/apis/example.com/v1/widgets"
    with kubeling.Cluster() as cluster:
        for method, target, body in (
            ("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd),
            ("POST", widgets, widget() | {"spec": first}),
            ("PATCH", f"{widgets}/a", {"spec": second}),
        ):
            media = "application/merge-patch+json" if method == "PATCH" else "application/json"
            headers = {"Content-Type": media}
            request = kubeling.Request(method, target, body=orjson.dumps(body), headers=headers)
            assert cluster.api.send(request).status in (200, 201, 404, 422)


PIECES = [*".[]()*?@'\",:-<=! \\ab01", "..", "[?(", ")]", "@.a", "=="]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), VALUES)
def test_any_column_path_is_refused_or_finds_a_list(path, value):
    find = compile_path(f".{path}")
    assert find is None or type(find(value)) is list
