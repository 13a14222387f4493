"""Participants, their personal links and their answers."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, cast

from translab.db.connection import change, columns, insert, insert_many, row, rows, tuples

Response = dict[str, Any]  # by field of the step's answer, or by question


@dataclass(frozen=True)
class Participant:
    id: int
    study_id: int
    token_hash: str
    invitation: str | None
    prolific: str | None  # JSON
    expert: bool | None
    simulated: bool
    place: int | None
    lost_place: str | None
    excluded_because: str | None
    joined_at: float
    seen_at: float
    finished_at: float | None
    device_hash: str | None


class Standing(TypedDict):
    """A participant with their place."""

    id: int
    invitation: str | None
    prolific: str | None  # JSON
    expert: bool | None
    simulated: bool
    place: int | None
    excluded_because: str | None
    joined_at: float  # when their consent was stored
    seen_at: float
    finished_at: float | None
    milliseconds: float  # on all screens
    group_number: int | None
    condition: str | None
    tasks: int
    counted: bool


class Invitation(TypedDict):
    label: str
    expert: bool | None


def counted_at(place: str) -> str:
    """SQL for the one person who counts at a place of study ?1, where those last seen before ?2 have abandoned theirs.

    It is the holder. If the holder is gone, or has abandoned what an earlier one finished, it is the earlier one.
    """
    return f"""(SELECT id FROM participants WHERE study_id = ?1 AND place = {place} AND excluded_because IS NULL
                ORDER BY lost_place IS NULL AND (finished_at IS NOT NULL OR seen_at >= ?2) DESC,
                         finished_at IS NOT NULL DESC, lost_place IS NULL DESC, id DESC LIMIT 1)"""


def holders(study_id: int, abandoned_before: float) -> dict[int, bool | None]:
    """By place, the expertise of the one who counts there and has not abandoned it."""
    sql = f"""SELECT place, expert FROM participants AS person
              WHERE study_id = ?1 AND place IS NOT NULL AND excluded_because IS NULL
                  AND (finished_at IS NOT NULL OR seen_at >= ?2)
                  AND (lost_place IS NULL OR id = {counted_at("person.place")})"""
    return dict(zip(*columns(["place", "expert"], sql, study_id, abandoned_before), strict=True))


def find(study_id: int, token_hash: str) -> Participant | None:
    found = row("SELECT * FROM participants WHERE study_id = ? AND token_hash = ?", study_id, token_hash)
    return Participant(**found) if found else None


def add(study_id: int, token_hash: str, **about: object) -> None:
    now = time.time()
    insert("participants", study_id=study_id, token_hash=token_hash, joined_at=now, seen_at=now, **about)


def count(study_id: int) -> int:
    return int(tuples("SELECT count(*) FROM participants WHERE study_id = ?", study_id)[0][0])


def forget_waiting(study_id: int, keep: int) -> None:
    """Of those with no place and no work on an item, keep the ones who told most and came last."""
    sql = """DELETE FROM participants WHERE id IN (
                 SELECT id FROM participants WHERE study_id = ? AND (place IS NULL OR lost_place IS NOT NULL)
                     AND invitation IS NULL AND excluded_because IS NULL
                     AND NOT EXISTS (SELECT 1 FROM answers WHERE participant_id = id AND item IS NOT NULL)
                     AND NOT EXISTS (SELECT 1 FROM events WHERE participant_id = id)
                 ORDER BY (SELECT count(*) FROM answers WHERE participant_id = id) DESC, seen_at DESC
                 LIMIT -1 OFFSET ?)"""
    change(sql, study_id, keep)


def seat(participant: Participant, place: int, expert: bool | None) -> None:
    sql = """UPDATE participants SET lost_place = iif(excluded_because IS NULL, 'idle', 'excluded')
             WHERE study_id = ? AND place = ? AND lost_place IS NULL"""
    change(sql, participant.study_id, place)
    change("UPDATE participants SET place = ?, expert = ? WHERE id = ?", place, expert, participant.id)


def mark_seen(participant_id: int, finished: bool) -> None:
    now = time.time()
    change(
        "UPDATE participants SET seen_at = ?, finished_at = coalesce(finished_at, ?) WHERE id = ?",
        now,
        now if finished else None,
        participant_id,
    )


def set_excluded(study_id: int, participant_id: int, reason: str | None) -> bool:
    return bool(
        change(
            "UPDATE participants SET excluded_because = ? WHERE study_id = ? AND id = ?",
            reason,
            study_id,
            participant_id,
        )
    )


def withdraw(participant: Participant, remembered: int) -> None:
    """Only the hash of who it was is kept, for the latest `remembered` withdrawals of the study."""
    change("DELETE FROM participants WHERE id = ?", participant.id)
    change("INSERT OR IGNORE INTO withdrawals VALUES (?, ?)", participant.study_id, participant.token_hash)
    earliest = "SELECT rowid FROM withdrawals WHERE study_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?"
    change(f"DELETE FROM withdrawals WHERE rowid IN ({earliest})", participant.study_id, remembered)


def has_withdrawn(study_id: int, token_hash: str) -> bool:
    return bool(row("SELECT 1 FROM withdrawals WHERE study_id = ? AND token_hash = ?", study_id, token_hash))


def add_answer(
    participant_id: int,
    step: str,
    item: int | None,
    shown_order: list[int] | None,
    response: Response,
    milliseconds: int,
) -> None:
    """The first answer to a step stands."""
    answer = {
        "participant_id": participant_id,
        "step": step,
        "item": item,
        "shown_order": None if shown_order is None else json.dumps(shown_order),
    }
    answer |= {
        "response": json.dumps(response, ensure_ascii=False),
        "milliseconds": milliseconds,
        "stored_at": time.time(),
    }
    insert_many("answers", [answer], "ON CONFLICT DO NOTHING")


def responses(participant_id: int) -> dict[str, Response]:
    sql = "SELECT step, response FROM answers WHERE participant_id = ?"
    return dict(zip(*columns(["step", "json(response)"], sql, participant_id), strict=True))


def of_study(study_id: int, abandoned_before: float) -> list[Standing]:
    sql = f"""SELECT person.*, group_number, condition, coalesce(json_array_length(tasks), 0) AS tasks,
                     id IS {counted_at("person.place")} AS counted,
                     (SELECT total(milliseconds) FROM answers WHERE participant_id = person.id) AS milliseconds
              FROM participants AS person LEFT JOIN places ON places.study_id = person.study_id AND number = place
              WHERE person.study_id = ?1 ORDER BY id"""
    return cast("list[Standing]", rows(sql, study_id, abandoned_before))


def counted_again(study_id: int, abandoned_before: float) -> list[tuple[int]]:
    """Those who lost their place, and count there all the same."""
    sql = f"""SELECT id FROM participants AS person
              WHERE study_id = ?1 AND lost_place IS NOT NULL AND id = {counted_at("person.place")}"""
    return tuples(sql, study_id, abandoned_before)


def item_answers(study_id: int, fields: Sequence[str]) -> list[list[Any]]:
    """Columns: participant, position, item, order shown, milliseconds, time stored, and the response's named fields."""
    sql = "SELECT * FROM participants JOIN answers ON participant_id = id WHERE study_id = ? AND item IS NOT NULL"
    names = ["id", "CAST(substr(step, 6) AS INTEGER)", "item", "shown_order", "milliseconds", "stored_at"]
    return columns([*names, *(f"json_extract(response, '$.{field}')" for field in fields)], sql, study_id)


def questionnaire_answers(study_id: int) -> dict[int, Response]:
    sql = """SELECT id, response FROM participants JOIN answers ON participant_id = id
             WHERE study_id = ? AND item IS NULL AND step NOT IN ('consent', 'example')"""
    merged: dict[int, Response] = {}
    for participant_id, response in tuples(sql, study_id):
        merged.setdefault(participant_id, {}).update(json.loads(response))
    return merged


def add_invitations(study_id: int, by_token_hash: Mapping[str, Invitation]) -> None:
    records = [{"study_id": study_id, "token_hash": token, **one} for token, one in by_token_hash.items()]
    insert_many("invitations", records)


def invitation(study_id: int, token_hash: str) -> Invitation | None:
    found = row("SELECT label, expert FROM invitations WHERE study_id = ? AND token_hash = ?", study_id, token_hash)
    return cast("Invitation | None", found)


def count_invitations(study_id: int) -> int:
    return rows("SELECT count(*) AS n FROM invitations WHERE study_id = ?", study_id)[0]["n"]
