"""Intervals and tests for judgments that share participants and entries."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse, special

Floats = NDArray[np.float64]
Ids = NDArray[np.intp]
Figures = dict[str, Any]  # statistics by name, as a results document has them
DRAWS = 10_000
ALPHA = 0.05
BOUNDARY = 2.8
_NEWTON_STEPS = 100


@dataclass(frozen=True)
class Level:
    """What a p-value must fall below. Looking after every answer would inflate false findings at the usual 0.05."""

    share: float | None = None  # of the planned judgments that are in; None once the planned places are finished

    @property
    def final(self) -> bool:
        return self.share is None

    @property
    def alpha(self) -> float:
        """Before the end, that of |z| > 2.8 / sqrt(share)."""
        if self.share is None:
            return ALPHA
        return float(2 * special.ndtr(-BOUNDARY / np.sqrt(self.share))) if self.share else 0.0

    def met_by(self, p: float | None) -> bool:
        return p is not None and p < self.alpha


FINAL = Level()


@dataclass(frozen=True)
class Estimate:
    """A value, or an array of them, with its standard error. The error is NaN where the data cannot give one."""

    value: Any
    error: Any
    freedom: Any

    def interval(self, level: float = 0.95) -> tuple[Any, Any]:
        half = special.stdtrit(self.freedom, (1 + level) / 2) * self.error
        return self.value - half, self.value + half

    def p_value(self, null: float) -> Any:
        return 2 * special.stdtr(self.freedom, -np.abs(self.value - null) / self.error)

    def minus(self, other: Estimate) -> Estimate:
        """The difference from an independent estimate, with Welch's degrees of freedom."""
        variance = self.error**2 + other.error**2
        freedom = variance**2 / (self.error**4 / self.freedom + other.error**4 / other.freedom)
        return Estimate(self.value - other.value, np.sqrt(variance), freedom)


def clustered_error(influence: Floats, participants: ArrayLike, entries: ArrayLike) -> tuple[Any, int]:
    """The two-way cluster-robust standard error of Cameron, Gelbach and Miller (2011), and its degrees of freedom.

    The last axis of `influence` holds each judgment's share of the estimate's deviation.
    """
    first, second = (pd.factorize(np.asarray(ids))[0] for ids in (participants, entries))
    freedom = int(min(first.max(), second.max()))
    if freedom < 1:
        return np.full(influence.shape[:-1], np.nan)[()], 1

    def variance(clusters: NDArray[np.intp]) -> Any:
        count = clusters.max() + 1
        if influence.ndim == 1:
            sums = np.bincount(clusters, influence)
        else:
            sums = influence @ sparse.csr_array((np.ones(len(clusters)), (np.arange(len(clusters)), clusters)))
        return np.square(sums).sum(-1) * count / (count - 1)

    both = pd.factorize(first * (second.max() + 1) + second)[0]
    return two_way_error(variance(first), variance(second), variance(both)), freedom


def two_way_error(by_first: Any, by_second: Any, by_both: Any) -> Any:
    """From the variances by each way of clustering."""
    # The subtraction is noisy in small studies; clustering both ways must never claim more than clustering one way.
    total = np.maximum(by_first + by_second - by_both, np.maximum(by_first, by_second))
    return np.sqrt(np.where(total > 1e-20, total, np.nan))[()]


def clustered_means(values: ArrayLike, participants: ArrayLike, entries: ArrayLike, span: float = 1) -> Estimate:
    """The mean over the last axis, of values whose lowest and highest possible are `span` apart."""
    array = np.asarray(values, dtype=float)
    mean, size = array.mean(-1), array.shape[-1]
    error, freedom = clustered_error((array - mean[..., None]) / size, participants, entries)
    if np.isnan(error).any() and all(len(pd.unique(np.asarray(ids))) > 1 for ids in (participants, entries)):
        # No cluster differs from another. The second term gives an interval as wide as the exact binomial one, or more.
        error = np.where(np.isnan(error), np.maximum(array.std(-1) / np.sqrt(size), 2 * span / (size + 1)), error)[()]
    return Estimate(mean, error, freedom)


def randomisation_p(differences: ArrayLike, seed: int = 0) -> float:
    """Paired approximate randomisation, two-sided. Pairs of one size swap as a binomial count, not one by one."""
    array = np.asarray(differences, dtype=float)
    sizes, counts = np.unique(np.abs(array[array != 0]), return_counts=True)
    swapped = np.random.default_rng(seed).binomial(counts, 0.5, (DRAWS, len(counts)))
    as_extreme = np.abs((counts - 2 * swapped) @ sizes) >= abs(array.sum()) - 1e-9
    return (int(as_extreme.sum()) + 1) / (DRAWS + 1)


def number(value: Any, scale: float = 1) -> float | None:
    """A plain float for a table or JSON; None where there is no value."""
    return float(value * scale) if value is not None and np.isfinite(value) else None


def summary(
    estimate: Estimate, scale: float = 1, bounds: tuple[float, float] = (-np.inf, np.inf)
) -> dict[str, float | None]:
    low, high = np.clip(estimate.interval(), *bounds)
    return {"value": number(estimate.value, scale), "low": number(low, scale), "high": number(high, scale)}


def add_holm(rows: list[Figures], name: str, test: Callable[[Figures], Hashable] = id) -> None:
    """Give each row `name`_holm: its p-value, adjusted for all the tests in `rows`. Rows of one `test` count once."""
    tests = {test(row): row[name] for row in rows if row[name] is not None}
    adjusted, largest = {}, 0.0
    for rank, key in enumerate(sorted(tests, key=tests.__getitem__)):
        adjusted[key] = largest = max(largest, min(1.0, (len(tests) - rank) * tests[key]))
    for row in rows:
        row[f"{name}_holm"] = adjusted.get(test(row))


def logistic_influence(outcomes: Floats, predictor: Floats) -> tuple[float, Floats] | None:
    """The slope, and each judgment's share of its deviation. None where the predictor separates the outcomes."""
    hits, misses = predictor[outcomes == 1], predictor[outcomes == 0]
    if not len(hits) or not len(misses) or hits.min() >= misses.max() or misses.min() >= hits.max():
        return None
    spread = predictor.std()
    design = np.stack([np.ones(len(predictor)), (predictor - predictor.mean()) / spread])
    weights = np.zeros(2)
    for _ in range(_NEWTON_STEPS):  # as R's glm does, and far quicker than scipy's general methods
        chances = special.expit(weights @ design)
        inverse = np.linalg.pinv((design * (chances * (1 - chances))) @ design.T)
        weights += (step := inverse @ (design @ (outcomes - chances)))
        if np.abs(step).max() < 1e-9 * (1 + np.abs(weights).max()):
            return weights[1] / spread, (inverse[1] @ design) * (outcomes - chances) / spread
    return None


def logistic_slope(outcomes: Floats, predictor: Floats, participants: ArrayLike, entries: ArrayLike) -> Estimate | None:
    found = logistic_influence(outcomes, predictor)
    return found and Estimate(found[0], *clustered_error(found[1], participants, entries))
