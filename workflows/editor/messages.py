"""What the editor sends and gets back.

Each request holds its whole constraint, so a new process can carry on from any of them.
"""

from typing import Annotated, Literal, TypedDict

from pydantic import BaseModel, Field, TypeAdapter

from translab.engine import InputError
from translab.engine.imt.effort import ReplayTurn
from translab.engine.prompts import MAX_CONTEXT

Count = Annotated[int, Field(ge=0, le=1_000_000)]

MAX_MESSAGE_CHARACTERS = 1_000_000


class Choice(BaseModel):
    id: int
    model: str = Field(min_length=1, max_length=500)
    source_lang: str = Field(max_length=35)
    target_lang: str = Field(max_length=35)


class RequestPrompt(TypedDict):
    text: str
    context: int
    examples: list[tuple[str, str]]


class ModelRequest(Choice):
    """What only a model can answer. A client's newer one replaces it."""

    action: Literal["load", "suggest", "alternatives", "watch"]
    source: str = ""
    prefix: str = ""
    segments: list[str] = Field([], max_length=200)
    complete: bool = False
    finish: bool = False
    reject: list[str] = []
    beams: int = 1
    assist: bool = False
    memory: list[str] = []
    prompt: RequestPrompt | None = None
    context: list[str] = Field([], max_length=MAX_CONTEXT)  # the sources before this one
    reference: str = ""  # what the simulated user wants, for "watch"


class Counts(BaseModel):
    sentence_key: str = Field(pattern=r"^[0-9a-f]{32}$")
    protocol: Literal["character", "character + assist", "segment"]
    word_strokes: Count
    mouse_actions: Count
    keystrokes: Count
    words: Annotated[Count, Field(ge=1)]
    characters: Annotated[Count, Field(ge=1)]


class Accepted(Choice):
    action: Literal["accepted"]
    counts: Counts


class Export(Choice):
    action: Literal["export"]
    format: Literal["txt", "tmx", "xlf"]
    sentences: list[tuple[str, str | None]]  # each source, and its translation if that was accepted


Message = ModelRequest | Accepted | Export
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="action")])


class Loading(TypedDict):
    seconds: int
    megabytes: int  # downloaded so far


class OtherWord(TypedDict):
    word: str
    probability: float
    prefix: str  # the translation up to and including the word


class Reply(TypedDict, total=False):
    """One part of the answer to a message, with whatever is known by then."""

    id: int  # of the message, unless that could not be read
    done: bool  # marks the last part
    error: str
    private: bool  # the error is for the researcher only
    wait: float  # seconds until a guest may send the message again
    loading: Loading
    device: str
    precision: str
    start: str  # of a suggestion whose rest is on its way
    parts: list[str]  # of a suggestion: the user's text and the model's, in alternation
    cut_off: bool
    doubts: list[tuple[int, float]]  # where each suggested word starts, and its probability
    alternatives: list[OtherWord]
    protocol: str  # of the simulated user whose `turn` it is
    turn: ReplayTurn
    file: str  # an export's content


def failure(error: Exception) -> Reply:
    """Any cause but the user's own input may name a path, so it is private to the researcher."""
    return {"error": str(error), "private": not isinstance(error, InputError), "done": True}
