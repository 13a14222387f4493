import re
import shlex
from itertools import pairwise

import typer

from tests.engine import tiny
from tests.participants import Person
from tests.server import ROOT
from translab import commands
from translab.corpus.spreadsheets import to_csv
from translab.studies.kinds import all_kinds
from translab.studies.study_files import read_spec
from translab.workflows import studies


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def command_names(command, prefix):
    children = {name: command.get_command(None, name) for name in getattr(command, "list_commands", lambda _: ())(None)}
    return [
        name for key, child in children.items() if not child.hidden for name in command_names(child, f"{prefix} {key}")
    ] or [prefix]


def test_every_command_and_setting_is_documented():
    names = command_names(typer.main.get_command(commands.app), "translab")
    assert len(names) > 20
    assert [name for name in names if f"`{name}`" not in page("files.md")] == []
    settings = {name for kind in all_kinds().values() for name in kind.spec.model_fields}
    assert [name for name in settings if not re.search(rf"`\[*{name}\b", page("studies.md"))] == []
    assert read_spec(re.search(r"```toml\n(.*?)```", page("studies.md"), re.DOTALL)[1]).before[0].expert_from == 2


def test_the_python_example_runs():
    names = {}
    exec(re.search(r"```python\n(.*?)```", page("engine.md"), re.DOTALL)[1], names)
    assert names["sentence"].suggest().text in page("engine.md")


# These need the network, a card, a launcher, another program or a terminal of their own, and have tests elsewhere.
NOT_RUN = ("serve", "gpu-check", "fetch", "--comet", "restore")


def documented_commands():
    for name in (
        "importing.md",
        "files.md",
        "studies.md",
        "results.md",
        "translation-study.md",
        "playground.md",
        "simulation.md",
        "jobs.md",
        "engine.md",
        "hosting.md",
    ):
        for block in re.findall(r"```sh\n(.*?)```", page(name), re.DOTALL):
            for line in block.replace("\\\n", "").splitlines():
                words = shlex.split(line, comments=True)
                if "translab" in words:
                    yield words[words.index("translab") + 1 :], words[0] == "translab"


def test_the_documented_commands_run(translab, write, tmp_path, monkeypatch, tiny_model):
    """In the manual's order, on small files. A tiny model stands in for each real one."""
    rows = [
        [f"{tiny.ENGLISH[line % 3]} {line}", *(f"{who} {line}" for who in ("Haus", "Hund", "Jahr"))]
        for line in range(500)
    ]
    write("ted.csv", to_csv(["source", "reference", "Online-W", "UEdin"], rows))
    for name, column in (("en.txt", 0), ("ref.txt", 1), ("mt.txt", 2), ("other.txt", 3)):
        write(name, "\n".join(row[column] for row in rows[:12]))
    monkeypatch.chdir(tmp_path)
    ran = 0
    for words, direct in documented_commands():
        words = [str(tiny_model) if word.startswith(("google-t5/", "google/")) else word for word in words]
        words = [
            ("3" if before == "--limit" and "simulate" in words else word) for before, word in pairwise(["", *words])
        ]
        if words[:2] == ["study", "results"]:
            Person(studies.get(words[2]), role="expert").finish()
        if not direct or set(words) & set(NOT_RUN):
            command = typer.main.get_command(commands.app)
            while hasattr(command, "commands"):
                command = command.get_command(None, words.pop(0))
            command.make_context("translab", words)
        elif ">" in words:
            write(words[-1], translab(*words[:-2]))
        else:
            translab(*words)
            ran += 1
    assert ran > 20
