"""Opening the database, and writing to it without holding up anyone's answer."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_data_path
from sqlite_utils import Database

from .migrations import migrations

Row = dict[str, Any]

_BUSY_SECONDS = 15
_local = threading.local()  # a rollback on a shared connection would erase another thread's writes
_write_turn = threading.RLock()  # threads queue here, which is quicker than SQLite's sleep and retry
_migrated: set[Path] = set()
_ADVICE = {
    "full": "Free some space on its disk.",
    "space": "Free some space on its disk.",
    "i/o": "Check that its disk is there and has free space.",
    "locked": "Close the other program that is writing to it.",
    "readonly": "Allow this user to write to the file and its folder.",
    "read-only": "Allow this user to write to the file and its folder.",
    "permission": "Allow this user to write to the file and its folder.",
    "unable to open": "Check that it is a file, in a folder that this user may write to.",
    "malformed": "Restore a backup with translab restore.",
}


class DatabaseError(Exception):
    """The database cannot be used, for a reason that the user can put right."""


def database_path() -> Path:
    return Path(os.environ.get("TRANSLAB_DB") or user_data_path("translab") / "translab.db").expanduser().absolute()


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except (sqlite3.DatabaseError, OSError) as error:
        reason = str(getattr(error, "strerror", None) or error).lower()  # without the path, which may hold any word
        advice = next((advice for cause, advice in _ADVICE.items() if cause in reason), "")
        raise DatabaseError(f"The database {database_path()} cannot be used: {error}. {advice}".strip()) from error


def format_of(database: Database, path: Path) -> int:
    """How many migrations it has had."""
    applied = {migration.name for migration in migrations.applied(database)}
    if not applied and set(database.table_names()) - {migrations.migrations_table}:
        raise DatabaseError(f"{path} is not a Translab database. Name another file.")
    if applied - {migration.name for migration in migrations._migrations}:
        raise DatabaseError(f"{path} was made by a newer Translab. Upgrade Translab to open it.")
    return len(applied)


def copy_to(database: Database, target: Path) -> None:
    """One consistent snapshot, which writers do not wait for. The file appears only once it is whole."""
    partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(partial)) as copy:
            database.conn.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
        partial.replace(target)
    except (sqlite3.Error, OSError) as error:
        raise DatabaseError(f"Could not write the backup {target}: {error}.") from error
    finally:
        partial.unlink(missing_ok=True)


def _migrate(database: Database, path: Path) -> None:
    with FileLock(f"{path}-lock"):
        if 0 < (version := format_of(database, path)) < len(migrations._migrations):
            copy_to(database, path.with_name(f"{path.stem}-format-{version}-{time.strftime('%Y%m%d-%H%M%S')}.db"))
        database.enable_wal()
        migrations.apply(database)


def connect() -> Database:
    path = database_path()
    if getattr(_local, "path", None) != path:
        with explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
            database = Database(sqlite3.connect(path, timeout=_BUSY_SECONDS), execute_plugins=False)
            database.executescript("PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON")
            if path not in _migrated:
                _migrate(database, path)
                _migrated.add(path)
        _local.path, _local.database = path, database
    return _local.database


def _begin(connection: sqlite3.Connection, deadline: float) -> None:
    """SQLite's own wait sleeps ever longer, and so misses the short gaps that another process's import leaves."""
    connection.execute("PRAGMA busy_timeout=1")
    try:
        while True:
            try:
                connection.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
    finally:
        connection.execute(f"PRAGMA busy_timeout={int(1000 * _BUSY_SECONDS)}")


@contextmanager
def writing() -> Iterator[Database]:
    """A transaction that takes the write lock at once; a deferred one fails if it reads first. Nests."""
    database = connect()
    if database.conn.in_transaction:
        yield database
        return
    deadline = time.monotonic() + _BUSY_SECONDS
    with _write_turn, explained():
        _begin(database.conn, deadline)
        try:
            yield database
            database.commit()
        except BaseException:
            database.conn.rollback()
            raise


def rows(sql: str, *parameters: object) -> list[Row]:
    with explained():
        cursor = connect().execute(sql, parameters)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, values, strict=True)) for values in cursor]


def tuples(sql: str, *parameters: object) -> list[tuple[Any, ...]]:
    """For results too long to make a dictionary of each row."""
    with explained():
        return connect().execute(sql, parameters).fetchall()


def columns(names: Sequence[str], sql: str, *parameters: object) -> list[list[Any]]:
    """A query's named columns, fetched as one row.

    Python gives up the interpreter for each row, and then waits to get it back from any thread that draws a dashboard.
    """
    packed = ", ".join(f"json_group_array({name})" for name in names)
    return list(map(json.loads, tuples(f"SELECT {packed} FROM ({sql})", *parameters)[0]))


def row(sql: str, *parameters: object) -> Row | None:
    return next(iter(rows(sql, *parameters)), None)


def change(sql: str, *parameters: object) -> int:
    """Run one write and return how many rows it changed."""
    with writing() as database:
        return database.execute(sql, parameters).rowcount


def insert(table: str, **values: object) -> int:
    with writing() as database:
        return int(database.table(table).insert(values).last_rowid or 0)


def insert_many(table: str, records: Sequence[Row], on_conflict: str = "") -> None:
    """Unlike `insert_all(ignore=True)`, an ON CONFLICT clause hides no failed CHECK."""
    if records:
        names = list(records[0])
        sql = (
            f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join(':' + name for name in names)}) {on_conflict}"
        )
        with writing() as database:
            database.conn.executemany(sql, records)


def delete_in_batches(table: str, where: str, *parameters: object) -> None:
    while change(
        f"DELETE FROM {table} WHERE rowid IN (SELECT rowid FROM {table} WHERE {where} LIMIT 1000)", *parameters
    ):
        time.sleep(0.002)  # long enough for a waiting answer to take the lock


def erase_deleted() -> None:
    """secure_delete has zeroed deleted rows in their pages; this drops the older copies of those pages in the log."""
    with _write_turn, explained():
        if connect().execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise DatabaseError("The database is busy, so deleted rows remain in its log. Try again.")
