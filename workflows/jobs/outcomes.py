"""What each type of job ends with, which is the document that `--json` prints."""

from typing import NotRequired, TypedDict

from translab.db.tuned_models import Training
from translab.records import QualityScores, WordCounts


class TokenCounts(TypedDict):
    prompt: int
    completion: int


class Outcome(TypedDict):
    message: str


class ModelOutcome(Outcome):
    tokens: NotRequired[TokenCounts]  # as the model's server counted them, if it has one


class TranslateOutcome(ModelOutcome):
    """The lists hold entries' lines."""

    translated: int
    left_out: list[int]
    cut_off: list[int]
    marked: list[int]


class SimulateOutcome(ModelOutcome):
    wsr: float
    mar: float
    ksr: float
    bleu: float
    chrf: float
    ter: float
    sentences: int
    left_out: int
    counts: dict[str, int]  # by the fields of `Effort`
    signature: str
    metric_signatures: dict[str, str]


class TryOutcome(ModelOutcome):
    source: str
    translation: str
    correction_seconds: float | None  # for one person alone; None if nobody will correct
    people: int | None  # who can work at once


class FineTuneOutcome(Training, Outcome):
    folder: str


class CountOutcome(WordCounts, Outcome):
    pass


class QualityOutcome(QualityScores, Outcome):
    empty: dict[str, int]  # by system, its empty translations
