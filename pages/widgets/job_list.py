"""A corpus's running jobs, with their progress, and how the last ones ended."""

import time
from collections.abc import Collection
from functools import partial
from typing import Any

import streamlit as st

from translab.pages.widgets.actions import action
from translab.pages.widgets.frame import is_researcher, redraw
from translab.pages.widgets.text import say
from translab.workflows import corpora, jobs
from translab.workflows.jobs.settings import JobSettings

_RECENT_SECONDS = 24 * 3600
_MOST_FAILED = 8


def _state(job: jobs.Job, first: bool) -> str:
    if not job.total:
        return "starting" if first else "waiting"
    left = job.seconds_left
    time_left = (
        ""
        if left is None
        else f"{left:.0f} s"
        if left < 90
        else f"{left / 60:.0f} min"
        if left < 7200
        else f"{left / 3600:.1f} h"
    )
    return f"{job.done:,} of {job.total:,}" + (time_left and f", about {time_left} left")


def start_job(corpus: corpora.Corpus, settings: JobSettings[Any]) -> str:
    jobs.start(corpus, settings)
    return f"Started: {settings.doing}."


def _cancel(job: jobs.Job) -> str:
    jobs.cancel(job)
    return f"Stopped: {jobs.title(job)}."


def _resume(job: jobs.Job) -> str:
    jobs.resume(job)
    return f"Resumed: {jobs.title(job)}."


def job_list(corpus: corpora.Corpus, job_types: Collection[str], show_last: bool = True, key: str = "jobs") -> None:
    def listed(running: bool) -> list[jobs.Job]:
        return [job for job in jobs.of_corpus(corpus) if job.kind in job_types and (job.state == "running") == running]

    def is_superseded(job: jobs.Job) -> bool:
        later = (other for other in jobs.of_corpus(corpus) if other.launched_at > job.launched_at)
        return any((other.kind, other.settings) == (job.kind, job.settings) for other in later)

    drawn = [job.id for job in listed(running=True)]

    @st.fragment(run_every=1)
    def progress() -> None:
        current = listed(running=True)
        if not is_researcher():
            st.rerun()
        if [job.id for job in current] != drawn:
            redraw()
        for job in reversed(current):
            with st.container(horizontal=True, vertical_alignment="center"):
                say(f"{jobs.title(job)}: {_state(job, job is current[-1])}")
                action("Cancel", f"cancel {job.id}", partial(_cancel, job), type="tertiary")
            st.progress(job.done / job.total if job.total else 0)

    with st.container(key=key):
        if drawn:
            progress()
        ended = [job for job in listed(running=False) if job.launched_at > time.time() - _RECENT_SECONDS]
        stopped = [job for job in ended[2:] if job.state == "failed" and not is_superseded(job)]
        for job in ended[:2] + stopped[:_MOST_FAILED]:
            if job.state == "done" and show_last and job is ended[0]:
                say(job.message, "success")
            elif job.state != "done" and not is_superseded(job):
                with st.container(horizontal=True, vertical_alignment="center"):
                    say(f"{jobs.title(job)}: {job.message}", "error" if job.state == "failed" else "info")
                    action("Resume the job", f"resume {job.id}", partial(_resume, job), type="tertiary")
