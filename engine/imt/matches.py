"""Finding the earlier translations whose sources are closest to a new one. Needs no torch."""

from collections.abc import Sequence
from typing import NamedTuple

from ..words import WORD, split_words

MOST_MATCHES = 10  # also distant ones hold words worth recalling
CLOSE = 50  # percent, from which a match is shown and leads the whole suggestion
_CANDIDATES = 40


class Match(NamedTuple):
    source: str
    translation: str


def similarity(one: str, other: str) -> int:
    """In percent: the mean of the edit similarities by word and by character. Only equal texts reach 100."""
    from rapidfuzz.distance.Levenshtein import normalized_similarity

    if one.split() == other.split():
        return 100
    one, other = one.casefold(), other.casefold()
    by_word = normalized_similarity(split_words(one), split_words(other))
    return min(99, int(50 * (by_word + normalized_similarity(one, other))))


def closest(source: str, sources: Sequence[str], translations: Sequence[str]) -> list[Match]:
    """The closest first, and among equals the one that stands last in the memory."""
    from rapidfuzz import fuzz, process

    found = process.extract(source, sources[::-1], scorer=fuzz.ratio, limit=_CANDIDATES)
    pairs = (Match(text, translations[-1 - index].strip()) for text, _, index in found)
    usable = [match for match in dict.fromkeys(pairs) if match.translation]
    return sorted(usable, key=lambda match: -similarity(source, match.source))[:MOST_MATCHES]


def differences(old: str, new: str) -> list[tuple[str, str]]:
    """The stretches of both texts, by word. Each is the same, removed or added."""
    from rapidfuzz.distance import Indel

    def stretch(text: str, starts: list[int], first: int, last: int) -> str:
        return text[starts[first] : starts[last]]

    words = [list(WORD.finditer(text)) for text in (old, new)]
    before, after = ([*(word.start() for word in own), len(text)] for own, text in zip(words, (old, new), strict=True))
    return [
        ("removed", stretch(old, before, step.src_start, step.src_end))
        if step.tag == "delete"
        else ("added" if step.tag == "insert" else "same", stretch(new, after, step.dest_start, step.dest_end))
        for step in Indel.opcodes(*([word[0] for word in own] for own in words))
    ]
