"""Looking after an installation: starting safely, backing up and restoring."""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from db import backups
from db.connection import database_path
from engine import InputError

from . import access, locks
from .errors import USER_ERRORS


def check_before_serving(host: str, port: int) -> None:
    """Whatever would stop the server is reported here, without a traceback."""
    access.public_url()
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(f"Cannot listen on {host}, port {port}: {reason}. Choose another --port or --host.") from error
    access.remember_address(host, port)  # the first write, which shows whether the database takes any


@contextmanager
def serving() -> Iterator[None]:
    def recover() -> None:
        from . import imports, jobs  # slow to import, and the first participant should not wait

        with suppress(*USER_ERRORS):
            jobs.revive()
            imports.sweep()

    threading.Thread(target=recover, daemon=True).start()
    with locks.lock(f"server-{os.getpid()}"):
        yield


def back_up(target: Path | None) -> Path:
    path = database_path()
    target = target or path.with_name(f"{path.stem}-backup-{time.strftime('%Y%m%d-%H%M%S')}.db")
    backups.back_up(target)
    return target


def restore(backup: Path) -> Path | None:
    if users := sorted({name.split("-")[0] for name in locks.held()} - {"turn"}):
        raise InputError(f"The database is in use by a running {' and '.join(users)}. Stop that first.")
    return backups.restore(backup)
