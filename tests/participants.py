"""Made-up corpora and scripted participants, for tests and benchmarks."""

import random
import secrets
import subprocess

from translab.corpus.sheets import Texts
from translab.db import scores
from translab.studies.kinds import all_presets, kind_of
from translab.studies.study_files import parse_spec
from translab.workflows import corpora, studies
from translab.workflows.corpora import imports
from translab.workflows.studies import results, survey

PRESETS = {name: dict(preset.settings) for name, preset in all_presets().items()}
SYSTEMS = ("SysAlpha", "SysBeta", "SysGamma")
HUMAN = "RefHuman"
# A text's last word tells a test, but not the browser, who wrote it.
ENDINGS = {HUMAN: "Haus", "SysAlpha": "Baum", "SysBeta": "Berg", "SysGamma": "Fluss"}


def make_corpus(name="corpus", size=120, scored=False):
    columns = {
        system: [f"Der Satz Nummer {line} handelt von einem {ending}" for line in range(size)]
        for system, ending in ENDINGS.items()
    }
    labels = {
        "document": [f"doc{line // 10}" for line in range(size)],
        "domain": [("news", "talk")[line % 2] for line in range(size)],
    }
    sources = [f"This is sentence {line}." for line in range(size)]
    corpus = imports.store(
        name,
        "en",
        "de",
        Texts(sources, {HUMAN: columns[HUMAN]}, {system: columns[system] for system in SYSTEMS}, labels),
    )
    for kind in ("ppl_nmt", "ppl_llm") if scored else ():
        score_corpus(corpus, f"made-up-{kind}", kind)
    return corpus


def score_corpus(corpus, model, kind="ppl_nmt", entries=None, surprising=-1):
    """Made-up scores, in which one word of each text is surprising."""
    rng = random.Random(model)

    def made_up_score(text):
        pieces = [f" {word}" for word in text.split()]
        values = [-0.5] * len(pieces)
        values[surprising] = -9.0
        return {
            "perplexity": rng.lognormvariate(2, 0.7),
            "unscored": None,
            "words": len(pieces),
            "unknown_tokens": 0,
            "pieces": pieces,
            "log_probabilities": values,
        }

    found = {
        (entry.source, text): made_up_score(text)
        for entry in corpora.entries(corpus, entries)
        for text in entry.translations.values()
    }
    scores.add(scores.ensure_scorer(corpus.id, model, kind, "", "float32"), found)


def data_of(study):
    return results.study_data(studies.current(study))


def on_disk(folder):
    """Every byte of the database, its log and its copies. Another process reads, as closing a file drops its locks."""
    files = [path for path in folder.iterdir() if path.is_file() and ".db" in path.name]
    return subprocess.run(["cat", *files], capture_output=True).stdout


def launch(kind="identify", corpus="corpus", **settings):
    small = {
        "participants": 6,
        "identify": {"own_entries": 2, "shared_entries": 2},
        "best_worst": {"sets": 3},
        "before": [],
        "after": [],
        "seed": 7,
    }
    return studies.launch(
        parse_spec({"name": secrets.token_hex(4), "kind": kind, "corpus": corpus, **small, **settings})
    )


class Person:
    def __init__(self, study, token=None, **visit):
        self.identity = {"study": study.link_key, "token": token or secrets.token_hex(16), **visit}
        self.kind = kind_of(studies.spec_of(study))
        self.rng = random.Random(self.identity["token"])

    def send(self, *answers, age=0):
        given = [{"step": step, "response": response, "milliseconds": 8000, "age": age} for step, response in answers]
        return survey.exchange(survey.Visit(**self.identity, answers=given))

    def log(self, step, timed_events, first=0):
        sent = [
            {"step": step, "stream": "s", "sequence": number, "time": time, "content": content}
            for number, (time, content) in enumerate(timed_events, first)
        ]
        return survey.exchange(survey.Visit(**self.identity, events=sent))

    def respond(self, step):
        if step["kind"] == "example":
            return {}
        response = {"agree": True} | {
            question["id"]: self.rng.choice(question["values"])
            for question in step["questions"]
            if question["type"] in ("single", "scale")
        }
        return response | self.kind.simulate(step, lambda _: 0, self.rng) if "source" in step else response

    def join(self):
        """Takes a place, if the study has no questionnaire."""
        return self.send(("consent", {"agree": True}), ("example", {}))

    def finish(self, respond=None):
        reply = self.send()
        while reply["status"] == "active":
            reply = self.send(
                *[
                    (step["id"], (respond or self.respond)(step))
                    for step in reply["steps"]
                    if step["id"] not in reply["answered"]
                ]
            )
            assert not reply.get("rejected")
        return reply

    def withdraw(self):
        return survey.withdraw(survey.Visit(**self.identity))
