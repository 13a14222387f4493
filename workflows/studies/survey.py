"""A participant's side of a study. One idempotent exchange stores answers and says what comes next."""

import time
from collections.abc import Sequence
from contextlib import nullcontext

from translab.db import copies, erasure, participants, studies
from translab.db.connection import writing
from translab.db.location import DatabaseError
from translab.db.participants import Participant
from translab.db.studies import Study
from translab.studies.kinds import kind_of
from translab.studies.spec import MAX_PARTICIPANTS
from translab.studies.steps import Step, opening_steps, place_steps, revealed, task_id
from translab.workflows.server.access import token_hash
from translab.workflows.studies import admission, events, readiness, scorers
from translab.workflows.studies.feedback import feedback
from translab.workflows.studies.frozen import items_of, spec_of, wording_of
from translab.workflows.studies.visits import Answer, SurveyReply, Visit

__all__ = ["Answer", "SurveyReply", "Visit"]

_WITHDRAWALS_REMEMBERED = 2 * MAX_PARTICIPANTS
_SEEN_SECONDS = 30


def find_study(link_key: str) -> Study | None:
    return studies.by_link(link_key)


def _steps(study: Study, place_number: int | None, visit: Visit) -> list[Step]:
    spec, words = spec_of(study), wording_of(study)
    steps = opening_steps(spec, words)
    if place_number is None:
        return steps
    place = studies.place(study.id, place_number)
    tasks = place["tasks"]
    # A browser that has every item needs only those that it answers read again.
    has_all = visit.known_steps >= len(steps) + len(tasks) + len(kind_of(spec).added_questions(spec, words))
    answered = {answer.step for answer in visit.answers} | {event.step for event in visit.events}
    numbers = [task["item"] for index, task in enumerate(tasks) if not has_all or task_id(index) in answered]
    return steps + place_steps(spec, words, spec.condition(place["condition"]), tasks, items_of(study, numbers))


def open_steps(visit: Visit) -> tuple[Study, Participant, list[Step]] | None:
    """Those that the visitor has been given and has not answered, without their views. None unless they are at work."""
    study = find_study(visit.study)
    identity = study and study.state != "closed" and admission.identity(study, visit)
    person = participants.find(study.id, identity) if study and identity else None
    if not study or not person or person.place is None or person.finished_at:
        return None
    if not admission.is_same_person(person, visit):
        return None
    spec, answered, place = spec_of(study), participants.responses(person.id), studies.place(study.id, person.place)
    steps = place_steps(spec, wording_of(study), spec.condition(place["condition"]), place["tasks"], {})
    return study, person, [step for step in revealed(steps, answered) if step.id not in answered]


def exchange(visit: Visit, simulated: bool = False) -> SurveyReply:
    with writing() if visit.brings_anything else nullcontext():
        study = find_study(visit.study)
        identity = study and admission.identity(study, visit)
        if not study or not identity:
            return {"status": "invalid"}
        person = participants.find(study.id, identity)
        if person is None:
            invitation, opening = participants.invitation(study.id, identity), _steps(study, None, visit)
            if spec_of(study).access == "personal" and not invitation:
                return {"status": "invalid"}
            if participants.has_withdrawn(study.id, identity):
                return {"status": "withdrawn"}
            if refusal := admission.refusal(study):
                return {"status": refusal}
            if any(answer.step == "consent" and opening[0].clean(answer.response) for answer in visit.answers):
                admission.enrol(study, identity, visit, invitation, simulated)
            if (person := participants.find(study.id, identity)) is None:
                return {
                    "status": "active",
                    "joined": False,
                    "steps": [step.for_browser() for step in opening[visit.known_steps :]],
                    "answered": [],
                    "rejected": [answer.step for answer in visit.answers],
                }
        return _continue(study, person, visit) if admission.is_same_person(person, visit) else {"status": "elsewhere"}


def exchange_together(visits: Sequence[Visit]) -> list[SurveyReply | Exception]:
    """One transaction, and so one wait for the disk, for all. A visit that fails does not take the others with it."""
    try:
        with writing():
            return [exchange(visit) for visit in visits]
    except Exception as error:
        if len(visits) == 1 or isinstance(error, DatabaseError):
            return [error] * len(visits)
    return [exchange_together([visit])[0] for visit in visits]


def _continue(study: Study, person: Participant, visit: Visit) -> SurveyReply:
    spec, steps, responses = spec_of(study), _steps(study, person.place, visit), participants.responses(person.id)
    by_id, rejected, stored, overruled = {step.id: step for step in steps}, [], False, False
    for answer in visit.answers:
        step = by_id.get(answer.step)
        response = step.clean(answer.response) if step else None
        if answer.step in responses:
            overruled |= response != responses[answer.step]
            continue
        # An answer that was given before the study closed, but held up by the connection, still counts.
        if not step or response is None or not study.was_running(answer.age / 1000):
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
    events.store(study, person, by_id, visit.events)

    place, status = person.place, "closed" if study.state == "closed" else "active"
    if place is None and responses.keys() >= by_id.keys():
        place = admission.seat(study, person, responses)
        steps = _steps(study, place, visit)
        if place is None and status == "active":
            status = "full" if readiness.is_ready(study) else "preparing"
    finished = place is not None and all(step.id in responses for step in steps)
    # Events come every few seconds, and each sign of life makes the dashboards draw again.
    reading = visit.still_reading and not (visit.events and time.time() - person.seen_at < _SEEN_SECONDS)
    if stored or (not finished and (reading or not visit.known_steps)):  # coming back keeps the place too
        with writing():
            participants.mark_seen(person.id, finished)
            studies.touch(study.id)

    reply: SurveyReply = {
        "status": "done" if finished else status,
        "joined": True,
        "answered": list(responses),
        "rejected": rejected,
        "overruled": overruled,
    }
    unknown = revealed(steps, responses)[visit.known_steps :] if reply["status"] == "active" else []
    reply["steps"] = [step.for_browser() for step in unknown]
    asked = {answer.step for answer in visit.answers} if visit.known_steps else responses.keys()
    practised = [step for step in steps if step.purpose == "practice" and step.id in responses and step.id in asked]
    if practised and place is not None:
        highlight = spec.condition(studies.place(study.id, place)["condition"]).highlight
        scorer = scorers.highlighter(study) if highlight else None
        items = items_of(study, [step.task["item"] for step in practised if step.task])
        reply["feedback"] = {step.id: feedback(spec, step, items, scorer) | responses[step.id] for step in practised}
    if finished:
        reply["code"] = spec.completion_code
    return reply


def withdraw(visit: Visit) -> SurveyReply:
    """The rows go at once. What a reader or a copy holds up is finished later, without being asked again."""
    with writing():
        study = studies.by_link_even_if_hidden(visit.study)
        identity = study and admission.identity(study, visit)
        if study and not identity:
            return {"status": "invalid"}
        if study and identity and (person := participants.find(study.id, identity)):
            if not admission.is_same_person(person, visit):
                return {"status": "elsewhere"}
            participants.withdraw(person, _WITHDRAWALS_REMEMBERED)
            studies.touch(study.id)
            erasure.note(visit.study, identity)
        elif copies.unasked():  # a restore may have left them only there
            erasure.note(visit.study, identity or token_hash(visit.token))
    erasure.finish()
    return {"status": "withdrawn"}
