"""Who a visitor is, and whether they get in and get a place."""

import json
import random
import time
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from translab.db import participants, studies
from translab.db.connection import writing
from translab.db.participants import Participant
from translab.db.studies import Study
from translab.studies.questions import is_expert
from translab.studies.seating import Holders, Layout, idlest
from translab.workflows.server.access import token_hash
from translab.workflows.studies import abandoned_before, readiness, seats
from translab.workflows.studies.frozen import spec_of
from translab.workflows.studies.visits import Visit

_UNBEGUN_SECONDS = 300  # for which a full study holds a place whose first item has no answer
_SPARE_WAITING = 100  # how many more people than it has places a study keeps without a place
_PROLIFIC_TRIES = 10  # people for each place, so that made-up ids cannot add rows without end


def identity(study: Study, visit: Visit) -> str | None:
    """On Prolific the person's id is their identity, so a second device resumes and takes no second place."""
    if spec_of(study).access != "prolific":
        return token_hash(visit.token)
    return token_hash(f"{study.secret} {visit.prolific.pid}") if visit.prolific else None


def is_same_person(person: Participant, visit: Visit) -> bool:
    """A Prolific id is no secret, so it needs the browser that consented, or the submission's own id."""
    if person.prolific is None:
        return True
    if session := json.loads(person.prolific)["session"]:
        if visit.prolific and visit.prolific.session == session:
            return True
    elif person.device_hash is None:
        return True  # joined under format 2 by a link without SESSION_ID, so there is nothing to compare
    return person.device_hash == token_hash(visit.token)


@lru_cache(16)
def _layout(link_key: str, study_id: int, places: int) -> Layout:
    return Layout(studies.seats(study_id, 0))


def _holders(study: Study) -> Holders:
    """If all places are held, without one that can be taken back."""
    spec, holders = spec_of(study), participants.holders(study.id, abandoned_before(study))
    if len(holders) < spec.places:
        return holders
    # Prolific counts places itself, so one more person than there are places replaces a returned submission.
    replacing = spec.access == "prolific" and participants.count(study.id) <= _PROLIFIC_TRIES * spec.places
    lapsed = time.time() - _UNBEGUN_SECONDS
    lost = idlest(seats(study), lambda seat: replacing or (not seat["begun"] and seat["seen_at"] < lapsed))
    return {place: expert for place, expert in holders.items() if place != lost}


def refusal(study: Study) -> str | None:
    """Why nobody new may begin."""
    if study.state != "open":
        return study.state
    if not readiness.is_ready(study):
        return "preparing"
    places = spec_of(study).places
    return "full" if participants.count(study.id) >= places and len(_holders(study)) >= places else None


def enrol(study: Study, who: str, visit: Visit, invitation: participants.Invitation | None, simulated: bool) -> None:
    spec = spec_of(study)
    participants.forget_waiting(study.id, keep=spec.places + _SPARE_WAITING - 1)
    prolific = visit.prolific if spec.access == "prolific" else None
    participants.add(
        study.id,
        who,
        invitation=invitation and invitation["label"],
        expert=invitation["expert"] if invitation else visit.role and visit.role == "expert",
        prolific=prolific and json.dumps(prolific.model_dump()),
        device_hash=prolific and token_hash(visit.token),
        simulated=simulated,
    )


def seat(study: Study, person: Participant, responses: Mapping[str, Any]) -> int | None:
    """A pause does not stop someone who has consented."""
    with writing():
        again = participants.find(study.id, person.token_hash)  # a second tab may have been first
        if again is None or again.place is not None or study.state == "closed" or not readiness.is_ready(study):
            return again.place if again else None
        spec = spec_of(study)
        expert = is_expert(spec.before, responses.get("before", {})) if person.expert is None else bool(person.expert)
        place = _layout(study.link_key, study.id, spec.places).choose(
            _holders(study), expert, random.Random(f"{spec.seed} {person.id}")
        )
        if place is not None:
            participants.seat(person, place, expert)
            studies.touch(study.id)
        return place
