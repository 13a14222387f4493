"""Run a study: its links, its participants and its state."""

import segno
import streamlit as st

from engine.corpus.spreadsheets import to_csv
from pages.widgets import frame
from pages.widgets.job_list import job_list
from pages.widgets.pickers import go_to, pick_study
from pages.widgets.preview import preview
from pages.widgets.text import say
from workflows import access, jobs, results, studies, survey
from workflows.exports import DEMO_NOTICE

STATES = {
    "open": "Anyone with a link can take part.",
    "paused": "Nobody new is admitted; those under way may finish.",
    "closed": "The study has ended for everyone.",
}
EXPERTISE = {"From the questionnaire": None, "Experts": True, "Non-experts": False}


def personal_links(study: studies.Study) -> None:
    say("Personal links", "heading")
    st.caption("Each admits one person, from any device. They are shown only once, so download them.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("How many", 1, 10_000, 10, width=140)
        expert = EXPERTISE[st.selectbox("Their expertise", list(EXPERTISE), width=220)]
        if st.button("Make links"):
            st.session_state.setdefault(f"links {study.id}", {}).update(studies.personal_links(study, count, expert))
    if made := st.session_state.get(f"links {study.id}"):
        st.code(
            "\n".join(f"{label}  {link}" for label, link in made.items()),
            language=None,
            height=min(220, 56 + 22 * len(made)),
        )
        st.download_button(
            "Download the links", to_csv(["label", "link"], made.items()), "links.csv", on_click="ignore"
        )


def share(study: studies.Study) -> None:
    spec, link = studies.spec_of(study), studies.link(study)
    if access.is_local():
        say(
            (
                "These links work only on this computer. To reach other people, "
                "serve Translab at a public address and set TRANSLAB_PUBLIC_URL."
            ),
            "info",
        )
    if spec.access == "prolific":
        say("Study URL for Prolific", "heading")
        st.code(link, language=None, wrap_lines=True)
        return
    if spec.access == "open":
        address, code = st.columns([3, 1])
        with address:
            say("Open link", "heading")
            st.code(link, language=None, wrap_lines=True)
            st.caption("Add `&as=expert` or `&as=non-expert` to set people's expertise by the link that they get.")
            st.link_button("Open the survey", link, icon=":material/open_in_new:")
        code.image(segno.make(link).png_data_uri(scale=8, border=3), width=190, caption="QR code of the link")
    personal_links(study)


def people(study: studies.Study) -> None:
    listed = results.participant_list(study)
    if not listed:
        say("Nobody has started yet.", "info")
        return
    st.dataframe(
        [{name.replace("_", " ").capitalize(): value for name, value in person.items()} for person in listed],
        hide_index=True,
        placeholder="",
    )
    st.caption(
        "Flags exclude nobody by themselves. “Replaced” people left their place idle, "
        "and it went to someone else; their answers are kept but left out by default."
    )
    excluded = {person["participant"]: person["status"] == "excluded" for person in listed}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        who = st.selectbox("Participant", list(excluded), key=f"who {study.id}", width=140)
        reason = None if excluded[who] else st.text_input("Reason", key=f"reason {study.id}", width=320)
        change = st.button("Include again" if excluded[who] else "Exclude")
    if change:
        with frame.errors_as_messages():
            studies.exclude(study, who, reason)
            st.rerun()


def settings(study: studies.Study) -> None:
    spec = studies.spec_of(study)
    with frame.errors_as_messages(), st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("More places", 1, 10_000, spec.group_size * len(spec.conditions), width=240)
        if st.button("Add places"):
            larger = studies.add_places(study, count)
            jobs.score_study(larger)
            frame.flash(f"The study now has {studies.spec_of(larger).places:,} places.")
            st.rerun()
    with frame.errors_as_messages(), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of a copy", f"{study.name} (copy)", width=240)
        if st.button("Clone"):
            frame.flash(f"The copy, {studies.clone(study, name).name}, is open.")
            go_to("studies", study=name.strip())
    with st.container(horizontal=True):
        st.download_button("Study file", spec.to_toml(), "study.toml", on_click="ignore", icon=":material/download:")
        with st.popover("Delete", icon=":material/delete:"):
            st.write("This erases the study and all its answers for good.")
            if st.button("Delete the study", type="primary"):
                studies.delete(study)
                st.rerun()
    st.caption(
        "A launched study's design cannot change, so that answers keep their meaning. To change it, "
        "edit the study file and start a new study from that."
    )
    st.code(spec.to_toml(), language="toml", height=360)


def previewed(study: studies.Study) -> None:
    preview(studies.spec_of(study), studies.corpus_of(study), lambda condition: survey.preview_study(study, condition))


frame.researcher_page("Studies")
study = pick_study()
progress = results.progress(study)
if study.demo:
    say(DEMO_NOTICE, "info")
say(
    f"{study.state.capitalize()}. {STATES[study.state]} {progress['finished']:,} of {progress['places']:,} places "
    "are finished."
)
with st.container(horizontal=True):
    if st.button("Results", type="primary", icon=":material/monitoring:"):
        go_to("results", study=study.name)
    for state, label, icon in (
        ("open", "Open", "play_arrow"),
        ("paused", "Pause", "pause"),
        ("closed", "Close", "stop"),
    ):
        if state != study.state and st.button(label, icon=f":material/{icon}:"):
            studies.set_state(study, state)
            st.rerun()
job_list(studies.corpus_of(study), show_last=False)
views = {"Share": share, "Participants": people, "Preview": previewed, "Settings": settings}
for tab, view in zip(st.tabs(list(views), key="study tab", on_change="rerun"), views.values(), strict=True):
    if tab.open:
        with tab:
            view(study)
frame.rerun_on_change(lambda: studies.refreshed(study), study)
