"""Simulated participants. They go through the same exchange as a browser, and are stored as simulated.

Their behaviour is made up, to give the dashboards something to show: they lean towards the reference, and more so
the further a machine translation is from it.
"""

import random
import time
from typing import Any

from rapidfuzz.distance import Indel

from translab.studies.kind import View
from translab.studies.kinds import kind_of
from translab.workflows import corpora, studies
from translab.workflows.server import access
from translab.workflows.studies import survey
from translab.workflows.studies.visits import Event


def _questions(step: View, rng: random.Random) -> dict[str, Any]:
    answers = {}
    for question in step["questions"]:
        if question["type"] in ("single", "scale"):
            answers[question["id"]] = rng.choice(question["values"])
        elif question["type"] == "multiple":
            answers[question["id"]] = rng.sample(question["values"], rng.randint(1, 2))
        elif question["type"] == "number":
            answers[question["id"]] = rng.randint(question["min"] or 0, (question["min"] or 0) + 15)
    return answers


def simulate_participants(study: studies.Study, count: int, mean_skill: float) -> None:
    rng, kind = random.Random(0), kind_of(studies.spec_of(study))
    references = {
        entry.source: next(iter(entry.translations.values())) for entry in corpora.entries(studies.corpus_of(study))
    }

    def respond(step: View, skill: float) -> dict[str, Any]:
        def quality(text: str) -> float:
            return skill * Indel.normalized_similarity(references[step["source"]], text)

        if step["kind"] == "example":
            return {}
        told = {"agree": True, **_questions(step, rng)}
        return told | kind.simulate(step, quality, rng) if step["kind"] in ("practice", "item") else told

    for _ in range(count):
        visit = survey.Visit(study=study.link_key, token=access.new_token())
        reply, skill = survey.exchange(visit), rng.gauss(mean_skill, 0.6)
        pace, clock = rng.lognormvariate(0, 0.25) if kind.event else 1, 1000 * time.time()
        while reply["status"] == "active":
            visit.answers, visit.events = [], []
            for step in (step for step in reply["steps"] if step["id"] not in reply["answered"]):
                response, milliseconds = respond(step, skill), rng.lognormvariate(9.6, 0.4)
                wanted = references.get(step.get("source", ""))
                if wanted and (worked := kind.simulate_events(step, wanted, pace, rng)):
                    response, milliseconds = worked.answer, worked.events[-1][0]
                    visit.events += [
                        Event(step=step["id"], stream="simulated", sequence=number, time=clock + at, content=content)
                        for number, (at, content) in enumerate(worked.events)
                    ]
                visit.answers.append(survey.Answer(step=step["id"], response=response, milliseconds=int(milliseconds)))
                clock += milliseconds
            reply = survey.exchange(visit, simulated=True)
            assert not reply.get("rejected"), "simulated answers must fit the survey"
