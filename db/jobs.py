"""Long work that runs in a child process, and how far it has come."""

import json
import time
from dataclasses import dataclass

from .connection import Row, change, insert, rows


@dataclass(frozen=True)
class Job:
    id: int
    corpus_id: int
    kind: str
    settings: Row
    state: str  # running, done, failed or cancelled
    done: int
    total: int
    message: str
    pid: int | None
    created_at: float


def _jobs(where: str, *parameters: object) -> list[Job]:
    found = rows(f"SELECT * FROM jobs WHERE {where} ORDER BY id DESC", *parameters)
    return [Job(**job | {"settings": json.loads(job["settings"])}) for job in found]


def add(corpus_id: int, kind: str, settings: Row) -> int:
    return insert(
        "jobs", corpus_id=corpus_id, kind=kind, settings=json.dumps(settings), state="running", created_at=time.time()
    )


def by_id(job_id: int) -> Job:
    return _jobs("id = ?", job_id)[0]


def of_corpus(corpus_id: int) -> list[Job]:
    return _jobs("corpus_id = ?", corpus_id)


def set_process(job_id: int, pid: int) -> None:
    change("UPDATE jobs SET pid = ? WHERE id = ?", pid, job_id)


def advance(job_id: int, done: int, total: int) -> None:
    change("UPDATE jobs SET done = ?, total = ? WHERE id = ?", done, total, job_id)


def end(job_id: int, state: str, message: str) -> None:
    change("UPDATE jobs SET state = ?, message = ? WHERE id = ? AND state = 'running'", state, message, job_id)
