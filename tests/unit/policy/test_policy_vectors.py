"""The shared cases. Those that need the cue program are in tests/e2e/test_policies_cue.py."""

import pytest

from support.policies import CASES, outcome_of


@pytest.mark.parametrize(
    "case", [case for case in CASES if not case.get("needsCue")], ids=lambda case: case["name"]
)
def test_case(case):
    assert outcome_of(case) == case["expect"]
