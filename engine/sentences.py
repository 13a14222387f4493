"""Paragraphs as sentences, for the models that were trained on single ones and drop the rest."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .words import WORD, is_unspaced

# A mark that can end a sentence, with more text after it.
_MAY_BREAK = re.compile(r"[^\w\s,]\s+\S|[。！？।]\S|[\r\n]")
_ENCLOSING = re.compile(r'["“”„«»()\[\]]')
_NEXT_SENTENCE = re.compile(r"(?:[.!?]|\.[”\")\]])\s+(?=[\"“„(\[]?(\w))")

# The languages that write "3rd" as "3.".
_DOTTED_ORDINALS = re.compile("bs|cs|da|de|et|eu|fi|fo|hr|hu|is|lb|lv|nb|nn|no|pl|sk|sl|sr|tr")
_NUMBER = re.compile(r"(?<![\w.,])\d{1,3}\.\s+$")
# German nouns are capitalised, so only the word before the number tells.
_GERMAN_ORDINAL = re.compile(
    r"\b(?:d(?:as|ie|e[mnrs])|[ai]m|(?:vo|bei|zu)m|zur|ins|(?:[kmds]?ein|ihr|unser|jed|dies)(?:e[mnrs]?)?)\s+\d+\.\s+$",
    re.IGNORECASE,
)


class Paragraph(NamedTuple):
    sentences: list[str]
    gaps: list[str]  # the white space between them

    def joined(self, translations: Sequence[str]) -> str:
        """Line breaks stay. Whether a space parts two sentences depends on the translation's script."""
        text = translations[0]
        for gap, sentence in zip(self.gaps, translations[1:], strict=True):
            last_word = [word for word in WORD.findall(text[-20:]) if word.isalpha()][-1:]
            touches = text.rstrip("”’）").endswith(("。", "！", "？", "」")) and any(map(is_unspaced, last_word))
            text += (gap if re.search(r"[\r\n]", gap) else "" if touches else " ") + sentence
        return text


def _follows_ordinal(line: str, start: int, language: str) -> bool:
    before = line[max(0, start - 30) : start]
    if not _DOTTED_ORDINALS.fullmatch(language) or not _NUMBER.search(before):
        return False
    return line[start : start + 1].islower() or (language == "de" and bool(_GERMAN_ORDINAL.search(before)))


def _starts(line: str, language: str) -> list[int]:
    from sentencex import get_sentence_boundaries  # a single sentence needs only torch and transformers

    starts = {0, *(one["start_index"] for one in get_sentence_boundaries(language, line))}
    # It keeps a quotation or a bracket whole, but a model drops sentences there too. So ask again without the marks.
    bare = _ENCLOSING.sub(" ", line)
    inner = {one["start_index"] for one in get_sentence_boundaries(language, bare)} if bare != line else set()
    for match in _NEXT_SENTENCE.finditer(line):
        if match[1].isupper() and inner.intersection(range(match.start() + 1, match.start(1) + 1)):
            starts.add(match.end())
    return [start for start in sorted(starts) if not _follows_ordinal(line, start, language)]


def split(text: str, language: str) -> Paragraph:
    if not _MAY_BREAK.search(text.strip()):
        return Paragraph([text], [])
    spans: list[tuple[int, int]] = []
    for line in re.finditer(r"[^\r\n]+", text):
        starts = _starts(line[0], language.split("-")[0])
        begun = 0
        for end in (*starts[1:], len(line[0])):
            piece = line[0][begun:end]
            # A piece without letters, such as a list's number, is no sentence of its own.
            has_letters = any(map(str.isalpha, piece)) and any(map(str.isalpha, line[0][end:]))
            if piece.strip() and (has_letters or end == len(line[0])):
                spans.append((line.start() + end - len(piece.lstrip()), line.start() + begun + len(piece.rstrip())))
                begun = end
    if len(spans) < 2:
        return Paragraph([text], [])
    gaps = [text[before[1] : after[0]] for before, after in pairwise(spans)]
    return Paragraph([text[start:end] for start, end in spans], gaps)
