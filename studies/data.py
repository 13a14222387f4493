"""Everything that a study's or a file's results are drawn from, and filters on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from translab.engine import InputError
from translab.reports.inference import FINAL, Level
from translab.reports.scored_texts import ScoredTexts
from translab.studies.kind import Kind
from translab.studies.questions import Question
from translab.studies.screening import Screened


@dataclass(frozen=True)
class Filter:
    condition: str | None = None
    expert: bool | None = None
    systems: tuple[str, ...] = ()
    without_sets: tuple[str, ...] = ()
    left_out: bool = False  # also excluded participants, and those whose place went to someone else
    finished_only: bool = False

    def people(self, frame: pd.DataFrame) -> pd.DataFrame:
        keep = frame["included"].astype(bool) | self.left_out
        if self.condition is not None:
            keep &= frame["condition"] == self.condition
        if self.expert is not None:
            keep &= frame["expert"] == float(self.expert)
        if self.finished_only and "finished" in frame:
            keep &= frame["finished"].astype(bool)
        return frame if keep.all() else frame[keep]


@dataclass(frozen=True, kw_only=True)
class Data(ScoredTexts):
    kind: Kind[Any]
    judgments: pd.DataFrame
    systems: Sequence[str] = ()  # that a filter may ask for
    sets: Sequence[str] | None = None  # that a filter may leave out, for a kind whose judgments name their `set`
    conditions: Sequence[str] = ()
    questions: Sequence[Question] = ()
    people: pd.DataFrame = field(default_factory=pd.DataFrame)  # one row each, with their questionnaire `answers`
    screening: Sequence[Screened] = ()  # entries kept and dropped at launch
    level: Level = FINAL

    def check(self, chosen: Filter) -> None:
        if unknown := set(chosen.without_sets) - set(self.judgments["set"] if self.sets else ()):
            raise InputError(f"There are no judgments of a set named {min(unknown)}.")

    def filtered(self, chosen: Filter) -> Data:
        narrowed = self.kind.analysis().with_systems(self, chosen.systems) if chosen.systems else self
        judgments, people = chosen.people(narrowed.judgments), self.people
        if chosen.without_sets:
            judgments = judgments[~judgments["set"].isin(chosen.without_sets)]
        # Every screen speaks of the same people: those whose judgments are analysed.
        people = people[people["participant"].isin(judgments["participant"].unique())] if len(people) else people
        return replace(narrowed, judgments=judgments, people=people)
