"""Signs that a participant did not read. They exclude nobody by themselves. Each takes `ItemAnswers.frame`."""

from collections.abc import Iterator

import pandas as pd

from translab.studies.design import UNCOUNTED_ROLES

Flag = tuple[int, str]  # a participant's id, and what is wrong

_FASTEST_CHARACTERS_PER_SECOND = 100  # about four times an ordinary reading speed
_BY_CHANCE = 0.01

TOO_FAST = (
    f"Too fast: after 3 items, a median above {_FASTEST_CHARACTERS_PER_SECOND} characters of translation a second."
)
ONE_SIDE = (
    f"Always one side: one position every time, where chance would give that less than {_BY_CHANCE:.0%} of the time."
)


def _tested(answers: pd.DataFrame) -> pd.DataFrame:
    return answers[~answers["role"].isin(UNCOUNTED_ROLES)]


def too_fast(answers: pd.DataFrame) -> Iterator[Flag]:
    tests = _tested(answers)
    speeds = 1000 * tests["characters"] / tests["milliseconds"].clip(lower=1)
    people = speeds.groupby(tests["id"]).agg(["size", "median"])
    for person in people.index[(people["size"] >= 3) & (people["median"] > _FASTEST_CHARACTERS_PER_SECOND)]:
        yield person, "too fast"


def always_one_side(answers: pd.DataFrame, column: str, sides: int) -> Iterator[Flag]:
    people = _tested(answers).groupby("id")[column].agg(["size", "nunique"])
    for person in people.index[(people["nunique"] == 1) & (sides ** (1.0 - people["size"]) < _BY_CHANCE)]:
        yield person, "always one side"


def failed_checks(answers: pd.DataFrame, passed: pd.Series[bool]) -> Iterator[Flag]:
    checks = answers["role"] == "check"
    for person, right, total in passed[checks].groupby(answers["id"][checks]).agg(["sum", "size"]).itertuples():
        if right < total:
            yield person, f"failed {total - right} of {total} checks"
