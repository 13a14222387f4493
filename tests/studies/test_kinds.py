"""The contract: what every kind of study must do, from its study file to its exports."""

import ast
import csv
import io
import json
import re
import zipfile

import pytest

from tests import kinds
from tests.participants import ENDINGS, Person, data_of, make_corpus
from tests.server import ROOT
from translab import api
from translab.engine.models.catalogue import DEFAULT_MODEL
from translab.studies import wording
from translab.studies.data import Filter
from translab.studies.kinds import all_kinds, all_presets, kind_of
from translab.studies.study_files import read_spec
from translab.workflows import studies
from translab.workflows.jobs import JOB_TYPES
from translab.workflows.studies import results, survey_setup

with kinds.registered():
    KINDS, PRESETS = dict(all_kinds()), list(all_presets())

pytestmark = pytest.mark.usefixtures("toy_kinds")
each_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


@pytest.fixture(params=PRESETS)
def study(request, translab, write, tiny_model):
    make_corpus(size=400, scored=True)
    spec = read_spec(translab("study", "template", request.param, "--corpus", "corpus", "--name", "s"))
    file = write("s.toml", spec.changed(participants=6, seed=1).to_toml().replace(DEFAULT_MODEL, str(tiny_model)))
    assert translab("study", "check", file, "--json")["problem"] is None
    translab("study", "create", file)
    return studies.get("s")


def test_from_launch_to_export(translab, tmp_path, study):
    spec = studies.spec_of(study)
    assert "no answers to show yet" in translab("study", "results", "s")
    people = [Person(study, f"{number:020}") for number in range(spec.places)]
    assert [person.finish()["status"] for person in people] == ["done"] * spec.places
    assert Person(study).send()["status"] == "full"
    people[0].withdraw()
    studies.exclude(study, "P2", "a test")

    assert results.progress(studies.current(study))["judgments"] == (spec.places - 2) * spec.test_items
    assert not re.search(r"\b(nan|none|inf)\b", translab("study", "results", "s"), re.IGNORECASE)
    document = translab("study", "results", "s", "--json")
    assert document == api.results("s") != api.results("s", everyone=True)
    narrowed = data_of(study).filtered(Filter(systems=tuple(spec.systems[:2])))
    assert 0 < len(narrowed.judgments) <= (spec.places - 2) * spec.test_items

    translab("study", "results", "s", "--report", tmp_path / "r.html", "--figures", tmp_path / "f.zip")
    assert "seed is withheld" in (tmp_path / "r.html").read_text()
    assert any(name.endswith(".tex") for name in zipfile.ZipFile(tmp_path / "f.zip").namelist())
    translab("study", "export", "s", tmp_path / "out.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text(encoding="utf-8-sig"))))
    assert len(rows) == (spec.places - 1) * spec.test_items
    assert list(rows[0]) == list(api.judgments("s").columns)
    if kind_of(spec).file_format:
        again = translab("analyze", spec.kind, tmp_path / "out.csv", "--json")
        assert again["participants"] == document["participants"]


def test_the_browser_learns_no_system_and_wrong_answers_are_refused(study):
    spec, person = studies.spec_of(study), Person(study)
    reply = person.send(*[(step["id"], person.respond(step)) for step in person.send()["steps"]])
    assert not any(name in json.dumps([reply, survey_setup.setup(study)]) for name in ENDINGS)
    item = next(step for step in reply["steps"] if step["id"] == "item-1")
    answer = person.respond(item)
    for field in kind_of(spec).answer.model_fields:
        assert person.send(("item-1", answer | {field: ["nonsense"]}))["rejected"] == ["item-1"]
    assert "item-1" in person.send(("item-1", answer))["answered"]


def test_more_places_and_clones_keep_the_design(translab, study):
    spec = studies.spec_of(study)
    before = survey_setup.preview_study(study, spec.conditions[0].name)
    larger = studies.add_places(study, 6)
    assert len(studies.seats(larger)) == spec.changed(participants=spec.places + 6).places
    translab("study", "clone", "s", "copy")
    assert survey_setup.preview_study(studies.get("copy"), spec.conditions[0].name) == before
    for step in before["preview"]["steps"]:
        step |= {"machine": ""} if "machine" in step else {}  # a draft's model has not run
    assert survey_setup.preview_draft(spec, spec.conditions[0].name) == before


@each_kind
def test_its_folder_is_whole_and_its_names_are_free(kind):
    assert "export function mount(" in (kind.folder / "view.js").read_text()
    assert kind.spec.has_practice == ("export function feedback(" in (kind.folder / "view.js").read_text())
    assert "en" in wording.languages(kind.folder)
    assert kind.section in kind.spec.model_fields
    assert not (ROOT / "pages" / f"{kind.name}.py").exists()
    shared = {"id", "position", "item", "order", "milliseconds", "stored_at", "role", "entry", "source", "characters"}
    fields = [*shared, *kind.answer.model_fields, *(one.id for one in wording.questions(kind.folder, "en", "item"))]
    assert len(fields) == len(set(fields))
    assert not kind.event or not {"participant", "step", "stream", "sequence", "time"} & set(kind.event.model_fields)


def test_no_code_outside_a_kind_names_it():
    names = {spelling for kind in KINDS.values() for spelling in (kind.name, kind.section)}
    folders = ("commands", "corpus", "db", "engine", "pages", "reports", "studies", "workflows")
    found = set()
    for path in [*ROOT.glob("*.py"), *(path for folder in folders for path in (ROOT / folder).rglob("*.py"))]:
        if ROOT / "studies/kinds" not in path.parent.parents and path.name != "migrations.py":  # which is history
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            said = {node.value for node in nodes if isinstance(node, ast.Constant)} - JOB_TYPES.keys()  # one is both
            said |= {part for node in nodes if isinstance(node, ast.ImportFrom) for part in str(node.module).split(".")}
            found |= {(str(path.relative_to(ROOT)), name) for name in names & said}
    assert not found
