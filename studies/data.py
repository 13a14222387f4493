"""Everything that a study's or a file's results are drawn from, and filters on it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd

from translab.engine import InputError
from translab.engine.phrases import listed
from translab.reports.inference import FINAL, Figures, Level
from translab.reports.scored_texts import ScoredTexts
from translab.studies.kind import Kind
from translab.studies.questions import Question
from translab.studies.screening import Screened

Names = Iterable[str | int] | None  # or one name alone


def _named(names: Names) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, [names] if isinstance(names, str) else names or ())))


@dataclass(frozen=True)
class Filter:
    condition: str | None = None  # without one, conditions are reported apart
    expert: bool | None = None
    systems: tuple[str, ...] = ()
    without_sets: tuple[str, ...] = ()
    left_out: bool = False  # also excluded participants, and those whose place went to someone else
    finished_only: bool = False
    by: str | None = None  # the factor that results are split by
    groups: tuple[str, ...] = ()  # those of its groups that are set apart, if not the largest

    @classmethod
    def of(
        cls,
        condition: str | None,
        expert: bool | None,
        systems: Names,
        without_sets: Names,
        left_out: bool,
        finished_only: bool,
        by: str | None = None,
        groups: Names = None,
    ) -> Filter:
        return cls(
            condition, expert, _named(systems), _named(without_sets), left_out, finished_only, by, _named(groups)
        )

    def people(self, frame: pd.DataFrame) -> pd.DataFrame:
        keep = frame["included"].astype(bool) | self.left_out
        if self.condition is not None:
            keep &= frame["condition"] == self.condition
        if self.expert is not None:
            keep &= frame["expert"] == float(self.expert)
        if self.finished_only and "finished" in frame:
            keep &= frame["finished"].astype(bool)
        return frame if keep.all() else frame[keep]

    @property
    def who(self) -> str:
        kind = {None: "all", True: "experts", False: "non-experts"}[self.expert]
        finished = " who finished" * self.finished_only
        return f"{kind}{finished}" + (", also excluded and replaced ones" if self.left_out else "")


class Quality(NamedTuple):
    """An automatic metric of the machine systems, on the whole corpus."""

    metric: str
    signature: str
    scores: dict[str, tuple[float, int]]  # by system, with the number of sentences


class Later(NamedTuple):
    """What another study has found of this one's translations."""

    study: str
    title: str  # of its figure
    by_mode: dict[str, Figures]  # value, low and high
    scope: str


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
    quality: Sequence[Quality] | None = None  # None where there is no corpus
    later: Sequence[Later] = ()
    can_simulate: bool = False  # it has a model
    level: Level = FINAL
    lacking: Collection[str] = ()  # columns that a file could have, and does not
    provenance: str = ""  # what every caption must say of where the data came from
    chosen: Filter = Filter()  # that has been applied
    uncounted: int = 0  # the excluded and replaced participants that it has left out
    group: str = ""  # of a split, in words

    def check(self, chosen: Filter) -> None:
        if chosen.finished_only and "finished" not in self.judgments:
            raise InputError("The file has no column named finished, so it does not say who finished.")
        if unknown := set(chosen.without_sets) - set(self.judgments["set"] if self.sets else ()):
            raise InputError(f"There are no judgments of a set named {min(unknown)}.")
        conditions = [] if chosen.condition is None else [chosen.condition]
        for what, wanted, known in (
            ("system", chosen.systems, self.systems),
            ("condition", conditions, self.conditions),
        ):
            if unknown := set(wanted) - set(known):
                there = listed([name for name in known if name]) or "none"
                raise InputError(f"There is no {what} named {min(unknown)}. There are: {there}.")

    def filtered(self, chosen: Filter) -> Data:
        narrowed = self.kind.analysis().with_systems(self, chosen.systems) if chosen.systems else self
        judgments = chosen.people(narrowed.judgments)
        if chosen.without_sets:
            judgments = judgments[~judgments["set"].isin(chosen.without_sets)]
        apart = narrowed.judgments[~narrowed.judgments["included"].astype(bool)]
        uncounted = 0 if chosen.left_out else replace(chosen, left_out=True).people(apart)["participant"].nunique()
        return replace(narrowed, chosen=chosen, uncounted=uncounted).with_judgments(judgments)

    def with_judgments(self, judgments: pd.DataFrame, group: str = "") -> Data:
        # Every screen speaks of the same people: those whose judgments are analysed.
        people = self.people
        people = people[people["participant"].isin(judgments["participant"].unique())] if len(people) else people
        return replace(self, judgments=judgments, people=people, group=group)

    @property
    def filters(self) -> str:
        chosen = self.chosen
        condition = "Conditions: all" if chosen.condition is None else f"Condition: {chosen.condition or 'unnamed'}"
        statements = [
            f"Participants: {chosen.who}" + f", without {self.uncounted:,} excluded or replaced" * bool(self.uncounted),
            chosen.systems and f"{self.kind.analysis().filter_label}: {', '.join(chosen.systems)}",
            chosen.without_sets and f"Sets left out: {', '.join(chosen.without_sets)}",
            len(self.conditions) > 1 and condition,
            self.group,
        ]
        return " ".join(f"{statement}." for statement in statements if statement)

    @property
    def scope(self) -> str:
        """What a caption or a file says of the judgments that it covers."""
        count, total = int(self.judgments["simulated"].sum()), len(self.judgments)
        simulated = (
            "The file does not say whether answers are simulated."
            if "simulated" in self.lacking
            else "No answer is simulated."
            if not count
            else "All answers are simulated."
            if count == total
            else f"{count:,} of {total:,} answers are simulated."
        )
        return f"{self.filters} {simulated} {self.provenance}".strip()
