"""Corpora, their systems and their texts."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from translab.db import erasure
from translab.db.connection import change, delete_in_batches, insert, row, rows, tuples, writing
from translab.records import MadeWith, QualityScores, WordCounts


@dataclass(frozen=True)
class Corpus:
    id: int
    name: str
    source_lang: str
    target_lang: str
    size: int
    demo: bool
    created_at: float
    revision: int


@dataclass(frozen=True)
class System:
    id: int
    name: str
    human: bool
    made_with: MadeWith | None


def all_corpora() -> list[Corpus]:
    return [Corpus(**found) for found in rows("SELECT * FROM corpora WHERE name IS NOT NULL ORDER BY demo, id DESC")]


def find(name: str) -> Corpus | None:
    found = row("SELECT * FROM corpora WHERE name = ?", name)
    return Corpus(**found) if found else None


def by_id(corpus_id: int) -> Corpus | None:
    found = row("SELECT * FROM corpora WHERE id = ? AND name IS NOT NULL", corpus_id)
    return Corpus(**found) if found else None


def add_hidden(source_lang: str, target_lang: str, size: int, demo: bool) -> int:
    return insert(
        "corpora", source_lang=source_lang, target_lang=target_lang, size=size, demo=demo, created_at=time.time()
    )


def hidden() -> list[int]:
    return [found for (found,) in tuples("SELECT id FROM corpora WHERE name IS NULL")]


def _touch(system_id: int) -> None:
    sql = "UPDATE corpora SET revision = revision + 1 WHERE id = (SELECT corpus_id FROM systems WHERE id = ?)"
    change(sql, system_id)


def move_systems(from_id: int, to_id: int) -> None:
    with writing():
        change("UPDATE systems SET corpus_id = ? WHERE corpus_id = ?", to_id, from_id)
        change("UPDATE corpora SET revision = revision + 1 WHERE id = ?", to_id)


def change_system(system_id: int, name: str, human: bool) -> None:
    with writing():
        change("UPDATE systems SET name = ?, human = ? WHERE id = ?", name, human, system_id)
        _touch(system_id)


def remove_system(system_id: int) -> None:
    """Its name becomes one that no user can give."""
    with writing():
        change("UPDATE systems SET removed = 1, name = char(10) || id WHERE id = ?", system_id)
        _touch(system_id)


def purge_removed_systems() -> None:
    """Those that no study shows. It may be interrupted and repeated."""
    sql = """SELECT id FROM systems WHERE removed AND NOT EXISTS (
                 SELECT 1 FROM studies, json_each(studies.systems) WHERE studies.corpus_id = systems.corpus_id
                 AND json_extract(value, '$.id') = systems.id AND json_extract(value, '$.shown'))"""
    for (system_id,) in tuples(sql):
        delete_in_batches("translations", "system_id = ?", system_id)
        change("DELETE FROM systems WHERE id = ?", system_id)


def publish(corpus_id: int, name: str) -> bool:
    """False if the name is taken."""
    return bool(change("UPDATE OR IGNORE corpora SET name = ? WHERE id = ?", name, corpus_id))


def add_system(corpus_id: int, name: str, human: bool, made_with: MadeWith | None = None) -> int:
    return insert("systems", corpus_id=corpus_id, name=name, human=human, made_with=made_with and json.dumps(made_with))


def add_entries(entries: Sequence[tuple[object, ...]], translations: Sequence[tuple[int, int, str]]) -> None:
    """One short transaction. The tuples follow the tables' columns."""
    with writing() as database:
        database.conn.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", entries)
        database.conn.executemany("INSERT INTO translations VALUES (?, ?, ?) ON CONFLICT DO NOTHING", translations)


def add_translations(system_id: int, by_line: Iterable[tuple[int, str]]) -> None:
    with writing():
        add_entries([], [(system_id, line, text) for line, text in by_line])
        _touch(system_id)


def systems(corpus_id: int) -> list[System]:
    found = rows("SELECT * FROM systems WHERE corpus_id = ? AND NOT removed ORDER BY id", corpus_id)
    return [System(one["id"], one["name"], bool(one["human"]), json.loads(one["made_with"] or "null")) for one in found]


def entries(corpus_id: int, first: int, last: int, wanted: Sequence[System]) -> list[tuple[Any, ...]]:
    """Lines `first` to `last`, counted from 1: the line, source, translations by name, document, domain and part."""
    sql = "SELECT line, source, document, domain, part FROM entries WHERE corpus_id = ? AND line BETWEEN ? AND ?"
    found = tuples(f"{sql} ORDER BY line", corpus_id, first, last)
    translations: dict[int, dict[str, str]] = {entry[0]: {} for entry in found}
    for system in wanted:
        sql = "SELECT line, text FROM translations WHERE system_id = ? AND line BETWEEN ? AND ?"
        for line, text in tuples(sql, system.id, first, last):
            translations[line][system.name] = text
    return [(line, source, translations[line], *labels) for line, source, *labels in found]


def labels_at(corpus_id: int, lines: Sequence[int]) -> list[tuple[Any, ...]]:
    """The line, document, domain and part of each of these entries."""
    sql = """SELECT line, document, domain, part FROM entries
             WHERE corpus_id = ? AND line IN (SELECT value FROM json_each(?))"""
    return tuples(sql, corpus_id, json.dumps(lines))


def search(corpus_id: int, matches: Callable[[str], bool], first: int, last: int) -> list[int]:
    """The lines whose source or a translation matches."""
    found = tuples(
        "SELECT line, source FROM entries WHERE corpus_id = ?1 AND line BETWEEN ?2 AND ?3 UNION ALL "
        "SELECT line, text FROM translations WHERE line BETWEEN ?2 AND ?3 "
        "AND system_id IN (SELECT id FROM systems WHERE corpus_id = ?1 AND NOT removed)",
        corpus_id,
        first,
        last,
    )
    return sorted({line for line, text in found if matches(text)})


def _measure(corpus: Corpus, kind: str) -> Any:
    """None unless it was made on this revision of the corpus."""
    sql = "SELECT document FROM measures WHERE corpus_id = ? AND kind = ? AND revision = ?"
    found = row(sql, corpus.id, kind, corpus.revision)
    return json.loads(found["document"]) if found else None


def word_counts(corpus: Corpus) -> WordCounts | None:
    return _measure(corpus, "count")


def quality_scores(corpus: Corpus, kind: str) -> QualityScores | None:
    return _measure(corpus, kind)


def set_measure(corpus: Corpus, kind: str, document: WordCounts | QualityScores) -> None:
    sql = "INSERT OR REPLACE INTO measures VALUES (?, ?, ?, ?)"
    change(sql, corpus.id, kind, corpus.revision, json.dumps(document))


def labels(corpus_id: int) -> tuple[list[str], list[str]]:
    """The corpus's domains and parts."""
    found = rows("SELECT DISTINCT domain, part FROM entries WHERE corpus_id = ?", corpus_id)
    return sorted({one["domain"] for one in found} - {""}), sorted({one["part"] for one in found} - {""})


def empty_translations(corpus_id: int) -> dict[str, int]:
    """By system, among the entries that have a human translation."""
    blank = "trim({}.text, ' ' || char(9, 10, 13, 160, 12288)) = ''"
    sql = f"""SELECT name, count(*) FROM systems JOIN translations AS own ON system_id = id
              WHERE corpus_id = ?1 AND NOT human AND NOT removed AND {blank.format("own")} AND EXISTS (
                  SELECT 1 FROM systems JOIN translations AS wanted ON system_id = id
                  WHERE corpus_id = ?1 AND human AND NOT removed AND line = own.line
                  AND NOT {blank.format("wanted")})
              GROUP BY id"""
    return dict(tuples(sql, corpus_id))


def hide(corpus_id: int) -> None:
    change("UPDATE corpora SET name = NULL WHERE id = ?", corpus_id)


def purge(corpus_id: int) -> None:
    """Delete a hidden corpus, unless a study of it has yet to go. It may be interrupted and repeated."""
    delete_in_batches("scores", "scorer_id IN (SELECT id FROM scorers WHERE corpus_id = ?)", corpus_id)
    for table in ("simulated_sentences", "replays"):
        delete_in_batches(table, "simulation_id IN (SELECT id FROM simulations WHERE corpus_id = ?)", corpus_id)
    delete_in_batches("translations", "system_id IN (SELECT id FROM systems WHERE corpus_id = ?)", corpus_id)
    delete_in_batches("entries", "corpus_id = ?", corpus_id)
    sql = "DELETE FROM corpora WHERE id = ? AND id NOT IN (SELECT corpus_id FROM studies) RETURNING created_at"
    with writing():
        for (created_at,) in tuples(sql, corpus_id):
            erasure.note(corpus_created_at=created_at)
