"""Perplexities, and whether accuracy follows them."""

from dataclasses import replace
from functools import partial

import pandas as pd

from translab.engine.phrases import counted
from translab.reports import charts
from translab.reports.inference import Figures, Level
from translab.reports.parts import (
    TOO_EARLY,
    Figure,
    Screen,
    Subset,
    Table,
    estimate_text,
    fixed,
    marks_explained,
    p_text,
    sample_size,
)
from translab.reports.perplexity import TERMS, histograms, scorer_cautions
from translab.reports.scored_texts import SCORER_NAMES, SCORERS
from translab.studies.data import Data
from translab.studies.kinds.identify import statistics
from translab.studies.kinds.identify.judgments import JudgedPairs
from translab.studies.kinds.identify.screens.splits import distinct_splits

_NO_TREND = "shows no clear trend"


def perplexity(data: Data) -> Screen:
    """All texts of the design, unless the filters speak of certain participants' or entries' judgments."""
    frame, texts, chosen = data.judgments, data.texts, data.chosen
    shown = pd.concat([frame["entry"] + "\n" + frame[name].replace("", "machine") for name in ("human_name", "system")])
    judged = (texts["entry"] + "\n" + texts["system"]).isin(shown.unique())
    narrowed = data.group or chosen.finished_only or (chosen.condition, chosen.expert) != (None, None)
    return histograms(replace(data, texts=texts[judged] if narrowed else texts.assign(judged=judged)))


def _short(value: float) -> str:
    return fixed(value, 0 if abs(value) >= 10 else 1 if abs(value) >= 1 else 2)


def _bin_figure(data: Data, kind: str, rows: list[Figures]) -> Figure:
    def behind(index: int) -> Subset:
        members = statistics.bin_members(data.judgments, kind)[index]
        return JudgedPairs(f"{SCORER_NAMES[kind]}, bin {index + 1}", data.judgments.iloc[members])

    marks = [
        {"key": str(row["bin"]), "label": _short(row["mean"]), "value": row["accuracy"], "n": row["n"]} for row in rows
    ]
    return Figure(
        f"Accuracy by {data.scorer_name(kind)}",
        charts.columns(marks, "Mean of PPL(human) − PPL(machine)", "Accuracy (%)", reference=50),
        "The dashed line is chance. "
        f"n = {counted(sum(row['n'] for row in rows), 'judgment')} in {counted(len(rows), 'bin')}.",
        {mark["key"]: partial(behind, index) for index, mark in enumerate(marks)},
    )


def _bins_finding(trends: list[tuple[str, str]], level: Level) -> str:
    if not trends:
        return "A trend needs three or more bins that differ in accuracy and in perplexity."
    told = [f"{trend} {scorer}" for trend, scorer in trends if level.final or trend != _NO_TREND]
    open_yet = [scorer for trend, scorer in trends if not level.final and trend == _NO_TREND]
    sentences = [
        told and f"As the human translation gets more surprising than the machine's, accuracy {' and '.join(told)}.",
        open_yet and f"It is {TOO_EARLY} whether accuracy follows surprise {' or '.join(open_yet)}.",
    ]
    return " ".join(sentence for sentence in sentences if sentence)


def bins(data: Data) -> Screen:
    found = statistics.predictability(statistics.for_statistics(data.judgments))
    if not found["bins"]:
        return Screen("The judged texts have no perplexities. Those come from scoring the corpus with a model.")
    found = {name: distinct_splits(data.judgments, rows) for name, rows in found.items()}
    level, trends, everyone = data.level, [], found["bins"][0]["split"]

    def may_claim(row: Figures) -> bool:
        """Tau's p-value is not cluster-robust, so before the end a slope's must agree."""
        slopes = (one for one in found["slopes"] if (one["split"], one["scorer"]) == (row["split"], row["scorer"]))
        return level.final or any(level.met_by(one["p"]) for one in slopes)

    for row in (row for row in found["kendall"] if row["split"] == everyone and row["p"] is not None):
        clear = may_claim(row) and level.met_by(row["p_holm"])
        trend = _NO_TREND if not clear else "rises" if row["tau"] > 0 else "falls"
        trends.append((trend, f"under {SCORER_NAMES[row['scorer']]} (τ = {fixed(row['tau'], 2)})"))

    def where(row: Figures, **more: str) -> dict[str, str]:
        return {"Split": row["split"], "Scorer": SCORER_NAMES[row["scorer"]], **more, "n": f"{row['n']:,}"}

    def behind_bin(index: int, _: str) -> Subset:
        row = found["bins"][index]
        part = dict(statistics.splits(data.judgments))[row["split"]]
        return JudgedPairs(
            f"{SCORER_NAMES[row['scorer']]}, {row['split']}, bin {row['bin']}",
            part.iloc[statistics.bin_members(part, row["scorer"])[row["bin"] - 1]],
        )

    by_scorer = {
        kind: [row for row in found["bins"] if (row["split"], row["scorer"]) == (everyone, kind)] for kind in SCORERS
    }
    parts: list[Table | Figure] = [_bin_figure(data, kind, rows) for kind, rows in by_scorer.items() if rows]
    size = sample_size(data.judgments)
    parts.append(
        Table(
            "Kendall's tau",
            [
                where(row)
                | {
                    "Bins": str(row["bins"]),
                    "τ": fixed(row["tau"], 3),
                    "p": p_text(row["p"], level, may_mark=may_claim(row)),
                    "Holm": p_text(row["p_holm"], level, may_mark=may_claim(row)),
                }
                for row in found["kendall"]
            ],
            size,
            labels=2,
        )
    )
    if found["slopes"]:
        parts.append(
            Table(
                "Logistic slope",
                [
                    where(row, Predictor=row["predictor"])
                    | {"Slope": estimate_text(row, 4), "p": p_text(row["p"], level)}
                    for row in found["slopes"]
                ],
                size,
                labels=3,
            )
        )
    listed = [
        where(row, Bin=str(row["bin"]))
        | {
            "Mean difference": fixed(row["mean"], 2),
            "SD": fixed(row["sd"], 2),
            "Accuracy": fixed(row["accuracy"]),
        }
        for row in found["bins"]
    ]
    parts.append(Table("The bins", listed, size, behind_bin, labels=3))
    terms = {
        "Bins": (
            "Judgments sorted by the human translation's perplexity minus the machine's, "
            "and cut into 20 bins of nearly equal size."
        ),
        "Kendall's τ": (
            "From −1 to 1: whether bins with a larger difference have a higher accuracy. Its p-value, "
            f"as in the paper, treats bins as independent. The headline goes by Holm's. {marks_explained(level)}"
        ),
        "Logistic slope": (
            "The change in the log-odds of a right answer per unit of the predictor, with a cluster-robust interval. "
            "It needs no bins. The ratio is less swayed by a few extreme perplexities."
        ),
    }
    return Screen(_bins_finding(trends, level), parts, terms | TERMS, scorer_cautions(data))
