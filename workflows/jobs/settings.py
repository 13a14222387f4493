"""The types of job. Each is a model of its settings, which names the function that does its work.

A job is stored with the settings that were given, so a new setting needs a default. Only names and types are checked
here: a job that failed on a value, such as an unknown protocol, is still listed.
"""

from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, field_serializer

from translab.engine.models.recipe import Recipe
from translab.engine.prompts import Instructions
from translab.workflows.jobs.outcomes import (
    CountOutcome,
    FineTuneOutcome,
    ModelOutcome,
    Outcome,
    QualityOutcome,
    SimulateOutcome,
    TranslateOutcome,
    TryOutcome,
)


class JobSettings[EndsWith: Outcome](BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    job_type: ClassVar[str]
    doing: ClassVar[str]
    work: ClassVar[str]  # takes a `Run` and the settings; imported on use, since each brings its own libraries

    @field_serializer("prompt", check_fields=False)
    def _stored_prompt(self, prompt: Instructions | None) -> object:
        return prompt and prompt.stored()

    def stored(self) -> dict[str, object]:
        """The usual prompt is left out."""
        return {name: value for name, value in self.model_dump(exclude_unset=True).items() if value or name != "prompt"}

    @property
    def title(self) -> str:
        return self.doing


class TranslateSettings(JobSettings[TranslateOutcome]):
    job_type = "translate"
    doing = "Translating"
    work = "translab.workflows.jobs.model_runs:translate"

    model: str
    name: str | None = None  # of the new system; by default the model's
    beams: int = 1
    limit: int | None = None
    device: str | None = None
    precision: str | None = None
    prompt: Instructions | None = None

    @property
    def title(self) -> str:
        return f"{self.doing} with {self.model}" + (f", as {self.name}" if self.name else "")


class ScoreSettings(JobSettings[ModelOutcome]):
    job_type = "score"
    doing = "Scoring"
    work = "translab.workflows.jobs.model_runs:score"

    model: str
    kind: str | None = None  # of perplexity
    limit: int | None = None
    device: str | None = None
    precision: str | None = None
    studies_only: bool = False
    prompt: Instructions | None = None

    @property
    def title(self) -> str:
        return f"{self.doing} with {self.model}"


class SimulateSettings(JobSettings[SimulateOutcome]):
    job_type = "simulate"
    doing = "Simulating"
    work = "translab.workflows.jobs.simulations:simulate"

    model: str
    protocol: str
    assist: bool | None = None  # by default on for the character protocol, with a local model
    beams: int = 1
    gap_rule: str = "first-token"
    reference: str | None = None
    skip: int = 0
    limit: int | None = None
    prompt: Instructions | None = None
    device: str | None = None
    precision: str | None = None

    @property
    def title(self) -> str:
        return f"{self.doing} with {self.model}, {self.protocol}" + " with the assist" * bool(self.assist)


class FineTuneSettings(JobSettings[FineTuneOutcome]):
    job_type = "fine-tune"
    doing = "Fine-tuning"
    work = "translab.workflows.jobs.fine_tuning:fine_tune"

    model: str
    name: str
    lora: int = Recipe.lora
    epochs: int = Recipe.epochs
    learning_rate: float | None = Recipe.learning_rate
    batch_size: int = Recipe.batch_size
    max_tokens: int = Recipe.max_tokens
    validation: float = Recipe.validation
    reference: str | None = None
    limit: int | None = None
    device: str | None = None

    @property
    def title(self) -> str:
        return f"{self.doing} with {self.model}" + (f", as {self.name}" if self.name else "")

    def recipe(self) -> Recipe:
        return Recipe(self.lora, self.epochs, self.learning_rate, self.batch_size, self.max_tokens, self.validation)


class PrepareSettings(JobSettings[ModelOutcome]):
    job_type = "prepare"
    doing = "Preparing a study's texts"
    work = "translab.workflows.jobs.study_models:prepare"

    study: int


class TrySettings(JobSettings[TryOutcome]):
    job_type = "try"
    doing = "Trying the model"
    work = "translab.workflows.jobs.study_models:try_model"

    model: str
    lines: list[int]  # of the entries to try it on
    beams: int = 1
    precision: str | None = None
    assist: bool = False
    interactive: bool = True

    @property
    def title(self) -> str:
        return f"Trying {self.model}"


class SimulateStudySettings(JobSettings[ModelOutcome]):
    job_type = "simulate-study"
    doing = "Simulating a user on the participants' translations"
    work = "translab.workflows.jobs.study_models:simulate"

    study: int


class CountSettings(JobSettings[CountOutcome]):
    job_type = "count"
    doing = "Counting words"
    work = "translab.workflows.corpora.measures:count"


class EvaluateSettings(JobSettings[QualityOutcome]):
    job_type = "evaluate"
    doing = "Computing BLEU, chrF2 and TER"
    work = "translab.workflows.corpora.measures:evaluate"


class CometSettings(JobSettings[QualityOutcome]):
    job_type = "comet"
    doing = "Computing COMET"
    work = "translab.workflows.corpora.comet:score"

    model: str = "Unbabel/wmt22-comet-da"

    @property
    def title(self) -> str:
        return f"{self.doing} with {self.model}" if self.model_fields_set else self.doing


JOB_TYPES: dict[str, type[JobSettings[Any]]] = {
    settings.job_type: settings
    for settings in (
        TranslateSettings,
        ScoreSettings,
        SimulateSettings,
        FineTuneSettings,
        PrepareSettings,
        TrySettings,
        SimulateStudySettings,
        CountSettings,
        EvaluateSettings,
        CometSettings,
    )
}
