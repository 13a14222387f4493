"""Erasing reaches the write-ahead log and the copies that Translab made unasked. It is noted first, and done later."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from filelock import Timeout

from translab.db import access, copies
from translab.db.connection import change, connect, empty_log, insert, tuples, writing
from translab.db.locks import lock

Erasure = tuple[str | None, str | None, float | None]  # link_key, token_hash, corpus_created_at

# Ids are given out again after a restore, so a record is known by what stays its own in every copy.
_PERSON = "DELETE FROM participants WHERE token_hash = ?2 AND study_id = (SELECT id FROM studies WHERE link_key = ?1)"
_STUDY = "DELETE FROM studies WHERE link_key = ?"
_CORPUS = "DELETE FROM corpora WHERE created_at = ? AND id NOT IN (SELECT corpus_id FROM studies)"
_PERSONAL_TABLES = ("participants", "answers", "events", "step_measures")
_REWRITE_DUE = "rewrite due"
_ROWS_REWRITTEN_AT_ONCE = 10_000  # well under 50 ms; more wait until nobody is answering
_QUIET_SECONDS = 60


def note(link_key: str | None = None, token_hash: str | None = None, corpus_created_at: float | None = None) -> None:
    """Call it in the transaction that deletes the rows."""
    insert("erasures", link_key=link_key, token_hash=token_hash, corpus_created_at=corpus_created_at)
    if link_key:
        access.set_setting(_REWRITE_DUE, "yes")


def is_pending() -> bool:
    return bool(tuples("SELECT 1 FROM erasures LIMIT 1"))


def _rewrite(connection: sqlite3.Connection) -> None:
    """When SQLite moves a row to another page, a piece of it can stay behind, and secure_delete misses that.

    It needs a transaction, with foreign keys off.
    """
    present = {name for (name,) in connection.execute("SELECT name FROM sqlite_schema")}  # a copy may be older
    for table in filter(present.__contains__, _PERSONAL_TABLES):
        connection.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table} ORDER BY rowid")
        connection.execute(f"DELETE FROM {table}")
        connection.execute(f"INSERT INTO {table} SELECT * FROM temp.kept")
        connection.execute("DROP TABLE temp.kept")


@contextmanager
def _for_rewriting(connection: sqlite3.Connection) -> Iterator[None]:
    connection.executescript("PRAGMA foreign_keys=OFF; PRAGMA temp_store=MEMORY")
    try:
        yield
    finally:
        connection.executescript("PRAGMA foreign_keys=ON; PRAGMA temp_store=DEFAULT")


def erase_from(copy: sqlite3.Connection, erasures: Sequence[Erasure]) -> None:
    copy.executescript("PRAGMA secure_delete=ON; PRAGMA foreign_keys=ON; PRAGMA journal_mode=DELETE")
    before = copy.total_changes
    with copy:
        for link_key, token_hash, corpus_created_at in erasures:
            if token_hash:
                copy.execute(_PERSON, (link_key, token_hash))
            else:
                copy.execute(_STUDY if link_key else _CORPUS, (link_key or corpus_created_at,))
    if copy.total_changes > before:
        with _for_rewriting(copy), copy:
            copy.execute("BEGIN")
            _rewrite(copy)


def _rewrite_if_nobody_would_wait() -> None:
    sql = """SELECT (SELECT count(*) FROM answers) + (SELECT count(*) FROM events) <= ? OR max(seen_at) < ?
             FROM participants"""
    if access.setting(_REWRITE_DUE) and tuples(sql, _ROWS_REWRITTEN_AT_ONCE, time.time() - _QUIET_SECONDS)[0][0]:
        with _for_rewriting(connect().conn), writing() as database:
            _rewrite(database.conn)
            access.remove_setting(_REWRITE_DUE)
            note()  # the log still has the earlier pages


def finish() -> list[str]:
    """Do what can be done without holding anyone up. Returns what stands in the way of the rest."""
    _rewrite_if_nobody_would_wait()
    pending = tuples("SELECT id, link_key, token_hash, corpus_created_at FROM erasures ORDER BY id")
    if not pending:
        return []
    obstacles = []
    try:
        with lock("erasure").acquire(timeout=1):
            for copy in copies.unasked():
                try:
                    with closing(sqlite3.connect(f"{copy.as_uri()}?mode=rw", uri=True, timeout=0)) as opened:
                        erase_from(opened, [erasure[1:] for erasure in pending])
                except sqlite3.Error as error:
                    obstacles.append(f"The copy {copy} cannot be changed ({error}). Close what uses it, or delete it.")
            if not empty_log():
                obstacles.append("Another program is reading the database, so its log cannot be emptied yet.")
            if not obstacles:
                change("DELETE FROM erasures WHERE id <= ?", pending[-1][0])
    except Timeout:
        obstacles.append("Another erasure is under way.")
    return obstacles
