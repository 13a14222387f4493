"""Experts against others, system against system, and condition against condition."""

from collections.abc import Sequence

from translab.reports.parts import Screen
from translab.studies.data import Data
from translab.studies.kinds.identify import measures
from translab.studies.kinds.identify.measures import Comparison
from translab.studies.screens import contrasts


def _screen(data: Data, compared: Sequence[Comparison]) -> Screen:
    overall = [one for one in compared if len(one.measures.by_name) == 1]
    return Screen(
        " ".join(contrasts.finding(one.measures, one.found, data.level) for one in overall),
        [part for one in compared for part in contrasts.parts(data, *one)],
        contrasts.terms(data),
    )


def comparisons(data: Data) -> Screen:
    if compared := list(measures.comparisons(data)):
        return _screen(data, compared)
    return Screen("A comparison needs answers from both experts and non-experts, or about two systems.")


def conditions(data: Data) -> Screen:
    if len((compared := measures.conditions(data)).groups) > 1:
        return _screen(data, [compared])
    one = data.chosen.condition is not None
    return Screen("Show all conditions to compare them." if one else "A comparison needs answers from two conditions.")
