"""Copies of the whole database, and putting one back."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from .connection import DatabaseError, connect, copy_to, database_path, explained, format_of


def back_up(target: Path) -> None:
    if not database_path().exists():
        raise DatabaseError(f"There is no database at {database_path()}. Set TRANSLAB_DB to the one you mean.")
    if target.exists():
        raise DatabaseError(f"{target} exists already. Name a new file.")
    copy_to(connect(), target)


def restore(backup: Path) -> Path | None:
    """Nothing else may have the database open. The one that was there is kept, and its new name returned."""
    path = database_path()
    staged = path.with_name(f"{path.name}.restoring")
    try:
        with closing(sqlite3.connect(f"{backup.absolute().as_uri()}?mode=ro", uri=True)) as source:
            database = Database(source, execute_plugins=False)
            if source.execute("PRAGMA integrity_check").fetchone()[0] != "ok" or not format_of(database, backup):
                raise DatabaseError(f"{backup} is damaged or empty, so nothing was changed.")
            path.parent.mkdir(parents=True, exist_ok=True)
            copy_to(database, staged)
    except (sqlite3.Error, OSError) as error:
        raise DatabaseError(f"{backup} cannot be read as a backup: {error}.") from error
    kept = path.with_name(f"{path.stem}-replaced-{time.time_ns() // 1000}.db") if path.exists() else None
    with explained():
        # Moved with its log and not copied, since it may be too damaged to open.
        for ending in ("", "-wal", "-shm"):
            if (part := Path(f"{path}{ending}")).exists():
                part.rename(f"{kept}{ending}") if kept else part.unlink()
        staged.replace(path)
    return kept
