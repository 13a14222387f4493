"""The statistics of a best-worst study, from one row per judgment."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import scipy  # its optimize module is slow to import, and loads on first use
from scipy import sparse

from translab.reports.inference import (
    Estimate,
    Figures,
    Floats,
    Ids,
    add_holm,
    clustered_error,
    clustered_means,
    number,
    summary,
)
from translab.studies.kinds.best_worst.judgments import item_columns

MOST_SYSTEMS = 50  # with more, as when each text is an item of its own, there are scores but no intervals or pairs
_RIDGE = 0.01  # keeps the utility of a system that always wins finite
_SPLITS = 100


@dataclass(frozen=True)
class Choices:
    """Judgments by number: J of them, with K places each."""

    names: list[str]
    items: Ids  # [J, K]; -1 is an empty place
    best: Ids
    worst: Ids
    ratings: Floats  # [2, J]
    participants: Ids
    sets: Ids

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Choices:
        columns = [*item_columns(frame), "best", "worst"]
        codes, names = pd.factorize(pd.concat([frame[name] for name in columns]).replace("", None), sort=True)
        *items, best, worst = codes.reshape(len(columns), -1)
        shown = np.column_stack(items)
        # Without ids, each row counts as a participant and a set of its own.
        people = pd.factorize(frame["participant"])[0] if (frame["participant"] != "").any() else np.arange(len(frame))
        sets = pd.factorize(frame["set"])[0] if (frame["set"] != "").any() else np.arange(len(frame))
        return cls(
            list(names), shown, best, worst, frame[["best_rating", "worst_rating"]].to_numpy(float).T, people, sets
        )

    def count(self, codes: Ids, weights: Floats | None = None) -> Any:
        return np.bincount(codes[codes >= 0], None if weights is None else weights[codes >= 0], len(self.names))

    def outcome(self, system: int) -> Floats:
        """1 where the system was best, -1 where worst, 0 where neither, and NaN where it was not shown."""
        return np.where(
            (self.items == system).any(1), (self.best == system).astype(float) - (self.worst == system), np.nan
        )

    def mean(self, values: Floats, span: float) -> Estimate:
        known = ~np.isnan(values)
        return clustered_means(values[known], self.participants[known], self.sets[known], span)


def counts(choices: Choices) -> dict[str, Figures]:
    """The paper's sum and mean of ratings, and the counting score."""
    best, worst, shown = choices.count(choices.best), choices.count(choices.worst), choices.count(choices.items)
    picks, ratings = np.stack([choices.best, choices.worst]), choices.ratings
    totals, rated = (
        choices.count(picks, np.nan_to_num(ratings)),
        choices.count(picks, (~np.isnan(ratings)).astype(float)),
    )
    any_rated = bool(rated.any())
    return {
        name: {
            "sum": float(totals[index]) if any_rated else None,
            "mean": float(totals[index] / max(rated[index], 1)) if any_rated else None,
            "best": int(best[index]),
            "worst": int(worst[index]),
            "appearances": int(shown[index]),
            "count_score": float((best[index] - worst[index]) / shown[index]),
        }
        for index, name in enumerate(choices.names)
    }


def utilities(choices: Choices) -> Estimate:
    """Max-diff logit: a pair is picked as best and worst with odds exp(u_best - u_worst). Utilities sum to 0."""
    items, size = choices.items, len(choices.names)
    real, picked = items >= 0, choices.count(choices.best) - choices.count(choices.worst)
    scale = np.sqrt(choices.count(items))  # evens out the curvature between rare and common items

    def chances(values: Floats) -> tuple[Floats, Floats, Floats]:
        up, down = np.exp(values)[items] * real, np.exp(-values)[items] * real
        total = (up.sum(1) * down.sum(1) - real.sum(1))[:, None]
        return up, down, total

    def expected(up: Floats, down: Floats, total: Floats) -> Floats:
        return (up * down.sum(1, keepdims=True) - down * up.sum(1, keepdims=True)) / total

    def loss(scaled: Floats) -> tuple[float, Floats]:
        values = scaled / scale
        up, down, total = chances(values)
        gradient = choices.count(items, expected(up, down, total)) - picked + _RIDGE * values
        return float(np.log(total).sum() - picked @ values + _RIDGE * values @ values / 2), gradient / scale

    values = (
        scipy.optimize.minimize(
            loss, np.zeros(size), jac=True, method="L-BFGS-B", options={"ftol": 1e-12, "gtol": 1e-6}
        ).x
        / scale
    )
    values -= values.mean()
    if size > MOST_SYSTEMS:
        return Estimate(values, np.full(size, np.nan), 1)

    def by_system(weights: Floats) -> Floats:
        return sparse.coo_array((weights[real], (real.nonzero()[0], items[real])), shape=(len(items), size)).toarray()

    up, down, total = chances(values)
    ups, downs, means = by_system(up), by_system(down), by_system(expected(up, down, total))
    crossed = (ups / total).T @ downs
    own = choices.count(items, (up * down.sum(1, keepdims=True) + down * up.sum(1, keepdims=True)) / total)
    curvature = np.diag(own + _RIDGE) - crossed - crossed.T - means.T @ means
    residuals = np.eye(size)[choices.best] - np.eye(size)[choices.worst] - means
    return Estimate(
        values, *clustered_error(np.linalg.solve(curvature, residuals.T), choices.participants, choices.sets)
    )


def scores(choices: Choices) -> dict[str, Figures]:
    """Best first."""
    table, fitted = counts(choices), utilities(choices)
    lows, highs = fitted.interval()
    for index, row in enumerate(table.values()):
        interval = (
            summary(choices.mean(choices.outcome(index), 2), bounds=(-1, 1)) if len(table) <= MOST_SYSTEMS else {}
        )
        row |= {"count_low": interval.get("low"), "count_high": interval.get("high")}
        row |= {
            "utility": float(fitted.value[index]),
            "utility_low": number(lows[index]),
            "utility_high": number(highs[index]),
        }
    return dict(sorted(table.items(), key=lambda entry: -entry[1]["count_score"]))


def pairs(choices: Choices) -> list[Figures]:
    """The best beats all others in its set, and the worst loses to all."""
    if len(choices.names) > MOST_SYSTEMS:
        return []
    outcomes, rows = [choices.outcome(system) for system in range(len(choices.names))], []
    for first, second in combinations(range(len(outcomes)), 2):
        gaps = outcomes[first] - outcomes[second]
        if together := int((~np.isnan(gaps)).sum()):
            estimate = choices.mean(gaps, 4)
            tally = {"n": together, "wins": int((gaps > 0).sum()), "losses": int((gaps < 0).sum())}
            rows.append(
                {
                    "first": choices.names[first],
                    "second": choices.names[second],
                    **tally,
                    **summary(estimate, bounds=(-2, 2)),
                    "p": number(estimate.p_value(0)),
                }
            )
    add_holm(rows, "p")
    return rows


def by_origin(frame: pd.DataFrame, choices: Choices) -> dict[str, Floats]:
    """Each judgment's mean outcome of its human and of its machine translations; NaN unless it shows both."""
    origins = frame.reindex(columns=[column.replace("item", "human") for column in item_columns(frame)]).to_numpy(float)
    outcomes = (choices.items == choices.best[:, None]).astype(float) - (choices.items == choices.worst[:, None])
    sides = {"human": (origins == 1) & (choices.items >= 0), "machine": (origins == 0) & (choices.items >= 0)}
    both = sides["human"].any(1) & sides["machine"].any(1)
    return {name: np.where(both, (outcomes * own).sum(1) / own.sum(1).clip(1), np.nan) for name, own in sides.items()}


def humans_against_machines(frame: pd.DataFrame, choices: Choices) -> Figures | None:
    sides = by_origin(frame, choices)
    if not (together := int((~np.isnan(sides["human"])).sum())):
        return None
    gap = choices.mean(sides["human"] - sides["machine"], 4)
    means = {name: summary(choices.mean(values, 2), bounds=(-1, 1)) for name, values in sides.items()}
    return {"n": together, **means, **summary(gap, bounds=(-2, 2)), "p": number(gap.p_value(0))}


def difficulty(frame: pd.DataFrame, choices: Choices) -> Figures | None:
    values = frame["difficulty"].to_numpy(float, na_value=np.nan)
    known = values[~np.isnan(values)]
    return {"n": len(known), **summary(choices.mean(values, max(4, np.ptp(known))))} if len(known) else None


def split_half(choices: Choices) -> float | None:
    """Pearson's r between the counting scores of two random halves of the participants, averaged over splits."""
    people, shape = choices.participants, (choices.participants.max() + 1, len(choices.names))

    def per_person(codes: Ids) -> Any:
        rows, real = np.broadcast_to(people[:, None], codes.shape), codes >= 0
        return sparse.csr_array((np.ones(real.sum()), (rows[real], codes[real])), shape=shape)

    rng = np.random.default_rng(0)
    halves = np.stack([rng.permutation(shape[0]) % 2 for _ in range(_SPLITS)]).astype(float)
    net, shown = per_person(choices.best[:, None]) - per_person(choices.worst[:, None]), per_person(choices.items)
    correlations = []
    for net_one, shown_one, net_other, shown_other in zip(
        halves @ net, halves @ shown, (1 - halves) @ net, (1 - halves) @ shown, strict=True
    ):
        both = (shown_one > 0) & (shown_other > 0)
        one, other = net_one[both] / shown_one[both], net_other[both] / shown_other[both]
        if len(one) > 2 and np.ptp(one) and np.ptp(other):
            correlations.append(np.corrcoef(one, other)[0, 1])
    return float(np.mean(correlations)) if correlations else None


def picks_by_position(choices: Choices) -> Iterator[tuple[str, int, Floats]]:
    """For best and worst and each place on the screen: whether it was picked, or NaN where it was empty."""
    for pick, chosen in (("best", choices.best), ("worst", choices.worst)):
        places = (choices.items == chosen[:, None]).argmax(1)
        for place, offered in enumerate((choices.items >= 0).T):
            if offered.any():
                yield pick, place + 1, np.where(offered, places == place, np.nan)


def position_bias(choices: Choices) -> list[Figures]:
    """How often each place on the screen was picked, against an even share."""
    rows, sizes = [], (choices.items >= 0).sum(1)
    for pick, position, picked in picks_by_position(choices):
        offered = ~np.isnan(picked)
        estimate, even = choices.mean(picked, 1), float((1 / sizes[offered]).mean())
        rows.append(
            {
                "pick": pick,
                "position": position,
                "n": int(offered.sum()),
                "even": 100 * even,
                **summary(estimate, 100, (0, 1)),
                "p": number(estimate.p_value(even)),
            }
        )
    add_holm(rows, "p")
    return rows


def _analyse_condition(frame: pd.DataFrame) -> Figures:
    choices = Choices.of(frame)
    return {
        "systems": scores(choices),
        "pairs": pairs(choices),
        "split_half": split_half(choices),
        "positions": position_bias(choices),
        "humans_against_machines": humans_against_machines(frame, choices),
        "difficulty": difficulty(frame, choices),
    }


def analyse(frame: pd.DataFrame) -> Figures:
    """With more than one condition, `conditions` reports each apart."""
    sizes = {
        "judgments": len(frame),
        **{f"{name}s": frame.loc[frame[name] != "", name].nunique() for name in ("participant", "set")},
    }
    if frame.empty:
        nothing = dict.fromkeys(("split_half", "humans_against_machines", "difficulty"))
        return sizes | {"systems": {}, "pairs": [], "positions": [], "conditions": {}} | nothing
    apart = (
        {name: _analyse_condition(part) for name, part in frame.groupby("condition")}
        if frame["condition"].nunique() > 1
        else {}
    )
    return sizes | _analyse_condition(frame) | {"conditions": apart}
