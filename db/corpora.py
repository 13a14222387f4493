"""Corpora, their systems and their texts."""

import json
import time
from dataclasses import dataclass

from .connection import Row, change, delete_in_batches, insert, insert_many, row, rows, writing


@dataclass(frozen=True)
class Corpus:
    id: int
    name: str
    source_lang: str
    target_lang: str
    size: int
    demo: bool
    created_at: float


@dataclass(frozen=True)
class System:
    id: int
    name: str
    human: bool
    made_with: Row | None


def all_corpora() -> list[Corpus]:
    return [Corpus(**found) for found in rows("SELECT * FROM corpora WHERE name IS NOT NULL ORDER BY demo, id DESC")]


def find(name: str) -> Corpus | None:
    found = row("SELECT * FROM corpora WHERE name = ?", name)
    return Corpus(**found) if found else None


def by_id(corpus_id: int) -> Corpus:
    return Corpus(**rows("SELECT * FROM corpora WHERE id = ?", corpus_id)[0])


def add_hidden(source_lang: str, target_lang: str, size: int, demo: bool) -> int:
    return insert(
        "corpora", source_lang=source_lang, target_lang=target_lang, size=size, demo=demo, created_at=time.time()
    )


def publish(corpus_id: int, name: str) -> bool:
    """False if the name is taken."""
    return bool(change("UPDATE OR IGNORE corpora SET name = ? WHERE id = ?", name, corpus_id))


def add_system(corpus_id: int, name: str, human: bool, made_with: Row | None = None) -> int:
    return insert("systems", corpus_id=corpus_id, name=name, human=human, made_with=made_with and json.dumps(made_with))


def add_entries(corpus_id: int, entries: list[Row], texts: dict[int, dict[int, str]]) -> None:
    """One short transaction. `texts` is by system and line."""
    with writing():
        insert_many("entries", [{"corpus_id": corpus_id, **entry} for entry in entries])
        for system_id, by_line in texts.items():
            add_translations(system_id, by_line)


def add_translations(system_id: int, by_line: dict[int, str]) -> None:
    records = [{"system_id": system_id, "line": line, "text": text} for line, text in by_line.items()]
    insert_many("translations", records, "ON CONFLICT DO NOTHING")


def systems(corpus_id: int) -> list[System]:
    found = rows("SELECT * FROM systems WHERE corpus_id = ? ORDER BY id", corpus_id)
    return [System(one["id"], one["name"], bool(one["human"]), json.loads(one["made_with"] or "null")) for one in found]


def entries(corpus_id: int, first: int, last: int) -> list[Row]:
    """Lines `first` to `last`, counted from 1, each with its translations by system name."""
    sql = (
        "SELECT line, source, document, domain, part FROM entries WHERE corpus_id = ? AND line BETWEEN ? AND ? ORDER "
        "BY line"
    )
    by_line: dict[int, Row] = {
        entry["line"]: entry | {"translations": {}} for entry in rows(sql, corpus_id, first, last)
    }
    for system in systems(corpus_id):
        for text in rows(
            "SELECT line, text FROM translations WHERE system_id = ? AND line BETWEEN ? AND ?", system.id, first, last
        ):
            by_line[text["line"]]["translations"][system.name] = text["text"]
    return list(by_line.values())


def labels(corpus_id: int) -> tuple[list[str], list[str]]:
    """The corpus's domains and parts."""
    found = rows("SELECT DISTINCT domain, part FROM entries WHERE corpus_id = ?", corpus_id)
    return sorted({one["domain"] for one in found} - {""}), sorted({one["part"] for one in found} - {""})


def delete(corpus_id: int) -> None:
    change("UPDATE corpora SET name = NULL WHERE id = ?", corpus_id)
    delete_in_batches("scores", "scorer_id IN (SELECT id FROM scorers WHERE corpus_id = ?)", corpus_id)
    delete_in_batches("translations", "system_id IN (SELECT id FROM systems WHERE corpus_id = ?)", corpus_id)
    delete_in_batches("entries", "corpus_id = ?", corpus_id)
    with writing():
        change("DELETE FROM studies WHERE corpus_id = ? AND name IS NULL", corpus_id)
        change("DELETE FROM corpora WHERE id = ?", corpus_id)
