"""The shapes of what db/ stores and reports/ or studies/ read, since neither side may import the other. Types only."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

ItemRole = Literal["own", "shared", "set", "practice", "check"]


class StoredPrompt(TypedDict):
    text: str
    context: int
    examples: list[list[str]]  # each a source and its translation


class ModelIdentity(TypedDict):
    """What decides a model's texts."""

    model: str
    revision: str
    precision: str
    prompt: NotRequired[StoredPrompt]
    decoding: NotRequired[str]  # "sampled", where a server refuses temperature 0
    text: NotRequired[str]  # absent where the model's spelling was not restored


class MadeWith(ModelIdentity):
    """How Translab made a system's translations."""

    beams: int


class ProtocolSettings(TypedDict):
    name: str
    beams: int
    assist: bool
    gap_rule: Literal["first-token", "best-mean"]


class SimulatedWith(ModelIdentity):
    reference: str
    protocol: ProtocolSettings
    matches: NotRequired[bool]  # whether the assist followed close matches


class SentenceCounts(TypedDict):
    """A simulated sentence: sacreBLEU's statistics of its first translation, and what it cost to correct."""

    bleu: Sequence[float]
    chrf: Sequence[float]
    ter: Sequence[float]
    effort: Sequence[int]  # in the order of `Effort`


class PeopleEffort(TypedDict):
    """Summed over the sentences that people accepted in the editor."""

    model: str
    protocol: str
    guest: bool
    sentences: int
    effort: list[int]  # in the order of `Effort`


class WordCounts(TypedDict):
    """Each column's figures, by their names."""

    source: dict[str, int]
    translations: dict[str, dict[str, int]]


class SystemScore(TypedDict):
    value: float
    best: bool
    p: float | None  # of its difference from the best
    n: int


class QualityScores(TypedDict):
    scores: dict[str, dict[str, SystemScore]]  # by metric and system
    signatures: dict[str, str]  # by metric
    too_long: NotRequired[list[int]]  # the lines that TER leaves out


class Item(TypedDict):
    role: ItemRole
    line: int
    source: str
    before: list[str]  # neighbouring sources
    after: list[str]
    systems: list[str]  # in a check the scrambled text comes last
    texts: list[str]
    first: NotRequired[str]  # the first suggestion of the study's model, added once that has run


class Task(TypedDict):
    item: int
    order: list[int]  # indices of the item's texts, as they stand on the screen
    treatment: NotRequired[str]  # where one person works in several ways
    page: NotRequired[int]  # the tasks of a page are shown, and answered, together


class Place(TypedDict):
    number: int
    group_number: int
    condition: str
    tasks: list[Task]


class Seat(TypedDict):
    """A place, and what is known of the one who counts there."""

    number: int
    group_number: int
    condition: str
    held: bool
    expert: bool | None
    begun: bool
    finished: bool
    seen_at: float  # None where it is not held


class PassedMode(TypedDict):
    mode: str
    system: int  # its id in the corpus
    translators: list[int | None]  # by entry; numbers drawn for this corpus alone


class Origin(TypedDict):
    """What is known of a corpus that holds the translations of a study's participants."""

    fingerprint: str  # of the texts
    blocks: list[int]  # by entry
    modes: list[PassedMode]  # the one that the others are compared with comes first
