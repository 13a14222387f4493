"""What a best-worst study does with its answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import MappingProxyType

import pandas as pd

from translab.engine.phrases import counted
from translab.reports.inference import Figures
from translab.reports.parts import colours_for, natural_order
from translab.studies.analysis import Analysis, ItemAnswers, Tab
from translab.studies.data import Data
from translab.studies.flags import ONE_SIDE, TOO_FAST, Flag, always_one_side, failed_checks, too_fast
from translab.studies.judgment_tables import JudgmentTable
from translab.studies.kinds.best_worst import KIND, files, measures, statistics
from translab.studies.kinds.best_worst.judgments import COLUMNS, JudgedSets, item_columns, judgments
from translab.studies.kinds.best_worst.planner import ScorePlanner
from translab.studies.kinds.best_worst.screens.comments import comments
from translab.studies.kinds.best_worst.screens.grid import grid
from translab.studies.kinds.best_worst.screens.pairs import pairs
from translab.studies.kinds.best_worst.screens.reliability import reliability
from translab.studies.kinds.best_worst.screens.scores import scores
from translab.studies.kinds.best_worst.screens.sets import difficulty, sets
from translab.studies.kinds.best_worst.spec import BestWorstSpec

_TABS = {
    "Scores": Tab(scores, measures=measures.scores),
    "Pairs": Tab(pairs, measures=measures.pairs),
    "Sets": Tab(sets, measures=measures.scores, needs=[["set"]]),
    "Grid": Tab(grid, measures=measures.scores, needs=[["participant", "set"]]),
    "Reliability": Tab(reliability, measures=measures.positions),
    "Difficulty": Tab(
        difficulty, False, lambda data: bool(data.judgments["difficulty"].notna().any()), measures.difficulty
    ),
    "Comments": Tab(comments, measures=measures.comments, needs=[["comment"]]),
}


class BestWorstAnalysis(Analysis[BestWorstSpec]):
    tabs = _TABS
    filter_label = "Only sets with"
    clusters = "sets"
    planner = ScorePlanner()
    columns = COLUMNS
    free_text = ("comment",)
    factors = MappingProxyType({"difficulty": "Difficulty"})
    subset = JudgedSets
    flag_rules = (TOO_FAST, ONE_SIDE, "Failed checks: the scrambled text was not marked as the worst.")
    judgments = staticmethod(judgments)

    def flags(self, answers: ItemAnswers) -> Iterator[Flag]:
        frame, scrambled = answers.frame, answers.orders.argmax(1)
        yield from too_fast(frame)
        yield from always_one_side(frame, "best", answers.orders.shape[1])
        yield from failed_checks(frame, frame["worst"] == scrambled)

    def document(self, data: Data) -> Figures:
        return statistics.analyse(data.judgments)

    def headline(self, data: Data) -> list[Figures]:
        return [
            {"name": name, "value": row["count_score"], "low": row["count_low"], "high": row["count_high"]}
            for name, row in statistics.scores(statistics.Choices.of(data.judgments)).items()
        ]

    def by_system(self, data: Data) -> tuple[str, list[Figures]]:
        return "Counting score", self.headline(data)

    def with_systems(self, data: Data, systems: Sequence[str]) -> Data:
        judged = data.judgments
        return replace(data, judgments=judged[judged[item_columns(judged)].isin(systems).sum(axis=1) >= len(systems)])

    def sets(self, spec: BestWorstSpec) -> list[str]:
        return list(map(str, range(1, spec.best_worst.sets + 1)))

    def describe_design(self, spec: BestWorstSpec) -> list[str]:
        sets = spec.best_worst
        return [
            f"Following Hiebl and Gromann (2024), each participant judged {spec.test_items} of "
            f"{counted(sets.sets, 'set')} of {sets.set_size} translations of one source (from "
            f"{', '.join(spec.systems)}).",
            "They picked the best and the worst, and rated them from 0 to 4 and from 0 to −4.",
            "The order of the translations was balanced across participants."
            if sets.order == "balanced"
            else "Everyone saw one seeded order.",
        ]

    def describe_solved_example(self) -> str:
        return (
            "Before the items, everyone saw a worked example in which an idiomatic translation was marked as the best, "
            "and a word-for-word one as the worst. It may have taught them what to look for."
        )

    def describe_tests(self, spec: BestWorstSpec) -> list[str]:
        return [
            "The main figure is each translation's counting score: times best, minus times worst, over times shown.",
            "The main tests are two-sided: the difference in counting score for each pair of translations, "
            "with Holm's adjustment over the pairs.",
            "Further tests: all human against all machine translations, and each position on the screen against "
            "an even share of picks.",
            "Sums and means of the ratings, max-diff utilities and split-half reliability are reported without a test.",
        ]

    def read(self, table: JudgmentTable) -> Data:
        judged = files.read_judgments(table)
        systems = sorted(set(judged[item_columns(judged)].to_numpy().ravel()) - {""})
        return Data(
            kind=KIND,
            judgments=judged,
            texts=pd.DataFrame(),
            colours=colours_for(systems),
            systems=systems,
            sets=natural_order(set(judged["set"]) - {""}),
        )
