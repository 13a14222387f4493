"""Which of several translations is the best, and which the worst?"""

import random
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Self

from pydantic import model_validator

from translab.engine import InputError
from translab.studies.answers import FromBrowser, Position
from translab.studies.kind import Demo, FileFormat, Kind, Preset, Translations, View
from translab.studies.kinds.best_worst.design import add_places
from translab.studies.kinds.best_worst.spec import BestWorstSpec
from translab.studies.questions import Question

if TYPE_CHECKING:
    from translab.studies.analysis import Analysis

_PRESETS = {
    "best-worst": Preset(
        "Which is best, and which worst?",
        "Four translations a set; the same 5 sets for everyone.",
        {"participants": 10, "best_worst": {"order": "fixed"}},
    )
}
_SIMULATED_COMMENTS = (
    "The worst one leaves part of the sentence out.",
    "Two of these are about equally good.",
    "The best one reads most naturally.",
)


class Picks(FromBrowser):
    best: Position
    worst: Position

    @model_validator(mode="after")
    def _different(self) -> Self:
        if self.best == self.worst:
            raise ValueError("one text is both best and worst")
        return self


class BestWorstKind(Kind[BestWorstSpec]):
    name = "best-worst"
    label = "Best-worst"
    position = 2
    spec = BestWorstSpec
    presets = _PRESETS
    systems_label = "Translations to compare"
    fewer_entries = "Use fewer sets."
    answer = Picks
    follow_up_label = "Start a best-worst study"
    demo = Demo({"name": "Demo: best and worst", "participants": 40, "best_worst": {"sets": 10}}, 12, 3)
    file_format = FileFormat(
        "Best and worst",
        required=("item1", "item2", "best", "worst"),
        columns="*item1* to *itemN*, *best*, *worst*",
        optional="*participant*, *set*, *best_rating*, *worst_rating*",
        clusters="sets",
        aliases={
            "(best|worst)(item|option)": r"\1",
            **{rf"{word}0?([1-9]\d?)": r"item\1" for word in ("item", "option", "alternative", "system", "choice")},
            "setid": "set",
        },
    )
    design = staticmethod(add_places)

    def suggest(self, offered: Translations) -> dict[str, Any]:
        return {"systems": offered.names[:4], "set_size": max(3, len(offered.names[:4]))}

    def resolve(self, spec: BestWorstSpec, translations: Translations) -> BestWorstSpec:
        chosen = list(map(translations.spelled, spec.systems)) or translations.names
        if len(chosen) < spec.best_worst.set_size:
            raise InputError(
                f"Sets of {spec.best_worst.set_size} need that many translations, and there are {len(chosen)}. "
                "Choose more, or a smaller set_size."
            )
        return spec.changed(systems=chosen)

    def follow_up(
        self, scratch: str | None, assisted: Sequence[str], machine: str | None, entries: int
    ) -> dict[str, Any]:
        systems = [*filter(None, [scratch]), *assisted]
        systems += [machine] if machine and len(systems) < 3 else []
        sets = {"sets": min(entries, 40), "sets_per_participant": min(entries, 10), "set_size": max(3, len(systems))}
        return {"systems": systems, "participants": 12, "best_worst": sets}

    def item_questions(self, spec: BestWorstSpec, built_in: Sequence[Question]) -> Sequence[Question]:
        return [one for one in built_in if spec.best_worst.ask_difficulty or one.id != "difficulty"]

    def view(self, spec: BestWorstSpec, texts: Sequence[str]) -> View:
        return {"texts": texts, "picks": ["best", "worst"]}

    def simulate(self, view: View, quality: Callable[[str], float], rng: random.Random) -> dict[str, Any]:
        comment = {"comment": f"(Simulated) {rng.choice(_SIMULATED_COMMENTS)}"} if rng.random() < 0.08 else {}
        appeal = [quality(text) + rng.gauss(0, 1) for text in view["texts"]]
        return {"best": appeal.index(max(appeal)), "worst": appeal.index(min(appeal)), **comment}

    def analysis(self) -> Analysis[BestWorstSpec]:
        from translab.studies.kinds.best_worst.analysis import BestWorstAnalysis

        return BestWorstAnalysis()


KIND = BestWorstKind()
