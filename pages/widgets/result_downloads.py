"""A dashboard's Export tab."""

from functools import partial

import streamlit as st

from translab.corpus.spreadsheets import WRITERS
from translab.engine.phrases import counted
from translab.pages.widgets.downloads import APOSTROPHES, download
from translab.pages.widgets.screens import offer_document
from translab.pages.widgets.text import say
from translab.studies.data import Filter
from translab.workflows import studies
from translab.workflows.studies import packages
from translab.workflows.studies.exports import Subject


def _data(subject: Subject, chosen: Filter, owner: str) -> None:
    shown, stored = len(subject.data.filtered(chosen).judgments), len(subject.data.judgments)
    options = ["Those that the screens show", "Everyone's, unfiltered"]
    kind = subject.data.kind
    sizes = [counted(shown, kind.unit), f"{counted(stored, kind.unit)}; the column “included” marks those that count"]
    wanted = chosen if st.radio("Rows", options, captions=sizes, horizontal=True, key="rows") == options[0] else None
    ending = st.segmented_control("Format", list(WRITERS), default="csv", required=True, format_func=str.upper)
    is_prolific = bool(subject.study and studies.spec_of(subject.study).access == "prolific")
    ids = is_prolific and st.checkbox("Add Prolific ids, which identify people")
    with st.container(horizontal=True):
        for unit in ("judgment", "participant"):
            content = partial(subject.table, unit, wanted, ending, ids)
            name = kind.unit if unit == "judgment" else unit
            download(f"{name.capitalize()}s", content, owner, f"-{name}s.{ending}", icon=":material/table:")
        if subject.study and kind.event:
            # A key log can have more rows than a spreadsheet, and a download cannot report that.
            own = "csv" if ending == "xlsx" else ending
            download(
                "Events", partial(subject.event_table, wanted, own), owner, f"-events.{own}", icon=":material/table:"
            )
    st.caption(APOSTROPHES)


def _package(subject: Subject, study: studies.Study) -> None:
    st.caption(
        "For reviewers and repositories: the study file, the stimuli, anonymous judgments, a codebook, the report and "
        "an R script. It holds the whole study, whatever the filters above, and no Prolific id or link."
    )
    if not subject.data.judgments["included"].any():
        say("A package needs answers, and none count yet.", "info")
        return
    if study.state != "closed":
        say(
            "The study is not closed. Keep its stimuli from participants, since they could give answers away.",
            "caution",
        )
    written = "the translations, the key log" if subject.data.kind.analysis().writes else "comments"
    content = partial(
        packages.build, study, st.checkbox(f"Add {written} and other free text, which may identify people")
    )
    download("Package (ZIP)", content, study.name, "-package.zip", mime="application/zip", icon=":material/package_2:")


def downloads(subject: Subject, chosen: Filter, owner: str) -> None:
    say("Report", "heading")
    say(f"Both follow the filters above. {subject.data.filtered(chosen).scope}", "note")
    offer_document(partial(subject.document, chosen), owner)
    st.caption("The ZIP has a file for each table and figure, and a `main.tex` that compiles them all with LuaLaTeX.")
    say("Data", "heading")
    _data(subject, chosen, owner)
    if subject.study:
        say("Package", "heading")
        _package(subject, subject.study)
    say("Methods", "heading")
    say(subject.methods(chosen))
