"""Do people translate faster, and differently, with a model?"""

import random
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, StringConstraints

from translab.engine import InputError
from translab.records import Item, Task
from translab.studies.answers import FromBrowser
from translab.studies.kind import Demo, Kind, Preset, Translations, View
from translab.studies.kinds.translate import simulated
from translab.studies.kinds.translate.design import add_places
from translab.studies.kinds.translate.log import machine_text
from translab.studies.kinds.translate.spec import ASKED_AFTER_A_MODE, PREFERENCE, TranslateSpec, question_id
from translab.studies.questions import Question
from translab.studies.wording import StudyWording

if TYPE_CHECKING:
    from translab.studies.analysis import Analysis

LONGEST_TRANSLATION = 5000

_PRESETS = {
    "translate": Preset(
        "Do people translate faster with a model?",
        "Everyone translates from scratch, by post-editing and interactively. Every key is logged.",
        {"participants": 12, "uniform_typography": False, "abandon_after_minutes": 240, "filters": {"max_words": 60}},
    )
}
_DEMO = {"name": "Demo: translating with a model", "participants": 12, "uniform_typography": False}

Count = Annotated[int, Field(ge=0, le=1_000_000)]


class Translation(FromBrowser):
    text: Annotated[str, StringConstraints(max_length=LONGEST_TRANSLATION, pattern=r"\S")]
    keystrokes: Count
    mouse_actions: Count


class EditorEvent(FromBrowser):
    """`judgments.EVENT_COLUMNS` says what each field means."""

    type: Literal[
        "open", "close", "hide", "show", "focus", "blur", "click", "caret", "edit", "word",
        "asked", "suggestion", "alternatives", "failed", "accept",
    ]  # fmt: skip
    cause: Literal[
        "key", "composition", "paste", "cut", "undo", "redo", "suggestion", "model", "trim", "click",
        "sentence", "break", "leave",
    ] | None = None  # fmt: skip
    at: Count | None = None
    to: Count | None = None
    deleted: str | None = None
    inserted: str | None = None
    text: str | None = None
    clock: Annotated[int, Field(ge=0, le=10**14)] | None = None


class TranslateKind(Kind[TranslateSpec]):
    name = "translate"
    label = "Translation"
    position = 3
    spec = TranslateSpec
    presets = _PRESETS
    systems_label = "Translation to post-edit, if not the model's own"
    fewer_entries = "Use fewer or shorter texts."
    answer = Translation
    event = EditorEvent
    unit = "sentence"
    needs_systems = False
    uses_editor = True
    demo = Demo(_DEMO | {"translate": {"sentences_per_block": 2, "warm_up_sentences": 1}}, 8, 1)
    design = staticmethod(add_places)
    simulate_events = staticmethod(simulated.work)

    def suggest(self, offered: Translations) -> dict[str, Any]:
        return {"systems": []}

    def resolve(self, spec: TranslateSpec, translations: Translations) -> TranslateSpec:
        chosen = list(map(translations.spelled, spec.systems))
        if set(chosen) & set(translations.humans):
            raise InputError(f"{chosen[0]} is a human translation, which nobody may see. Post-edit a machine's.")
        return spec.changed(systems=chosen)

    def task_view(self, spec: TranslateSpec, item: Item, task: Task) -> View:
        mode = task["treatment"]
        machine = {} if mode == "scratch" else {"machine": machine_text(item, mode)}
        return {"mode": mode, "warm_up": item["role"] == "practice", "longest": LONGEST_TRANSLATION, **machine}

    def added_questions(self, spec: TranslateSpec, words: StudyWording) -> dict[str, list[Question]]:
        asked, names = {one.id: one for one in words.added}, {mode: words.screen[f"mode_{mode}"] for mode in spec.modes}
        after_modes = {
            f"after-{mode}": [
                asked[own].model_copy(update={"id": question_id(own, mode), "text": f"{name}: {asked[own].text}"})
                for own in ASKED_AFTER_A_MODE
            ]
            for mode, name in names.items()
        }
        choice = {"type": "single", "options": list(names.values()), "option_ids": list(names)}
        return after_modes | {PREFERENCE: [asked[PREFERENCE].model_copy(update=choice)]}

    def simulate(self, view: View, quality: Callable[[str], float], rng: random.Random) -> dict[str, Any]:
        return simulated.work(view, view["source"], 1, rng).answer

    def analysis(self) -> Analysis[TranslateSpec]:
        from translab.studies.kinds.translate.analysis import TranslateAnalysis

        return TranslateAnalysis()


KIND = TranslateKind()
