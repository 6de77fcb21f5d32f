"""Laws of the order in which manifests are checked, and of taking exported ones back."""

from copy import deepcopy

from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.check.exported import as_written
from kubeling.domain.check.ordering import order_of
from support.admission import binding, policy
from support.json_values import json_values
from support.objects import config_map, deployment, namespace, widget, widget_definition

PARAMETER = config_map("limits", labels={"is": "parameter"})
POLICY = policy("true", paramKind={"apiVersion": "v1", "kind": "ConfigMap"})
BINDING = binding(paramRef={"selector": {"matchLabels": {"is": "parameter"}}})
PLAIN = [config_map("other"), deployment("web"), widget("w")]
FIRST = [widget_definition(), namespace("shop"), PARAMETER]

words = st.sampled_from(["name", "selector", "matchLabels", "matchExpressions", "key", "values"])


@given(st.permutations([*FIRST, POLICY, BINDING, *PLAIN]))
def test_what_others_depend_on_comes_first_and_the_rest_stays_as_given(objects):
    ordered = [objects[index] for index in order_of(objects)]
    assert ordered[:3] == FIRST
    assert ordered[3:5] == [each for each in objects if each in (POLICY, BINDING)]
    assert ordered[5:] == [each for each in objects if each in PLAIN]


@given(json_values(words))
def test_each_object_comes_once_whatever_a_binding_holds(anything):
    for reference in (anything, {"selector": anything}):
        assert sorted(order_of([binding(paramRef=reference), POLICY, PARAMETER])) == [0, 1, 2]


@given(st.sampled_from([*FIRST, *PLAIN]), st.sampled_from(["uid", "resourceVersion"]), st.data())
def test_an_exported_object_is_taken_back_to_what_was_written(written, mark, data):
    extras = data.draw(st.lists(st.sampled_from(["uid", "creationTimestamp", "managedFields"])))
    exported = written | {"metadata": written["metadata"] | dict.fromkeys([mark, *extras], "1")}
    before = deepcopy(exported)
    assert as_written(exported) == as_written(written) == written
    assert exported == before
