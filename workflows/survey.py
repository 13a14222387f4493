"""A participant's side of a study. One idempotent exchange stores answers and says what comes next."""

import random
import time
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from db import participants, scores, studies
from db.connection import DatabaseError, erase_deleted, writing
from db.participants import Participant
from db.studies import Study
from engine.analysis.surprisal import SURPRISING_BITS, split_marked, word_surprisals
from engine.languages import text_attributes
from engine.studies.design import Item, Task
from engine.studies.questions import is_expert
from engine.studies.seating import choose_place
from engine.studies.spec import Spec
from engine.studies.steps import Step, opening_steps, place_steps, task_id
from engine.studies.wording import wording

from . import corpora
from .access import token_hash
from .studies import current_scorers, draft_design, items_of, seats, spec_of

Reply = dict[str, Any]
Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class Answer(BaseModel):
    step: Identifier
    response: dict[str, Any]
    milliseconds: int = Field(ge=0, le=10**10)
    age: int = Field(0, ge=0, le=10**13)  # milliseconds since it was given, by the browser's clock


class Prolific(BaseModel):
    pid: Identifier
    study: Identifier | None = None
    session: Identifier | None = None


class Visit(BaseModel):
    study: Identifier
    token: Annotated[Identifier, StringConstraints(min_length=20)]  # made by the browser, or from a personal link
    prolific: Prolific | None = None
    role: Literal["expert", "non-expert"] | None = None
    answers: list[Answer] = Field([], max_length=200)
    known_steps: int = Field(0, ge=0)


def setup(spec: Spec, source_lang: str, target_lang: str, demo: bool) -> Reply:
    """What the survey component needs before its first request."""
    words = wording(spec.language)
    own = words[spec.kind]
    return {
        "language": spec.language,
        "words": words["screen"],
        "title": spec.title or own["title"],
        "prompt": own["prompt"],
        "demo": bool(demo),
        "access": spec.access,
        **text_attributes(source_lang, target_lang),
    }


def find_study(link_key: str) -> Study | None:
    return studies.by_link(link_key)


def _identity(study: Study, visit: Visit) -> str | None:
    """On Prolific the person's id is their identity, so a second device resumes and takes no second place."""
    if spec_of(study).access != "prolific":
        return token_hash(visit.token)
    return token_hash(f"{study.secret} {visit.prolific.pid}") if visit.prolific else None


def _steps(study: Study, place_number: int | None, visit: Visit) -> list[Step]:
    spec = spec_of(study)
    steps = opening_steps(spec)
    if place_number is None:
        return steps
    place = studies.place(study.id, place_number)
    tasks: list[Task] = place["tasks"]
    # A browser that has every item needs only those that it answers read again.
    has_all, answered = visit.known_steps > len(steps) + len(tasks), {answer.step for answer in visit.answers}
    numbers = [task["item"] for index, task in enumerate(tasks) if not has_all or task_id(index) in answered]
    return steps + place_steps(spec, spec.condition(place["condition"]), tasks, items_of(study, numbers))


def exchange(visit: Visit, simulated: bool = False) -> Reply:
    with writing() if visit.answers else nullcontext():
        study = find_study(visit.study)
        identity = study and _identity(study, visit)
        if not study or not identity:
            return {"status": "invalid"}
        spec, person = spec_of(study), participants.find(study.id, identity)
        if person is None:
            invitation = participants.invitation(study.id, identity)
            if spec.access == "personal" and not invitation:
                return {"status": "invalid"}
            if refusal := _refusal(study):
                return {"status": refusal}
            if any(
                answer.step == "consent" and opening_steps(spec)[0].clean(answer.response) for answer in visit.answers
            ):
                expert = invitation["expert"] if invitation else None if visit.role is None else visit.role == "expert"
                prolific = visit.prolific.model_dump() if visit.prolific and spec.access == "prolific" else None
                participants.add(
                    study.id, identity, invitation["label"] if invitation else None, prolific, expert, simulated
                )
                person = participants.find(study.id, identity)
        if person is None:
            return {
                "status": "active",
                "joined": False,
                "steps": [step.for_browser() for step in opening_steps(spec)[visit.known_steps :]],
                "answered": [],
                "rejected": [answer.step for answer in visit.answers],
            }
        return _continue(study, person, visit)


def exchange_together(visits: Sequence[Visit]) -> list[Reply | Exception]:
    """One transaction, and so one wait for the disk, for all. A visit that fails does not take the others with it."""
    try:
        with writing():
            return [exchange(visit) for visit in visits]
    except Exception as error:
        if len(visits) == 1 or isinstance(error, DatabaseError):
            return [error] * len(visits)
    return [exchange_together([visit])[0] for visit in visits]


def _refusal(study: Study) -> str | None:
    """Why nobody new can take a place."""
    if study.state != "open":
        return study.state
    return "full" if all(seat["held"] for seat in seats(study)) else None


def _continue(study: Study, person: Participant, visit: Visit) -> Reply:
    spec, steps, responses = spec_of(study), _steps(study, person.place, visit), participants.responses(person.id)
    by_id, rejected, stored = {step.id: step for step in steps}, [], False
    for answer in visit.answers:
        if answer.step in responses:
            continue
        step = by_id.get(answer.step)
        response = step.clean(answer.response) if step else None
        # An answer that was given before the study closed, but held up by the connection, still counts.
        if not step or response is None or (study.closed_at and time.time() - answer.age / 1000 > study.closed_at):
            rejected.append(answer.step)
            continue
        participants.add_answer(
            person.id,
            step.id,
            step.task["item"] if step.task else None,
            step.task["order"] if step.task else None,
            response,
            answer.milliseconds,
        )
        responses[step.id], stored = response, True

    place, status = person.place, "closed" if study.state == "closed" else "active"
    if place is None and responses.keys() >= by_id.keys():
        place = _seat(study, person, responses)
        steps, status = (steps, _refusal(study) or "full") if place is None else (_steps(study, place, visit), status)
    finished = place is not None and all(step.id in responses for step in steps)
    if stored or not (finished or visit.known_steps):  # coming back keeps the place too
        with writing():
            participants.mark_seen(person.id, finished)
            studies.touch(study.id)

    reply: Reply = {
        "status": "done" if finished else status,
        "joined": True,
        "answered": list(responses),
        "rejected": rejected,
    }
    reply["steps"] = [step.for_browser() for step in steps[visit.known_steps :]] if reply["status"] == "active" else []
    asked = {answer.step for answer in visit.answers} if visit.known_steps else responses.keys()
    practised = [
        step for step in steps if step.view["kind"] == "practice" and step.id in responses and step.id in asked
    ]
    if practised and place is not None:
        highlight = spec.condition(studies.place(study.id, place)["condition"]).highlight
        reply["feedback"] = {
            step.id: feedback(study.corpus_id, step, highlight) | {"choice": responses[step.id]["choice"]}
            for step in practised
        }
    if finished:
        reply["code"] = spec.completion_code
    return reply


def _seat(study: Study, person: Participant, responses: Mapping[str, Any]) -> int | None:
    with writing():
        again = participants.find(study.id, person.token_hash)  # a second tab may have been first
        if again is None or again.place is not None or study.state != "open":
            return again.place if again else None
        expert = (
            is_expert(spec_of(study).before, responses.get("before", {}))
            if person.expert is None
            else bool(person.expert)
        )
        place = choose_place(seats(study), expert, random.Random(f"{spec_of(study).seed} {person.id}"))
        if place is not None:
            participants.seat(person, place, expert)
            studies.touch(study.id)
        return place


def feedback(corpus_id: int, step: Step, highlight: bool) -> Reply:
    """The answer key of a practice item, and its texts in parts with the surprising ones marked."""
    assert step.task
    source, texts = step.view["source"], step.view["texts"]
    scorer = next(iter(current_scorers(corpus_id).values()), None) if highlight else None
    found = scores.details(scorer, [(source, text) for text in texts]) if scorer else {}
    marked = []
    for text in texts:
        score = found.get((source, text))
        spans = (
            word_surprisals(text, score["pieces"], score["log_probabilities"])
            if score and not score["unscored"]
            else []
        )
        marked.append([(part, bits >= SURPRISING_BITS) for part, bits in split_marked(text, spans)])
    return {"human": step.task["order"].index(0), "parts": marked}


def withdraw(visit: Visit) -> None:
    with writing():
        study = find_study(visit.study)
        identity = study and _identity(study, visit)
        if study and identity and (person := participants.find(study.id, identity)):
            participants.delete(person.id)
            studies.touch(study.id)
    erase_deleted()


def _preview(spec: Spec, corpus_id: int, condition_name: str, tasks: list[Task], items: Mapping[int, Item]) -> Reply:
    """A whole survey for the component to play by itself. Only the researcher gets this, as it holds the key."""
    condition = spec.condition(condition_name)
    steps = opening_steps(spec) + place_steps(spec, condition, tasks, items)
    keys = {
        step.id: feedback(corpus_id, step, condition.highlight) for step in steps if step.view["kind"] == "practice"
    }
    return {"steps": [step.for_browser() for step in steps], "feedback": keys, "code": spec.completion_code}


def preview_draft(spec: Spec, condition_name: str) -> Reply:
    spec, design = draft_design(spec)
    tasks = next(place["tasks"] for place in design.places if place["condition"] == condition_name)
    return _preview(spec, corpora.get(spec.corpus).id, condition_name, tasks, dict(enumerate(design.items)))


def preview_study(study: Study, condition_name: str) -> Reply:
    number = next(seat["number"] for seat in seats(study) if seat["condition"] == condition_name)
    tasks: list[Task] = studies.place(study.id, number)["tasks"]
    return _preview(
        spec_of(study), study.corpus_id, condition_name, tasks, items_of(study, [task["item"] for task in tasks])
    )
