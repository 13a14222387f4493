"""Differences between treatments, where each person meets each text once and under one of them.

People and texts each get an effect of their own, so neither a slow person nor a hard text moves a difference. What
remains is that a treatment suits some people and some texts more than others. The error allows for both, in the manner
of Clark's (1973) quasi-F: by people, plus by texts, minus the noise that both hold, with Satterthwaite's freedom.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from translab.reports.inference import Estimate, Floats, Ids, number

_ZERO = 1e-8
_LEAST_OF_NOISE = 0.5  # the subtraction can come out too small; with this floor, simulated intervals cover 95%


def _members(groups: Ids) -> Any:
    """[group, row]"""
    return sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))


class Crossover:
    """A design. It works on cells, each the mean of one person's values on one text."""

    def __init__(self, people: ArrayLike, texts: ArrayLike, treatments: ArrayLike) -> None:
        rows = pd.MultiIndex.from_arrays([np.asarray(ids) for ids in (people, texts, treatments)])
        of_row, cells = rows.factorize()
        self._cells = _members(of_row)
        (self._people, _), (self._texts, _), (given, names) = (
            pd.factorize(pd.MultiIndex.from_tuples(cells).get_level_values(level)) for level in range(3)
        )
        self.treatments = list(names)
        self._design = self._within(np.hstack([_members(ids).T.toarray() for ids in (given, self._texts)]))
        self._inverse = np.linalg.pinv(self._design.T @ self._design, _ZERO, hermitian=True)
        self._known = self._inverse @ self._design.T @ self._design  # projects on what the data can tell
        self._freedom = len(given) - self._people.max() - 1 - round(np.trace(self._known))

    def _within(self, values: Floats) -> Floats:
        """Each cell less its person's mean."""
        people = _members(self._people)
        return values - ((people @ values) / people.sum(1)[:, None])[self._people]

    def difference(self, values: ArrayLike, first: Hashable, second: Hashable) -> Estimate | None:
        """`values` has one for each row on its last axis. None where the design cannot yet tell the two apart."""
        if not {first, second} <= set(self.treatments):
            return None
        wanted = np.zeros(len(self._known))
        wanted[[self.treatments.index(first), self.treatments.index(second)]] = 1, -1
        if np.abs(self._known @ wanted - wanted).max() > 1e-6:
            return None
        array = np.asarray(values, dtype=float)
        cells = self._within((self._cells @ np.atleast_2d(array).T) / self._cells.sum(1)[:, None])
        weights = self._design @ (self._inverse @ wanted)
        residuals = cells - self._design @ (self._inverse @ (self._design.T @ cells))
        found = (weights @ cells, *self._error(weights, residuals))
        return Estimate(*(part.reshape(array.shape[:-1])[()] for part in found))

    def _error(self, weights: Floats, residuals: Floats) -> tuple[Floats, Floats]:
        size, parts = weights @ weights, []
        taken_by_people = np.square(weights) @ (1 / np.bincount(self._people)[self._people])
        for groups, taken in ((self._people, 0), (self._texts, taken_by_people)):
            shares = _members(groups) * weights
            fitted, count = shares @ self._design, len(np.unique(groups[np.abs(weights) > _ZERO]))
            # Fitting has taken this much out of the residuals, which would make the error too small.
            left = size - taken - ((fitted @ self._inverse) * fitted).sum()
            if self._freedom < 1 or count < 2 or left < _ZERO * size:
                return np.full(residuals.shape[1], np.nan), np.ones(residuals.shape[1])
            parts.append((np.square(shares @ residuals).sum(0) * size / left, count - 1))
        noise = size * np.square(residuals).sum(0) / self._freedom
        variance = np.maximum(parts[0][0] + parts[1][0] - noise, _LEAST_OF_NOISE * noise)
        spread = sum(np.square(part) / min(count, self._freedom) for part, count in (*parts, (noise, self._freedom)))
        with np.errstate(invalid="ignore"):
            freedom = np.clip(np.square(variance) / spread, min(parts[0][1], parts[1][1], self._freedom), self._freedom)
        return np.sqrt(np.where(variance > 1e-20, variance, np.nan)), np.nan_to_num(freedom, nan=1)


def as_ratio(logs: Estimate | None) -> dict[str, float | None]:
    """From a difference of logarithms."""
    if logs is None:
        return dict.fromkeys(("value", "low", "high", "p"))
    found = dict(zip(("value", "low", "high"), np.exp([logs.value, *logs.interval()]), strict=True))
    return {name: number(value) for name, value in (found | {"p": logs.p_value(0)}).items()}
