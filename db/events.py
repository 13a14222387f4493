"""Participants' events. Rows are only added, and go only with their participant."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from translab.db.connection import columns, insert_many, tuples


class StoredEvent(NamedTuple):
    participant_id: int
    step: str
    stream: str
    sequence: int
    time: float
    content: str  # JSON


def add(events: Sequence[StoredEvent]) -> None:
    """The first event of a number stands."""
    insert_many("events", [event._asdict() for event in events], "ON CONFLICT DO NOTHING")


def size(participant_id: int, step: str, per_row: int) -> int:
    sql = "SELECT total(length(content) + ?) FROM events WHERE participant_id = ? AND step = ?"
    return int(tuples(sql, per_row, participant_id, step)[0][0])


def of_step(participant_id: int, step: str) -> list[dict[str, Any]]:
    """Each one's content with its stream, sequence and time, in the order of those."""
    sql = "SELECT * FROM events WHERE participant_id = ? AND step = ? ORDER BY stream, sequence"
    found = columns(["stream", "sequence", "time", "json(content)"], sql, participant_id, step)
    return [
        content | {"stream": stream, "sequence": sequence, "time": time}
        for stream, sequence, time, content in zip(*found, strict=True)
    ]


def of_study(study_id: int, fields: Sequence[str]) -> list[list[Any]]:
    """Columns: participant, step, stream, sequence, time, and the content's named fields."""
    sql = """SELECT * FROM participants JOIN events ON participant_id = id WHERE study_id = ?
             ORDER BY id, time, stream, sequence"""
    names = ["'P' || id", "step", "stream", "sequence", "time"]
    return columns([*names, *(f"json_extract(content, '$.{field}')" for field in fields)], sql, study_id)
