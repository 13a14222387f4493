"""What a kind makes of each answer's events. It is kept, since a dashboard cannot read a million events in time."""

from contextlib import suppress
from functools import cache
from itertools import batched
from typing import TYPE_CHECKING

from translab.db import events, participants, step_measures, studies
from translab.db.location import DatabaseError
from translab.db.step_measures import Measured
from translab.db.studies import Study
from translab.engine import InputError
from translab.studies.kinds import kind_of
from translab.studies.steps import task_id, task_index
from translab.workflows.studies.frozen import items_of, spec_of

if TYPE_CHECKING:
    from translab.studies.analysis import Replay

SUMMARY, SIMULATED_USER = "summary", "simulated user"

_PER_WRITE = 50
_caught_up: dict[str, int] = {}  # by study, the revision


def catch_up(study: Study) -> Measured:
    """Returns the new ones, which a full disk may have kept from being stored."""
    from translab.studies.analysis import Work

    waiting, analysis, found = step_measures.lacking(study.id, SUMMARY), kind_of(spec_of(study)).analysis(), Measured()
    items, tasks = items_of(study) if waiting else {}, cache(lambda place: studies.place(study.id, place)["tasks"])
    for batch in batched(waiting, _PER_WRITE, strict=False):
        read = {}
        for person, step, place, answer in batch:
            task, log = tasks(place)[task_index(step)], events.of_step(person, step)
            found[person, step] = analysis.summary(Work(items[task["item"]], task, answer, log, study.target_lang))
            read[person, step] = len(log)
        with suppress(DatabaseError):
            step_measures.add(SUMMARY, {key: found[key] for key in read}, read)
    return found


def keep_up() -> None:
    """A server calls it all the time, so that no dashboard has much left to do."""
    for study in studies.all_studies():
        kind = kind_of(spec_of(study))
        if _caught_up.get(study.link_key) != study.revision and kind.event and kind.analysis().writes:
            with suppress(LookupError):  # it is being deleted
                catch_up(study)
            _caught_up[study.link_key] = study.revision


def of_study(study: Study) -> Measured:
    fresh = catch_up(study)
    return step_measures.of_study(study.id, SUMMARY) | fresh


def replay(study: Study, participant: str, position: int) -> Replay:
    from translab.studies.analysis import Work

    people = {f"P{one['id']}": one for one in participants.of_study(study.id, 0)}
    person, step = people.get(participant), task_id(position - 1)
    answer = person and participants.responses(person["id"]).get(step)
    if not person or not answer or person["place"] is None:
        raise InputError(f"{study.name} has no such sentence by {participant}. They may have withdrawn.")
    task = studies.place(study.id, person["place"])["tasks"][position - 1]
    item, log = items_of(study, [task["item"]])[task["item"]], events.of_step(person["id"], step)
    return kind_of(spec_of(study)).analysis().replay(Work(item, task, answer, log, study.target_lang))
