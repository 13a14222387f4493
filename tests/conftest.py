import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def optional_data():
    folder = os.environ.get("TRANSLAB_TEST_DATA")
    return Path(folder).resolve() if folder else None


@pytest.fixture(scope="session")
def data(optional_data):
    if optional_data is None:
        pytest.skip("TRANSLAB_TEST_DATA does not name a folder of public test data")
    return optional_data
