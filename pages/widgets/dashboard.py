"""The results of a study or of a file: filters, screens and downloads."""

import threading
from functools import cache
from importlib import import_module
from pathlib import PurePath

import streamlit as st

from translab.pages.widgets import written_texts
from translab.pages.widgets.frame import errors_as_messages
from translab.pages.widgets.metric_buttons import metric_buttons
from translab.pages.widgets.result_downloads import downloads
from translab.pages.widgets.result_filters import filters
from translab.pages.widgets.screens import Canvas, explain
from translab.pages.widgets.text import as_label, say
from translab.studies import screens
from translab.studies.data import Data, Filter
from translab.workflows import studies
from translab.workflows.studies.exports import Subject

_REPLAY = "Replay"


def _views(data: Data, name: str, chosen: Filter) -> list[screens.View]:
    """Kept until the data or a filter changes, so that a click recomputes nothing."""
    kept: tuple[Data, Filter, dict[str, list[screens.View]]] | None = st.session_state.get("screens")
    if not kept or kept[0] is not data or kept[1] != chosen:
        kept = st.session_state["screens"] = (data, chosen, {})
    if name not in kept[2]:
        kept[2][name] = list(screens.views(data, name, chosen))
    return kept[2][name]


def _draw(canvas: Canvas, name: str, views: list[screens.View]) -> None:
    terms: dict[str, str] = {}
    for view, following in zip(views, [*views[1:], None], strict=True):
        place = repr((name, view.condition, view.group))
        if view.group is None:
            if view.condition:
                say(f"Condition: {view.condition}", "section")
            canvas.draw(view.screen(), place, with_terms=False)
            terms |= view.screen().terms
            if following and following.group:
                say("Each group's own screen", "heading")
            continue
        folder = st.expander(f"{name} for {as_label(view.group)}", key=f"open {place}", on_change="rerun")
        if folder.open:
            with folder:
                canvas.draw(view.screen(), place, with_terms=False)
                terms |= view.screen().terms
    explain(terms)


@cache
def _load_ahead() -> None:
    """Some tabs need this, and it takes longer to import than they take to draw."""
    threading.Thread(target=import_module, args=("scipy.stats",), daemon=True).start()


def dashboard(subject: Subject) -> None:
    with st.container():
        for notice in subject.notices:
            say(notice, "info")
    corpus = studies.corpus_of(subject.study) if subject.study else None
    owner = subject.title if subject.design else PurePath(subject.title).stem
    chosen, names = filters(subject.data, owner), list(screens.tabs(subject.data))
    study, own = subject.study, subject.data.kind.analysis()
    if study and own.writes:
        names.insert(names.index(next(reversed(list(own.tabs)))), _REPLAY)
    *tabs, export = st.tabs([*names, "Export"], key="tab", bind="query-params")
    for name, tab in zip(names, tabs, strict=True):
        if tab.open:
            with tab, errors_as_messages():
                if study and name == _REPLAY:
                    written_texts.replay(study, subject.data.filtered(chosen))
                    continue
                _draw(Canvas(owner, subject.data, corpus), name, _views(subject.data, name, chosen))
                if name == screens.QUALITY and corpus:
                    metric_buttons(corpus)
                if study and (offer := screens.tabs(subject.data)[name].offers):
                    written_texts.OFFERS[offer](study, subject.data)
    if export.open:
        with export:
            downloads(subject, chosen, owner)
    _load_ahead()
