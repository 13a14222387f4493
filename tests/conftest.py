import gc
import json
import os
import sys
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from tests import kinds
from tests.engine import tiny
from translab import commands
from translab.workflows import corpora

LANGUAGES = ("--source-lang", "en", "--target-lang", "de")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="module", autouse=True)
def quick_collections():
    """Loading a model collects garbage, and would walk every library's objects each time."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(100_000)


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


@pytest.fixture
def toy_kinds():
    with kinds.registered():
        yield


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write_file


@pytest.fixture
def contents(translab):
    return lambda name="c": [
        (one["source"], one["translations"]) for one in translab("corpus", "export", name, "--json")
    ]


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return tiny.save("flan", tmp_path_factory.mktemp("flan"))


@pytest.fixture
def imported(translab, write, contents):
    """Imports a file, and gives its entries, its human translations, its systems and what the command said."""
    numbers = count()

    def run(name, content, *options, languages=LANGUAGES):
        corpus = f"corpus {next(numbers)}"
        said = translab("corpus", "import", corpus, *languages, write(name, content), *options)
        humans, systems = corpora.names(corpora.get(corpus))
        return SimpleNamespace(entries=contents(corpus), humans=humans, systems=systems, said=said, name=corpus)

    return run
