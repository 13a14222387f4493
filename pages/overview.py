"""Every study's progress at a glance, and the way in for a newcomer."""

import time
from typing import Literal

import streamlit as st

from translab.pages.widgets import frame
from translab.pages.widgets.actions import action
from translab.pages.widgets.deleting import remove_demo
from translab.pages.widgets.pickers import go_to
from translab.pages.widgets.text import say
from translab.reports.rounding import fixed
from translab.studies.kinds import kind_of
from translab.workflows import corpora, demo, studies
from translab.workflows.server import leftovers
from translab.workflows.studies import results
from translab.workflows.studies.exports import DEMO_NOTICE


def version() -> object:
    # People stop being active without anything being written.
    return studies.all_studies(), leftovers.erasure_is_pending(), time.time() // 30


def load_demo(kind: Literal["primary", "tertiary"]) -> None:
    def work() -> str:
        demo.add()
        return "Loaded the demo."

    action("Load the demo", "load demo", work, "Setting the demo up…", type=kind, icon=":material/play_arrow:")


def welcome() -> None:
    say(
        "Can people tell human from machine translation? Which do they prefer? Does a model make them faster?",
        "finding",
    )
    first, second, third = st.columns(3, border=True)
    with first:
        st.subheader("See it working", anchor=False)
        st.write("Surveys to take, and dashboards filled with simulated answers. Nothing is downloaded.")
        load_demo("primary")
    with second:
        st.subheader("Run your own study", anchor=False)
        st.write("Bring sources, a human translation and some systems' output, as a table or as text files.")
        if corpora.all_corpora():
            st.page_link("pages/new_study.py", label="Create a study", icon=":material/add_circle:")
        else:
            st.page_link("pages/corpora.py", label="Import a corpus", icon=":material/upload:")
    with third:
        st.subheader("Translate with a model", anchor=False)
        st.write("Correct one word of a translation, and watch the rest be rewritten around it.")
        st.page_link("pages/playground.py", label="Open the playground", icon=":material/edit_note:")


def card(study: studies.Study) -> None:
    progress = results.progress(study)
    with st.container(border=True):
        say(study.name, "finding")
        kind = kind_of(studies.spec_of(study)).label
        say(f"{kind} · {study.source_lang} to {study.target_lang} · {studies.shown_state(study)}", "note")
        st.progress(
            progress["finished"] / progress["places"],
            f"{progress['finished']:,} of {progress['places']:,} places finished",
        )
        with st.container(horizontal=True):
            st.metric("Active now", progress["active"], width=130)
            st.metric(f"{kind_of(studies.spec_of(study)).unit.capitalize()}s", f"{progress['judgments']:,}", width=130)
            st.metric(
                "Completion",
                f"{fixed(100 * progress['finished'] / progress['started'], 0)}%" if progress["started"] else "–",
                width=130,
            )
            st.metric("Seconds per item", fixed(progress["seconds_per_item"]), width=130)
            st.metric("Flagged", progress["flagged"], width=130)
        with st.container(horizontal=True):
            if st.button("Results", key=f"results {study.id}", type="primary", icon=":material/monitoring:"):
                go_to("results", study=study.name)
            if st.button("Manage", key=f"manage {study.id}", icon=":material/tune:"):
                go_to("studies", study=study.name)
            if studies.spec_of(study).access == "open":
                st.link_button("Take the survey", studies.link(study), icon=":material/open_in_new:")


frame.researcher_page("Overview")
drawn, everything = version(), studies.all_studies()
with frame.errors_as_messages():
    for obstacle in leftovers.clear() if leftovers.erasure_is_pending() else []:
        say(f"An erasure is not complete yet. {obstacle} It then finishes by itself.", "caution")
if not everything:
    welcome()
for study in everything:
    if not study.demo:
        card(study)
if demo_corpus := demo.corpus():
    say(DEMO_NOTICE, "info")
    for study in everything:
        if study.demo:
            card(study)
    remove_demo(demo_corpus, "Remove the demo")
elif everything:
    load_demo("tertiary")
if everything:
    st.caption(
        "Active: at work in the last two minutes. Completion: the share of those who started that finished. "
        "Seconds per item is a median."
    )
frame.rerun_on_change(version, drawn)
