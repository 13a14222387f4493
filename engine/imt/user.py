"""The simulated user, who wants the reference and is the only part that sees it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq

from ..words import WORD, split_words
from .constraints import Constraint

Suggest = Callable[[Constraint], str]


@dataclass(frozen=True)
class Correction:
    """What the user fixed after reading a suggestion, and what that cost. Accepting costs one more mouse action."""

    constraint: Constraint
    word_strokes: int
    mouse_actions: int
    keystrokes: int


def prefix_corrections(reference: str, suggest: Suggest) -> Iterator[Correction]:
    """Correct the leftmost wrong word, or cut off surplus words, until the suggestion is the reference."""
    wanted = list(WORD.finditer(reference))
    constraint = Constraint()
    while (written := split_words(suggest(constraint))) != [word[0] for word in wanted]:
        wrong = next((word for index, word in enumerate(wanted) if written[index : index + 1] != [word[0]]), None)
        if wrong:
            constraint = Constraint(reference[: wrong.end()], complete=True)
            yield Correction(constraint, 1, 1, len(wrong[0]))
        else:
            constraint = Constraint(reference, finish=True)
            yield Correction(constraint, 0, 1, 0)


def segment_corrections(reference: str, suggest: Suggest) -> Iterator[Correction]:
    """Validate what is right, merge neighbours and correct the leftmost wrong word, until nothing is wrong."""
    spans = list(WORD.finditer(reference))
    wanted = [span[0] for span in spans]
    runs: list[range] = []  # validated stretches of the reference, by word
    constraint = Constraint()
    while (written := split_words(suggest(constraint))) != wanted:
        kept = _locate(runs, wanted, written)
        place = _align(kept, wanted, written)
        fresh = _runs(sorted(place.keys() - kept.keys()), lambda word: place[word] == place[word - 1] + 1)  # noqa: B023
        actions = sum(min(len(run), 2) for run in fresh)
        between = [place[word] - place.get(word - 1, -1) - 1 for word in place if word == 0 or word - 1 in place]
        actions += sum(min(words, 2) for words in between)

        wrong = next((word for word in range(len(wanted)) if word not in place), None)
        surplus = len(written) - 1 > place.get(len(wanted) - 1, len(written) if wanted else -1)
        finish = constraint.finish or surplus
        runs = _runs(sorted({*place, *([] if wrong is None else [wrong])}), lambda _: True)
        texts = [reference[spans[run[0]].start() : spans[run[-1]].end()] for run in runs]
        constraint = Constraint(texts[0] if texts else "", tuple(texts[1:]), complete=True, finish=finish)
        if wrong is None:
            yield Correction(constraint, 0, actions + surplus, 0)
        else:
            yield Correction(constraint, 1, actions + surplus + 1, len(wanted[wrong]))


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
        at = next(start for start in range(at, len(written)) if written[start : start + len(run)] == words)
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
