"""Laws of versions, constraints and detection."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

import kubeling
from kubeling import Version
from support.fakes import FakeApi, json_response
from support.json_values import json_values

small = st.integers(0, 2)
stages = st.lists(st.sampled_from(["alpha", "rc", "rc1", "x-y", "1", "01", "10"]), max_size=3)
versions = st.builds(
    lambda a, b, c, stage: Version.parse(f"v{a}.{b}.{c}-{'.'.join(stage)}"),
    small,
    small,
    small,
    stages,
)


@given(versions, versions, versions)
def test_the_order_is_total(a, b, c):
    assert [a < b, a == b, a > b].count(True) == 1
    assert not (a <= b <= c) or a <= c
    assert a != b or hash(a) == hash(b)


@given(st.text("v019.-+ rcx", max_size=12) | versions.map(str))
def test_what_can_be_read_prints_as_text_that_reads_the_same(text):
    try:
        version = Version.parse(text)
    except ValueError:
        return
    assert repr(Version.parse(str(version))) == repr(version)


@given(versions, versions, versions)
def test_constraints_agree_with_the_order(version, low, high):
    assert version.satisfies(f">= {low} <{high}") == (low <= version < high)
    assert version.satisfies(f"<{low} || >{high}") == (not low <= version <= high)
    assert version.satisfies(str(low)) != version.satisfies(f"!={low}")


@given(st.text("v19.-+ <>=!|rc", max_size=14))
def test_any_text_is_a_constraint_or_a_value_error(text):
    with suppress(ValueError):
        assert Version(1).satisfies(text) in (True, False)


words = st.sampled_from(
    ["groups", "versions", "groupVersion", "resources", "kind", "details", "discovery.k8s.io/v1"]
)


@given(st.lists(st.tuples(json_values(words), st.sampled_from([200, 404, 403])), min_size=6))
def test_whatever_a_server_answers_gives_flags_or_a_detection_error(replies):
    replies.append(({"gitVersion": "v1.20.0"}, 200))
    api = FakeApi(lambda request: json_response(*replies.pop()))
    with suppress(kubeling.DetectionError):
        found = kubeling.detect_capabilities(api)
        assert found.endpoint_slice or not found.endpoint_slice_v1
        assert all(found.evidence.values())
