"""What an identification study does with its answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import MappingProxyType

from translab.reports.inference import Figures
from translab.reports.parts import colours_for
from translab.reports.scored_texts import SCORERS
from translab.studies.analysis import Analysis, ItemAnswers, Tab
from translab.studies.data import Data
from translab.studies.flags import ONE_SIDE, TOO_FAST, Flag, always_one_side, failed_checks, too_fast
from translab.studies.judgment_tables import JudgmentTable
from translab.studies.kinds.identify import KIND, files, measures, statistics
from translab.studies.kinds.identify.judgments import COLUMNS, JudgedPairs, judgments
from translab.studies.kinds.identify.planner import AccuracyPlanner
from translab.studies.kinds.identify.screens.accuracy import accuracy
from translab.studies.kinds.identify.screens.agreement import agreement
from translab.studies.kinds.identify.screens.comparisons import comparisons, conditions
from translab.studies.kinds.identify.screens.predictability import bins, perplexity
from translab.studies.kinds.identify.spec import IdentifySpec
from translab.studies.screens import by_condition

_SCORES = [[f"{scorer}_ht", f"{scorer}_mt"] for scorer in SCORERS]
_TABS = {
    "Accuracy": Tab(accuracy, measures=measures.accuracy),
    "Comparisons": Tab(comparisons, measures=measures.of_participants, needs=[["expert"], ["system"]]),
    "Perplexity": Tab(perplexity, across_conditions=True, measures=measures.perplexity, needs=_SCORES, about="design"),
    "Bins": Tab(bins, measures=measures.slopes, needs=_SCORES),
    "Agreement": Tab(agreement, measures=measures.agreement),
    "Conditions": Tab(conditions, True, lambda data: len(data.conditions) > 1, measures.of_participants),
}


class IdentifyAnalysis(Analysis[IdentifySpec]):
    tabs = _TABS
    clusters = "entries"
    planner = AccuracyPlanner()
    columns = COLUMNS
    factors = MappingProxyType({"system": "System", "human_name": "Human translation"})
    subset = JudgedPairs
    flag_rules = (TOO_FAST, ONE_SIDE, "Failed checks: the scrambled text was called human.")
    judgments = staticmethod(judgments)

    def flags(self, answers: ItemAnswers) -> Iterator[Flag]:
        frame, scrambled = answers.frame, answers.orders.argmax(1)
        yield from too_fast(frame)
        yield from always_one_side(frame, "choice", 2)
        yield from failed_checks(frame, frame["choice"] != scrambled)

    def document(self, data: Data) -> Figures:
        between = [
            ({"condition": condition} if condition else {}) | {"factor": one.label.lower()} | row
            for condition, own in sorted(
                by_condition(data, replace(data.chosen, by=None)), key=lambda one: one[0] or ""
            )
            for one in measures.comparisons(own)
            for row in one.found.differences
        ]
        compared = measures.conditions(data).found.differences
        return statistics.analyse(data.judgments, data.level) | {"conditions": compared, "between_groups": between}

    def headline(self, data: Data) -> list[Figures]:
        return [
            {
                "name": f"{judge} on {row['system']}",
                "value": row[judge],
                "low": row[f"{judge}_low"],
                "high": row[f"{judge}_high"],
            }
            for row in statistics.accuracy(statistics.for_statistics(data.judgments))[0]
            for judge in statistics.JUDGES
            if row["split"] == statistics.ALL and row[judge] is not None
        ]

    def by_system(self, data: Data) -> tuple[str, list[Figures]]:
        people = statistics.JUDGES[0]
        own = [row for row in self.headline(data) if row["name"].startswith(f"{people} on ")]
        rows = [row | {"name": row["name"].removeprefix(f"{people} on ")} for row in own]
        return "Told from a translation from scratch (%)", rows

    def with_systems(self, data: Data, systems: Sequence[str]) -> Data:
        judged, texts = data.judgments, data.texts
        return replace(
            data,
            judgments=judged[judged["system"].isin(systems)],
            texts=texts[texts["system"].isin(systems) | texts["human"]],
        )

    def describe_design(self, spec: IdentifySpec) -> list[str]:
        sizes = spec.identify
        humans = " or ".join(f"“{name}”" for name in sizes.humans)
        return [
            "Following García-Romero, Esplà-Gomis and Sánchez-Martínez, "
            f"participants saw a source with the translation {humans} and one by a machine "
            f"({', '.join(spec.systems)}), and had to choose the human one.",
            f"They formed groups of {sizes.group_size}; each judged {sizes.own_entries} entries of their own and "
            f"{sizes.shared_entries} shared by the group, in random order, with sides and systems balanced.",
            "Each human translation met each system about equally often." if len(sizes.humans) > 1 else "",
            "Different groups could draw the same entry." if sizes.reuse_entries else "",
        ]

    def describe_solved_example(self) -> str:
        return (
            "Before the items, everyone saw a worked example with a literal and an idiomatic translation, "
            "in which the idiomatic one was labelled as human. It may have taught them what to look for."
        )

    def describe_measures(self, data: Data) -> list[str]:
        names = " and ".join(map(data.scorer_name, data.scorers))
        return [
            f"Perplexities of the texts as shown are {names}." if names else "",
            *(f"{data.scorer_name(kind)} used {asked}." for kind, asked in data.scorer_prompts.items()),
        ]

    def describe_tests(self, spec: IdentifySpec) -> list[str]:
        return [
            "The main test is two-sided: whether participants' accuracy over all systems differs from 50%"
            + (", in each condition, and between each pair of conditions." if len(spec.conditions) > 1 else "."),
            "Parity with chance is claimed only if the 90% interval lies within 45 to 55%.",
            "Further tests, each family with Holm's adjustment: each system against chance; participants against "
            "the two perplexity baselines; experts against non-experts; system against system; "
            + "one human translation against another; "
            * (len(spec.identify.humans) > 1)
            + "and Kendall's tau between "
            "accuracy and the difference in perplexity, over 20 bins.",
            "Agreement on shared entries is reported as the share of agreeing pairs and as Krippendorff's alpha.",
        ]

    def read(self, table: JudgmentTable) -> Data:
        judged = files.read_judgments(table)
        texts = files.texts_in(judged)
        names = [*judged["human_name"].unique(), *sorted(texts.loc[~texts["human"], "system"].unique())]
        systems = sorted(set(judged["system"]) - {""})
        return Data(kind=KIND, judgments=judged, texts=texts, colours=colours_for(names), systems=systems)
