"""A figure in each of several groups of judgments, and tests of the differences.

Groups may share participants, as domains do, or entries, as experts and others do. The tests allow for both.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from translab.reports.inference import (
    Estimate,
    Figures,
    Floats,
    Ids,
    add_holm,
    clustered_means,
    number,
    summary,
    two_way_error,
)

THE_REST = "the rest"


class Clusters:
    """Each judgment's participant and entry."""

    def __init__(self, participants: Ids | pd.Series[Any], entries: Ids | pd.Series[Any]) -> None:
        self.participants, self.entries = (pd.Series(ids).factorize()[0] for ids in (participants, entries))

    @cached_property
    def ways(self) -> list[Ids]:
        """By participant, by entry, and by both."""
        both = pd.factorize(self.participants * (self.entries.max() + 1) + self.entries)[0]
        return [self.participants, self.entries, both]

    def of(self, rows: Ids) -> tuple[Ids, Ids]:
        return self.participants[rows], self.entries[rows]


def _by_cluster(ids: Ids, rows: Ids, influence: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """Every cluster's share, corrected for their number, and whether it has any of these judgments."""
    own, present = ids[rows], np.zeros(ids.max() + 1, bool)
    present[own] = True
    count = int(np.count_nonzero(present))
    return np.bincount(own, influence, len(present)) * np.sqrt(count / max(1, count - 1)), present


class Fit:
    """A figure for some judgments. `influence` has the share that each of them has in its deviation."""

    def __init__(self, value: float, clusters: Clusters, rows: Ids, influence: Floats) -> None:
        self.rows, self._sums = rows, [_by_cluster(ids, rows, influence) for ids in clusters.ways]
        freedom = int(min(np.count_nonzero(present) for _, present in self._sums[:2])) - 1
        error = two_way_error(*(sums @ sums for sums, _ in self._sums)) if freedom else np.nan
        self.estimate = Estimate(value, error, max(freedom, 1))

    def minus(self, other: Fit) -> Estimate:
        """With nothing shared, this is Welch's difference. Shared clusters take their covariance off it."""
        apart = self.estimate.minus(other.estimate)
        pairs = list(zip(self._sums, other._sums, strict=True))
        by_person, by_entry, by_both = (own @ theirs for (own, _), (theirs, _) in pairs)
        one_way = [np.square(own - theirs).sum() for (own, _), (theirs, _) in pairs[:2]]
        variance = np.max([apart.error**2 - 2 * (by_person + by_entry - by_both), *one_way])
        if not variance > 1e-20:
            return apart
        freedom = min((own | theirs).sum() for (_, own), (_, theirs) in pairs[:2]) - 1
        return Estimate(apart.value, np.sqrt(variance), min(apart.freedom, freedom))


Measure = Callable[[Ids], Fit | None]  # given the positions of some judgments


def mean_of(values: ArrayLike, clusters: Clusters, span: float = 1) -> Measure:
    """`values` has one for each judgment, or NaN. Their lowest and highest possible are `span` apart."""
    array = np.asarray(values, dtype=float)
    known = ~np.isnan(array)

    def fit(rows: Ids) -> Fit | None:
        rows = rows[known[rows]]
        if not len(rows):
            return None
        own = array[rows]
        found = Fit(own.mean(), clusters, rows, (own - own.mean()) / len(rows))
        if np.isnan(found.estimate.error):  # a mean has a bound even where nothing varies
            found.estimate = clustered_means(own, *clusters.of(rows), span)
        return found

    return fit


class Measures(NamedTuple):
    """What a screen's groups are compared on."""

    title: str  # what all of them are, with the unit
    by_name: Mapping[str, Measure]
    scale: float = 1
    digits: int = 2
    bounds: tuple[float, float] = (-np.inf, np.inf)  # before scaling
    reference: float | None = None  # after it
    of_people: bool = False  # a fit's rows are participants, not judgments


class Contrast(NamedTuple):
    estimates: list[Figures]  # measure, group, n, value, low, high
    differences: list[Figures]  # measure, first, second, n, value, low, high, p, p_holm
    rows: Ids  # that any estimate rests on


def contrast(measures: Measures, groups: Mapping[str, Ids], in_pairs: bool = True) -> Contrast:
    """Every pair of groups is compared, or else each group with the rest.

    Holm's adjustment covers all differences, so any significant one also shows that the groups are not all alike.
    """
    found, (low, high) = Contrast([], [], np.zeros(0, int)), measures.bounds
    used = [found.rows]
    rests = {} if in_pairs else _rests(groups)
    for name, measure in measures.by_name.items():
        fits = {group: fit for group, rows in groups.items() if (fit := measure(rows))}
        for group, fit in fits.items():
            used.append(fit.rows)
            figures = summary(fit.estimate, measures.scale, measures.bounds)
            found.estimates.append({"measure": name, "group": group, "n": len(fit.rows), **figures})
        rivals: Sequence[tuple[str, str, Fit | None]] = (
            [(first, second, fits[second]) for first, second in combinations(fits, 2)]
            if in_pairs
            else [(group, THE_REST, measure(rests[group])) for group in fits]
        )
        for first, second, rival in rivals:
            if rival:
                gap = fits[first].minus(rival)
                about = {
                    "measure": name,
                    "first": first,
                    "second": second,
                    "n": len(fits[first].rows) + len(rival.rows),
                }
                figures = summary(gap, measures.scale, (low - high, high - low))
                found.differences.append({**about, **figures, "p": number(gap.p_value(0))})
    add_holm(found.differences, "p")
    return found._replace(rows=np.flatnonzero(np.bincount(np.concatenate(used))))


def _rests(groups: Mapping[str, Ids]) -> dict[str, Ids]:
    grouped = np.bincount(np.concatenate(list(groups.values()))) > 0
    return {name: np.flatnonzero(grouped > np.bincount(rows, minlength=len(grouped))) for name, rows in groups.items()}
