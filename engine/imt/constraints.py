"""What the user has fixed, and what a suggestion is. Plain data, with no torch."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from ..errors import InputError

GapRule = Literal["first-token", "best-mean"]
MAX_BEAMS = 16


@dataclass(frozen=True)
class Constraint:
    prefix: str = ""
    segments: tuple[str, ...] = ()
    complete: bool = False  # the prefix's last word may not be continued
    finish: bool = False  # nothing follows the last fixed text
    reject: tuple[str, ...] = ()  # words that may not come next
    gap_rule: GapRule = "first-token"

    def __post_init__(self) -> None:
        if self.gap_rule not in get_args(GapRule):
            raise InputError(f"Unknown gap rule {self.gap_rule!r}. Use {' or '.join(get_args(GapRule))}.")
        if not all(isinstance(text, str) and text.strip() for text in (*self.segments, *self.reject)):
            raise InputError("Each segment and each rejected word must be text that is not blank.")


def check_beams(beams: int) -> None:
    if not isinstance(beams, int) or not 1 <= beams <= MAX_BEAMS:
        raise InputError(f"The beam width must be a whole number from 1 to {MAX_BEAMS}, not {beams!r}.")


class Span(NamedTuple):
    start: int
    end: int


class WordConfidence(NamedTuple):
    word: str
    start: int
    end: int
    probability: float | None  # None for the user's own words


@dataclass(frozen=True)
class Suggestion:
    text: str
    segments: tuple[Span, ...] = ()  # where each segment stands in the text
    cut_off: bool = False  # the model had not ended at the length limit
    words: tuple[WordConfidence, ...] = ()  # only when confidence was asked for

    def parts(self, prefix_length: int) -> list[str]:
        """The text in pieces that alternate between the user's and the model's, starting with the prefix."""
        edges = [0, prefix_length, *(edge for span in self.segments for edge in span), len(self.text)]
        return [self.text[start:end] for start, end in pairwise(edges)]


class Alternative(NamedTuple):
    word: str
    probability: float
    prefix: str  # the translation up to and including the word
