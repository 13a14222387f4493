"""A kind of study, as far as launching it and taking part need it. `Analysis` has the rest."""

import inspect
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from translab.engine import InputError
from translab.records import Item, Task
from translab.studies.answers import FromBrowser
from translab.studies.design import Builder
from translab.studies.questions import Question
from translab.studies.spec import Spec
from translab.studies.wording import StudyWording

if TYPE_CHECKING:
    from translab.studies.analysis import Analysis

View = dict[str, Any]  # JSON for the kind's view.js


class Worked(NamedTuple):
    answer: dict[str, Any]
    events: list[tuple[float, dict[str, Any]]]  # each with its time in milliseconds


@dataclass(frozen=True)
class Preset:
    question: str
    summary: str
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Demo:
    settings: Mapping[str, Any]
    people: int
    skill: float  # how far the simulated people lean towards the reference, on average


@dataclass(frozen=True)
class FileFormat:
    """A table of judgments that were collected elsewhere."""

    title: str
    required: Sequence[str]
    columns: str  # in words, with each name between asterisks
    optional: str
    clusters: str  # what its tests are clustered over besides participants
    aliases: Mapping[str, str] = field(default_factory=dict)  # by pattern, the proper name


@dataclass(frozen=True)
class Translations:
    """Those of a corpus, in its order."""

    corpus: str
    names: Sequence[str]
    humans: Sequence[str]

    @property
    def machines(self) -> list[str]:
        return [name for name in self.names if name not in self.humans]

    def without(self, name: str) -> Translations:
        return Translations(
            self.corpus, *([one for one in names if one != name] for names in (self.names, self.humans))
        )

    def spelled(self, name: str) -> str:
        alike = [other for other in self.names if other.casefold() == name.strip().casefold()]
        if name not in self.names and len(alike) != 1:
            raise InputError(f"{self.corpus} has no translation named {name}. It has: {', '.join(self.names)}.")
        return name if name in self.names else alike[0]


class Kind[KindSpec: Spec](ABC):
    """Its folder also holds questions.toml, strings/, view.js and perhaps view.css."""

    name: str  # in study files and in participants' links
    label: str
    position: int  # among the kinds, wherever they are listed
    spec: type[KindSpec]
    presets: Mapping[str, Preset]
    systems_label: str  # on the New study form
    fewer_entries: str  # what to change when the corpus is too small
    answer: type[FromBrowser]  # to an item, besides the item's questions
    event: type[FromBrowser] | None = None  # what its view logs
    unit = "judgment"  # what an answer to an item is called
    needs_systems = True
    uses_editor = False
    follow_up_label = ""  # on the button that starts it on participants' translations, if it has `follow_up`
    demo: Demo | None = None
    file_format: FileFormat | None = None

    @property
    def folder(self) -> Path:
        return Path(inspect.getfile(type(self))).parent

    @property
    def section(self) -> str:
        """The field of its spec that holds its own settings."""
        return self.name.replace("-", "_")

    @abstractmethod
    def suggest(self, offered: Translations) -> dict[str, Any]:
        """What the form starts with: `systems`, and any of its own settings that depend on the corpus."""

    @abstractmethod
    def resolve(self, spec: KindSpec, translations: Translations) -> KindSpec:
        """With every translation that it shows named as the corpus names it."""

    @abstractmethod
    def design(self, spec: KindSpec, builder: Builder) -> None:
        """Add all items and places. More participants must only append."""

    def item_questions(self, spec: KindSpec, built_in: Sequence[Question]) -> Sequence[Question]:
        return built_in

    def view(self, spec: KindSpec, texts: Sequence[str]) -> View:
        """What the browser gets besides the source, given the texts in their order on screen. It must be blind."""
        return {"texts": texts}

    def task_view(self, spec: KindSpec, item: Item, task: Task) -> View:
        return self.view(spec, [item["texts"][position] for position in task["order"]])

    def added_questions(self, spec: KindSpec, words: StudyWording) -> dict[str, list[Question]]:
        """Further steps by id. `after-TREATMENT` follows that treatment's last task; any other follows all tasks."""
        return {}

    def follow_up(
        self, scratch: str | None, assisted: Sequence[str], machine: str | None, entries: int
    ) -> dict[str, Any]:
        """Settings for judging a study's translations, which have these names, on up to so many entries."""
        raise NotImplementedError

    def answer_key(self, item: Item, task: Task) -> View:
        """For the feedback on a practice item."""
        return {}

    @abstractmethod
    def simulate(self, view: View, quality: Callable[[str], float], rng: random.Random) -> dict[str, Any]:
        """A made-up answer to an item, for the demo and the tests."""

    def simulate_events(self, view: View, wanted: str, pace: float, rng: random.Random) -> Worked | None:
        """For the demo, where a kind logs: made-up work towards the translation `wanted`. A `pace` of 2 is slow."""
        return None

    @abstractmethod
    def analysis(self) -> Analysis[KindSpec]:
        """Import it here, since its libraries are slow to load."""
