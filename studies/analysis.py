"""What a kind of study does with its answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from translab.records import Item, Task
from translab.reports.contrasts import Measures
from translab.reports.inference import Figures, Ids
from translab.reports.parts import Screen, Subset
from translab.studies.data import Data
from translab.studies.design import Design
from translab.studies.flags import Flag
from translab.studies.judgment_tables import JudgmentTable
from translab.studies.planner import Planner
from translab.studies.spec import Spec

Columns = dict[str, Any]

STATISTICS = (
    "Intervals (95%) and tests are two-way cluster-robust over participants and {unit}, "
    "and p-values are also given with Holm's adjustment."
)


@dataclass(frozen=True)
class ItemAnswers:
    """A study's answers to its items, by column."""

    # id (the participant's), item, test_number (the item's, from 1), role, entry, characters, milliseconds,
    # source, and a column for each field of the answer and each of the item's questions.
    # Where a kind `writes`: also `summary`, and `simulated_user` with its effort or None
    frame: pd.DataFrame
    orders: Ids  # [answer, position on screen]: which of the item's texts stood there; -1 if none
    text_rows: Ids  # [answer, text of the item]: its row in `texts`; -1 in checks and practice
    texts: pd.DataFrame  # as in ScoredTexts

    def where(self, keep: NDArray[np.bool_]) -> ItemAnswers:
        frame = self.frame[keep].reset_index(drop=True)
        return replace(self, frame=frame, orders=self.orders[keep], text_rows=self.text_rows[keep])

    def about_texts(self, rows: Ids, **names: str) -> Columns:
        """Columns of `texts`, each under a new name."""
        return {name: self.texts[column].array.take(rows) for column, name in names.items()}


class Tab(NamedTuple):
    screen: Callable[[Data], Screen]
    across_conditions: bool = False  # or each condition gets its own
    applies: Callable[[Data], bool] = lambda _: True
    measures: Callable[[Data], Sequence[Measures]] | None = None  # on which the groups of a split are compared
    needs: Sequence[Sequence[str]] = ()  # a file must have all the columns of one of these
    # The design has something to show before the first answer. No filter or split applies to the corpus.
    about: Literal["answers", "design", "corpus"] = "answers"
    offers: Literal["simulation", "passing on"] | None = None  # the buttons under it, where a kind `writes`


class Moment(NamedTuple):
    """A text as it stood while it was written."""

    seconds: float
    text: str
    origins: str  # a letter for each character: typed, pasted, or from the machine
    caret: int | None
    suggested: str  # the grey text after it
    word: str  # that is being typed in place of another


class Replay(NamedTuple):
    moments: list[Moment]
    screen: Screen


class Work(NamedTuple):
    """One person's work on one item."""

    item: Item
    task: Task
    answer: Mapping[str, Any]
    events: Sequence[Mapping[str, Any]]  # in the order of stream and sequence
    language: str  # of the translation


class Analysis[KindSpec: Spec](ABC):
    tabs: Mapping[str, Tab]
    filter_label = "Systems"
    clusters: str  # what its tests are clustered over besides participants, in the plural
    planner: Planner[KindSpec] | None = None
    columns: Mapping[str, str]  # what each column of its judgments means; # stands for a number in the name
    free_text: Collection[str] = ()  # the columns that participants write
    factors: Mapping[str, str] = {}  # by column, the label of a further way to split its results
    subset: type[Subset] | None = None  # shows the sentences behind some judgments
    flag_rules: Sequence[str] = ()  # in words
    event_columns: Mapping[str, str] = {}
    # People write translations. It then has `summary` and `replay`, and its judgments have the columns
    # mode, block, entry, source, machine and text.
    writes = False
    unaided_mode = ""  # in which they then have no help from a machine

    @abstractmethod
    def judgments(self, answers: ItemAnswers) -> Columns:
        """Its columns of the table of judgments, given the answers to test items."""

    @abstractmethod
    def flags(self, answers: ItemAnswers) -> Iterable[Flag]:
        """Given all answers, with checks and practice."""

    @abstractmethod
    def document(self, data: Data) -> Figures:
        """What `--json` prints."""

    @abstractmethod
    def with_systems(self, data: Data, systems: Sequence[str]) -> Data: ...

    def systems(self, spec: KindSpec) -> Sequence[str]:
        """That a filter may ask for."""
        return spec.systems

    def by_system(self, data: Data) -> tuple[str, list[Figures]]:
        """For a kind with a `follow_up`: what its main figure is, and that figure's row for each system."""
        raise NotImplementedError

    def summary(self, work: Work) -> Figures:
        raise NotImplementedError

    def replay(self, work: Work) -> Replay:
        raise NotImplementedError

    def about_design(self, spec: KindSpec, design: Design) -> Screen | None:
        """For the check before launch."""
        return None

    def describe_statistics(self) -> str:
        return STATISTICS.format(unit=self.clusters)

    def sets(self, spec: KindSpec) -> list[str] | None:
        return None

    @abstractmethod
    def describe_design(self, spec: KindSpec) -> list[str]:
        """Sentences for the methods paragraph, as the next two are."""

    def describe_solved_example(self) -> str:
        return ""

    def describe_measures(self, data: Data) -> list[str]:
        return []

    def describe_tests(self, spec: KindSpec) -> list[str]:
        """For the pre-registration."""
        return []

    def headline(self, data: Data) -> list[Figures]:
        """What the kind's `analysis.R` must reproduce: each figure's `name`, `value`, `low` and `high`."""
        return []

    def read(self, table: JudgmentTable) -> Data:
        """A kind with a `file_format` implements this."""
        raise NotImplementedError
