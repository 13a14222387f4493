"""Perplexity histograms: the human translation against each system."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from translab.engine.phrases import counted
from translab.reports.histograms import Panel, printed, zoomable
from translab.reports.inference import Floats
from translab.reports.parts import NEUTRAL, Candidate, Example, Figure, Rows, Screen, Subset, Table, colour_of, fixed
from translab.reports.scored_texts import SCORER_NAMES, ScoredTexts

_MOST_BINS = 44
_QUARTILES = {"Lower quartile": 0.25, "Median": 0.5, "Upper quartile": 0.75}
TERMS = {
    "Perplexity": "How surprised a model is by a text, per token. 1 means that it foresaw every token.",
    "PPL_NMT": "The perplexity of a translation under a translation model that has read the source.",
    "PPL_LLM": "The perplexity of a translation under a language model that sees only the translation.",
}


class TextSubset(Subset):
    @property
    def rows(self) -> Rows:
        return Rows("text", self.frame)

    def items(self) -> list[list[int]]:
        return [[row] for row in range(len(self.frame))]

    def example(self, rows: pd.DataFrame) -> Example:
        first = rows.iloc[0]
        return Example("", first["source"], [Candidate(first["system"], first["text"], "")])


def scorer_cautions(data: ScoredTexts) -> list[str]:
    return [
        (
            f"{data.scorer_name(kind)} is also one of the judged systems, "
            "so it finds that system's output unusually predictable."
        )
        for kind in data.judged_scorers
    ] + list(data.untrained_scorers)


def _edges(values: Floats) -> Floats:
    """Powers of 2 and steps between them, so that a bin keeps its limits while more texts are scored."""
    low, high = np.log2([values.min(), values.max()])
    step = 2.0 ** np.ceil(np.log2(max(high - low, 1) / _MOST_BINS))
    return np.exp2(step * np.arange(np.floor(low / step), np.floor(high / step) + 2))


def _figure(data: ScoredTexts, kind: str, scored: pd.DataFrame) -> Figure:
    values = scored[kind].to_numpy(float)
    edges = _edges(values)
    bins = np.clip(np.digitize(values, edges) - 1, 0, len(edges) - 2)
    behind: dict[str, Callable[[], Subset]] = {}

    def texts(label: str, positions: Any, index: int) -> Subset:
        return TextSubset(label, scored.iloc[positions[bins[positions] == index]])

    def counts(name: str, positions: Any) -> list[dict[str, Any]]:
        marks = []
        for index, count in enumerate(np.bincount(bins[positions], minlength=len(edges) - 1).tolist()):
            low, high = edges[index : index + 2].tolist()
            key = f"{name}, {SCORER_NAMES[kind]} from {fixed(low, 2)} to {fixed(high, 2)}"
            behind[key] = partial(texts, key, positions, index)
            share = 100 * count / len(positions)
            marks.append({"key": key, "of": name, "low": low, "high": high, "n": count, "share": share})
        return marks

    is_human = scored["grey" if "grey" in scored else "human"].to_numpy(bool)
    humans = " and ".join(scored.loc[is_human, "system"].unique())
    filled = counts(humans, np.flatnonzero(is_human)) if humans else []
    panels = [
        Panel(str(system), colour_of(data.colours, str(system)), filled, counts(str(system), positions))
        for system, positions in scored.groupby("system", sort=False).indices.items()
        if not is_human[positions[0]]
    ] or [Panel(humans, NEUTRAL, filled, [])]
    title, unscored = f"{SCORER_NAMES[kind]} (log scale)", len(data.texts) - len(scored)
    note = f"Grey: {humans} (human). Outline: the system named. " if humans and not is_human.all() else ""
    note += f"n = {counted(len(scored), 'text')}" + (f"; {unscored:,} more have no score." if unscored else ".")
    return Figure(data.scorer_name(kind), printed(panels, title), note, behind, zoomable(panels, title))


def _quartiles(scorer: str, scored: pd.DataFrame, kind: str) -> list[dict[str, str]]:
    return [
        {"Scorer": scorer, "Translation": str(system), "n": f"{len(values):,}"}
        | {name: fixed(float(values.quantile(share)), 2) for name, share in _QUARTILES.items()}
        for system, values in scored.groupby("system", sort=False)[kind]
    ]


def histograms(data: ScoredTexts) -> Screen:
    screen = Screen("", terms=TERMS, cautions=scorer_cautions(data), rows=Rows("text", data.texts))
    findings, medians, medians_of_judged = [], [], []
    unjudged = int((~data.texts["judged"]).sum()) if "judged" in data.texts else 0
    for kind, name in SCORER_NAMES.items():
        scored = data.texts[data.texts[kind].notna()]
        if scored.empty:
            screen.cautions.append(f"No text has a {name} score yet.")
            continue
        screen.parts.append(_figure(data, kind, scored))
        medians += _quartiles(name, scored, kind)
        if unjudged:
            medians_of_judged += _quartiles(name, scored[scored["judged"]], kind)
        by_origin = scored.groupby("human")[kind].median()
        if len(by_origin) == 2:
            findings.append(
                f"{fixed(by_origin[True], 2)} for human translations against {fixed(by_origin[False], 2)} "
                f"for machine ones under {name}"
            )
    if not medians:
        return Screen("These texts have no perplexities. Those come from scoring the corpus with a model.", terms=TERMS)
    screen.finding = (
        f"The median perplexity is {', and '.join(findings)}."
        if findings
        else "Only human or only machine translations are scored, so there is nothing to compare."
    )
    screen.parts.append(Table("Perplexity by translation", medians, "n counts scored texts.", labels=2))
    if unjudged:
        screen.finding += f" This covers all {len(data.texts):,} texts of the design; {unjudged:,} have no judgment."
    if medians_of_judged:
        note = "n counts scored texts that an included participant has judged."
        screen.parts.append(Table("Perplexity of the judged texts only", medians_of_judged, note, labels=2))
    return screen
