import pytest

from tests.engine import tiny

LANGUAGES = ("--source-lang", "en", "--target-lang", "de")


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
