"""Every study's progress at a glance, and the way in for a newcomer."""

import time

import streamlit as st

from engine.analysis.screens.parts import fixed
from pages.widgets import frame
from pages.widgets.pickers import go_to
from pages.widgets.text import say
from workflows import corpora, demo, results, studies
from workflows.exports import DEMO_NOTICE


def version() -> object:
    # People stop being active without anything being written.
    return studies.all_studies(), time.time() // 30


def welcome() -> None:
    say("Find out whether people can tell human from machine translation, and which they prefer.", "finding")
    first, second, third = st.columns(3, border=True)
    with first:
        st.subheader("See it working", anchor=False)
        st.write("Two surveys to take, and dashboards filled with simulated answers. Nothing is downloaded.")
        if st.button("Load the demo", type="primary", icon=":material/play_arrow:"):
            with st.spinner("Setting the demo up…"):
                demo.add()
            st.rerun()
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
        kind = "Identification" if studies.spec_of(study).kind == "identify" else "Best-worst"
        say(f"{kind} · {study.source_lang} to {study.target_lang} · {study.state}", "note")
        st.progress(
            min(1.0, progress["finished"] / progress["places"]),
            f"{progress['finished']:,} of {progress['places']:,} places finished",
        )
        with st.container(horizontal=True):
            st.metric("Active now", progress["active"], width=130)
            st.metric("Judgments", f"{progress['judgments']:,}", width=130)
            st.metric(
                "Completion",
                f"{progress['finished'] / progress['started']:.0%}" if progress["started"] else "–",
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
if not everything:
    welcome()
for study in everything:
    if not study.demo:
        card(study)
if demo.exists():
    say(DEMO_NOTICE, "info")
    for study in everything:
        if study.demo:
            card(study)
    with st.popover("Remove the demo", icon=":material/delete:"):
        st.write("This deletes the demo's corpus and every study of it. Nothing else is touched.")
        if st.button("Remove it", type="primary"):
            demo.remove()
            st.rerun()
elif everything and st.button("Load the demo", type="tertiary", icon=":material/play_arrow:"):
    demo.add()
    st.rerun()
if everything:
    st.caption(
        "Active: answered in the last two minutes. Completion: the share of those who started that finished. "
        "Seconds per item is a median."
    )
frame.rerun_on_change(version, drawn)
