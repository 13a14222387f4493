"""Simulated translation studies."""

import numpy as np

from translab.reports.crossover import Crossover
from translab.reports.inference import Estimate, Floats
from translab.studies.design import balanced_orders
from translab.studies.kinds.translate.spec import TranslateSpec
from translab.studies.planner import Planner

# Standard deviations of the logarithm of the time. They are assumptions, not estimates from data.
_PACE, _DIFFICULTY, _SUITS_A_PERSON, _SUITS_A_TEXT, _SENTENCE = 0.4, 0.3, 0.1, 0.05, 0.4


def simulate_gain(
    spec: TranslateSpec,
    people: int,
    gain: float,
    runs: int,
    rng: np.random.Generator,
    suits: tuple[float, float] = (_SUITS_A_PERSON, _SUITS_A_TEXT),
) -> Estimate:
    """The logarithm of the second mode's time over the first's, where it saves the share `gain`."""
    modes, sizes = len(spec.modes), spec.translate
    person, text = np.divmod(np.arange(people * spec.blocks), spec.blocks)
    mode = np.array(balanced_orders(modes))[person % spec.group_size, text // sizes.blocks_per_mode]
    logs = np.log(1 - gain) * (mode == 1) + rng.normal(0, _SENTENCE / sizes.sentences_per_block**0.5, (runs, len(mode)))
    for own, usual, suited in ((person, _PACE, suits[0]), (text, _DIFFICULTY, suits[1])):
        logs += rng.normal(0, usual, (runs, own.max() + 1))[:, own]
        logs += rng.normal(0, suited, (runs, own.max() + 1, modes))[:, own, mode]
    found = Crossover(person, text, mode).difference(logs, 1, 0)
    assert found
    return found


class SpeedPlanner(Planner[TranslateSpec]):
    unit = "percent of the time"
    most = 80
    slider = (2, 60, 20)
    assumptions = (
        "Power is the share of simulated studies in which the dashboard's test, adjusted for all pairs of modes, "
        "gives p < 0.05. The simulation assumes standard deviations, in the logarithm of the time, of "
        f"{_SENTENCE} between sentences, {_SUITS_A_PERSON} in how a mode suits a person, and {_SUITS_A_TEXT} in how it "
        "suits a text."
    )

    def question(self, spec: TranslateSpec, difference: float) -> str:
        return f"a mode that takes {difference:g}% less time than another"

    def p_values(
        self, spec: TranslateSpec, people: int, difference: float, runs: int, rng: np.random.Generator
    ) -> Floats:
        pairs = len(spec.modes) * (len(spec.modes) - 1) // 2
        return np.asarray(pairs * simulate_gain(spec, people, difference / 100, runs, rng).p_value(0))
