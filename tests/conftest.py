"""Settings for every suite."""

import os

import pytest
from hypothesis import HealthCheck, settings

import kubeling

_COMMON = {"deadline": None, "database": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", max_examples=100, derandomize=True, **_COMMON)
settings.register_profile("long", max_examples=5000, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture
def cluster():
    with kubeling.Cluster() as fresh:
        yield fresh
