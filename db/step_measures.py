"""Figures that are worked out for an answer, each set under a name."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from translab.db.connection import change, columns, writing

Key = tuple[int, str]  # a participant's id, and a step
Measured = dict[Key, dict[str, Any]]


class Unmeasured(NamedTuple):
    participant_id: int
    step: str
    place: int
    response: dict[str, Any]


def lacking(study_id: int, name: str) -> list[Unmeasured]:
    sql = """SELECT * FROM participants JOIN answers ON participant_id = id WHERE study_id = ? AND item IS NOT NULL
             AND NOT EXISTS (SELECT 1 FROM step_measures AS own WHERE own.participant_id = id
                             AND own.step = answers.step AND name = ? AND NOT stale)"""
    found = columns(["id", "step", "place", "json(response)"], sql, study_id, name)
    return list(map(Unmeasured, *found, strict=True))


def add(name: str, measured: Measured, events_read: Mapping[Key, int] = {}) -> None:
    """One is passed over if its participant has gone, and stale if it has more events than were read."""
    sql = """INSERT OR REPLACE INTO step_measures
             SELECT id, ?2, ?3,
                    coalesce(?4 != (SELECT count(*) FROM events WHERE participant_id = id AND step = ?2), 0), ?5
             FROM participants WHERE id = ?1"""
    with writing():
        for key, content in measured.items():
            change(sql, *key, name, events_read.get(key), json.dumps(content))


def mark_stale(participant_id: int, steps: Iterable[str], name: str) -> bool:
    sql = """UPDATE step_measures SET stale = 1
             WHERE participant_id = ? AND name = ? AND step IN (SELECT value FROM json_each(?))"""
    return bool(change(sql, participant_id, name, json.dumps(list(steps))))


def of_study(study_id: int, name: str) -> Measured:
    sql = "SELECT * FROM participants JOIN step_measures ON participant_id = id WHERE study_id = ? AND name = ?"
    people, steps, contents = columns(["id", "step", "json(content)"], sql, study_id, name)
    return dict(zip(zip(people, steps, strict=True), contents, strict=True))
