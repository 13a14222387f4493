import json
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import commands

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


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setenv("TRANSLAB_DB", str(tmp_path / "translab.db"))
    return tmp_path / "translab.db"


@pytest.fixture
def translab(database, monkeypatch, capsys):
    """Runs the command in this process. Returns its output, parsed after --json; a failure raises SystemExit."""

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["translab", *map(str, arguments)])
        try:
            commands.run()
        except SystemExit as stop:
            if stop.code:
                raise
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in arguments else output

    return run
