"""Studies, their frozen items and their places."""

import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .connection import Row, change, columns, delete_in_batches, erase_deleted, insert, insert_many, row, rows, tuples

_SELECT = """SELECT studies.*, source_lang, target_lang, demo FROM studies JOIN corpora ON corpora.id = corpus_id
             WHERE studies.name IS NOT NULL"""


@dataclass(frozen=True)
class Study:
    id: int
    name: str
    corpus_id: int
    link_key: str
    secret: str
    spec: str  # JSON
    screening: str  # JSON
    state: str
    revision: int
    created_at: float
    closed_at: float | None
    source_lang: str
    target_lang: str
    demo: bool


def all_studies() -> list[Study]:
    return [Study(**found) for found in rows(f"{_SELECT} ORDER BY demo, studies.id DESC")]


def _one(condition: str, value: object) -> Study | None:
    found = row(f"{_SELECT} AND {condition} = ?", value)
    return Study(**found) if found else None


def by_name(name: str) -> Study | None:
    return _one("studies.name", name)


def by_link(link_key: str) -> Study | None:
    return _one("link_key", link_key)


def add_hidden(corpus_id: int, link_key: str, secret: str, spec: str, screening: str) -> int:
    return insert(
        "studies",
        corpus_id=corpus_id,
        link_key=link_key,
        secret=secret,
        spec=spec,
        screening=screening,
        state="open",
        created_at=time.time(),
    )


def publish(study_id: int, name: str) -> bool:
    """False if the name is taken."""
    return bool(change("UPDATE OR IGNORE studies SET name = ? WHERE id = ?", name, study_id))


def touch(study_id: int) -> None:
    change("UPDATE studies SET revision = revision + 1 WHERE id = ?", study_id)


def set_state(study_id: int, state: str) -> None:
    sql = "UPDATE studies SET state = ?1, closed_at = ?2, revision = revision + 1 WHERE id = ?3 AND state != ?1"
    change(sql, state, time.time() if state == "closed" else None, study_id)


def set_spec(study_id: int, spec: str) -> None:
    change("UPDATE studies SET spec = ?, revision = revision + 1 WHERE id = ?", spec, study_id)


def add_items(study_id: int, items: Iterable[tuple[int, Row]]) -> None:
    insert_many(
        "items", [{"study_id": study_id, "number": number, "content": json.dumps(item)} for number, item in items]
    )


def add_places(study_id: int, places: Iterable[Row]) -> None:
    insert_many("places", [{**place, "study_id": study_id, "tasks": json.dumps(place["tasks"])} for place in places])


def items(study_id: int, numbers: Iterable[int] | None = None) -> dict[int, Row]:
    if numbers is None:
        found = tuples("SELECT number, content FROM items WHERE study_id = ? ORDER BY number", study_id)
        return {number: json.loads(content) for number, content in found}
    sql = "SELECT number, content FROM items WHERE study_id = ? AND number IN (SELECT value FROM json_each(?))"
    return dict(zip(*columns(["number", "json(content)"], sql, study_id, json.dumps(list(numbers))), strict=True))


def item_fields(study_id: int, fields: Sequence[str]) -> list[list[Any]]:
    """A column for each field of the items, such as `texts[0]`. Far quicker than building the items."""
    sql = "SELECT content FROM items WHERE study_id = ? ORDER BY number"
    return columns([f"json_extract(content, '$.{field}')" for field in fields], sql, study_id)


def place(study_id: int, number: int) -> Row:
    found = rows(
        "SELECT number, group_number, condition, tasks FROM places WHERE study_id = ? AND number = ?", study_id, number
    )[0]
    return found | {"tasks": json.loads(found["tasks"])}


def seats(study_id: int, abandoned_before: float) -> list[Row]:
    """Every place, with whether someone still holds it and whether they are an expert."""
    sql = """SELECT number, group_number, condition, expert,
                    id IS NOT NULL AND excluded_because IS NULL AND (finished_at IS NOT NULL OR seen_at >= ?) AS held
             FROM places LEFT JOIN participants
                  ON participants.study_id = places.study_id AND place = number AND lost_place IS NULL
             WHERE places.study_id = ? ORDER BY number"""
    names = ("number", "group_number", "condition", "expert", "held")
    found = zip(*columns(names, sql, abandoned_before, study_id), strict=True)
    return [dict(zip(names, values, strict=True)) for values in found]


def delete(study_id: int) -> None:
    change("UPDATE studies SET name = NULL WHERE id = ?", study_id)
    delete_in_batches("answers", "participant_id IN (SELECT id FROM participants WHERE study_id = ?)", study_id)
    for table in ("participants", "places", "items"):
        delete_in_batches(table, "study_id = ?", study_id)
    change("DELETE FROM studies WHERE id = ?", study_id)
    erase_deleted()
