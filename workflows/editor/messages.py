"""What the editor sends and gets back.

Each request holds its whole constraint, so a new process can carry on from any of them.
"""

from typing import Annotated, Literal, TypedDict

from pydantic import Base64Bytes, BaseModel, Field, TypeAdapter

from translab.engine import InputError
from translab.engine.imt.effort import ReplayTurn
from translab.engine.imt.matches import MOST_MATCHES
from translab.engine.prompts import MAX_CONTEXT

MAX_MESSAGE_CHARACTERS = 1_000_000
LONGEST_TEXT, LONGEST_SENTENCE = 200_000, 5000

Count = Annotated[int, Field(ge=0, le=1_000_000)]

Sentence = Annotated[str, Field(max_length=LONGEST_SENTENCE)]
Key = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]  # of a sentence; random, so only its browser knows it


class Addressed(BaseModel):
    id: int
    source_lang: str = Field(max_length=35)
    target_lang: str = Field(max_length=35)


class Choice(Addressed):
    model: str = Field(min_length=1, max_length=500)


class RequestPrompt(TypedDict):
    text: str
    context: int
    examples: list[tuple[str, str]]


class ModelRequest(Choice):
    """What only a model can answer. A client's newer one replaces it.

    "ahead" is the suggestion for a sentence still to come, and replaces only another such.
    """

    action: Literal["load", "suggest", "ahead", "alternatives", "watch"]
    source: str = ""
    prefix: str = ""
    segments: list[str] = Field([], max_length=200)
    complete: bool = False
    finish: bool = False
    reject: list[str] = []
    beams: int = 1
    precision: Literal["int8"] | None = None
    assist: bool = False
    shade: bool = True  # whether a suggestion is followed by its words' probabilities
    memory: list[str] = []
    matches: list[tuple[Sentence, Sentence]] = Field([], max_length=MOST_MATCHES)
    terms: list[tuple[Sentence, Sentence]] = Field([], max_length=20)
    prompt: RequestPrompt | None = None
    context: list[str] = Field([], max_length=MAX_CONTEXT)  # the sources before this one
    reference: str = ""  # what the simulated user wants, for "watch"
    revision: str | None = None  # that a study has frozen


class Counts(BaseModel):
    sentence_key: Key
    protocol: Literal["character", "character + assist", "segment"]
    word_strokes: Count
    mouse_actions: Count
    keystrokes: Count
    words: Annotated[Count, Field(ge=1)]
    characters: Annotated[Count, Field(ge=1)]


class Accepted(Choice):
    action: Literal["accepted"]
    counts: Counts


class Discarded(Addressed):
    action: Literal["discarded"]
    keys: list[Key] = Field(max_length=10_000)


class Split(Addressed):
    action: Literal["split"]
    text: str = Field(max_length=LONGEST_TEXT)


class Lookup(Addressed):
    action: Literal["lookup"]
    source: Sentence
    own: list[tuple[Sentence, Sentence]] = []  # the user's accepted pairs, the latest last
    corpus: str | None = None


class GlossaryFile(Addressed):
    action: Literal["glossary"]
    name: str = Field(max_length=255)
    content: Base64Bytes


class FromCorpus(Addressed):
    action: Literal["from corpus"]
    corpus: str
    first: Annotated[int, Field(ge=1)]


class ToCorpus(Addressed):
    action: Literal["to corpus"]
    corpus: str
    sentences: list[tuple[str, str | None]]  # each source, and its translation if that was accepted


Errand = Accepted | Discarded | Split | Lookup | GlossaryFile | FromCorpus | ToCorpus  # they need no model
Message = ModelRequest | Errand
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="action")])


class Loading(TypedDict):
    seconds: int
    megabytes: int  # downloaded so far


class OtherWord(TypedDict):
    word: str
    probability: float
    prefix: str  # the translation up to and including the word


class FoundMatch(TypedDict):
    source: str
    translation: str
    percent: int
    origin: str  # the corpus, or nothing for the user's own
    differences: list[tuple[str, str]]  # of its source from the one at hand, if it is close


class SourceSentence(TypedDict, total=False):
    source: str
    gap: str  # the white space after it
    document: str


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
    matches: list[FoundMatch]
    sentences: list[SourceSentence]
    terms: list[tuple[str, str]]
    note: str  # on what was read or saved


def failure(error: Exception) -> Reply:
    """Any cause but the user's own input may name a path, so it is private to the researcher."""
    return {"error": str(error), "private": not isinstance(error, InputError), "done": True}
