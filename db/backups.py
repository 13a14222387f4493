"""Backing the database up, and putting a backup in its place."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from translab.db import copies, erasure
from translab.db.connection import connect, format_of, opening
from translab.db.location import DatabaseError, database_path, explained
from translab.db.migrations import migrations


def back_up(target: Path) -> None:
    if not database_path().exists():
        raise DatabaseError(f"There is no database at {database_path()}. Set TRANSLAB_DB to the one you mean.")
    if target.exists():
        raise DatabaseError(f"{target} exists already. Name a new file.")
    copies.write(connect().conn, target)


def _read_only(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True))


def _from_replaced(sql: str) -> list[tuple[Any, ...]]:
    """Nothing, if the database that is being replaced is missing, damaged or too old to know."""
    with suppress(sqlite3.Error), _read_only(database_path()) as old:
        return old.execute(sql).fetchall()
    return []


def _keep_erased(restored: sqlite3.Connection) -> None:
    """Whoever has withdrawn since the backup stays withdrawn, and unfinished erasures are taken over."""
    migrations.apply(Database(restored, execute_plugins=False))
    withdrawn = _from_replaced("SELECT link_key, token_hash FROM withdrawals JOIN studies ON id = study_id")
    unfinished = _from_replaced("SELECT link_key, token_hash, corpus_created_at FROM erasures")
    unfinished += _from_replaced("SELECT link_key, NULL, NULL FROM studies WHERE name IS NULL")
    erasure.erase_from(restored, [(link_key, token_hash, None) for link_key, token_hash in withdrawn])
    with restored:
        restored.executemany(
            "INSERT OR IGNORE INTO withdrawals SELECT id, ?2 FROM studies WHERE link_key = ?1", withdrawn
        )
        restored.executemany("INSERT INTO erasures VALUES (NULL, ?, ?, ?)", unfinished)


def restore(backup: Path) -> Path | None:
    """Nothing else may have the database open. The one that was there is kept, and its new name returned."""
    with explained(), opening():
        try:
            with _read_only(backup) as source:
                whole = source.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
                if not whole or not format_of(Database(source, execute_plugins=False), backup):
                    raise DatabaseError(f"{backup} is damaged or empty, so nothing was changed.")
                copies.write(source, copies.replacement(), _keep_erased)
        except sqlite3.Error as error:
            raise DatabaseError(f"{backup} cannot be read as a backup: {error}.") from error
        return copies.swap_in()
