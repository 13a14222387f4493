"""The terms, cautions and limits that several screens share."""

import pandas as pd

from translab.engine.phrases import counted
from translab.reports.parts import (
    marks_explained,
    natural_order,
    sample_size,
)
from translab.studies.data import Data
from translab.studies.kinds.best_worst.statistics import Choices

_FEW = 10
MOST_ROWS = 300  # of a table that grows with the study; the export has everything
COUNTING = {"Counting score": "Times picked as best, minus times picked as worst, over times shown: from −1 to 1."}


def test_terms(data: Data) -> dict[str, str]:
    return {
        "Interval and p": (
            "95% intervals and tests are cluster-robust over participants and sets; Holm adjusts for all rows. "
            f"{marks_explained(data.level)}"
        )
    }


def too_small(choices: Choices) -> list[str]:
    people, sets = int(choices.participants.max()) + 1, int(choices.sets.max()) + 1
    if min(people, sets) >= _FEW:
        return []
    return [
        (
            f"With {counted(sets, 'set')} and {counted(people, 'participant')}, "
            f"this study is too small for reliable intervals and tests; they need about {_FEW} of each."
        )
    ]


def first_of(shown: int, total: int, noun: str) -> str:
    return f" The first {shown:,} of {total:,} {noun} are shown; the export has all." if shown < total else ""


def by_set(frame: pd.DataFrame) -> tuple[dict[str, pd.DataFrame], str]:
    """The judgments of the first sets, and a note on how many those are."""
    members, most = frame.groupby("set").indices, MOST_ROWS // 6
    names = natural_order(map(str, members))
    note = sample_size(frame) + first_of(most, len(names), "sets")
    return {name: frame.iloc[members[name]] for name in names[:most]}, note
