import json
import os
import re
import subprocess
import sys

import psutil
import pytest

from tests.engine.tiny import ENGLISH, GERMAN
from tests.server import until, until_jobs
from translab.corpus.sheets import Texts
from translab.db import simulations
from translab.db.connection import rows
from translab.reports.effort import across_pairs, comparison
from translab.reports.parts import Styled
from translab.workflows import corpora, jobs
from translab.workflows.corpora import imports
from translab.workflows.jobs import simulations as simulating
from translab.workflows.jobs.settings import TranslateSettings


def corpus_of(size, name="c"):
    sides = ([f"{side[line % len(side)]} {line}" for line in range(size)] for side in (ENGLISH, GERMAN))
    return imports.store(name, "en", "de", Texts(next(sides), {"ref": next(sides)}, {}))


def test_simulate_by_command(translab):
    texts = ["Das Haus ist klein.", "Das Haus ist winzig.", "", "Wort"]
    corpus = imports.store("c", "en", "de", Texts([*["The house is small."] * 3, "word " * 600], {"ref": texts}, {}))
    simulate = ("simulate", "c", "--model=google-t5/t5-small", "--device=cpu", "--json")
    found = translab(*simulate, "--protocol=prefix")
    assert (found["sentences"], found["left_out"]) == (2, 1)
    assert (found["wsr"], found["mar"], found["ksr"]) == pytest.approx((10, 300 / 39, 600 / 39))
    assert found["ter"] == 12.5
    assert "precision:float32|reference:ref|protocol:prefix" in found["signature"]
    first = translab(*simulate, "--protocol=prefix", "--limit=1")
    assert (first["wsr"], first["bleu"]) == pytest.approx((0, 100))
    assert "assist:source" in translab(*simulate, "--protocol=character", "--limit=2")["signature"]
    (job, *_) = translab("jobs", "--json")
    assert (job["state"], job["settings"]["model"], len(job["model_revision"])) == ("done", "google-t5/t5-small", 40)

    screen = comparison("en–de", simulating.results(simulations.of_corpus(corpus.id)), [])
    assert screen.parts[0].rows[0]["Prefix: WSR"] == "10.0"
    assert re.search(r"en–de +google-t5/t5-small +2 .* 10.0 +7.7 .*Corpus: c", translab("simulations"), re.DOTALL)
    with pytest.raises(SystemExit, match="Unknown protocol"):
        translab(*simulate, "--protocol=words")
    translab("corpus", "delete", "c", "--yes")
    assert rows("SELECT * FROM replays") == []


def test_a_sentence_s_memory_holds_only_earlier_references(database):
    corpus = corpus_of(450)
    references = [entry.translations["ref"] for entry in corpora.entries(corpus)]
    first, last = simulating._pairs(corpus, "ref", [1, 440], with_memory=True)
    assert (first.memory, last.memory, last.reference) == ([], references[39:439], references[439])


def test_table_2_marks_the_best_and_those_that_tie_with_it():
    def result(model, strokes):
        statistics = {"bleu": [4, 4, 4, 3, 2, 1, 4, 3, 2, 1], "chrf": [1] * 18, "ter": [1, 4]}
        settings = {
            "model": model,
            "revision": "r",
            "precision": "float32",
            "reference": "ref",
            "protocol": {"name": "prefix", "beams": 1},
        }
        return settings, {line: statistics | {"effort": [strokes(line), 1, 1, 10, 50]} for line in range(30)}

    runs = [result("best", lambda _: 2), result("close", lambda line: 2 + (line == 0)), result("far", lambda _: 5)]
    cells = [row["Prefix: WSR"] for row in comparison("en–de", runs, []).parts[0].rows]
    assert cells == ["20.0", "20.3†", "50.0"]
    assert [isinstance(cell, Styled) for cell in cells] == [True, False, False]

    table = across_pairs({"en–de": runs[:2], "de–en": runs[2:]}).parts[0]
    assert [(row["Pair"], row["Model"], row["Prefix: WSR"]) for row in table.rows] == [
        ("en–de", "best", "20.0"),
        ("en–de", "close", "20.3†"),
        ("de–en", "far", "50.0"),
    ]
    assert [isinstance(row["Prefix: WSR"], Styled) for row in table.rows] == [True, False, True]


def test_a_crashed_job_resumes_by_itself_and_a_cancelled_one_on_request(database, tiny_model):
    corpus = corpus_of(600)

    def job():
        return jobs.of_corpus(corpus)[0]

    def once(condition):
        return until_jobs(lambda: condition(now := job()) and now)

    jobs.start(corpus, TranslateSettings(model=str(tiny_model), name="mt", device="cpu"))
    first = once(lambda now: now.done)
    (process := psutil.Process(first.pid)).suspend()  # so that it cannot end before the test goes on
    assert first.seconds_left > 0
    stored = len(rows("SELECT 1 FROM translations")) - 600
    process.kill()
    resumed = once(lambda now: now.pid not in (None, first.pid) and now.total)
    assert resumed.total <= 600 - stored
    jobs.cancel(resumed)
    until(lambda: not psutil.pid_exists(resumed.pid))
    assert job().state == "cancelled"
    jobs.resume(job())
    assert once(lambda now: now.state != "running").state == "done"
    assert len(rows("SELECT 1 FROM translations")) == 1200


def test_a_tuned_model_goes_by_its_name(translab, tiny_model):
    corpus_of(20)
    tune = ("fine-tune", "c", "--model", tiny_model, "--name=mine", "--batch-size=6", "--learning-rate=0.003", "--json")
    with pytest.raises(SystemExit, match="Too few pairs"):
        translab(*tune, "--max-tokens=8")
    outcome = translab(*tune)
    assert outcome["loss_after"] < outcome["loss_before"]
    assert translab("models", "--source-lang=en", "--target-lang=de", "--json")[0]["model"] == "mine"
    assert "as mine" in translab("translate", "c", "--model=mine", "--limit=1")
    with pytest.raises(SystemExit, match="already a model named mine"):
        translab(*tune)
    assert translab("tuned", "--delete=mine", "--yes", "--json") == []
    assert not os.path.exists(outcome["folder"])  # noqa: PTH110


# Each process runs the commands in turn. Only the first is told where the database is.
IN_TURN = """
import json, os, sys
from translab import commands
if os.environ["RANK"] != "0":
    os.environ["TRANSLAB_DB"] = sys.argv[1]
for arguments in json.loads(sys.argv[2]):
    commands.app(arguments, standalone_mode=False)
"""


@pytest.mark.long
def test_two_processes_give_one_process_s_results(translab, tiny_model, write, tmp_path):
    def work(corpus):
        common = [corpus, "--model", str(tiny_model), "--device=cpu", "--json"]
        return [["translate", *common], ["score", *common], ["simulate", *common, "--protocol=character", "--limit=5"]]

    corpus_of(21, "one"), corpus_of(21, "two")
    alone = [translab(*arguments) for arguments in work("one")]
    tune = [
        "fine-tune",
        "two",
        "--model",
        str(tiny_model),
        "--name=mine",
        "--batch-size=4",
        "--learning-rate=0.003",
        "--device=cpu",
        "--json",
    ]
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--rdzv-backend=c10d",
        "--rdzv-endpoint=127.0.0.1:0",
        "--local-addr=127.0.0.1",
    ]
    arguments = [write("in_turn.py", IN_TURN), tmp_path / "unused.db", json.dumps([*work("two"), tune])]
    ran = subprocess.run([*launcher, *arguments], capture_output=True, text=True, timeout=300)
    assert ran.returncode == 0, ran.stderr
    *together, tuned = map(json.loads, ran.stdout.splitlines())
    assert together == alone
    for one, two in zip(*(translab("corpus", "export", name, "--json") for name in ("one", "two")), strict=True):
        assert one["translations"] == two["translations"]
        assert one["perplexity"][str(tiny_model)] == pytest.approx(two["perplexity"][str(tiny_model)], rel=1e-4)
    assert tuned["loss_after"] < tuned["loss_before"]
    assert not (tmp_path / "unused.db").exists()


def test_jobs_run_in_the_order_given(database, tiny_model, monkeypatch):
    corpus, launched, launch = corpus_of(2), [], jobs._launch
    monkeypatch.setattr(jobs, "_launch", launched.append)
    for name in "ab":
        jobs.start(corpus, TranslateSettings(model=str(tiny_model), name=name, device="cpu"))
    launch(launched[1])
    until(lambda: jobs.get(launched[1]).pid)
    launch(launched[0])
    until_jobs(lambda: all(jobs.get(job_id).state == "done" for job_id in launched))
    assert corpora.names(corpus)[1] == ["a", "b"]
