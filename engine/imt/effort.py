"""What a translation cost its user, and the settings under which that was measured. Plain data, with no torch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from ..errors import InputError
from ..words import split_words
from .constraints import Constraint, GapRule, Suggestion, check_beams
from .matches import Match
from .user import USERS, Correction

MEMORY_SENTENCES = 400
_DOINGS = {"prefix": "Word by word", "segment": "Keeping segments", "character": "Letter by letter"}


class Effort(NamedTuple):
    word_strokes: int
    mouse_actions: int
    keystrokes: int
    words: int
    characters: int

    @classmethod
    def of(cls, reference: str, corrections: Sequence[Correction]) -> "Effort":
        return cls(
            sum(correction.word_strokes for correction in corrections),
            sum(correction.mouse_actions for correction in corrections) + 1,  # accepting
            sum(len(correction.typed) for correction in corrections),
            len(split_words(reference)),
            len(reference.strip()),
        )

    @classmethod
    def total(cls, efforts: Iterable[Sequence[int]]) -> "Effort":
        return cls(*map(sum, zip(*efforts, strict=True)))

    def rates(self) -> dict[str, float]:
        return {name: 100 * getattr(self, cost) / getattr(self, size) for name, (cost, size) in RATES.items()}


RATES = {
    "wsr": ("word_strokes", "words"),
    "mar": ("mouse_actions", "characters"),
    "ksr": ("keystrokes", "characters"),
}


@dataclass(frozen=True)
class Protocol:
    name: str = "prefix"
    beams: int = 1
    assist: bool = False
    gap_rule: GapRule = "first-token"

    def __post_init__(self) -> None:
        check_beams(self.beams)
        Constraint(gap_rule=self.gap_rule)
        if self.name not in USERS:
            raise InputError(f"Unknown protocol {self.name!r}. Use {', '.join(USERS)}.")
        if self.assist and self.name != "character":
            raise InputError("The assist completes words, so it works under the character protocol only.")

    @property
    def label(self) -> str:
        return self.name + (" + assist" if self.assist else "") + (" best-mean" if self.gap_rule == "best-mean" else "")

    @property
    def title(self) -> str:
        """For someone who does not know the protocols by name."""
        details = [self.name] + ["with the assist"] * self.assist + ["best mean"] * (self.gap_rule == "best-mean")
        return f"{_DOINGS[self.name]} ({', '.join(details)})"

    @property
    def signature(self) -> str:
        gaps = f"|gaps:{self.gap_rule}" if self.name == "segment" else ""
        assist = "source+memory+matches-2" if self.assist else "no"
        return f"protocol:{self.name}{gaps}|beams:{self.beams}|assist:{assist}|words:unicode"


class SentencePair(NamedTuple):
    """A source, and the translation that the simulated user wants for it."""

    source: str
    reference: str
    memory: Sequence[str] = ()  # translations accepted earlier, which only the assist reads
    context: Sequence[str] = ()  # the sources before it in its document, for a prompt that wants them
    matches: Sequence[Match] = ()  # the closest earlier pairs, which only the assist reads


class ReplayTurn(TypedDict):
    parts: list[str]  # the user's text and the model's, in alternation
    unread: bool  # the suggestion was computed only up to its first mistake
    cost: list[int]  # word strokes, mouse actions and keystrokes
    typed: str
    accepted: bool


class Turn(NamedTuple):
    """A suggestion and the user's answer to it, which is None for accepting."""

    constraint: Constraint
    suggestion: Suggestion
    correction: Correction | None

    def for_replay(self) -> ReplayTurn:
        answer = self.correction
        return {
            "parts": self.suggestion.parts(len(self.constraint.prefix)),
            "unread": self.suggestion.cut_off,
            "cost": [answer.word_strokes, answer.mouse_actions, len(answer.typed)] if answer else [0, 1, 0],
            "typed": answer.typed if answer else "",
            "accepted": answer is None,
        }


class Trace(NamedTuple):
    first: str  # the model's own translation
    effort: Effort
    turns: list[Turn]
