"""Starting the server safely, and taking up the work that was interrupted before."""

import gc
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from translab.db import locks
from translab.engine import InputError
from translab.workflows.errors import USER_ERRORS
from translab.workflows.server import access, interpreter, leftovers

_TIDY_SECONDS = 2


def check_before_serving(host: str, port: int) -> None:
    """Whatever would stop the server is reported here, without a traceback."""
    access.public_url()
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(f"Cannot listen on {host}, port {port}: {reason}. Choose another --port or --host.") from error
    access.remember_address(host, port)  # the first write, which shows whether the database takes any


def reply_at_once() -> None:
    """asyncio leaves Nagle's algorithm on for Streamlit's socket, which holds a reply's body back for 40 ms."""
    for line in psutil.Process().net_connections("tcp"):
        if line.status == psutil.CONN_LISTEN and line.fd >= 0:  # Windows does not tell
            with socket.fromfd(line.fd, line.family, line.type) as listening:
                listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit it


@contextmanager
def running() -> Iterator[None]:
    stopping = threading.Event()

    def recover() -> None:
        leftovers.finish_interrupted()
        from translab.workflows import jobs
        from translab.workflows.corpora import imports  # noqa: F401 - slow to import, and the first participant should not wait
        from translab.workflows.studies import exports, summaries  # noqa: F401 - slow to import, and the first participant should not wait

        gc.freeze()  # the libraries live as long as the server, and would make every full collection slow
        with suppress(*USER_ERRORS):
            jobs.revive()
            jobs.prepare_waiting_studies()
        while not stopping.wait(_TIDY_SECONDS):
            leftovers.finish_interrupted()
            with suppress(*USER_ERRORS):
                summaries.keep_up()

    reply_at_once()
    interpreter.favour_participants()
    threading.Thread(target=recover, daemon=True).start()
    try:
        with locks.lock(f"server-{os.getpid()}"):
            yield
    finally:
        stopping.set()
