"""Each limit of docs/limits.md, and what once took quadratic time, in 1 GiB of memory."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.hostile import PAST, WITHIN

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")


def assert_answered(name, code, words):
    done = subprocess.run(
        [sys.executable, "-m", "support.hostile", name],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(f"{code} "), done.stdout[:500]
    assert words in done.stdout, done.stdout[:500]


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit_the_answer_names_it(name):
    assert_answered(name, *PAST[name][1:])


@pytest.mark.parametrize("name", WITHIN)
def test_a_large_request_within_the_limits_is_served(name):
    assert_answered(name, *WITHIN[name][1:])
