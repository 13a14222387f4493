"""The translation study: its design, its measures, its statistics, and where its texts may go."""

import io
import json
import random
import zipfile
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import TER

from tests.participants import ENDINGS, Person, data_of, launch, make_corpus, on_disk
from translab import api
from translab.corpus.sheets import Entry, Texts
from translab.db import scores
from translab.db.connection import rows
from translab.engine import InputError
from translab.reports import predictability
from translab.reports.crossover import Crossover
from translab.studies.analysis import Work
from translab.studies.design import build_design
from translab.studies.kinds.translate import KIND
from translab.studies.kinds.translate.planner import simulate_gain
from translab.studies.kinds.translate.spec import MODES
from translab.studies.kinds.translate.summary import replay, summary
from translab.studies.study_files import parse_spec
from translab.workflows import corpora, demo, jobs, studies
from translab.workflows.corpora import imports
from translab.workflows.demo.simulated import simulate_participants
from translab.workflows.studies import model_access, packages, passing_on, results, summaries, survey
from translab.workflows.studies.exports import Subject

SMALL = {"blocks_per_mode": 2, "sentences_per_block": 2, "warm_up_sentences": 1}
WITHOUT_MODEL = {"systems": ["SysAlpha"], "participants": 4, "translate": SMALL | {"modes": ["scratch", "post-edit"]}}


def spec_with(participants=12, **sizes):
    return parse_spec(
        {"name": "s", "kind": "translate", "corpus": "c", "participants": participants, "translate": sizes}
    )


@given(
    st.sets(st.sampled_from(list(MODES)), min_size=2),
    st.integers(1, 3),
    st.integers(1, 5),
    st.integers(1, 20),
    st.integers(0, 99),
)
def test_the_design_is_balanced(modes, blocks, size, people, seed):
    rng = random.Random(seed)
    corpus = {line: Entry(line, "word " * rng.randint(4, 30), {}, f"doc{line // 13}") for line in range(1, 500)}
    kept = [entry for entry in corpus.values() if rng.random() < 0.95]
    spec = spec_with(people, modes=sorted(modes), blocks_per_mode=blocks, sentences_per_block=size).changed(seed=seed)
    design = build_design(KIND, spec, kept, corpus)
    assert len(design.places) == spec.places >= people
    assert design.items == build_design(KIND, spec.changed(seed=seed + 1), kept, corpus).items  # as the check showed
    for group in range(1, spec.groups + 1):
        places = [place["tasks"] for place in design.places if place["group_number"] == group]
        meetings = Counter((task["item"], task["treatment"]) for tasks in places for task in tasks)
        orders = [list(dict.fromkeys(task["treatment"] for task in tasks)) for tasks in places]
        neighbours = Counter(pair for order in orders for pair in pairwise(order))
        assert (len(meetings), len(set(meetings.values()))) == (len(design.items) * len(modes), 1)
        assert (len(neighbours), len(set(neighbours.values()))) == (len(modes) * (len(modes) - 1), 1)
    tasks = pd.DataFrame([task | design.items[task["item"]] for task in design.places[-1]["tasks"]])
    assert tasks["line"].is_unique
    assert set(tasks["line"]) <= {entry.line for entry in kept}
    assert (tasks.groupby("treatment")["role"].first() == "practice").all()
    words = []
    for _, block in tasks[tasks["role"] != "practice"].groupby("page"):
        assert list(block["line"]) == list(range(block["line"].min(), block["line"].min() + size))
        assert len({corpus[line].document for line in block["line"]}) == block["treatment"].nunique() == 1
        words.append(block["source"].str.len().sum())
    assert len(words) == blocks * len(modes)
    assert max(words) < 1.3 * min(words)


@pytest.mark.parametrize("suits", [(0, 0), (0.1, 0.05), (0.25, 0), (0.15, 0.15)])
@pytest.mark.parametrize(("modes", "blocks"), [(list(MODES), 2), (["scratch", "prefix"], 4)])
def test_the_interval_covers_at_12_people_and_8_texts_and_a_planted_gain_is_found(modes, blocks, suits):
    found = simulate_gain(
        spec_with(modes=modes, blocks_per_mode=blocks), 12, 0.2, 4000, np.random.default_rng(0), suits
    )
    low, high = np.exp(found.interval())
    assert 0.93 <= np.mean((low < 0.8) & (high > 0.8)) <= 0.97
    assert np.exp(found.value.mean()) == pytest.approx(0.8, abs=0.005)


def test_with_dropouts_the_ratio_is_that_of_a_regression_on_people_and_texts():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        [(p, t, "abc"[(p + t // 2) % 3]) for p in range(9) for t in range(6 - p % 4)], columns=list("ptm")
    )
    frame["y"] = rng.normal(size=len(frame)) + frame["p"] + frame["t"]
    expected = smf.ols("y ~ m + C(p) + C(t)", frame).fit().params["m[T.c]"]
    assert Crossover(frame["p"], frame["t"], frame["m"]).difference(frame["y"], "c", "a").value == pytest.approx(
        expected
    )
    alone = frame[frame["p"] == 0]  # whose modes cannot be told from their texts
    assert Crossover(alone["p"], alone["t"], alone["m"]).difference(alone["y"], "c", "a") is None


def edit(at, inserted="", deleted="", cause="key"):
    return {"type": "edit", "at": at, "inserted": inserted, "deleted": deleted, "cause": cause}


def work(text, *streams, mode="post-edit"):
    """Each stream is a list of seconds and events."""
    events = [
        event | {"stream": f"s{name}", "sequence": number, "time": 1000 * seconds}
        for name, stream in enumerate(streams)
        for number, (seconds, event) in enumerate(stream)
        if event
    ]
    item = {"source": "The new bridge.", "texts": [], "first": "Die neue Brücke."}
    return Work(item, {"treatment": mode, "page": 2}, {"text": text}, events, "de")


def opening(text, clock=0):
    return {"type": "open", "text": text, "clock": clock}


def test_the_measures_of_a_worked_log():
    first = [
        (0, opening("Die neue Brücke.")),
        (2, edit(4, deleted="neue ", cause="cut")),
        (2.5, edit(0, "neue ", cause="paste")),  # moved, so still the machine's
        (2.6, edit(0, deleted="neue ", cause="undo")),
        (3, {"type": "hide"}),
        (10, {"type": "show"}),
        (11, edit(4, "😀 ")),
        (611, edit(6, "uralte, hohe ", cause="paste")),
        (612, {"type": "close", "cause": "break"}),
    ]
    final = "Die 😀 uralte, hohe Brücke."
    second = [
        (5, opening(final, 9)),
        (6, edit(0, deleted="Die")),
        (7.5, edit(0, "Die", cause="undo")),
        (8, {"type": "accept"}),
    ]
    forgotten = [(0, opening("", 99)), (50, edit(0, "x"))]
    found = summary(work(final, second, first, forgotten))
    assert found == {
        "mode": "post-edit", "block": 2, "machine": "Die neue Brücke.", "source_words": 3,
        "hter_edits": 3, "hter_words": 5, "sentence_flags": "pasted text, long gap",
        "seconds": 3 + 1 + 300 + 1 + 3, "away_seconds": 7, "visits": 2, "waits": 0, "waiting_seconds": 0,
        "pauses_300ms": 4, "pause_seconds_300ms": pytest.approx(0.5 + 1.4 + 300 + 1.5),
        "pauses_1s": 3, "pause_seconds_1s": pytest.approx(302.9),
        "typed": 2, "pasted": 13, "from_machine": 11,
    }  # fmt: skip
    assert TER().sentence_score(found["machine"], [final]).score == 60
    assert replay(work(final, second, first, forgotten)).moments[-1].text == final


def test_waiting_is_from_a_key_to_its_suggestion_and_a_lost_event_leaves_no_time():
    log = [
        (0, opening("")),
        (1, edit(0, "E")),
        (1, {"type": "asked"}),
        (1.2, edit(1, "i")),
        (5, {"type": "suggestion", "text": "ne Brücke."}),
        (6, edit(2, "ne Brücke.", cause="suggestion")),
    ]
    found = summary(work("Eine Brücke.", log, mode="prefix"))
    assert (found["waits"], found["waiting_seconds"], found["sentence_flags"]) == (1, 4, "late suggestion")
    assert (found["typed"], found["from_machine"]) == (2, 10)
    for lost in range(len(log)):
        found = summary(work("Eine Brücke.", [*log[:lost], (0, None), *log[lost + 1 :]], mode="prefix"))
        assert "incomplete log" in found["sentence_flags"]
        assert "seconds" not in found


def send_events(person, step, events, first=0):
    person.log(step, [(1000 * number, event) for number, event in enumerate(events, first)], first)


def test_events_that_come_after_their_answer_count_and_withdrawal_erases_both(database):
    make_corpus()
    study = launch("translate", **WITHOUT_MODEL)
    person = Person(study)
    start = next(step for step in person.join()["steps"] if step["id"] == "item-2").get("machine", "")
    person.send(("item-2", {"text": f"Geheimnis{start}", "keystrokes": 9, "mouse_actions": 1}))
    send_events(person, "item-2", [opening(start), edit(0, "Verworfen")])
    assert list(data_of(study).judgments["sentence_flags"]) == ["incomplete log"]
    send_events(person, "item-2", [edit(0, "Geheimnis", "Verworfen"), {"type": "accept"}], first=2)
    summaries.keep_up()
    assert data_of(study).judgments[["seconds", "sentence_flags"]].to_numpy().tolist() == [[3, ""]]
    assert list(api.events(study.name)["deleted"].dropna()) == ["", "Verworfen"]
    assert b"Verworfen" in on_disk(database.parent)
    person.withdraw()
    assert not any(word in on_disk(database.parent) for word in (b"Geheimnis", b"Verworfen"))
    assert not rows("SELECT * FROM step_measures")


def test_a_corpus_needs_no_translations_and_a_reference_is_never_shown(database):
    imports.store("bare", "en", "de", Texts([f"Sentence {line}." for line in range(60)], {}, {}))
    assert studies.shown_state(launch("translate", "bare")) == "preparing"
    make_corpus()
    with pytest.raises(InputError, match="RefHuman is a human translation"):
        launch("translate", systems=["refhuman"])
    with pytest.raises(
        InputError, match="needs 8 texts of 11 consecutive sentences, each within a document, and the corpus has 0"
    ):
        launch("translate", translate={"sentences_per_block": 11})
    consent = Person(launch("translate", consent="Our own words.", **WITHOUT_MODEL)).send()["steps"][0]["text"]
    assert all(part in consent for part in ("Our own words.", "text that you delete", "cannot be recalled"))


def test_the_model_is_frozen_and_reached_only_for_one_s_own_open_sentences(translab, tiny_model, write):
    make_corpus()
    spec = spec_with(4, model=str(tiny_model), **SMALL).changed(corpus="corpus", before=[])
    checked = translab("study", "check", write("s.toml", spec.to_toml()), "--json")
    assert (len(checked["design"]["The texts"]), checked["model"]["people"] > 0) == (12, True)
    study = studies.launch(spec)
    assert Person(study).send()["status"] == "preparing"
    translab("study", "prepare", "s")
    study = studies.current(study)
    assert not jobs.needed_by(study)

    person, reached = Person(study), {}
    visit, reply = survey.Visit(**person.identity), person.join()
    while steps := [step for step in reply["steps"] if step["id"] not in reply["answered"]]:
        mode = steps[0].get("mode")
        assert {step.get("mode") for step in steps} == {mode, None}
        assert not any(ending in json.dumps(steps) for ending in ENDINGS.values())
        assert ("machine" in steps[0]) == (mode not in ("scratch", None))
        assert bool(model_access.admission(visit)) == (mode in ("prefix", "segment"))
        for number in range(1, 21):
            try:
                request = model_access.request_for(
                    visit, model_access.Question(id=1, action="suggest", step=f"item-{number}")
                )
            except InputError:
                continue
            assert request.source == next(step["source"] for step in steps if step["id"] == f"item-{number}")
            assert (request.model, request.revision) == (str(tiny_model), json.loads(study.model)["revision"])
            reached[number] = mode
        reply = person.send(*[(step["id"], person.respond(step)) for step in steps])
    assert Counter(reached.values()) == {"prefix": 5, "segment": 5}
    assert not model_access.admission(visit)

    assert "Simulated a user on 16 translations" in translab("study", "simulate", "s")
    assert "no new translation" in translab("study", "simulate", "s")
    assert data_of(study).judgments["simulated_keystrokes"].gt(0).all()
    assert "against the simulated user's" in translab("study", "results", "s")


def test_the_translations_become_a_corpus_that_names_nobody_and_is_judged(translab):
    *_, study = demo.add()
    person = Person(study)
    person.finish(lambda step: person.respond(step) | {"text": f"Ich bin {'5f' * 12}, {studies.link(study)}"})
    corpus = passing_on.make_corpus(study)
    assert translab("study", "corpus", study.name).strip() == corpus.name == f"{study.name} translations"
    assert demo.corpus().name == demo.CORPUS
    table, given = api.corpus(corpus.name), data_of(study).judgments
    for mode in MODES:
        own = table[["source", f"{mode} (simulated)"]].dropna()
        expected = given.loc[given["mode"] == mode].replace({"text": {r"5f.*": "[withheld], [withheld]"}}, regex=True)
        assert sorted(pair for pair in map(tuple, own.to_numpy()) if pair[1]) == sorted(
            zip(expected["source"], expected["text"], strict=True)
        )
    assert not any(name in table.to_csv() for name in (*given["participant"], study.link_key))
    person.withdraw()
    assert api.corpus(corpus.name).equals(table)

    for kind in ("best-worst", "identify"):
        name = translab("study", "follow-up", study.name, kind, "--json")["name"]
        assert passing_on.follow_up(study, corpus, kind).name == name
        for _ in range(4):
            Person(studies.get(name)).finish()
    later = {one["study"].split()[-1]: one["modes"] for one in api.results(study.name)["later_studies"]}
    judged = data_of(studies.get(f"{corpus.name} best-worst"))
    scored = {row["name"]: row for row in judged.kind.analysis().headline(judged)}
    assert later["best-worst"] == {mode: scored[f"{mode} (simulated)"] for mode in MODES}
    assert set(later["identify"]) == set(MODES) - {"scratch"}
    assert b"Counting score against speed" in Subject.of(studies.current(study)).document(results.Filter()).html()
    demo.remove()
    assert not corpora.all_corpora()


def test_the_corpus_s_screen_says_whether_a_mode_is_more_predictable(database):
    make_corpus()
    study = launch("translate", **WITHOUT_MODEL | {"participants": 8})
    for number in range(8):
        person = Person(study)
        person.finish(lambda step: person.respond(step) | {"text": f"{step.get('mode')} {number} {step['id']}"})  # noqa: B023
    corpus, rng = passing_on.make_corpus(study), random.Random(0)
    made_up = {"unscored": None, "words": 1, "unknown_tokens": 0, "pieces": [], "log_probabilities": []}
    found = {
        (entry.source, text): made_up | {"perplexity": (5 if name == "post-edit" else 10) * rng.lognormvariate(0, 0.01)}
        for entry in corpora.entries(corpus)
        for name, text in entry.translations.items()
    }
    scores.add(scores.ensure_scorer(corpus.id, "made-up", "ppl_llm", "", "float32"), found)
    finding = predictability.of_corpus(results.corpus_data(corpus)).finding
    assert finding == "Against “scratch”, PPL_LLM is 50% lower for “post-edit”, so more predictable."


def test_a_package_has_the_translations_and_the_keys_only_on_request(database):
    make_corpus()
    study = launch("translate", **WITHOUT_MODEL)
    simulate_participants(study, 2, 1)
    person = Person(study)
    person.finish(lambda step: person.respond(step) | {"text": "Mein Text"})
    send_events(person, "item-2", [opening(""), *(edit(at, key) for at, key in enumerate("5f" * 12))])
    plain, full = (zipfile.ZipFile(io.BytesIO(packages.build(study, free_text))) for free_text in (False, True))
    assert "events.csv" not in plain.namelist()
    assert not any(b"Mein Text" in plain.read(name) for name in plain.namelist())
    assert b"Mein Text" in full.read("judgments.csv")
    events = pd.read_csv(full.open("events.csv"))
    assert (set(events["participant"]), events["time"].min()) == ({"P1", "P2"}, 0)
    assert set(events) == set(pd.read_csv(full.open("codebook.csv")).query("file == 'events.csv'")["column"])
