"""Choosing whose perplexities a study's results show."""

import streamlit as st

from translab.pages.widgets.actions import action_on
from translab.workflows import jobs, studies
from translab.workflows.studies import results, scorers


def _choice(study: studies.Study, kind: str, named: dict[str, scorers.StoredScorer], shown_id: int) -> None:
    shown = chosen = next(name for name, scorer in named.items() if scorer.id == shown_id)

    def changed(key: str) -> bool:
        nonlocal chosen
        hint = "For this study's results, reports and exports. What participants see does not change."
        chosen = st.selectbox(
            f"{kind.upper()} scorer", list(named), list(named).index(shown), key=key, help=hint, width=360
        )
        return chosen != shown

    def choose() -> str:
        scorers.choose(study, chosen, kind)
        jobs.prepare_study(study)
        return f"The results now use {chosen} as {kind.upper()}."

    action_on(changed, f"scorer {study.id} {kind} {shown_id}", choose)


def scorer_choice(study: studies.Study) -> None:
    """Only where the corpus has more than one of a kind."""
    known = scorers.choices(study.corpus_id)
    with st.container(horizontal=True):
        for kind, shown_id in results.study_data(study).scorer_ids.items():
            if len(known.get(kind, ())) > 1:
                _choice(study, kind, known[kind], shown_id)
