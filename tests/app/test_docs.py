import re
import sqlite3

import pytest
import typer

import commands
from engine.studies.spec import Spec, read_spec
from engine.studies.wording import LANGUAGES, wording
from tests.server import ROOT
from tests.studies import Person
from workflows import studies


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def command_names(command, prefix):
    children = getattr(command, "commands", {})
    return [
        name for key, child in children.items() if not child.hidden for name in command_names(child, f"{prefix} {key}")
    ] or [prefix]


def test_every_command_and_setting_is_documented():
    names = command_names(typer.main.get_command(commands.app), "translab")
    assert len(names) > 20
    assert [name for name in names if f"`{name}`" not in page("files.md")] == []
    assert [name for name in Spec.model_fields if not re.search(rf"`\[*{name}\b", page("studies.md"))] == []
    assert read_spec(re.search(r"```toml\n(.*?)```", page("studies.md"), re.DOTALL)[1]).before[0].expert_from == 2


def test_the_python_example_runs():
    names = {}
    exec(re.search(r"```python\n(.*?)```", page("engine.md"), re.DOTALL)[1], names)
    assert names["sentence"].suggest().text in page("engine.md")


def test_every_language_has_every_text():
    def shape(value):
        if isinstance(value, dict):
            return {key: shape(inner) for key, inner in value.items()}
        return list(map(shape, value)) if isinstance(value, list) else re.findall(r"\{\w+\}", str(value))

    assert [shape(wording(language)) for language in LANGUAGES] == [shape(wording("en"))] * 3


@pytest.mark.parametrize("dump", sorted((ROOT / "tests/app/databases").glob("*.sql")), ids=lambda path: path.stem)
def test_a_database_of_each_released_format_opens_whole(translab, database, dump):
    with sqlite3.connect(database) as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))
    exported = translab("corpus", "export", "corpus", "--json")
    assert (len(exported), len(exported[0]["perplexity"])) == (4, 2)
    assert translab("study", "results", "identify", "--json")["judgments"] == 3
    assert translab("study", "results", "best-worst", "--json")["judgments"] == 2
    assert Person(studies.get("identify"), "a" * 20).send()["status"] == "done"
    assert translab("study", "add-places", "best-worst", 1, "--json")["places"] == 3
    assert Person(studies.get("best-worst")).finish()["status"] == "done"
