"""Drawing a screen of results. What is clicked in it is kept by name, so that new answers do not change it."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import streamlit as st

from translab.pages.widgets.downloads import download
from translab.pages.widgets.sentences import SentencePanel
from translab.pages.widgets.tables import table
from translab.pages.widgets.text import say
from translab.reports.charts import SELECTION
from translab.reports.parts import Figure, Rows, Screen, Subset, Table
from translab.reports.publishing import Document
from translab.reports.scored_texts import ScoredTexts
from translab.reports.web import terms_html
from translab.studies.data import Data
from translab.workflows import corpora
from translab.workflows.studies import tables


class _Picked(NamedTuple):
    part: str  # its key
    name: tuple[str, ...]  # a mark's, or a cell's row and column


def _releases() -> Counter[str]:
    """A chart holds on to its selection, and would ignore the same click again. A new key lets go of it."""
    return st.session_state.setdefault("releases", Counter())


def _pick(picked: _Picked | None) -> None:
    earlier = st.session_state.get("picked")
    if earlier and (not picked or picked.part != earlier.part):
        _releases()[earlier.part] += 1
    st.session_state["picked"] = picked


def _figure(part: Figure, key: str) -> None:
    widget = f"{key} {_releases()[key]}"

    def clicked() -> None:
        selection = st.session_state[widget]["selection"]
        names = (
            [point["customdata"][0] for point in selection["points"] if point.get("customdata")]
            if part.interactive
            else [point["key"] for point in selection.get(SELECTION, [])]
        )
        if names:
            _pick(_Picked(key, (names[-1],)))

    if part.interactive:
        config = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "lasso2d", "toImage"]}
        st.plotly_chart(
            part.interactive, key=widget, on_select=clicked, selection_mode="points", config=config, alt=part.title
        )
    elif part.behind:
        st.vega_lite_chart(spec=part.chart, key=widget, on_select=clicked, width="stretch", alt=part.title)
    else:
        st.vega_lite_chart(spec=part.chart, width="stretch", alt=part.title)


def _part(part: Table | Figure, key: str) -> Subset | None:
    """Draws it, and returns what is picked in it, if that is still there."""
    picked: _Picked | None = st.session_state.get("picked")
    name = picked.name if picked and picked.part == key else ()
    if isinstance(part, Figure):
        _figure(part, key)
        return part.behind[name[0]]() if name and name[0] in part.behind else None

    def clicked() -> None:
        if cell := st.session_state[key].get("cell"):
            _pick(_Picked(key, tuple(cell)))

    table(part, key, name, clicked)
    return part.subset(*name) if name else None


def explain(terms: dict[str, str]) -> None:
    if terms:
        say("What the terms mean", "heading")
        st.html(f'<div class="tl-terms">{terms_html(terms)}</div>')


def offer_document(document: Callable[[], Document], owner: str) -> None:
    html, latex = (lambda: document().html()), (lambda: document().latex_zip())
    with st.container(horizontal=True):
        download("Report (HTML)", html, owner, "-report.html", mime="text/html", icon=":material/description:")
        label = "LaTeX tables, SVG and PDF figures (ZIP)"
        download(label, latex, owner, "-figures.zip", mime="application/zip", icon=":material/folder_zip:")


@dataclass(frozen=True)
class Canvas:
    owner: str = ""  # what its downloads are named after
    data: ScoredTexts | None = None  # needed only where marks have sentences behind them
    corpus: corpora.Corpus | None = None

    def draw(self, screen: Screen, place: str = "", with_terms: bool = True) -> None:
        """`place` tells it from other screens with parts of the same titles."""
        if screen.finding:
            say(screen.finding, "finding")
        # One container, so that a caution which comes or goes does not shift, and so reset, the charts below.
        with st.container(gap="xsmall"):
            for caution in screen.cautions:
                say(caution, "caution")
        subset, titles = None, Counter[str]()
        for part in screen.parts:
            titles[part.title] += 1
            key = hashlib.sha1(repr((self.owner, place, part.title, titles[part.title])).encode()).hexdigest()[:12]
            say(part.title, "heading")
            subset = _part(part, key) or subset
            hint = f" Click a {'cell' if isinstance(part, Table) else 'mark'} for its sentences."
            say(screen.note_of(part) + hint * bool(part.behind), "note")
        if screen.rows and screen.parts and len(screen.rows.frame):
            self._offer_rows("Rows behind this screen", screen.rows, screen.scope, place)
        if with_terms:
            explain(screen.terms)
        if subset:
            offer = partial(self._offer_rows, "These rows", subset.rows, f"{screen.scope} {subset.label}.", place)
            SentencePanel(self.data, self.corpus).draw(subset, partial(_pick, None), offer)

    def draw_with_downloads(self, screen: Screen, name: str) -> None:
        self.draw(screen, name)
        if screen.parts:
            offer_document(partial(Document, self.owner, [(name, screen)]), f"{self.owner} {name.lower()}")

    def _offer_rows(self, label: str, rows: Rows, scope: str, place: str) -> None:
        def content() -> bytes:
            data = self.data if isinstance(self.data, Data) else None
            return tables.as_file(tables.rows_frame(data, rows, scope), "csv")

        end = f"-{len(rows.frame)}-{rows.unit}s.csv"
        download(f"{label} (CSV)", content, self.owner, end, icon=":material/table:", key=f"{label} {place}")
