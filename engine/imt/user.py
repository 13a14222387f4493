"""The simulated user, who wants the reference and is the only part that sees it."""

from collections.abc import Callable
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq

from ..words import WORD, shared_start, split_words
from .constraints import Constraint


@dataclass(frozen=True)
class Correction:
    """What the user fixed after reading a suggestion, and what that cost. Accepting costs one more mouse action."""

    constraint: Constraint
    typed: str
    word_strokes: int
    mouse_actions: int


class User:
    def __init__(self, reference: str) -> None:
        self.reference = reference.strip()
        self._spans = list(WORD.finditer(self.reference))
        self._wanted = [span[0] for span in self._spans]

    def correct(self, suggestion: str) -> Correction | None:
        """None once the suggestion is the reference."""
        raise NotImplementedError

    def has_read_enough(self, start: str) -> bool:
        """Whether the next correction is the same however a suggestion with this start goes on."""
        return False

    def _cut_off(self) -> Correction:
        return Correction(Constraint(self.reference, finish=True), "", 0, 1)


class PrefixUser(User):
    """Corrects the leftmost wrong word, or cuts off surplus words."""

    def correct(self, suggestion: str) -> Correction | None:
        written = split_words(suggestion)
        if written == self._wanted:
            return None
        wrong = next((word for index, word in enumerate(self._spans) if written[index : index + 1] != [word[0]]), None)
        if wrong is None:
            return self._cut_off()
        return Correction(Constraint(self.reference[: wrong.end()], complete=True), wrong[0], 1, 1)

    def has_read_enough(self, start: str) -> bool:
        return not "".join(self.reference.split()).startswith("".join(start.split()))


class CharacterUser(User):
    """Types the first wrong character. A word stroke is a word that needed any; a space counts with the next word."""

    _caret = 0
    _word_end = 0

    def correct(self, suggestion: str) -> Correction | None:
        if suggestion.rstrip() == self.reference:
            return None
        wrong = shared_start(suggestion, self.reference)
        if wrong == len(self.reference):
            return self._cut_off()
        moved, new_word = wrong != self._caret, wrong >= self._word_end
        self._caret, self._word_end = wrong + 1, next(span.end() for span in self._spans if span.end() > wrong)
        return Correction(Constraint(self.reference[: wrong + 1]), self.reference[wrong], int(new_word), int(moved))

    def has_read_enough(self, start: str) -> bool:
        return not self.reference.startswith(start.rstrip())


class SegmentUser(User):
    """Validates what is right, merges neighbours and corrects the leftmost wrong word."""

    def __init__(self, reference: str) -> None:
        super().__init__(reference)
        self._validated: list[range] = []  # stretches of the reference, by word
        self._finish = False

    def correct(self, suggestion: str) -> Correction | None:
        wanted, written = self._wanted, split_words(suggestion)
        if written == wanted:
            return None
        kept = _locate(self._validated, wanted, written)
        place = _align(kept, wanted, written)
        fresh = _runs(sorted(place.keys() - kept.keys()), lambda word: place[word] == place[word - 1] + 1)
        actions = sum(min(len(run), 2) for run in fresh)
        between = [place[word] - place.get(word - 1, -1) - 1 for word in place if word == 0 or word - 1 in place]
        actions += sum(min(words, 2) for words in between)

        wrong = next((word for word in range(len(wanted)) if word not in place), None)
        surplus = len(written) - 1 > place.get(len(wanted) - 1, len(written) if wanted else -1)
        self._finish |= surplus
        self._validated = _runs(sorted({*place, *([] if wrong is None else [wrong])}), lambda _: True)
        texts = [self.reference[self._spans[run[0]].start() : self._spans[run[-1]].end()] for run in self._validated]
        constraint = Constraint(texts[0] if texts else "", tuple(texts[1:]), complete=True, finish=self._finish)
        if wrong is None:
            return Correction(constraint, "", 0, actions + surplus)
        return Correction(constraint, wanted[wrong], 1, actions + surplus + 1)


USERS: dict[str, type[User]] = {"prefix": PrefixUser, "segment": SegmentUser, "character": CharacterUser}


def _runs(words: list[int], joined: Callable[[int], bool]) -> list[range]:
    runs: list[range] = []
    for word in words:
        if runs and runs[-1].stop == word and joined(word):
            runs[-1] = range(runs[-1].start, word + 1)
        else:
            runs.append(range(word, word + 1))
    return runs


def _locate(runs: list[range], wanted: list[str], written: list[str]) -> dict[int, int]:
    """Where each validated word stands in the suggestion, which always holds them in order."""
    place: dict[int, int] = {}
    at = 0
    for run in runs:
        words = wanted[run.start : run.stop]
        at = next((start for start in range(at, len(written)) if written[start : start + len(run)] == words), at)
        place.update(zip(run, range(at, at + len(run)), strict=True))
        at += len(run)
    return place


def _align(kept: dict[int, int], wanted: list[str], written: list[str]) -> dict[int, int]:
    """Add the longest common subsequence of each gap, so that what is validated stays validated."""
    place = dict(kept)
    start, at = 0, 0
    for stop, until in [*kept.items(), (len(wanted), len(written))]:
        for block in LCSseq.editops(wanted[start:stop], written[at:until]).as_matching_blocks():
            place.update((start + block.a + offset, at + block.b + offset) for offset in range(block.size))
        start, at = stop + 1, until + 1
    return dict(sorted(place.items()))
