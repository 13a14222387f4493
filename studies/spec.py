"""The settings that every study has, which are also its TOML file. Each kind adds a section of its own."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

import tomlkit
from pydantic import Field, StringConstraints, model_validator

from translab.engine.imt.effort import Protocol
from translab.studies.questions import Question
from translab.studies.settings import AnyCase, Settings, validated

MAX_PARTICIPANTS = 10_000
MAX_TASKS = 300_000  # places times items

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Filters(Settings):
    min_words: int = Field(1, ge=1)
    max_words: int | None = Field(None, ge=1)
    domains: list[str] = Field([])
    parts: list[str] = Field([])
    first_entries: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.max_words is not None and self.min_words > self.max_words:
            raise ValueError("min_words is larger than max_words")
        return self


class Condition(Settings):
    name: Name
    practice: int = Field(0, ge=0, le=50)  # items with feedback, before the test
    highlight: bool = False  # the feedback marks surprising words
    context: int | None = Field(None, ge=0, le=3)  # replaces the study's


@dataclass(frozen=True)
class ModelUse:
    """The model whose first suggestions a study freezes, and that its participants may work with."""

    model: str
    beams: int
    precision: Literal["int8"] | None  # None for the editor's usual one
    assist: bool
    protocols: Mapping[str, Protocol]  # by treatment, for those in which people reach it


class Spec(Settings):
    has_practice: ClassVar[bool] = False
    has_attention_checks: ClassVar[bool] = False

    name: Name
    kind: str
    corpus: str
    systems: list[str] = Field([])  # all that the kind can use, unless named
    participants: int = Field(30, ge=1, le=MAX_PARTICIPANTS)
    language: str = "en"
    title: str = Field("", max_length=200)
    consent: str = Field("", max_length=20_000)
    access: Annotated[Literal["open", "personal", "prolific"], AnyCase] = "open"
    completion_code: str = Field("", max_length=100)
    uniform_typography: bool = True
    context: int = Field(0, ge=0, le=3)
    attention_checks: int = Field(0, ge=0, le=10)
    abandon_after_minutes: float = Field(60.0, gt=0, le=10**6)
    seed: int | None = Field(None, ge=0, lt=2**53)
    filters: Filters = Filters()
    conditions: list[Condition] = Field([Condition(name="main")], min_length=1, max_length=10)
    before: list[Question] = Field([], max_length=100)
    after: list[Question] = Field([], max_length=100)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for what, names in (
            ("systems", self.systems),
            ("conditions", [condition.name for condition in self.conditions]),
            ("questions", [question.id for question in (*self.before, *self.after)]),
        ):
            if repeated := next((name for name in names if names.count(name) > 1), None):
                raise ValueError(f"two {what} are named {repeated}")
        if any(condition.practice for condition in self.conditions) and not self.has_practice:
            raise ValueError(f"practice needs right answers, which a {self.kind} study does not have")
        if self.attention_checks and not self.has_attention_checks:
            raise ValueError(f"a {self.kind} study has no attention checks")
        if any(condition.highlight and not condition.practice for condition in self.conditions):
            raise ValueError("highlights appear only in practice, so a condition with highlight needs practice")
        if any(question.expert_options or question.expert_from is not None for question in self.after):
            raise ValueError("groups form by expertise, so ask about it before the items")
        if self.access == "prolific" and not self.completion_code:
            raise ValueError("a Prolific study needs its completion_code")
        if not 1 <= self.test_items <= 1000 or self.test_items * self.participants > MAX_TASKS:
            raise ValueError(
                f"each participant needs 1 to 1,000 items, and a study holds at most {MAX_TASKS:,} answers"
            )
        return self

    @property
    @abstractmethod
    def test_items(self) -> int:
        """For each participant, without practice and checks."""

    @property
    @abstractmethod
    def test_entries(self) -> int:
        """How many different entries the test items of all places need."""

    @property
    @abstractmethod
    def texts_per_item(self) -> int: ...

    @property
    def group_size(self) -> int:
        return 1

    @property
    def model_use(self) -> ModelUse | None:
        return None

    @property
    def shown_systems(self) -> list[str]:
        return self.systems

    def humans(self, marked: Collection[str]) -> list[str]:
        """The shown translations that count as human, given those that the corpus marks so."""
        return [name for name in self.shown_systems if name in marked]

    @property
    def groups(self) -> int:
        """Enough whole groups for all participants, and as many in each condition."""
        return -(-self.participants // (self.group_size * len(self.conditions))) * len(self.conditions)

    @property
    def places(self) -> int:
        return self.groups * self.group_size

    @property
    def highlights(self) -> bool:
        return any(condition.highlight for condition in self.conditions)

    def condition(self, name: str) -> Condition:
        return next(condition for condition in self.conditions if condition.name == name)

    def context_in(self, condition: Condition) -> int:
        return self.context if condition.context is None else condition.context

    def changed(self, **settings: Any) -> Self:
        return validated(type(self), self.model_dump() | settings)

    def to_toml(self) -> str:
        settings = self.model_dump(exclude_none=True, exclude={"before", "after"})
        settings["conditions"] = settings.pop("conditions")  # after the kind's section
        for side in ("before", "after"):
            asked: list[Question] = getattr(self, side)
            settings[side] = [question.model_dump(exclude_defaults=True, exclude={"option_ids"}) for question in asked]
        return tomlkit.dumps(settings)
