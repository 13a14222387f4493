"""Buttons for the automatic scores that a corpus still lacks."""

from functools import partial

import streamlit as st

from translab.pages.widgets.actions import action
from translab.pages.widgets.job_list import start_job
from translab.records import QualityScores
from translab.workflows import corpora
from translab.workflows.corpora import comet, measures
from translab.workflows.jobs.settings import CometSettings, EvaluateSettings


def metric_buttons(corpus: corpora.Corpus) -> list[QualityScores]:
    """Returns the scores that it has."""
    measures.sides(corpus)
    buttons = (EvaluateSettings(), "Compute BLEU, chrF2 and TER"), (CometSettings(), "Compute COMET")
    stored = {settings.job_type: measures.stored_scores(corpus, settings) for settings, _ in buttons}
    with st.container(horizontal=True):
        for settings, label in buttons:
            if not stored[job_type := settings.job_type]:
                work, missing = partial(start_job, corpus, settings), job_type == "comet" and not comet.program()
                action(label, f"{job_type} {corpus.id}", work, icon=":material/functions:", disabled=missing)
    if not stored["comet"] and not comet.program():
        st.caption(
            "COMET needs your own `comet-score` program, on `PATH` or named by `TRANSLAB_COMET`. "
            "Install it with Python 3.12 or older and `setuptools<82`."
        )
    return list(filter(None, stored.values()))
