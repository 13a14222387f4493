"""What groups of a best-worst study's judgments are compared on."""

from itertools import combinations

import numpy as np

from translab.reports.contrasts import Clusters, Measure, Measures, mean_of
from translab.reports.inference import Floats
from translab.studies.data import Data
from translab.studies.kinds.best_worst import statistics
from translab.studies.kinds.best_worst.statistics import MOST_SYSTEMS, Choices

_MOST_SYSTEMS_IN_PAIRS = 6


def _means(choices: Choices, values: dict[str, Floats], span: float) -> dict[str, Measure]:
    clusters = Clusters(choices.participants, choices.sets)
    return {name: mean_of(own, clusters, span) for name, own in values.items() if not np.isnan(own).all()}


def _outcomes(choices: Choices, most: int) -> dict[str, Floats]:
    return {name: choices.outcome(index) for index, name in enumerate(choices.names) if len(choices.names) <= most}


def scores(data: Data) -> list[Measures]:
    choices = Choices.of(data.judgments)
    means = _means(choices, _outcomes(choices, MOST_SYSTEMS), 2)
    return [Measures("Counting score", means, bounds=(-1, 1), reference=0)] if means else []


def pairs(data: Data) -> list[Measures]:
    choices = Choices.of(data.judgments)
    outcomes, sides = _outcomes(choices, _MOST_SYSTEMS_IN_PAIRS), statistics.by_origin(data.judgments, choices)
    gaps = {f"{first} − {second}": outcomes[first] - outcomes[second] for first, second in combinations(outcomes, 2)}
    families = {
        "Lead of humans over machines": _means(choices, {"Lead": sides["human"] - sides["machine"]}, 4),
        "Score difference": _means(choices, gaps, 4),
    }
    return [
        Measures(title, means, bounds=(-2, 2), reference=0) for title, means in families.items() if means
    ] or scores(data)


def positions(data: Data) -> list[Measures]:
    choices = Choices.of(data.judgments)
    picks = {f"position {place} as {pick}": values for pick, place, values in statistics.picks_by_position(choices)}
    return [Measures("Share of picks (%)", _means(choices, picks, 1), 100, 1, (0, 1))]


def difficulty(data: Data) -> list[Measures]:
    values = {"Difficulty": data.judgments["difficulty"].to_numpy(float, na_value=np.nan)}
    return [Measures("Mean difficulty", _means(Choices.of(data.judgments), values, 4))]


def comments(data: Data) -> list[Measures]:
    values = {"Comments": np.array(data.judgments["comment"].str.strip() != "", dtype=np.float64)}
    return [Measures("Share with a comment (%)", _means(Choices.of(data.judgments), values, 1), 100, 1, (0, 1))]
