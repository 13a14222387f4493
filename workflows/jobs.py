"""Long work started from a page. It runs in a child process, so it outlives the tab and the page needs no torch."""

import os
import subprocess
import threading
from collections.abc import Callable
from typing import Any

import psutil
from filelock import FileLock

from db import corpora, jobs
from db.connection import database_path
from db.corpora import Corpus
from db.jobs import Job

from . import children, model_runs, studies
from .errors import USER_ERRORS

__all__ = ["Job"]

RUNS: dict[str, Callable[..., str]] = {"score": model_runs.score, "translate": model_runs.translate}
_STOPPED = "The job stopped unexpectedly, perhaps for lack of memory. Start it again to go on from where it was."


def start(corpus: Corpus, kind: str, /, **settings: Any) -> None:
    if any((job.state, job.kind, job.settings) == ("running", kind, settings) for job in of_corpus(corpus)):
        return
    job_id = jobs.add(corpus.id, kind, settings)
    process = subprocess.Popen(children.command("internal", "job", str(job_id)), stdin=subprocess.DEVNULL)
    jobs.set_process(job_id, process.pid)
    threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie


def score_study(study: studies.Study) -> None:
    """Score whatever the study shows that the corpus's scorers have not seen."""
    for settings in studies.scoring_left(study):
        start(studies.corpus_of(study), "score", **settings)


def run(job_id: int) -> None:
    """The child's side. Jobs take turns, since each uses every core, and give way to participants."""
    job = jobs.by_id(job_id)
    psutil.Process().nice(10 if os.name == "posix" else getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 0))
    try:
        with FileLock(f"{database_path()}-jobs"):
            message = RUNS[job.kind](
                corpora.by_id(job.corpus_id), lambda done, total: jobs.advance(job_id, done, total), **job.settings
            )
    except USER_ERRORS as error:
        jobs.end(job_id, "failed", str(error))
    else:
        jobs.end(job_id, "done", message)


def _process(job: Job) -> psutil.Process | None:
    try:
        process = psutil.Process(job.pid) if job.pid else None
        # The start time tells the job from a later process that got its pid.
        return (
            process
            if process and abs(process.create_time() - job.created_at) < 60 and process.status() != psutil.STATUS_ZOMBIE
            else None
        )
    except psutil.Error:
        return None


def of_corpus(corpus: Corpus) -> list[Job]:
    """Newest first."""
    for job in jobs.of_corpus(corpus.id):
        if job.state == "running" and job.pid and not _process(job):
            jobs.end(job.id, "failed", _STOPPED)
    return jobs.of_corpus(corpus.id)


def cancel(job: Job) -> None:
    jobs.end(job.id, "cancelled", "Cancelled. What was finished is kept.")
    if process := _process(job):
        process.terminate()
