"""A translation study's settings."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from translab.engine.imt.constraints import MAX_BEAMS
from translab.engine.imt.effort import Protocol
from translab.engine.models.catalogue import DEFAULT_MODEL
from translab.studies.settings import AnyCase, Settings, Shown
from translab.studies.spec import ModelUse, Spec

MODES = {
    "scratch": "From scratch",
    "post-edit": "Post-editing",
    "prefix": "Interactive typing",
    "segment": "Keeping segments",
}
ASKED_AFTER_A_MODE = ("effort", "satisfaction")
PREFERENCE = "preference"

Mode = Annotated[
    Literal["scratch", "post-edit", "prefix", "segment"],
    AnyCase,
    BeforeValidator(lambda value: value.replace("_", "-") if isinstance(value, str) else value),
]


def question_id(question: str, mode: str) -> str:
    return f"{question}_{mode.replace('-', '_')}"


class Translate(Settings):
    modes: Annotated[list[Mode], Shown("Modes (ways of working)", choices=MODES)] = Field(
        ["scratch", "post-edit", "prefix", "segment"]
    )
    model: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500), Shown("Model", is_model=True)
    ] = DEFAULT_MODEL
    blocks_per_mode: Annotated[int, Shown("Texts in each mode")] = Field(2, ge=1, le=25)
    sentences_per_block: Annotated[int, Shown("Sentences in a text")] = Field(4, ge=1, le=30)
    warm_up_sentences: Annotated[int, Shown("Warm-up sentences", "Before each mode. They do not count.")] = Field(
        2, ge=1, le=10
    )
    assist: Annotated[bool, Shown("Complete names and repeated words", "The assist, in interactive typing.")] = True
    beams: int = Field(1, ge=1, le=MAX_BEAMS)
    precision: Annotated[Literal["int8"] | None, AnyCase] = None

    @model_validator(mode="after")
    def _several_modes(self) -> Self:
        if not 2 <= len(set(self.modes)) == len(self.modes):
            raise ValueError("choose two or more different modes")
        return self


class TranslateSpec(Spec):
    translate: Translate = Translate()

    @model_validator(mode="after")
    def _fits(self) -> Self:
        own = {PREFERENCE, *(question_id(question, mode) for question in ASKED_AFTER_A_MODE for mode in MODES)}
        if taken := own & {question.id for question in (*self.before, *self.after)}:
            raise ValueError(f"a translation study asks {min(taken)} itself, so give that question another id")
        if len(self.systems) > ("post-edit" in self.translate.modes):
            raise ValueError("name at most one translation to post-edit, and only where people post-edit")
        return self

    @property
    def modes(self) -> list[str]:
        """In one order, however they were listed. The others are compared with the first."""
        return [mode for mode in MODES if mode in self.translate.modes]

    @property
    def blocks(self) -> int:
        return len(self.modes) * self.translate.blocks_per_mode

    @property
    def test_items(self) -> int:
        return self.blocks * self.translate.sentences_per_block

    @property
    def test_entries(self) -> int:
        return self.test_items + len(self.modes) * self.translate.warm_up_sentences

    @property
    def texts_per_item(self) -> int:
        return len(self.systems)

    @property
    def group_size(self) -> int:
        """The rows of a Williams square."""
        return len(self.modes) * (1 + len(self.modes) % 2)

    @property
    def model_use(self) -> ModelUse | None:
        own = self.translate
        offered = {"prefix": Protocol("character", own.beams, own.assist), "segment": Protocol("segment", own.beams)}
        protocols: dict[str, Protocol] = {mode: protocol for mode, protocol in offered.items() if mode in own.modes}
        is_needed = protocols or not self.systems
        return ModelUse(own.model, own.beams, own.precision, own.assist, protocols) if is_needed else None
