"""A toy: retype a translation. Nothing is picked, the answer is nested, and keys are logged."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from translab.records import Task
from translab.reports.parts import NO_ANSWERS, Screen, Table
from translab.studies.analysis import Analysis, Tab
from translab.studies.answers import FromBrowser
from translab.studies.flags import too_fast
from translab.studies.kind import Kind, Preset
from translab.studies.settings import Settings, Shown
from translab.studies.spec import Spec


class Retype(Settings):
    sentences: Annotated[int, Shown("Sentences to retype")] = Field(3, ge=2, le=7)


class RetypeSpec(Spec):
    retype: Retype = Retype()

    test_items = test_entries = property(lambda self: self.retype.sentences)
    texts_per_item = property(lambda self: 1)


class Typed(FromBrowser):
    text: str = Field(min_length=1)
    words: list[str]


class Retyping(FromBrowser):
    typed: Typed


class Key(FromBrowser):
    key: str


def copies(data):
    rows = [{"System": name, "Exact": str(exact)} for name, exact in RetypeAnalysis().document(data)["exact"].items()]
    return Screen("Some copies are exact.", [Table("Exact copies", rows, "")]) if rows else Screen(NO_ANSWERS)


class RetypeAnalysis(Analysis):
    tabs = property(lambda self: {"Copies": Tab(copies)})
    clusters = "entries"
    columns = property(lambda self: {"system": "Its name.", "shown": "The text.", "typed": "The copy."})
    event_columns = property(lambda self: {"key": "The key."})
    free_text = ("typed",)

    def judgments(self, answers):
        shown = answers.about_texts(answers.text_rows[:, 0], system="system", text="shown")
        return {**shown, "typed": [typed["text"] for typed in answers.frame["typed"]]}

    def flags(self, answers):
        return too_fast(answers.frame)

    def document(self, data):
        frame = data.judgments
        exact = (frame["typed"].astype(str) == frame["shown"]).groupby(frame["system"]).sum()
        return {"judgments": len(frame), "exact": {name: int(count) for name, count in exact.items()}}

    def with_systems(self, data, systems):
        return replace(data, judgments=data.judgments[data.judgments["system"].isin(systems)])

    def describe_design(self, spec):
        return [f"Participants retyped {spec.retype.sentences} translations."]


class RetypeKind(Kind):
    name = "retype"
    label = "Retyping"
    position = 99
    spec = RetypeSpec
    presets = property(lambda self: {"retype": Preset("Can people type?", "A few sentences.")})
    systems_label = "Translations to retype"
    fewer_entries = "Use fewer sentences."
    answer = Retyping
    event = Key

    def suggest(self, offered):
        return {"systems": offered.machines}

    def resolve(self, spec, translations):
        return spec.changed(systems=list(map(translations.spelled, spec.systems)) or translations.machines)

    def design(self, spec, builder):
        entries = enumerate(builder.pool[: spec.test_entries])
        items = [builder.add("shared", entry, [spec.systems[index % len(spec.systems)]]) for index, entry in entries]
        for group in range(spec.groups):
            builder.add_place(group, [], [Task(item=item, order=[0]) for item in items], [], builder.rng(group))

    def view(self, spec, texts):
        return {"model": texts[0]}

    def simulate(self, view, quality, rng):
        text = view["model"][: rng.choice([5, None])]
        return {"typed": {"text": text, "words": text.split()}}

    def analysis(self):
        return RetypeAnalysis()


KIND = RetypeKind()
