"""Served models and prompts, from the command to the database."""

import json

import pytest

from tests.participants import Person, data_of, launch, make_corpus, on_disk, score_corpus
from tests.served.llama import llama_server  # noqa: F401
from tests.served.stand_in import StandIn, translation
from translab.corpus.sheets import Texts
from translab.db import corpora as corpus_rows
from translab.db import scores
from translab.engine import InputError
from translab.engine.models.catalogue import recommend, trained_on, untrained
from translab.reports.effort import system_names
from translab.workflows import corpora, jobs
from translab.workflows.corpora import imports
from translab.workflows.editor import guests
from translab.workflows.editor.messages import ModelRequest
from translab.workflows.jobs import simulations
from translab.workflows.models import prompts, recommendations, servers, tuned
from translab.workflows.studies import scorers

KEY = "sk-7Hq2xV9mTb41LpZc"
MODEL = f"lab:{StandIn.model}"
SOURCES = [f"The house number {word} is small." for word in ("one", "two", "three", "four")]


def store(name="c", sources=SOURCES, labels=None):
    references = [translation(source).replace("llams", "ynit") for source in sources]
    return imports.store(name, "en", "de", Texts(list(sources), {"ref": references}, {}, labels or {}))


def made(name, corpus="c"):
    return [entry.translations.get(name) for entry in corpora.entries(corpora.get(corpus))]


def asked(server):
    return [body["messages"][0]["content"] for body in server.requests]


@pytest.fixture
def lab(translab, monkeypatch):
    monkeypatch.setenv("LAB_KEY", KEY)
    with StandIn(key=KEY) as server:
        translab("servers", "add", "lab", "--url", server.url, "--key-env", "LAB_KEY", "--concurrency=2")
        server.requests.clear()
        yield server


def test_a_model_is_offered_only_where_it_works(translab, lab):
    with StandIn("hosted") as hosted:
        said = translab("servers", "add", "api", "--url", hosted.url.removesuffix("/v1"))
        assert f"Texts are sent to {hosted.url}" in said
        store()
        other = f"api:{hosted.model}"
        assert [one.model for one in servers.recommend("translate")] == [MODEL, other]
        for work in ("continue", "ppl_nmt", "ppl_llm"):
            assert [one.model for one in servers.recommend(work)] == [MODEL]
        assert MODEL not in [one.model for one in recommendations.recommend("en", "de", work=None)]
        for command, reason in (
            (("score", "c", "--model", other), "cannot give a perplexity"),
            (("simulate", "c", "--model", other), "continue"),
            (("simulate", "c", "--model", MODEL, "--protocol=segment"), "segment"),
            (("translate", "c", "--model", MODEL, "--device=cpu"), "server chooses"),
            (("translate", "c", "--model", MODEL, "--beams=4"), "(?i)beam"),
            (("translate", "c", "--model", "lab:other"), "no model named other"),
            (("translate", "c", "--model", "gone:model"), "no server named gone"),
            (("fine-tune", "c", "--model", MODEL, "--name=mine"), "behind a server"),
            (("servers", "add", "lab", "--url", hosted.url), "already a server named lab"),
        ):
            with pytest.raises(SystemExit, match=reason):
                translab(*command)
    assert corpora.names(corpora.get("c")) == (["ref"], [])
    assert (scores.scorers(corpora.get("c").id), tuned.everything()) == ([], {})
    with pytest.raises(SystemExit, match="cannot be reached"):
        translab("servers", "add", "down", "--url", hosted.url)
    translab("servers", "remove", "api")
    assert [one["name"] for one in translab("servers", "list", "--json")] == ["lab"]


def test_a_failing_server_loses_nothing_and_the_job_goes_on(translab, lab):
    sources = [f"Sentence {number}." for number in range(40)]
    sources[2] = "A FORBIDDEN text."
    store(sources=sources)
    lab.fail(402, after=21)
    with pytest.raises(SystemExit, match="credit is used up"):
        translab("translate", "c", "--model", MODEL, "--name=mt")
    assert sum(map(bool, made("mt"))) == 20
    (job,) = translab("jobs", "--json")
    assert job["done"] == 21
    assert all(part in job["message"] for part in ("Translated 20 new", "1 entry (3)", "tokens sent"))
    lab.recover()
    lab.requests.clear()
    outcome = translab("translate", "c", "--model", MODEL, "--name=mt", "--json")
    assert (outcome["translated"], outcome["left_out"], len(lab.requests)) == (19, [3], 20)
    assert "content filter" in outcome["message"]
    assert outcome["tokens"]["completion"] > 19
    assert made("mt") == [None if line == 2 else translation(source) for line, source in enumerate(sources)]
    assert lab.most_at_once <= 2


def test_the_key_is_stored_and_shown_nowhere(translab, lab, database, monkeypatch):
    store()
    said = [translab(work, "c", "--model", MODEL) for work in ("translate", "score", "simulate")]
    lab.fail(400, message=f"Your key {KEY} is odd.")
    for command in (
        ("translate", "c", "--model", MODEL, "--name=again"),
        ("servers", "add", "other", "--url", lab.url, "--key-env", KEY),
        ("servers", "add", "other", "--url", f"{lab.url}?key={KEY}"),
    ):
        with pytest.raises(SystemExit) as stop:
            translab(*command)
        said.append(str(stop.value))
    said += [translab(*command) for command in (("jobs",), ("servers", "list"), ("corpus", "export", "c"))]
    assert KEY[3:] not in "".join(said)
    assert KEY[3:].encode() not in on_disk(database.parent)
    monkeypatch.delenv("LAB_KEY")
    with pytest.raises(SystemExit, match=r"LAB_KEY.* is not set"):
        translab("translate", "c", "--model", MODEL, "--name=again")


def test_scores_and_simulations_of_a_served_model(translab, lab):
    corpus = store()
    for kind in ("ppl_nmt", "ppl_llm"):
        assert "Scored 4 new texts" in translab("score", "c", "--model", MODEL, "--kind", kind)
    assert [(one.kind, one.precision) for one in scores.scorers(corpus.id)] == [
        ("ppl_nmt", "served"),
        ("ppl_llm", "served"),
    ]
    prefix = translab("simulate", "c", "--model", MODEL, "--json")
    assert (prefix["sentences"], prefix["counts"]["word_strokes"] >= 4) == (4, True)
    assert "assist:no" in translab("simulate", "c", "--model", MODEL, "--protocol=character", "--json")["signature"]
    lab.requests.clear()
    assert translab("simulate", "c", "--model", MODEL, "--json")["counts"] == prefix["counts"]
    assert lab.requests == []


def test_a_prompt_gets_its_document_s_context_and_other_examples(translab, lab, write):
    store(labels={"document": ["a", "a", "a", "b"]})
    store("bank", [SOURCES[1], "A dog barks.", "A cat sleeps."])
    text = "Into {target_language}, like so:\r\n{examples}\r\n\r\nBefore:\r\n{context}\r\n\r\n{source}\r\n"
    options = ("--model", MODEL, "--prompt", write("p.txt", text.encode("utf-8-sig")), "--context=1")
    examples = ("--examples=bank", "--example-count=1")
    translab("translate", "c", *options, *examples)
    start = "Into German, like so:\nEnglish: A dog barks.\nGerman: A god skrab.\n\n"
    wanted = [
        start + f"Before:\n{before}\n\n{source}"
        for before, source in zip(["(none)", *SOURCES[:2], "(none)"], SOURCES, strict=True)
    ]
    assert sorted(asked(lab)) == sorted(wanted)
    lab.requests.clear()
    translab("simulate", "c", *options, *examples, "--skip=2", "--limit=1")
    assert set(asked(lab)) == {wanted[2]}

    assert "Translated 0 new" in translab("translate", "c", *options, *examples)
    for arguments, reason in (
        (("--model", MODEL), "made in another way"),
        ((*options, "--examples=c"), "give the answer away"),
        (options, "but no examples"),
        (("--model", MODEL, "--context=2"), "--prompt"),
        (("--model", MODEL, "--prompt", write("q.txt", "{sorce}")), "unknown place"),
        (("--model", MODEL, "--prompt", write("r.txt", "Übersetze {source}".encode("cp1252"))), "not UTF-8"),
    ):
        with pytest.raises(SystemExit, match=reason):
            translab("translate", "c", *arguments)


def test_prompts_reach_the_methods_paragraph_and_later_scoring(translab, lab, write, tmp_path):
    make_corpus()
    translab("translate", "corpus", "--model", MODEL, "--name=mt", "--prompt", write("p.txt", "Be <brief>:\n{source}"))
    scoring = ("--prompt", write("q.txt", "Judge:\n{source}"), "--limit=1")
    translab("score", "corpus", "--model", MODEL, *scoring)
    study = launch(systems=["mt"])
    Person(study).finish()
    (settings,) = jobs.needed_by(study)
    assert (settings.kind, settings.prompt.text) == ("ppl_nmt", "Judge:\n{source}")
    translab("servers", "remove", "lab")
    translab("study", "results", study.name, "--report", tmp_path / "r.html")
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert f"“mt” came from {MODEL}, reached through a server. It used greedy search" in report
    assert "given the prompt “Be &lt;brief&gt;:\n{source}”." in report
    assert "used the prompt “Judge:\n{source}”." in report


def test_a_server_that_refuses_temperature_0_is_said_to_sample(translab):
    make_corpus()
    with StandIn("hosted", refused={"temperature"}) as hosted:
        translab("servers", "add", "lab", "--url", hosted.url)
        translab("translate", "corpus", "--model", MODEL, "--name=mt")
    assert corpus_rows.systems(corpora.get("corpus").id)[-1].made_with["decoding"] == "sampled"


def test_a_repeated_label_is_dropped_and_prompts_have_plain_names(translab, lab, write):
    corpus, lab.translate = store(sources=["A house.", "German: a language."]), lambda source: "German: Ein Haus."
    translab("translate", "c", "--model", MODEL)
    assert made(MODEL) == ["Ein Haus.", "German: Ein Haus."]
    for prompt in ((), ("--prompt", write("p.txt", "Judge:\n{source}"))):
        translab("score", "c", "--model", MODEL, "--kind=ppl_nmt", *prompt)
        translab("simulate", "c", "--model", MODEL, "--limit=1", *prompt)
    wanted = {f"{MODEL} (usual prompt)", f"{MODEL} (own prompt 1)"}
    assert set(scorers.choices(corpus.id)["ppl_nmt"]) == wanted
    assert set(system_names([run.settings for run in simulations.of_corpus(corpus.id)])) == wanted
    assert [prompts.takes_one(model) for model in (MODEL, "Qwen/Qwen3-1.7B", "google-t5/t5-small")] == [1, 1, 0]


def test_a_guest_cannot_set_the_prompt():
    link = guests.Link(1, guests.Terms([MODEL], "en", "de"), 0)
    request = {"id": 1, "action": "suggest", "model": MODEL, "source_lang": "en", "target_lang": "de"}
    for extra in ({"prompt": {"text": "{source}", "context": 0, "examples": []}}, {"context": ["a"]}):
        with pytest.raises(InputError, match="cannot change"):
            link.checked(ModelRequest(**request | extra))


def test_a_real_server_translates_and_continues_but_does_not_score(translab, llama_server):  # noqa: F811
    imports.store("c", "de", "en", Texts(["Das Haus ist klein."], {"ref": ["The house is tiny."]}, {}))
    (server,) = translab("servers", "add", "local", "--url", llama_server.url, "--json")
    assert [work for work, reason in server["refusals"]["smollm2"].items() if not reason] == ["translate", "continue"]
    assert translab("translate", "c", "--model=local:smollm2", "--json")["tokens"]["completion"] > 0
    assert made("local:smollm2")[0].strip()
    assert translab("simulate", "c", "--model=local:smollm2", "--json")["counts"]["word_strokes"] > 0
    with pytest.raises(SystemExit, match="cannot give a perplexity"):
        translab("score", "c", "--model=local:smollm2")


def test_an_entry_that_a_local_model_cannot_take_does_not_stop_the_job(translab):
    store(sources=["word " * 600, "Apples and oil are expensive in Austria. The bridge is new."])
    translate = ("translate", "c", "--model=google-t5/t5-small", "--device=cpu", "--name=t5", "--json")
    outcome = translab(*translate)
    assert (outcome["translated"], outcome["left_out"], outcome["marked"]) == (1, [1], [])
    assert made("t5") == [None, "Öl und Apfel sind in Österreich teuer. Die Brücke ist neu."]


def test_a_system_from_an_older_release_is_not_continued_under_new_rules(translab, tiny_model):
    corpus, translate = store(), ("translate", "c", "--model", tiny_model, "--device=cpu", "--name=old")
    old = {"model": str(tiny_model), "revision": "r", "precision": "float32", "beams": 1}
    corpus_rows.add_translations(corpus_rows.add_system(corpus.id, "old", False, old), [(1, "l")])
    assert "Translated 0 new" in translab(*translate, "--limit=1")
    with pytest.raises(SystemExit, match="made in another way"):
        translab(*translate)


def test_a_scorer_that_lacks_the_language_is_named_with_one_that_has_it(database):
    small = "HuggingFaceTB/SmolLM2-135M-Instruct"
    assert [bool(untrained(small, tag)) for tag in ("en", "en-GB", "de")] == [False, False, True]
    assert [bool(untrained(model, "gl")) for model in ("lab:llama3.1:8b", "Qwen/Qwen3-8B", "mine")] == [1, 0, 0]
    assert all(trained_on(tag) for tag in ("gl", "sw", "pt-BR", "zh-TW", "no", "sr-Latn"))
    assert untrained(small, "qu").endswith("Look for a model that was.")
    assert "EuroLLM" not in json.dumps([one.model for one in recommend("gl", "sw")])
    score_corpus(make_corpus(), small, "ppl_llm")
    (caution,) = data_of(launch()).untrained_scorers
    assert "not trained for German" in caution
    assert trained_on("de").model in caution
