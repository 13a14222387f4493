"""A package gives the study's results to someone who has nothing else, and gives nothing else away."""

import csv
import io
import json
import re
import subprocess
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy import special

from tests.participants import PRESETS, Person, data_of, launch, make_corpus
from tests.programs import missing, program
from tests.reports.awkward import COMMENTS, awkward_study
from translab import api
from translab.corpus.files import File
from translab.corpus.reading import Reading
from translab.engine import InputError
from translab.reports.publishing import zipped
from translab.studies.data import Filter
from translab.studies.kinds import all_kinds, file_formats
from translab.studies.study_files import read_spec
from translab.workflows import studies
from translab.workflows.studies import packages, results
from translab.workflows.studies.exports import Subject

each_kind = pytest.mark.parametrize("kind", all_kinds())
TWO_CONDITIONS = [{"name": "without"}, {"name": "-with", "context": 1}]


def unpacked(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def opened(content):
    return Subject.of_file(None, File("package.zip", content), Reading())


def shown(subject, chosen):
    for name, screen in subject.sections(chosen):
        yield name, screen.finding, screen.cautions, screen.scope
        yield from (vars(part) | {"behind": None} for part in screen.parts)


@pytest.mark.parametrize("kind", file_formats())
def test_it_opens_with_the_studys_own_screens(translab, tmp_path, kind):
    study = awkward_study(kind, conditions=TWO_CONDITIONS, attention_checks=1)
    studies.exclude(study, "P3", "a pilot run")
    translab("corpus", "evaluate", "语料 & co")
    translab("study", "package", study.name, tmp_path / "p.zip", "--free-text")
    own, again = Subject.of(studies.current(study)), opened((tmp_path / "p.zip").read_bytes())
    for chosen in (Filter(), Filter(by="tools", condition="-with"), Filter(expert=True, left_out=True)):
        for theirs, ours in zip(shown(again, chosen), shown(own, chosen), strict=True):
            assert theirs == ours
        assert again.methods(chosen) == own.methods(chosen)
    assert translab("analyze", "package", tmp_path / "p.zip", "--by", "domain", "--json") == json.loads(
        json.dumps(api.results(study.name, by="domain"))
    )
    assert translab("analyze", kind, tmp_path / "p.zip", "--json")["participants"] == 11


@each_kind
def test_the_r_script_reproduces_the_headline_and_fits_a_mixed_model(translab, tmp_path, kind):
    rscript = program("Rscript")
    if subprocess.run([rscript, "-e", "library(lme4)"], capture_output=True).returncode:
        missing("R has no lme4")
    translab("demo")
    (demo,) = (study for study in studies.all_studies() if studies.spec_of(study).kind == kind)
    awkward = awkward_study(kind, conditions=TWO_CONDITIONS)
    studies.exclude(awkward, data_of(awkward).people["participant"].iloc[0], "a pilot run")

    def run(study, change=lambda text: text):
        zipfile.ZipFile(io.BytesIO(packages.build(study))).extractall(tmp_path)
        (tmp_path / "headline.csv").write_text(change((tmp_path / "headline.csv").read_text()))
        return subprocess.run([rscript, "analysis.R"], cwd=tmp_path, capture_output=True, text=True)

    assert "differ from headline.csv" in run(demo, lambda text: re.sub(r"\.\d{4}", ".0001", text, count=1)).stderr
    for study in (awkward, demo):
        ended = run(study)
        assert ended.returncode == 0, ended.stderr
        theirs, ours = (
            pd.read_csv(tmp_path / name)[["value", "low", "high"]] for name in ("reproduced.csv", "headline.csv")
        )
        assert sorted(theirs.to_numpy().ravel()) == pytest.approx(sorted(ours.to_numpy().ravel()), abs=1e-9)
    effects, found = pd.read_csv(tmp_path / "mixed-model.csv", index_col=0)["Estimate"], api.results(demo.name)
    if "ratios" in found:
        ratios = {f"mode{row['mode']}": row["value"] for row in found["ratios"] if row["against"] == "scratch"}
        assert np.exp(effects.drop("(Intercept)")).to_dict() == pytest.approx(ratios, abs=0.03)  # groups are not full
    elif "systems" in found:
        scores = {f"translation {name}": row["count_score"] for name, row in found["systems"].items()}
        assert effects.to_dict() == pytest.approx(scores, abs=1e-6)  # since the design is balanced
    else:
        (pooled,) = (row for row in found["accuracy"] if row["split"] == row["system"] == "all")
        assert 100 * special.expit(effects["(Intercept)"]) == pytest.approx(pooled["human"], abs=2)


@each_kind
def test_it_gives_nothing_away(database, kind):
    make_corpus("other corpus", size=20)
    other = launch(name="other study", corpus="other corpus", participants=3)
    Person(other).finish()
    code, pid = "C0DE4PAY", f"{7:024x}"
    study = awkward_study(
        kind,
        9,
        participants=12,
        access="prolific",
        completion_code=code,
        consent=f"Your code is {code}.",
        seed=987654321,
    )
    late = Person(study, prolific={"pid": "MyOwnId"})
    typed = f"I am myownid, not {pid}; I came by {studies.link(study)} and got {code}. Fine otherwise."
    late.finish(lambda step: late.respond(step) | {"tools": ["none at all"], "mother_tongue": typed, "comment": typed})
    studies.exclude(study, "P2", f"{pid} is my cousin")
    secrets = [study.link_key, study.secret, other.link_key, code, pid, "myownid", "STUDY9", "987654321", "other "]
    secrets = [*secrets[:-1], "other study", "other corpus", "SysAlpha", str(database.parent), late.identity["token"]]

    plain, with_text = (unpacked(packages.build(study, free_text)) for free_text in (False, True))
    for files in (plain, with_text):
        assert [(name, one) for name, text in files.items() for one in secrets if one.lower() in text.lower()] == []
        assert not re.search(r"\d\d:\d\d:\d\d", "".join(files.values()))
        assert [row["participant"] for row in rows(files["participants.csv"])] == [f"P{n}" for n in range(1, 11)]
        assert {row["participant"] for row in rows(files["shown.csv"])} == {f"P{n}" for n in range(1, 11)}
    for written in ("Fine otherwise", "is my cousin", "العربية"):
        assert written in with_text["judgments.csv"]
        assert written not in "".join(plain.values())
    assert COMMENTS[0] not in "".join(plain.values())

    assert read_spec(plain["study.toml"]).seed is None
    studies.set_state(study, "closed")
    closed = unpacked(packages.build(study))
    assert read_spec(closed["study.toml"]).seed == 987654321
    assert "seed was 987654321" in closed["report.html"]


@pytest.mark.usefixtures("toy_kinds")
@pytest.mark.parametrize("settings", [*PRESETS.values(), {"kind": "retype"}], ids=[*PRESETS, "toy"])
def test_every_column_is_explained_and_the_stimuli_are_what_was_shown(database, settings):
    make_corpus(scored=True)
    if settings["kind"] == "translate":
        settings = settings | {"systems": ["SysAlpha"], "translate": {"modes": ["scratch", "post-edit"]}}
    study = launch(**settings | {"participants": 6})
    with pytest.raises(InputError, match="no answers that count"):
        packages.build(study)
    person = Person(study)
    steps = [step for step in person.join()["steps"] if "n" in step]
    person.finish()
    files = unpacked(packages.build(study, free_text=True))
    explained = {(row["file"], row["column"]) for row in rows(files["codebook.csv"]) if row["meaning"]}
    tables = [name for name in files if name.endswith(".csv") and name != "codebook.csv"]
    assert explained == {(name, column) for name in tables for column in files[name].splitlines()[0].split(",")}
    texts = {(row["item"], row["translation"]): row["text"] for row in rows(files["stimuli.csv"])}
    for step, row in zip(steps, rows(files["shown.csv"]), strict=settings["kind"] != "translate"):
        listed = [texts[row["item"], row[name]] for name in row if name.startswith("shown") and row[name]]
        assert listed == step.get("texts", [step[name] for name in ("model", "machine") if name in step])
        assert row.get("treatment") == step.get("mode")
    manifest = json.loads(files["translab-package.json"])
    assert manifest["scorers"]["ppl_nmt"]["model"] == "made-up-ppl_nmt"
    assert {"translab", "python", "numpy"} <= manifest["software"].keys()


def test_a_repacked_package_opens_and_a_damaged_one_names_the_cause(database):
    make_corpus(scored=True)
    Person(study := launch()).finish()
    files, name = unpacked(packages.build(study)), "translab-package.json"
    repacked = opened(zipped({f"my folder/{name}": text for name, text in files.items()} | {"__MACOSX/._x": ""}))
    assert results.analysis(repacked.data) == api.results(study.name)
    for changed, message in (
        ({name: None}, "is not a study's package"),
        ({"stimuli.csv": None}, "lacks stimuli.csv"),
        ({"stimuli.csv": "item\n1"}, "stimuli.csv is not as Translab wrote it"),
        ({"study.toml": "name = "}, "not valid TOML"),
        ({name: files[name][:50]}, "is damaged"),
        ({name: files[name].replace('"format": 1', '"format": 2')}, "newer Translab"),
        ({name: files[name].replace("#0072B2", 'red\\"><script>')}, "damaged. colours"),
    ):
        with pytest.raises(InputError, match=message):
            opened(zipped({name: text for name, text in (files | changed).items() if text is not None}))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preregistration(translab, write, tmp_path, preset):
    make_corpus(size=900, scored=True)
    spec = read_spec(translab("study", "template", preset, "--corpus", "corpus"))
    file = write("s.toml", spec.changed(seed=987654321, completion_code="C0DE4PAY", name="<b>mine</b>").to_toml())
    translab("study", "preregister", file, tmp_path / "plan.html", "--difference", 15)
    text = (tmp_path / "plan.html").read_text()
    assert f"will have {spec.places} places with {spec.test_items} test items each" in text
    curve = dict(map(tuple, translab("study", "plan", file, "--difference", 15, "--json")["curve"]))
    stated = int(re.search(r"That gives (\d+)% power", text)[1])
    assert stated / 100 == pytest.approx(curve.get(spec.places, max(curve.values())), abs=0.08)
    for wanted in ("Too fast: ", "The main test", "|z| &gt; 2.8", "Taking part is voluntary", "<svg"):
        assert wanted in text
    assert not re.search("987654321|C0DE4PAY|<b>", text)
    assert studies.all_studies() == []
    with pytest.raises(SystemExit, match=r"must end in \.html"):
        translab("study", "preregister", file, file)
