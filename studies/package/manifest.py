"""What a package's results need besides its study file and its tables."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from translab.studies.data import Quality
from translab.studies.methods_text import Conduct
from translab.studies.screening import Screened

MANIFEST, STUDY_FILE, JUDGMENTS, STIMULI = "translab-package.json", "study.toml", "judgments.csv", "stimuli.csv"
EVENTS = "events.csv"

Colour = Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")]


class Scorer(BaseModel):
    model: str
    revision: str
    precision: str
    prompt: str | None = None  # described
    is_judged: bool = False


class Manifest(BaseModel):
    format: Literal[1] = 1
    made_on: str
    state: str
    share_in: Annotated[float, Field(ge=0, le=1000)] | None  # of the planned judgments; None once all places finished
    remarks: list[str]
    provenance: str
    conduct: Conduct
    screening: list[Screened]
    colours: dict[str, Colour]
    scorers: dict[Literal["ppl_nmt", "ppl_llm"], Scorer]
    scorer_cautions: list[str]
    automatic_scores: list[Quality]
    software: dict[str, str]
