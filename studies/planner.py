"""How many participants a design needs, by simulating it and applying the dashboard's own test."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from translab.engine.errors import InputError
from translab.studies.spec import Spec

# Standard deviations on the logit scale. They are assumptions, not estimates from data.
PARTICIPANT_SPREAD = 0.5
ENTRY_SPREAD = 0.8
SPREAD = np.hypot(PARTICIPANT_SPREAD, ENTRY_SPREAD)
ASSUMPTIONS = (
    "Power is the share of simulated studies in which the dashboard's test gives p < 0.05. The simulation assumes that "
    f"people and entries vary, with standard deviations of {PARTICIPANT_SPREAD} and {ENTRY_SPREAD} in log-odds."
)
_SIZES = (6, 9, 12, 18, 24, 30, 45, 60, 90, 120, 180, 270, 400, 600, 900)
_MOST_VALUES = 2_000_000

Floats = NDArray[np.float64]
Ids = NDArray[np.intp]


@dataclass(frozen=True)
class Plan:
    advice: str
    curve: list[tuple[int, float]]  # participants in all, and the share of simulated studies with p < 0.05
    needed: int | None  # the fewest of those that reach the wanted power
    assumptions: str


class Planner[KindSpec: Spec](ABC):
    unit: str  # of a difference
    most: int
    slider: tuple[int, int, int]  # least, greatest and first difference on the page
    assumptions = ASSUMPTIONS

    @abstractmethod
    def question(self, spec: KindSpec, difference: float) -> str:
        """What there is power to detect."""

    @abstractmethod
    def p_values(self, spec: KindSpec, people: int, difference: float, runs: int, rng: np.random.Generator) -> Floats:
        """Of that many simulated studies. `people` is per condition."""


def effects(rng: np.random.Generator, runs: int, person: Ids, entry: Ids) -> Floats:
    return (
        rng.normal(0, PARTICIPANT_SPREAD, (runs, person.max() + 1))[:, person]
        + rng.normal(0, ENTRY_SPREAD, (runs, entry.max() + 1))[:, entry]
    )


def calibrate(mean_at: Callable[[float], float], wanted: float) -> float:
    return float(brentq(lambda shift: mean_at(shift) - wanted, -12, 12, xtol=1e-3))


def power_with[KindSpec: Spec](
    planner: Planner[KindSpec], spec: KindSpec, people: int, difference: float, rng: np.random.Generator
) -> float:
    """`people` is per condition."""
    runs = max(100, min(600, _MOST_VALUES // (people * spec.test_items)))
    return float(np.mean(planner.p_values(spec, people, difference, runs, rng) < 0.05))


def plan[KindSpec: Spec](planner: Planner[KindSpec], spec: KindSpec, difference: float, power: float = 0.8) -> Plan:
    if not 1 <= difference <= planner.most or not 0.5 <= power <= 0.99:
        raise InputError(f"The difference must be 1 to {planner.most} points, and the power 0.5 to 0.99.")
    rng, curve = np.random.default_rng(0), []
    for people in sorted(
        {-(-size // spec.group_size) * spec.group_size for size in _SIZES if size * spec.test_items <= 60_000}
    ):
        curve.append((people * len(spec.conditions), power_with(planner, spec, people, difference, rng)))
        if curve[-1][1] >= max(power, 0.95):
            break
    needed = next((people for people, reached in curve if reached >= power), None)
    goal = f"{power:.0%} power to detect {planner.question(spec, difference)}"
    if needed is None:
        return Plan(
            f"Even {curve[-1][0]:,} participants do not give {goal}. The design needs more items.",
            curve,
            None,
            planner.assumptions,
        )
    return Plan(f"About {needed:,} participants give {goal}.", curve, needed, planner.assumptions)
