"""The statistics of an identification study, from one row per judgment."""

import math
from collections.abc import Callable, Hashable, Iterator
from itertools import combinations
from typing import Any

import krippendorff
import numpy as np
import pandas as pd
import scipy  # its stats module is slow to import, and loads on first use
from scipy import special

from translab.reports.inference import (
    FINAL,
    Estimate,
    Figures,
    Floats,
    Level,
    add_holm,
    clustered_means,
    logistic_slope,
    number,
    randomisation_p,
    summary,
)
from translab.reports.parts import natural_order
from translab.reports.scored_texts import SCORERS

JUDGES = ("human", *SCORERS)
ALL = "all"
SAME_ITEM = ["group", "item", "system"]
BINS = 20
MARGIN = 0.05
# How two answers of one person, and two to one entry, correlate under the planner's assumptions.
_WITHIN_PERSON, _WITHIN_ENTRY = 0.044, 0.114


def splits(frame: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    for name, part in (
        (ALL, frame),
        ("experts", frame[frame["expert"] == 1]),
        ("non-experts", frame[frame["expert"] == 0]),
    ):
        if len(part):
            yield name, part


def cells(frame: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    for split, part in splits(frame):
        yield from ((split, str(system), judged) for system, judged in part.groupby("system") if system)
        yield split, ALL, part


def difference(frame: pd.DataFrame, scorer: str) -> Floats:
    return frame[f"{scorer}_ht"].to_numpy(float) - frame[f"{scorer}_mt"].to_numpy(float)


def log_ratio(frame: pd.DataFrame, scorer: str) -> Floats:
    return np.log2(frame[f"{scorer}_ht"].to_numpy(float) / frame[f"{scorer}_mt"].to_numpy(float))


def correct_by(frame: pd.DataFrame, judge: str) -> Floats:
    """A baseline calls the text with the higher perplexity human; a tie counts one half. NaN where unscored."""
    return frame["correct"].to_numpy(float) if judge == "human" else (np.sign(difference(frame, judge)) + 1) / 2


def _mean(frame: pd.DataFrame, values: Floats, span: float = 1) -> Estimate:
    known = ~np.isnan(values)
    if not known.any():
        return Estimate(np.nan, np.nan, 1)
    return clustered_means(
        values[known], frame["participant"].to_numpy()[known], frame["entry"].to_numpy()[known], span
    )


def judgments_for_parity(frame: pd.DataFrame) -> int:
    """For 80% power at a true 50%. It follows from who judged what; the answers of a pilot are too noisy a guide."""
    per_person = frame.groupby("participant").size().max()
    per_entry = frame.groupby("entry")["entry"].transform("size").mean()
    inflation = 1 + (per_person - 1) * _WITHIN_PERSON + (per_entry - 1) * _WITHIN_ENTRY
    return 100 * math.ceil(inflation * (0.5 * (special.ndtri(0.95) + special.ndtri(0.9)) / MARGIN) ** 2 / 100)


def _parity(row: Figures, estimate: Estimate, level: Level) -> str:
    """Equivalence is two one-sided tests. The pooled row is the study's one planned test; systems are several."""
    with np.errstate(invalid="ignore"):
        low, high = estimate.interval(0.9 if level.final else 1 - level.alpha)
    if low > 0.5 - MARGIN and high < 0.5 + MARGIN:
        return "equivalent"
    return "different" if level.met_by(row["p_chance" if row["system"] == ALL else "p_chance_holm"]) else "inconclusive"


def _test_of(rows: list[Figures], subset: str, *names: str) -> Callable[[Figures], Hashable]:
    """A subset that holds all judgments repeats the pooled test, as the only system does."""

    def about(row: Figures) -> tuple[Any, ...]:
        return tuple(row[name] for name in ("n", *names))

    pooled = {about(row) for row in rows if row[subset] == ALL}
    return lambda row: (ALL if about(row) in pooled else row[subset], about(row))


def accuracy(frame: pd.DataFrame, level: Level = FINAL) -> tuple[list[Figures], list[Figures]]:
    """Each judge's accuracy by split and system, and the tests between each pair of judges."""
    rows, comparisons, estimates = [], [], []
    for split, system, part in cells(frame):
        where = {"split": split, "system": system}
        correct = {judge: correct_by(part, judge) for judge in JUDGES}
        row: Figures = {**where, "n": len(part), "participants": part["participant"].nunique()}
        for judge, values in correct.items():
            estimate = _mean(part, values)
            found = summary(estimate, 100, (0, 1))
            row |= {judge: found["value"], f"{judge}_low": found["low"], f"{judge}_high": found["high"]}
            if judge == "human":
                row["p_chance"] = number(estimate.p_value(0.5))
                estimates.append(estimate)
            else:
                row[f"{judge}_n"] = int((~np.isnan(values)).sum())
        rows.append(row)
        for first, second in combinations(JUDGES, 2):
            gaps = correct[first] - correct[second]
            if len(paired := gaps[~np.isnan(gaps)]):
                estimate = _mean(part, gaps, span=2)
                tests = {"p": number(estimate.p_value(0)), "p_paper": randomisation_p(paired)}
                comparisons.append(
                    {
                        **where,
                        "first": first,
                        "second": second,
                        "n": len(paired),
                        **summary(estimate, 100, (-1, 1)),
                        **tests,
                    }
                )
    for split in {row["split"] for row in rows}:
        own, compared = ([row for row in table if row["split"] == split] for table in (rows, comparisons))
        add_holm(own, "p_chance", _test_of(own, "system"))
        for name in ("p", "p_paper"):
            add_holm(compared, name, _test_of(compared, "system", "first", "second"))
    needed = judgments_for_parity(frame)
    for row, estimate in zip(rows, estimates, strict=True):
        row["parity"] = _parity(row, estimate, level)
        row["judgments_needed"] = needed if row["parity"] == "inconclusive" and needed > row["n"] else None
    return rows, comparisons


def _agreement(counts: Floats) -> Figures:
    """`counts` has, for each item, how many raters chose each translation."""
    raters = counts.sum(1)
    pairwise = 100 * (counts * (counts - 1)).sum() / (raters * (raters - 1)).sum()
    alpha = (
        krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
        if np.count_nonzero(counts.sum(0)) > 1
        else None
    )
    return {"items": len(counts), "n": int(raters.sum()), "pairwise": float(pairwise), "alpha": number(alpha)}


def chosen_translation(frame: pd.DataFrame) -> pd.Series[Any]:
    """A file may name it, which matters where there are more than two."""
    return frame["choice"] if "choice" in frame and (frame["choice"] != "").all() else frame["correct"]


def agreement(frame: pd.DataFrame) -> list[Figures]:
    """Per group and pooled, on the items that two or more people of a group have answered."""
    votes = frame.groupby([*SAME_ITEM, chosen_translation(frame)]).size().unstack(fill_value=0)
    votes = votes[votes.sum(axis=1) > 1]
    if votes.empty:
        return []
    counts = votes.to_numpy()
    members = {str(group): rows for group, rows in votes.groupby("group").indices.items() if group}
    return [
        *({"group": group, **_agreement(counts[members[group]])} for group in natural_order(members)),
        {"group": ALL, **_agreement(counts)},
    ]


def agreement_correlation(rows: list[Figures]) -> float | None:
    figures = np.array([(row["pairwise"], row["alpha"]) for row in rows[:-1] if row["alpha"] is not None])
    return (
        float(scipy.stats.pearsonr(*figures.T).statistic)
        if len(figures) > 2 and np.ptp(figures, axis=0).all()
        else None
    )


def bin_members(frame: pd.DataFrame, scorer: str) -> list[Any]:
    """The positions of each bin, by rising perplexity difference. Fewer judgments than bins give a bin each."""
    gaps = difference(frame, scorer)
    order = np.argsort(gaps, kind="stable")[: (~np.isnan(gaps)).sum()]
    return np.array_split(order, min(BINS, len(order))) if len(order) else []


def predictability(frame: pd.DataFrame) -> dict[str, list[Figures]]:
    """Whether people do better where the human translation is the more surprising one."""
    result: dict[str, list[Figures]] = {"bins": [], "kendall": [], "slopes": []}
    for split, part in splits(frame):
        correct = part["correct"].to_numpy(float)
        for scorer in SCORERS:
            gaps, members, where = (
                difference(part, scorer),
                bin_members(part, scorer),
                {"split": split, "scorer": scorer},
            )
            if not members:
                continue
            bins: list[Figures] = [
                {
                    **where,
                    "bin": index,
                    "n": len(rows),
                    "mean": float(gaps[rows].mean()),
                    "sd": float(gaps[rows].std(ddof=1)) if len(rows) > 1 else None,
                    "accuracy": 100 * float(correct[rows].mean()),
                }
                for index, rows in enumerate(members, 1)
            ]
            means, accuracies = [row["mean"] for row in bins], [row["accuracy"] for row in bins]
            test = scipy.stats.kendalltau(means, accuracies) if len(bins) > 2 else None
            known = ~np.isnan(gaps)
            result["bins"] += bins
            result["kendall"].append(
                {
                    **where,
                    "n": int(known.sum()),
                    "bins": len(bins),
                    "tau": number(test and test.statistic),
                    "p": number(test and test.pvalue),
                }
            )
            for name, predictor in (("difference", gaps), ("log2 ratio", log_ratio(part, scorer))):
                slope = logistic_slope(
                    correct[known],
                    predictor[known],
                    part["participant"].to_numpy()[known],
                    part["entry"].to_numpy()[known],
                )
                if slope:
                    result["slopes"].append(
                        {
                            **where,
                            "predictor": name,
                            "n": int(known.sum()),
                            **summary(slope),
                            "p": number(slope.p_value(0)),
                        }
                    )
    add_holm(result["kendall"], "p", _test_of(result["kendall"], "split", "scorer"))
    return result


def for_statistics(frame: pd.DataFrame) -> pd.DataFrame:
    """Without the texts, and with numbers for ids, which makes each subset far cheaper to take."""
    numeric = frame[["correct", "expert", *(f"{scorer}_{side}" for scorer in SCORERS for side in ("ht", "mt"))]]
    ids = {name: pd.factorize(frame[name])[0] for name in ("participant", "entry", "item")}
    return numeric.assign(
        **ids,
        **{
            name: frame[name].astype("category") for name in ("system", "group", "condition", "choice") if name in frame
        },
    )


def analyse(frame: pd.DataFrame, level: Level = FINAL) -> Figures:
    """Conditions are reported apart: with more than one, every row names its own."""
    names = ("accuracy", "comparisons", "agreement", "agreement_correlation", "bins", "kendall", "slopes")
    document: Figures = {name: [] for name in names}
    frame = for_statistics(frame)
    for condition, part in frame.groupby("condition"):
        agreed = agreement(part)
        found = dict(
            zip(names, (*accuracy(part, level), agreed, [{"r": agreement_correlation(agreed)}]), strict=False)
        ) | predictability(part)
        label = {"condition": condition} if frame["condition"].nunique() > 1 else {}
        for name, rows in found.items():
            document[name] += [label | row for row in rows]
    return {"judgments": len(frame), "participants": frame["participant"].nunique(), **document}
