"""A study does not change under its participants."""

import sqlite3
from contextlib import closing

import pytest

from tests.participants import Person, data_of, launch, make_corpus, score_corpus
from tests.server import ROOT, until_jobs
from translab.corpus.sheets import Texts
from translab.studies import wording
from translab.studies.data import Filter
from translab.studies.kinds import all_kinds
from translab.studies.study_files import parse_spec
from translab.workflows import jobs, studies
from translab.workflows.corpora import imports
from translab.workflows.studies import scorers, survey_setup
from translab.workflows.studies.exports import Subject

TRAINED = {"conditions": [{"name": "trained", "practice": 2, "highlight": True}]}


def highlighted(study):
    (person := Person(study)).join()
    parts = person.send(("item-1", {"choice": 0}))["feedback"]["item-1"]["parts"]
    return {word for text in parts for word, marked in text if marked}


def methods(study):
    return Subject.of(studies.current(study)).methods(Filter())


@pytest.mark.parametrize("entries", [2, None])
def test_a_second_scorer_changes_nothing_until_it_is_chosen(translab, entries):
    corpus = make_corpus(scored=True)
    study = launch(**TRAINED)
    Person(study).finish()
    before = data_of(study).judgments
    score_corpus(corpus, "second", entries=entries, surprising=0)
    assert data_of(study).judgments.equals(before)
    assert "Haus" in highlighted(study)
    assert data_of(launch()).scorers["ppl_nmt"] == ("made-up-ppl_nmt" if entries else "second")

    scorers.choose(study, "second")
    assert not data_of(study).judgments["ppl_nmt_ht"].equals(before["ppl_nmt_ht"])
    assert ("PPL_NMT (second)" in methods(study), "Haus" in highlighted(study)) == (True, True)
    copy = studies.clone(study, "copy")
    assert (data_of(copy).scorers["ppl_nmt"], "Haus" in highlighted(copy)) == ("second", True)
    listed = translab("study", "scorer", study.name, "made-up-ppl_nmt", "--json")
    assert [(one["model"], one["shown"]) for one in listed[:2]] == [("second", False), ("made-up-ppl_nmt", True)]
    assert data_of(study).judgments.equals(before)


def test_a_study_keeps_the_first_model_that_scored_it(translab, tiny_model):
    corpus, study = make_corpus(size=20), launch()
    score_corpus(corpus, "first")
    translab("score", "corpus", "--model", tiny_model, "--limit=2", "--device=cpu")
    assert data_of(study).scorers == {"ppl_nmt": "first"}


def test_a_study_with_highlights_opens_only_when_it_has_them(translab, tiny_model):
    make_corpus()
    translab("score", "corpus", "--model", tiny_model, "--limit=1", "--device=cpu")
    study = launch(conditions=[{"name": "untrained"}, *TRAINED["conditions"]])
    assert Person(study).join()["status"] == translab("study", "list", "--json")[0]["state"] == "preparing"
    jobs.prepare_waiting_studies()
    until_jobs(lambda: not jobs.is_preparing(study.corpus_id))
    assert Person(study).finish()["status"] == "done"


def test_an_upgrade_does_not_reword_a_study(database, monkeypatch):
    make_corpus()
    study = launch("best-worst")
    words = wording.strings(all_kinds()["best-worst"].folder, "en")
    for name in ("consent", "title", "prompt"):
        monkeypatch.setitem(words, name, "reworded")
    monkeypatch.setitem(words["example"], "text", "reworded")
    monkeypatch.setitem(words["questions"]["best_rating"], "text", "reworded")
    monkeypatch.setitem(wording.strings(wording.SHARED, "en")["screen"], "agree", "reworded")
    wording.thaw.cache_clear()
    assert "reworded" not in str((survey_setup.setup(study), Person(study).join()))
    copy = studies.clone(study, "copy")
    assert str((survey_setup.setup(copy), Person(copy).join())).count("reworded") > 5


@pytest.mark.parametrize("language", ["en", "de", "es"])
@pytest.mark.parametrize("kind", ["identify", "best-worst"])
def test_the_example_holds_no_translation_and_no_answer(database, language, kind):
    make_corpus()
    study = launch(kind, language=language)
    example = Person(study).send()["steps"][-1]
    assert (example["kind"], len(set(example["texts"])), "chosen" in example) == ("example", 1, False)
    assert "showed only how to answer" in methods(study)


@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_study_keeps_its_example_and_says_so(database, version):
    with closing(sqlite3.connect(database)) as old:
        old.executescript((ROOT / f"tests/db/databases/format-{version}.sql").read_text(encoding="utf-8"))
    study = studies.get("best-worst")
    assert Person(study).join()["steps"][1]["texts"][2] == "It's pouring, so we're staying in."
    assert "idiomatic translation was marked as the best" in methods(study)
    assert "the idiomatic one was labelled as human" in methods(studies.get("identify"))


def test_added_places_and_clones_keep_a_study_s_typography(database):
    columns = {name: [f"{name} -- {line}\u200bក" for line in range(30)] for name in ("ref", "mt")}
    imports.store("c", "en", "de", Texts([f"{line}, yes" for line in range(30)], {"ref": columns.pop("ref")}, columns))
    sizes = {"own_entries": 1, "shared_entries": 1}
    spec = parse_spec({"name": "old", "kind": "identify", "corpus": "c", "participants": 3, "identify": sizes})
    old = studies.add_places(studies.launch(spec, text_rules=1), 3)
    assert all(" -- " in item["texts"][0] for item in studies.items_of(old).values())
    assert studies.items_of(studies.clone(old, "copy")) == studies.items_of(old)
    new = studies.launch(spec.changed(name="new"))
    assert all("--" not in item["texts"][0] and "\u200b" in item["texts"][0] for item in studies.items_of(new).values())
