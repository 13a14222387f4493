"""Which of two translations is the human one?"""

import random
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from translab.engine import InputError
from translab.records import Item, Task
from translab.studies.answers import FromBrowser, Position
from translab.studies.kind import Demo, FileFormat, Kind, Preset, Translations, View
from translab.studies.kinds.identify.design import add_places
from translab.studies.kinds.identify.spec import IdentifySpec

if TYPE_CHECKING:
    from translab.studies.analysis import Analysis

_PRESETS = {
    "identify": Preset("Which one is human?", "Two translations; groups of 3; 12 entries of one's own and 5 shared."),
    "training": Preset(
        "Can people learn to tell?",
        "One arm practises with feedback and highlighted words; the other does not.",
        {
            "participants": 60,
            "conditions": [{"name": "untrained"}, {"name": "trained", "practice": 6, "highlight": True}],
        },
    ),
}


class HumanChoice(FromBrowser):
    choice: Position


class IdentifyKind(Kind[IdentifySpec]):
    name = "identify"
    label = "Identification"
    position = 1
    spec = IdentifySpec
    presets = _PRESETS
    systems_label = "Machine systems"
    fewer_entries = "Let groups reuse entries (reuse_entries), or use fewer participants, entries or systems."
    answer = HumanChoice
    follow_up_label = "Start an identification study"
    demo = Demo({"name": "Demo: human or machine", "participants": 48, "identify": {"reuse_entries": True}}, 30, 1.5)
    file_format = FileFormat(
        "Which one is human?",
        required=("participant", "item", "correct"),
        columns="*participant*, *item*, *correct*",
        optional="*group*, *expert*, *system*, *ppl_nmt_ht*, *ppl_nmt_mt*, *ppl_llm_ht*, *ppl_llm_mt*",
        clusters="items",
        aliases={"itemid": "item"},
    )
    design = staticmethod(add_places)

    def suggest(self, offered: Translations) -> dict[str, Any]:
        return {"systems": offered.machines[:3]}

    def resolve(self, spec: IdentifySpec, translations: Translations) -> IdentifySpec:
        humans = list(dict.fromkeys(map(translations.spelled, filter(None, spec.identify.humans))))
        if not (humans := humans or list(translations.humans[:1])):
            raise InputError(
                f"{translations.corpus} has no translation marked as human. Name one as `human` under [identify]."
            )
        chosen = list(map(translations.spelled, spec.systems)) or [
            one for one in translations.machines if one not in humans
        ]
        if not chosen or set(humans) & set(chosen):
            raise InputError(
                "An identification study needs at least one machine system, "
                "and a human translation cannot be one of them."
            )
        human = humans if len(humans) > 1 else humans[0]
        return spec.changed(systems=chosen, identify=spec.identify.model_dump() | {"human": human})

    def follow_up(
        self, scratch: str | None, assisted: Sequence[str], machine: str | None, entries: int
    ) -> dict[str, Any]:
        if scratch is None:
            raise InputError("An identification study needs translations that were made from scratch.")
        own = min(12, entries // 4)
        sizes = {"own_entries": own, "shared_entries": min(5, entries - 3 * own), "reuse_entries": True}
        return {"systems": list(assisted), "identify": {"human": scratch, **sizes}}

    def view(self, spec: IdentifySpec, texts: Sequence[str]) -> View:
        return {"texts": texts, "picks": ["choice"]}

    def answer_key(self, item: Item, task: Task) -> View:
        return {"human": task["order"].index(0)}

    def simulate(self, view: View, quality: Callable[[str], float], rng: random.Random) -> dict[str, Any]:
        appeal = [quality(text) + rng.gauss(0, 1) for text in view["texts"]]
        return {"choice": appeal.index(max(appeal))}

    def analysis(self) -> Analysis[IdentifySpec]:
        from translab.studies.kinds.identify.analysis import IdentifyAnalysis

        return IdentifyAnalysis()


KIND = IdentifyKind()
