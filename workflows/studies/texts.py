"""Texts with their stored perplexities, for a study's results or a corpus's."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from translab.db import scores
from translab.db.corpora import System
from translab.engine.models.catalogue import untrained
from translab.engine.prompts import Instructions
from translab.reports.parts import colours_for
from translab.reports.scored_texts import SCORERS, ScoredTexts
from translab.workflows.studies import scorers


def distinct_texts(systems: Sequence[System], texts: pd.DataFrame) -> pd.DataFrame:
    order = {system.name: index for index, system in enumerate(systems)}
    frame = texts.drop_duplicates().sort_values(
        "system", key=lambda names: names.map(order), kind="stable", ignore_index=True
    )
    frame["human"] = frame["system"].isin([system.name for system in systems if system.human])
    return frame


def scored_texts(
    corpus_id: int,
    language: str,
    systems: Sequence[System],
    texts: pd.DataFrame,
    chosen: Mapping[str, scorers.StoredScorer],
    judged: Sequence[str] | None = None,
) -> ScoredTexts:
    """`texts` has the columns entry, source, system and text. `judged` names the systems under test, if not all are."""
    frame = distinct_texts(systems, texts)
    pairs = list(zip(frame["source"].tolist(), frame["text"].tolist(), strict=True))
    used = scorers.fullest(corpus_id, pairs, chosen)
    for kind in SCORERS:
        found = scores.perplexities(used[kind], pairs) if kind in used else {}
        frame[kind] = np.array([found.get(pair) for pair in pairs], dtype=float)
    models = {
        (system.made_with["model"] if system.made_with else system.name).casefold().split("/")[-1]
        for system in systems
        if judged is None or system.name in judged
    }
    return ScoredTexts(
        texts=frame,
        colours=colours_for(system.name for system in systems),
        scorers={kind: scorer.model for kind, scorer in used.items()},
        scorer_ids={kind: scorer.id for kind, scorer in used.items()},
        untrained_scorers=list(filter(None, (untrained(scorer.model, language) for scorer in used.values()))),
        scorer_prompts={
            kind: asked.described() for kind, one in used.items() if (asked := Instructions.of(scorers.prompt_of(one)))
        },
        judged_scorers=[kind for kind, scorer in used.items() if scorer.model.casefold().split("/")[-1] in models],
    )
