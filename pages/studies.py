"""Run a study: its links, its participants and its state."""

from functools import partial

import segno
import streamlit as st

from translab.corpus.spreadsheets import to_csv
from translab.engine.phrases import counted
from translab.pages.widgets import frame
from translab.pages.widgets.actions import Done, action, turn
from translab.pages.widgets.deleting import delete_study
from translab.pages.widgets.downloads import download
from translab.pages.widgets.forms import Form
from translab.pages.widgets.job_list import job_list
from translab.pages.widgets.pickers import go_to, pick_study
from translab.pages.widgets.preview import preview
from translab.pages.widgets.text import say
from translab.workflows import jobs, studies
from translab.workflows.server import access
from translab.workflows.studies import readiness, results, survey_setup
from translab.workflows.studies.exports import DEMO_NOTICE

STATES = {
    "open": "New participants are admitted.",
    "preparing": "It opens by itself once {}.",
    "paused": "Nobody new is admitted; those who have consented may finish.",
    "closed": "The study has ended for everyone.",
}
EXPERTISE = {"From the questionnaire": None, "Experts": True, "Non-experts": False}


def personal_links(study: studies.Study) -> None:
    say("Personal links", "heading")
    st.caption("Each admits one person, from any device. They are shown only once, so download them.")
    made = st.session_state.setdefault(f"links {study.id}", [])

    def make() -> str:
        links = studies.personal_links(study, count, EXPERTISE[expertise])
        made.extend((label, link, expertise.lower()) for label, link in links.items())
        return f"Made {counted(count, 'link')}."

    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("How many", 1, 10_000, 10, width=140)
        expertise = st.selectbox("Their expertise", list(EXPERTISE), width=220)
        action("Make links", f"links {study.id}", make)
    if made:
        st.code(
            "\n".join(f"{label}  {link}  ({expertise})" for label, link, expertise in made),
            language=None,
            height=min(220, 56 + 22 * len(made)),
        )
        download("Download the links", to_csv(["label", "link", "expertise"], made), study.name, "-links.csv")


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
        column_config={"Flags": st.column_config.Column(width="medium")} if results.flagged(listed) else None,
    )
    st.caption(
        "Flags exclude nobody by themselves. The place of a “replaced” person went to someone else while they "
        "were idle or excluded; their answers are kept but left out by default."
    )
    excluding(study, listed)
    if excluded := [person["participant"] for person in listed if person["status"] == "excluded"]:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            key = f"include {study.id}"
            who = st.multiselect("Excluded participants", excluded, key=f"who {turn(key)}", width=320)
            action("Include again", key, partial(results.exclude, study, who, None))


def excluding(study: studies.Study, listed: list[results.ListedParticipant]) -> None:
    form, flagged = Form(f"exclude {study.id}"), results.flagged(listed)
    options = [person["participant"] for person in listed if person["status"] != "excluded"]

    def exclude() -> str:
        outcome = results.exclude(study, who, reason)
        form.clear()
        return outcome

    with st.container(horizontal=True, vertical_alignment="bottom"):
        who = form(st.multiselect, "Participants to exclude", [], options=options, width=320)
        reason = form(st.text_input, "Reason", "", width=280)
        action("Exclude", f"exclude {study.id}", exclude)
        if flagged:
            add = partial(form.fill, "Participants to exclude", list(dict.fromkeys(who + flagged)))
            st.button("Select all flagged", type="tertiary", on_click=add)


def settings(study: studies.Study) -> None:
    spec, form = studies.spec_of(study), Form(f"settings {study.id}")

    def add_places() -> str:
        larger = studies.add_places(study, count)
        jobs.prepare_study(larger)
        return f"“{study.name}” now has {studies.spec_of(larger).places:,} places."

    def clone() -> Done:
        copy = studies.clone(study, name)
        jobs.prepare_study(copy)
        form.clear()
        return Done(f"The copy, {copy.name}, is {studies.shown_state(copy)}.", "studies", {"study": copy.name})

    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = spec.group_size * len(spec.conditions)
        count = form.number("More places", usual, 1, 10_000, width=240)
        action("Add places", f"add places {study.id} {spec.places}", add_places)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = form(st.text_input, "Name of a copy", f"{study.name[:90]} (copy)", width=240)
        action("Clone", f"clone {study.id}", clone)
    with st.container(horizontal=True):
        download("Study file", spec.to_toml(), spec.name, ".toml", icon=":material/download:")
        delete_study(study)
    st.caption(
        "A launched study's design cannot change, so that answers keep their meaning. To change it, "
        "edit the study file and start a new study from that."
    )
    st.code(spec.to_toml(), language="toml", height=360)


def previewed(study: studies.Study) -> None:
    preview(studies.spec_of(study), partial(survey_setup.preview_study, study))


def set_state(study: studies.Study, state: str) -> str:
    studies.set_state(study, state)
    return f"“{study.name}” is now {studies.shown_state(studies.current(study))}."


def prepare() -> str:
    jobs.prepare_waiting_studies()
    return "The study is being prepared."


frame.researcher_page("Studies")
study = pick_study()
progress, shown = results.progress(study), studies.shown_state(study)
meaning = STATES[shown].format(readiness.awaited(study))
if study.demo:
    say(DEMO_NOTICE, "info")
say(f"{shown.capitalize()}. {meaning} {progress['finished']:,} of {progress['places']:,} places are finished.")
with st.container(horizontal=True):
    if st.button("Results", type="primary", icon=":material/monitoring:"):
        go_to("results", study=study.name)
    for state, label, icon in (
        ("open", "Open", "play_arrow"),
        ("paused", "Pause", "pause"),
        ("closed", "Close", "stop"),
    ):
        if state != study.state:
            action(label, f"{state} {study.id}", partial(set_state, study, state), icon=f":material/{icon}:")
    if shown == "preparing" and not jobs.is_preparing(study.corpus_id):
        action("Prepare it now", f"prepare {study.id}", prepare, icon=":material/functions:")
job_list(studies.corpus_of(study), jobs.PREPARING, show_last=False)
views = {"Share": share, "Participants": people, "Preview": previewed, "Settings": settings}
frame.tabs(views, "study tab", study)
frame.rerun_on_change(lambda: studies.refreshed(study), study)
