"""What groups of an identification study's judgments are compared on."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from translab.reports.contrasts import Clusters, Contrast, Fit, Measures, contrast, mean_of
from translab.reports.inference import Floats, Ids, logistic_influence
from translab.reports.scored_texts import SCORER_NAMES
from translab.studies.data import Data
from translab.studies.factors import Groups, by_column, by_condition, by_expertise
from translab.studies.kinds.identify import statistics

_MOST_SYSTEMS_IN_PAIRS = 16


def _clusters(frame: pd.DataFrame) -> Clusters:
    return Clusters(frame["participant"], frame["entry"])


def _scorers(frame: pd.DataFrame) -> dict[str, str]:
    return {kind: name for kind, name in SCORER_NAMES.items() if not np.isnan(statistics.difference(frame, kind)).all()}


def _percent(title: str, values: dict[str, Floats], clusters: Clusters) -> Measures:
    return Measures(title, {name: mean_of(own, clusters) for name, own in values.items()}, 100, 1, (0, 1), 50)


def of_participants(data: Data) -> list[Measures]:
    frame = data.judgments
    return [_percent("Accuracy (%)", {"Accuracy": frame["correct"].to_numpy(float)}, _clusters(frame))]


def accuracy(data: Data) -> list[Measures]:
    frame = data.judgments
    baselines = {name: statistics.correct_by(frame, kind) for kind, name in _scorers(frame).items()}
    return [
        *of_participants(data),
        *([_percent("Baseline accuracy (%)", baselines, _clusters(frame))] if baselines else []),
    ]


def perplexity(data: Data) -> list[Measures]:
    frame, clusters = data.judgments, _clusters(data.judgments)
    ratios = {name: mean_of(statistics.log_ratio(frame, kind), clusters) for kind, name in _scorers(frame).items()}
    return [Measures("Mean log2 of PPL(human) / PPL(machine)", ratios, reference=0)] if ratios else []


def slopes(data: Data) -> list[Measures]:
    frame, clusters = data.judgments, _clusters(data.judgments)
    correct = frame["correct"].to_numpy(float)

    def slope(ratios: Floats, rows: Ids) -> Fit | None:
        rows = rows[~np.isnan(ratios[rows])]
        found = logistic_influence(correct[rows], ratios[rows])
        return found and Fit(found[0], clusters, rows, found[1])

    fits = {name: partial(slope, statistics.log_ratio(frame, kind)) for kind, name in _scorers(frame).items()}
    return [Measures("Logistic slope on the log2 ratio", fits, digits=3, reference=0)] if fits else []


def agreement(data: Data) -> list[Measures]:
    frame, clusters = data.judgments, _clusters(data.judgments)
    items = frame.groupby(statistics.SAME_ITEM).ngroup().to_numpy()
    votes = frame.groupby([*statistics.SAME_ITEM, statistics.chosen_translation(frame)]).ngroup().to_numpy()

    def pairwise(rows: Ids) -> Fit | None:
        pairs, agreeing = (np.bincount(ids[rows])[ids[rows]] - 1 for ids in (items, votes))
        if not pairs.any():
            return None
        share = agreeing.sum() / pairs.sum()
        return Fit(share, clusters, rows[pairs > 0], (agreeing - share * pairs)[pairs > 0] / pairs.sum())

    return [Measures("Share of agreeing pairs (%)", {"Agreeing pairs": pairwise}, 100, 1, (0, 1), 50)]


class Comparison(NamedTuple):
    label: str
    measures: Measures
    groups: Groups
    found: Contrast


def _compared(label: str, measures: Measures, groups: Groups) -> Comparison:
    return Comparison(label, measures, groups, contrast(measures, groups, len(groups) <= _MOST_SYSTEMS_IN_PAIRS))


def conditions(data: Data) -> Comparison:
    return _compared("Condition", of_participants(data)[0], by_condition(data))


def comparisons(data: Data) -> Iterator[Comparison]:
    """Those that the paper discusses, as far as there are two sides."""
    frame, (overall,), systems = data.judgments, of_participants(data), by_column("system", data)
    if len(experts := by_expertise(data)) > 1:
        yield _compared("Expertise", overall, experts)
        if len(systems) > 1:
            each = {name: frame["correct"].where(frame["system"] == name).to_numpy(float) for name in systems}
            yield _compared("Expertise", _percent("Accuracy on each system (%)", each, _clusters(frame)), experts)
    for label, groups in (("System", systems), ("Human translation", by_column("human_name", data))):
        if len(groups) > 1:
            yield _compared(label, overall, groups)
