"""Studies, their frozen items and their places."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from translab.db import erasure
from translab.db.connection import (
    change,
    columns,
    delete_in_batches,
    insert,
    insert_many,
    row,
    rows,
    tuples,
    writing,
)
from translab.db.participants import counted_at
from translab.records import Item, ModelIdentity, Place, Seat

_SELECT_ANY = "SELECT studies.*, source_lang, target_lang, demo FROM studies JOIN corpora ON corpora.id = corpus_id"
_SELECT = f"{_SELECT_ANY} WHERE studies.name IS NOT NULL"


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
    wording: str  # JSON
    text_rules: int
    highlighter_id: int | None
    systems: str  # JSON
    model: str | None  # JSON
    source_lang: str
    target_lang: str
    demo: bool

    def was_running(self, seconds_ago: float) -> bool:
        return self.closed_at is None or time.time() - seconds_ago <= self.closed_at


def all_studies() -> list[Study]:
    return [Study(**found) for found in rows(f"{_SELECT} ORDER BY demo, studies.id DESC")]


def _one(condition: str, value: object) -> Study | None:
    found = row(f"{_SELECT} AND {condition} = ?", value)
    return Study(**found) if found else None


def by_name(name: str) -> Study | None:
    return _one("studies.name", name)


def by_id(study_id: int) -> Study | None:
    return _one("studies.id", study_id)


def by_link(link_key: str) -> Study | None:
    return _one("link_key", link_key)


def by_link_even_if_hidden(link_key: str) -> Study | None:
    found = row(f"{_SELECT_ANY} WHERE link_key = ?", link_key)
    return Study(**found) if found else None


def add_hidden(corpus_id: int, **fields: object) -> int:
    return insert("studies", corpus_id=corpus_id, state="open", created_at=time.time(), **fields)


def hidden() -> list[int]:
    return [found for (found,) in tuples("SELECT id FROM studies WHERE name IS NULL")]


def publish(study_id: int, name: str) -> bool:
    """False if the name is taken."""
    return bool(change("UPDATE OR IGNORE studies SET name = ? WHERE id = ?", name, study_id))


def hide(study_id: int) -> None:
    change("UPDATE studies SET name = NULL WHERE id = ?", study_id)


def touch(study_id: int) -> None:
    change("UPDATE studies SET revision = revision + 1 WHERE id = ?", study_id)


def set_state(study_id: int, state: str) -> None:
    sql = "UPDATE studies SET state = ?1, closed_at = ?2, revision = revision + 1 WHERE id = ?3 AND state != ?1"
    change(sql, state, time.time() if state == "closed" else None, study_id)


def set_spec(study_id: int, spec: str) -> None:
    change("UPDATE studies SET spec = ?, revision = revision + 1 WHERE id = ?", spec, study_id)


def set_highlighter(study_id: int, scorer_id: int) -> None:
    """The first one stands."""
    sql = "UPDATE studies SET highlighter_id = ?, revision = revision + 1 WHERE id = ? AND highlighter_id IS NULL"
    change(sql, scorer_id, study_id)


def freeze_model(study_id: int, identity: ModelIdentity, firsts: Mapping[int, str]) -> None:
    """With each item's first suggestion. The first one stands."""
    with writing():
        sql = "UPDATE studies SET model = ?, revision = revision + 1 WHERE id = ? AND model IS NULL"
        if change(sql, json.dumps(identity), study_id):
            sql = "UPDATE items SET content = json_set(content, '$.first', ?) WHERE study_id = ? AND number = ?"
            for number, text in firsts.items():
                change(sql, text, study_id, number)


def note_added_places(study_id: int, places: int) -> None:
    sql = """INSERT INTO added_places SELECT ?1, ?2, count(*) FROM participants JOIN answers ON participant_id = id
             WHERE study_id = ?1 AND item IS NOT NULL"""
    change(sql, study_id, places)


def places_added_late(study_id: int) -> list[tuple[int, int]]:
    """How many were added after the first answer, and how many items had been answered each time."""
    sql = "SELECT places, judgments_then FROM added_places WHERE study_id = ? AND judgments_then ORDER BY rowid"
    return tuples(sql, study_id)


def add_items(study_id: int, items: Iterable[tuple[int, Item]]) -> None:
    insert_many(
        "items", [{"study_id": study_id, "number": number, "content": json.dumps(item)} for number, item in items]
    )


def add_places(study_id: int, places: Iterable[Place]) -> None:
    insert_many("places", [{**place, "study_id": study_id, "tasks": json.dumps(place["tasks"])} for place in places])


def items(study_id: int, numbers: Iterable[int] | None = None) -> dict[int, Item]:
    if numbers is None:
        found = tuples("SELECT number, content FROM items WHERE study_id = ? ORDER BY number", study_id)
        return {number: json.loads(content) for number, content in found}
    sql = "SELECT number, content FROM items WHERE study_id = ? AND number IN (SELECT value FROM json_each(?))"
    return dict(zip(*columns(["number", "json(content)"], sql, study_id, json.dumps(list(numbers))), strict=True))


def item_fields(study_id: int, fields: Sequence[str]) -> list[list[Any]]:
    """A column for each field of the items, such as `texts[0]`. Far quicker than building the items."""
    sql = "SELECT content FROM items WHERE study_id = ? ORDER BY number"
    return columns([f"json_extract(content, '$.{field}')" for field in fields], sql, study_id)


def place(study_id: int, number: int) -> Place:
    found = rows(
        "SELECT number, group_number, condition, tasks FROM places WHERE study_id = ? AND number = ?", study_id, number
    )[0]
    return cast(Place, found | {"tasks": json.loads(found["tasks"])})


def seats(study_id: int, abandoned_before: float) -> list[Seat]:
    """Every place, with whether someone still holds it, and what is known of the one who counts there."""
    sql = f"""SELECT number, group_number, condition, expert, seen_at, finished_at IS NOT NULL AS finished,
                     id IS NOT NULL AND (finished_at IS NOT NULL OR seen_at >= ?2) AS held,
                     EXISTS (SELECT 1 FROM answers WHERE participant_id = id AND step = 'item-1') AS begun
              FROM places LEFT JOIN participants ON id = {counted_at("number")}
              WHERE places.study_id = ?1 ORDER BY number"""
    names = ("number", "group_number", "condition", "expert", "seen_at", "finished", "held", "begun")
    found = zip(*columns(names, sql, study_id, abandoned_before), strict=True)
    return [cast(Seat, dict(zip(names, values, strict=True))) for values in found]


def purge(study_id: int) -> None:
    """Delete a hidden study, people first. It may be interrupted and repeated."""
    for table in ("events", "step_measures", "answers"):
        delete_in_batches(table, "participant_id IN (SELECT id FROM participants WHERE study_id = ?)", study_id)
    for table in ("participants", "places", "items"):
        delete_in_batches(table, "study_id = ?", study_id)
    with writing():
        for (link_key,) in tuples("DELETE FROM studies WHERE id = ? RETURNING link_key", study_id):
            erasure.note(link_key)
