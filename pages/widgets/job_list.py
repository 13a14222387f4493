"""A corpus's running jobs, with their progress, and how the last one ended."""

import streamlit as st

from workflows import corpora, jobs

from .frame import is_researcher
from .text import say


def _running(corpus: corpora.Corpus) -> list[jobs.Job]:
    return [job for job in jobs.of_corpus(corpus) if job.state == "running"]


def job_list(corpus: corpora.Corpus, show_last: bool = True) -> None:
    running = [job.id for job in _running(corpus)]

    @st.fragment(run_every=1)
    def progress() -> None:
        current = _running(corpus)
        if not is_researcher() or [job.id for job in current] != running:
            st.rerun()
        for job in reversed(current):
            state = (
                f"{job.done:,} of {job.total:,}"
                if job.total
                else "loading the model"
                if job is current[-1]
                else "waiting"
            )
            with st.container(horizontal=True, vertical_alignment="center"):
                say(f"{'Scoring' if job.kind == 'score' else 'Translating'} with {job.settings['model']}: {state}")
                if st.button("Cancel", key=f"cancel {job.id}", type="tertiary"):
                    jobs.cancel(job)
                    st.rerun()
            st.progress(job.done / job.total if job.total else 0)

    with st.container():
        if running:
            progress()
        ended = [job for job in jobs.of_corpus(corpus) if job.state != "running"]
        for job in ended[:2]:
            if show_last or (job is ended[0] and job.state == "failed"):
                say(job.message, "success" if job.state == "done" else "error" if job.state == "failed" else "info")
