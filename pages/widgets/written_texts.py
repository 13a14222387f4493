"""For a dashboard of participants' own translations: replays, a simulated user, and passing them on."""

from dataclasses import replace
from functools import partial

import streamlit as st

from translab.engine.languages import text_attributes
from translab.engine.phrases import counted, shortened
from translab.pages.components import mount
from translab.pages.widgets.actions import Done, action
from translab.pages.widgets.job_list import job_list, start_job
from translab.pages.widgets.pickers import go_to
from translab.pages.widgets.screens import Canvas
from translab.pages.widgets.text import say
from translab.reports.parts import NO_ANSWERS
from translab.studies.data import Data
from translab.workflows import corpora, jobs, studies
from translab.workflows.jobs.settings import SimulateStudySettings
from translab.workflows.studies import passing_on, summaries


def replay(study: studies.Study, data: Data) -> None:
    if (frame := data.judgments).empty:
        say(NO_ANSWERS, "finding")
        return
    first, second = st.columns([1, 4])
    person = first.selectbox("Participant", list(frame["participant"].unique()), key="participant", bind="query-params")
    own = {row["entry"]: row for row in frame[frame["participant"] == person].to_dict("records")}
    # The labels are the same for everyone, so that the choice stays while people are compared.
    entry = second.selectbox(
        "Sentence",
        list(own),
        format_func=lambda entry: f"Entry {entry}: {shortened(own[entry]['source'], 90)}",
        key="sentence",
        bind="query-params",
    )
    row = own[entry]
    found = summaries.replay(study, person, row["position"])
    say(found.screen.finding + " This typing is simulated." * bool(row["simulated"]), "finding")
    if found.moments:
        version = f"{study.id} {person} {entry} {len(found.moments)}"
        languages = text_attributes(study.source_lang, study.target_lang)
        mount(
            "player",
            "player",
            {"moments": found.moments, "source": row["source"], "languages": languages, "version": version},
        )
    Canvas(study.name).draw(replace(found.screen, finding=""), "replay")


def simulation(study: studies.Study, data: Data) -> None:
    corpus = studies.corpus_of(study)
    if data.judgments["simulated_keystrokes"].isna().any():
        work = partial(start_job, corpus, SimulateStudySettings(study=study.id))
        action(
            "Run the simulated user", f"simulate study {study.id}", work, type="primary", icon=":material/smart_toy:"
        )
    job_list(corpus, [SimulateStudySettings.job_type], show_last=False, key="jobs-simulated")


def _follow_up(study: studies.Study, corpus: corpora.Corpus, kind: str) -> Done:
    later = passing_on.follow_up(study, corpus, kind)
    jobs.prepare_study(later)
    return Done(f"“{later.name}” is {studies.shown_state(later)}. Share its link.", "studies", {"study": later.name})


def passing(study: studies.Study, data: Data) -> None:
    def make() -> str:
        return f"The translations are in the corpus “{passing_on.make_corpus(study).name}”."

    say("Have the translations judged", "heading")
    made = passing_on.corpora_of(study)
    st.caption(
        "The corpus takes the translations that count now, labelled by mode, and names nobody. "
        "A later withdrawal does not reach it, as the consent says."
    )
    action(
        "Make a newer corpus" if made else "Make the translations a corpus",
        f"pass on {study.id}",
        make,
        "Making the corpus…",
        type="secondary" if made else "primary",
        icon=":material/library_add:",
        disabled=not data.judgments["included"].any(),
    )
    for corpus in made[:1]:
        say(f"“{corpus.name}” has {counted(corpus.size, 'entry')}.")
        with st.container(horizontal=True):
            for kind, label in passing_on.follow_up_kinds().items():
                work = partial(_follow_up, study, corpus, kind)
                action(label, f"follow up {corpus.id} {kind}", work, "Launching…", icon=":material/rocket_launch:")
            if st.button("Go to its perplexities", icon=":material/functions:"):
                st.session_state["corpus tab"] = "Perplexity"
                go_to("corpora", corpus=corpus.name)


OFFERS = {"simulation": simulation, "passing on": passing}
