"""What a word is: a run of letters and digits, a punctuation mark, or a character of a script without spaces."""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from operator import eq

import regex

MARK = "\ufffd"  # stands for a letter that a model could not write

_SCRIPTS = ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan")
_UNSPACED = "".join(rf"\p{{Script={script}}}" for script in _SCRIPTS) + "ー"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
_INSIDE = r"[\p{M}\u00ad\u200c\u200d]"

WORD = regex.compile(rf"{_LETTER}(?:{_LETTER}|{_INSIDE})*|(?!\s)\X", regex.V1)
_CONTINUES = regex.compile(rf"{_LETTER}|{_INSIDE}", regex.V1)
_OPEN_END = regex.compile(rf"(?r){_LETTER}{_INSIDE}*\Z", regex.V1)


def split_words(text: str) -> list[str]:
    return WORD.findall(text)


@cache
def browser_word() -> str:
    """`WORD` for JavaScript, which has no \\X and none of the properties that define it. Those are spelt out."""
    known = "".join(map(chr, [*range(0x20000), *range(0xE0000, 0xE1000)]))

    def spelt(properties: str) -> str:
        runs = regex.findall(f"[{properties}]+", known, regex.V1)
        return "[" + "".join(rf"\u{{{ord(run[0]):x}}}-\u{{{ord(run[-1]):x}}}" for run in runs) + "]"

    joining = r"[\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}]"
    more, fewer = spelt(joining + r"--\p{M}"), spelt(r"\p{M}--" + joining)
    consonant, linker = spelt(r"\p{InCB=Consonant}"), spelt(r"\p{InCB=Linker}")
    between = r"[[\p{Grapheme_Extend}\p{Emoji_Modifier}\u200d]--\u200c]*"
    cores = (
        r"\p{Regional_Indicator}{2}",
        rf"\p{{Extended_Pictographic}}(?:{between}\u200d\p{{Extended_Pictographic}})*",
        rf"{consonant}(?:{between}{linker}{between}{consonant})*",
        ".",
    )
    control, before = spelt(r"\p{GCB=Control}"), spelt(r"\p{GCB=Prepend}")
    cluster = rf"(?:{control}|{before}*(?:{'|'.join(cores)})[[\p{{M}}{more}]--{fewer}]*)"
    return WORD.pattern.replace(r"\s", r"\p{White_Space}").replace(r"\X", cluster)


def is_unspaced(word: str) -> bool:
    return regex.match(f"[{_UNSPACED}]", word) is not None


def is_mark(word: str) -> bool:
    """Effort counts a punctuation mark as a word. The length of a text does not."""
    return not word[0].isalnum()


def count_words(text: str) -> int:
    return sum(not is_mark(word) for word in split_words(text))


def continues_word(text: str) -> bool:
    """Whether `text` would become part of a word written directly before it."""
    return _CONTINUES.match(text) is not None


def ends_in_word(text: str) -> bool:
    """Whether a letter written directly after `text` would extend its last word."""
    return _OPEN_END.match(text) is not None


def shared_start(one: Sequence[object], other: Sequence[object]) -> int:
    """How many letters or tokens both begin with."""
    return sum(takewhile(bool, map(eq, one, other)))
