"""What a translation study does with its answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from types import MappingProxyType

import numpy as np
import pandas as pd

from translab.engine.phrases import counted
from translab.reports.contrasts import Clusters, Measures, mean_of
from translab.reports.inference import Figures
from translab.studies.analysis import Analysis, ItemAnswers, Tab
from translab.studies.data import Data
from translab.studies.flags import Flag
from translab.studies.kinds.translate import statistics
from translab.studies.kinds.translate.judgments import COLUMNS, EVENT_COLUMNS, Sentences, judgments
from translab.studies.kinds.translate.planner import SpeedPlanner
from translab.studies.kinds.translate.screens import design, effort, flags, opinions, quality, speed
from translab.studies.kinds.translate.spec import MODES, TranslateSpec
from translab.studies.kinds.translate.summary import FLAGS, replay, summary

_FASTEST_SECONDS_A_WORD = 0.15  # quicker than most people read
_DESCRIBED = {
    "scratch": "from scratch",
    "post-edit": "by post-editing",
    "prefix": "interactively, with the model completing what they had typed",
    "segment": "interactively, keeping segments and correcting words while the model rewrote the rest",
}


def _means(title: str, amount: str, per: str, scale: float = 1) -> Callable[[Data], list[Measures]]:
    """A split compares each mode's mean over sentences."""

    def measures(data: Data) -> list[Measures]:
        frame = data.judgments
        values = scale * np.divide(*(frame[name].to_numpy(float, na_value=np.nan) for name in (amount, per)))
        clusters, modes = Clusters(frame["participant"], frame["block"]), frame["mode"].to_numpy()
        means = {
            MODES[mode]: mean_of(np.where(modes == mode, values, np.nan), clusters) for mode in MODES if mode in modes
        }
        return [Measures(title, means, digits=1, bounds=(0, np.inf))]

    return measures


_SPEED = _means("Mean seconds per source word", "seconds", "source_words")
_TABS = {
    "Speed": Tab(speed.speed, measures=_SPEED),
    "People": Tab(speed.people, measures=_SPEED),
    "Effort": Tab(
        effort.effort, measures=_means("Mean keystrokes per 100 characters", "keystrokes", "characters", 100)
    ),
    "Origin": Tab(effort.origin, measures=_means("Mean percent from the machine", "from_machine", "characters", 100)),
    "Opinions": Tab(opinions.opinions),
    "Flags": Tab(flags.flags, measures=_SPEED),
    "Simulated user": Tab(effort.simulated_user, applies=lambda data: data.can_simulate, offers="simulation"),
    "Quality": Tab(quality.quality, offers="passing on"),
}


class TranslateAnalysis(Analysis[TranslateSpec]):
    tabs = _TABS
    filter_label = "Modes"
    clusters = "texts"
    planner = SpeedPlanner()
    columns = COLUMNS
    event_columns = EVENT_COLUMNS
    free_text = ("text",)
    factors = MappingProxyType({"has_flag": "Flagged"})
    subset = Sentences
    flag_rules = (
        f"Too fast: after 3 sentences in one mode, a median under {_FASTEST_SECONDS_A_WORD} seconds a source word.",
        f"Pasted text: {FLAGS['pasted text']}",
    )
    writes = True
    unaided_mode = "scratch"
    judgments = staticmethod(judgments)
    summary = staticmethod(summary)
    replay = staticmethod(replay)
    document = staticmethod(statistics.analyse)
    about_design = staticmethod(design.before_launch)

    def flags(self, answers: ItemAnswers) -> Iterator[Flag]:
        tested = answers.frame[answers.frame["role"] != "practice"]
        frame = pd.DataFrame(
            tested["summary"].tolist(), tested["id"], ["mode", "seconds", "source_words", "sentence_flags"]
        )
        paces = (
            (frame["seconds"] / frame["source_words"])
            .astype(float)
            .groupby([frame.index, frame["mode"]])
            .agg(["count", "median"])
        )
        hurried = paces.index[(paces["count"] >= 3) & (paces["median"] < _FASTEST_SECONDS_A_WORD)]
        yield from ((person, "too fast") for person in hurried.get_level_values(0).unique())
        pasted = frame.index[["pasted text" in flags for flags in frame["sentence_flags"]]]
        yield from ((person, "pasted text") for person in pasted.unique())

    def systems(self, spec: TranslateSpec) -> Sequence[str]:
        return spec.modes

    def with_systems(self, data: Data, systems: Sequence[str]) -> Data:
        return replace(data, judgments=data.judgments[data.judgments["mode"].isin(systems)])

    def headline(self, data: Data) -> list[Figures]:
        known = (row for row in statistics.ratios(data.judgments) if row["value"] is not None)
        return [{"name": f"{row['mode']} over {row['against']}", **row} for row in known]

    def describe_design(self, spec: TranslateSpec) -> list[str]:
        sizes, use = spec.translate, spec.model_use
        search = "greedy search" if sizes.beams == 1 else f"a beam width of {sizes.beams}"
        assist = " Completions also drew on the source and on the text's accepted sentences." * (
            sizes.assist and "prefix" in spec.modes
        )
        edited = f"“{spec.systems[0]}”" if spec.systems else "the model's first suggestion"
        return [
            f"Each participant translated {counted(spec.blocks, 'text')} of "
            f"{counted(sizes.sentences_per_block, 'consecutive sentence')}, {sizes.blocks_per_mode} in each of "
            f"{len(spec.modes)} modes: {'; '.join(map(_DESCRIBED.__getitem__, spec.modes))}.",
            "The texts came in one order, and the modes followed a Williams square, so that in each group of "
            f"{spec.group_size} every text met every mode equally often.",
            f"An uncounted warm-up of {counted(sizes.warm_up_sentences, 'sentence')} preceded each mode.",
            "Nobody saw a reference.",
            f"The model was {sizes.model}, with {search}.{assist}" if use else "",
            f"The text to post-edit was {edited}." * ("post-edit" in spec.modes),
            "People rated effort and satisfaction from 1 to 7 after each mode, and named a favourite at the end.",
        ]

    def describe_measures(self, data: Data) -> list[str]:
        untimed = len(data.judgments) - len(statistics.timed(data.judgments))
        return [
            "Every change to the text was logged in the browser. Active time ran while a sentence was open and its tab "
            "visible, with a gap counting as 5 minutes at most.",
            "Pauses are gaps of at least 300 ms or 1 s between changes, and "
            "HTER is sacreBLEU's TER of the first machine translation against the final text.",
            f"Of all stored sentences, {untimed:,} had an incomplete log and no time." * bool(untimed),
        ]

    def describe_statistics(self) -> str:
        return (
            "Modes are compared by the ratio of their geometric mean seconds per source word, with an effect for each "
            "participant and text. Its 95% interval and test allow that a mode's effect varies by participant and by "
            "text, after Clark's (1973) quasi-F, with Holm's adjustment over the pairs of modes. Other intervals are "
            "two-way cluster-robust over participants and texts."
        )

    def describe_tests(self, spec: TranslateSpec) -> list[str]:
        return [
            "The main tests are two-sided, of the time for each pair of modes. Flagged sentences count, except "
            "that one with an incomplete log has no time.",
            "Keystrokes, pauses, HTER, waiting, origin and ratings are reported with intervals and without a test.",
        ]
