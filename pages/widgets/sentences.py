"""The sentences behind a mark or a cell, in a panel that stays in view."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape

import streamlit as st

from translab.engine.languages import direction
from translab.engine.phrases import counted
from translab.pages.widgets.text import say
from translab.reports.parts import NEUTRAL, Example, Subset
from translab.reports.scored_texts import SCORER_NAMES, ScoredTexts
from translab.reports.surprisal import split_marked, word_surprisals
from translab.workflows import corpora
from translab.workflows.studies import results

_PER_PAGE = 10
_DARKEST_BITS = 16


@dataclass(frozen=True)
class SentencePanel:
    data: ScoredTexts | None
    corpus: corpora.Corpus | None  # judgments from a file have none, and so no surprisal

    def draw(self, subset: Subset, close: Callable[[], None], offer_rows: Callable[[], None]) -> None:
        total, kind, page = len(subset.items()), None, 1
        with st.container(key="sentences"):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                say(f"{subset.label}: {counted(total, 'item')}", "heading")
                st.button("Close", "close the sentences", on_click=close, icon=":material/close:", type="tertiary")
            with st.container(horizontal=True, vertical_alignment="bottom"):
                if total and self.corpus and self.data and self.data.scorers:
                    kind = st.segmented_control(
                        "Shade by surprisal",
                        list(self.data.scorers),
                        default=next(iter(self.data.scorers)),
                        format_func=SCORER_NAMES.__getitem__,
                        key="shade",
                        help="The darker a word, the more it surprised the model. Point at one for its bits.",
                    )
                if total > _PER_PAGE:
                    pages = -(-total // _PER_PAGE)
                    page = st.number_input(f"Page (1 to {pages:,})", 1, pages, key=f"page {subset.label}", width=130)
            st.html(
                self._html(subset.examples((page - 1) * _PER_PAGE, _PER_PAGE), kind) or "<p>Nothing falls here.</p>"
            )
            if total:
                offer_rows()

    def _html(self, found: list[Example], kind: str | None) -> str:
        corpus = self.corpus
        pairs = [(example.source, candidate.text) for example in found for candidate in example.candidates]
        scores = results.surprisal_details(self.data, kind, pairs) if self.data and kind else {}
        source_side, target_side = (
            (f'lang="{escape(tag)}" dir="{direction(tag)}"' for tag in (corpus.source_lang, corpus.target_lang))
            if corpus
            else ('dir="auto"',) * 2
        )
        blocks = []
        for example in found:
            parts = [
                (
                    f'<div class="meta">{escape(example.label)}</div><p class="tl source" '
                    f"{source_side}>{escape(example.source)}</p>"
                )
            ]
            for system, text, note in example.candidates:
                score = scores.get((example.source, text))
                spans = word_surprisals(text, score["pieces"], score["log_probabilities"]) if score else []
                meta = " · ".join(
                    filter(None, (system, f"perplexity {score['perplexity']:.3g}" if score else "", note))
                )
                shaded = "".join(_shaded(part, bits) for part, bits in split_marked(text, spans))
                colour = self.data.colours.get(system, NEUTRAL) if self.data else NEUTRAL
                parts.append(
                    f'<div class="candidate" style="border-color:{colour}"><div '
                    f'class="meta">{escape(meta)}</div><p class="tl" {target_side}>{shaded}</p></div>'
                )
            blocks.append(f'<div class="tl-example">{"".join(parts)}</div>')
        return "".join(blocks)


def _shaded(text: str, bits: float) -> str:
    if not bits:
        return escape(text)
    return (
        f'<span title="{bits:.1f} bits" '
        f'style="background:rgba(230,159,0,{0.6 * min(1, bits / _DARKEST_BITS):.2f})">{escape(text)}</span>'
    )
