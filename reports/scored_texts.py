"""Texts with their perplexities, and what is known of the models that gave them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

SCORERS = ("ppl_nmt", "ppl_llm")
SCORER_NAMES = {kind: kind.upper() for kind in SCORERS}


@dataclass(frozen=True, kw_only=True)
class ScoredTexts:
    texts: pd.DataFrame  # entry, source, system, human, text, ppl_nmt, ppl_llm
    colours: dict[str, str]
    scorers: dict[str, str] = field(default_factory=dict)  # the model behind each kind of perplexity
    scorer_ids: dict[str, int] = field(default_factory=dict)
    judged_scorers: Sequence[str] = ()  # kinds whose model is also one of the systems
    untrained_scorers: Sequence[str] = ()  # a caution for each that was not trained for the language
    scorer_prompts: dict[str, str] = field(default_factory=dict)  # described, by kind
    written: pd.DataFrame | None = None  # the texts of a study's participants, with `translator` and `block`

    def scorer_name(self, kind: str) -> str:
        return SCORER_NAMES[kind] + (f" ({self.scorers[kind]})" if kind in self.scorers else "")
