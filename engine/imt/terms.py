"""Putting a glossary's terms into a suggestion.

A missing term takes the place of the model's own word for it, its rival, and the search goes on from there. So the
terms stand in whatever order the model gives their ideas.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from ..models.tree import Node
from ..words import WORD, continues_word, ends_in_word, is_mark, is_unspaced
from . import contrast
from .constraints import Constraint, Span, Suggestion
from .search import Search, Steps
from .wordwise import next_words

_EXPECTED = math.log(0.05)  # a place where the model gives the term or its rival this much
_IN_COMPOUNDS = 5  # letters, from which a term also counts inside a longer word
_NEIGHBOURS = 4


class Term(NamedTuple):
    source: str  # as the sentence has it
    translation: str


class Wanted(NamedTuple):
    translations: tuple[str, ...]  # the first is put in, and any will do
    times: int

    def held_by(self, text: str) -> int:
        folded = text.casefold()
        return sum(len(regex.findall(_pattern(one.casefold()), folded)) for one in self.translations)


def _pattern(term: str) -> str:
    """Endings are the model's business, so the term may go on."""
    is_free = len(term) >= _IN_COMPOUNDS or not continues_word(term)
    return ("" if is_free else r"(?<![\p{L}\p{N}])") + regex.escape(term)


def wanted_in(terms: Sequence[Term]) -> dict[str, Wanted]:
    """By source. A pair that is given twice is wanted twice."""
    sources = dict.fromkeys(term.source for term in terms)
    groups = {source: [term.translation.strip() for term in terms if term.source == source] for source in sources}
    return {source: Wanted(tuple(dict.fromkeys(own)), own.count(own[0])) for source, own in groups.items()}


def rivals(source: str, translation: str, terms: Sequence[str], score: contrast.Scoring) -> dict[str, str]:
    """For each term, the word of the model's own translation that it expects least once the term is taken out."""
    pairs = [(regex.sub(rf"(?i){regex.escape(term)} ?", "", source), translation) for term in terms]
    original, *changed = score([(source, translation), *pairs])
    words = [word for word in WORD.finditer(translation) if not is_mark(word[0])]
    spans = [[len(translation[:edge].encode()) for edge in word.span()] for word in words]
    found = {}
    for term, without in zip(terms, changed, strict=True):
        lost = contrast.losses(len(translation.encode()), without, original)
        by_word = [float(lost[start:end].max()) for start, end in spans]
        first = by_word.index(max(by_word)) if any(by_word) else None
        for _ in term.split()[1:]:  # a term of several words may have a rival of several
            if first and by_word[first - 1] > max(by_word) / 2:
                first -= 1
        found[term] = "" if first is None else words[first][0]
    return found


class Placer:
    """One request's terms."""

    def __init__(
        self,
        wanted: dict[str, Wanted],
        rivals_of: Callable[[Sequence[str]], Steps[dict[str, str]]],
        search: Search,
        root: Node,
    ) -> None:
        self._wanted, self._rivals_of, self._search, self._root = wanted, rivals_of, search, root

    def rivals_after(self, prefix: str) -> Steps[set[str]]:
        """The words that terms will replace, which should not be shown even for a moment."""
        found = yield from self._rivals_of(
            [name for name, one in self._wanted.items() if one.held_by(prefix) < one.times]
        )
        return {rival for name, rival in found.items() if not self._wanted[name].held_by(rival)}

    def placed(
        self, found: Suggestion, constraint: Constraint, propose: Callable[[Constraint], Steps[Suggestion]]
    ) -> Steps[Suggestion]:
        """From left to right, since all that follows a term is written anew."""
        fixed, is_open, waiting = len(constraint.prefix), not constraint.complete, dict(self._wanted)
        typed = fixed
        while missing := [name for name, one in waiting.items() if one.held_by(found.text) < one.times]:
            places = _places(found, fixed, is_open, constraint.finish)
            own, chosen = (yield from self._rivals_of(missing)), dict[str, int | None]()
            for name in missing:
                chosen[name] = yield from self._place(found.text, places, typed, waiting[name], own[name])
            # A term that the user has typed past stays out.
            waiting = {name: one for name, one in waiting.items() if chosen.get(name, 0) is not None}
            options = [(place, name) for name, place in chosen.items() if place is not None]
            if not options:
                break
            place, name = min(options)
            term = waiting[name].translations[0]
            before = found.text[:place]
            if place < fixed:  # the user has begun it, in their own letter case
                text = found.text[:fixed] + term[fixed - place :]
            else:
                free = max([fixed, *(span.end for span in found.segments if span.end <= place)])
                before = (yield from self._agreeing(before, free, term)) if not constraint.reject else before
                text = (
                    before + " " * _needs_space(before, term) + (term if before.strip() else term[0].upper() + term[1:])
                )
            kept = [span for span in found.segments if span.end <= place]
            later = constraint.segments[len(kept) :]
            going_on = replace(constraint, prefix=text, segments=later, complete=False, reject=())
            again = yield from propose(going_on)
            if _is_glued_on(own[name], again.text[len(text) :]):
                again = yield from propose(replace(going_on, complete=True))
            if waiting[name].held_by(again.text) <= waiting[name].held_by(found.text[:place]):
                del waiting[name]  # so that it ends, whatever a term is made of
            found, fixed, is_open = replace(again, segments=(*kept, *again.segments)), len(text), False
        return found

    def _place(self, text: str, places: list[Span], typed: int, wanted: Wanted, rival: str) -> Steps[int | None]:
        term = wanted.translations[0]
        places = [
            one for one in places if term.casefold().startswith(text[one.start : max(one.start, typed)].casefold())
        ]
        taken = [start for start, end in places if rival and text[start:end] == rival]
        if taken and not wanted.held_by(rival):
            return taken[0]
        if wanted.held_by(text) or not places:
            return None
        behind = [word.start() for word in WORD.finditer(text, 0, min(typed, places[0].start)) if not is_mark(word[0])]
        starts = [*behind, *(one.start for one in places)]
        values = yield from _expectations(self._search, self._root, text, starts, [term, rival])
        ahead = values[len(behind) :]
        is_passed = max(ahead) < min(_EXPECTED, max(values[: len(behind)], default=-math.inf))
        return None if is_passed else places[ahead.index(max(ahead))].start

    def _agreeing(self, before: str, free: int, term: str) -> Steps[str]:
        """The word before the term was chosen for its rival, and may have the wrong gender."""
        last = regex.search(r"(?<=^|\s)\p{L}+(?= $)", before)
        if not last or last.start() < free:
            return before
        return (yield from _inflected(self._search, self._root, before, last.start(), term))


def _is_glued_on(rival: str, rest: str) -> bool:
    """The model may make a compound of the term and its own word for it."""
    return bool(rival and regex.match(rf"(?i)[\p{{L}}-]{{0,3}}{regex.escape(rival)}", rest))


def _needs_space(before: str, term: str) -> bool:
    touches = bool(before) and not before[-1].isspace() and not is_unspaced(term) and not is_unspaced(before[-1])
    return touches and (ends_in_word(before) or before[-1] in ",.;:!?)")


def _places(found: Suggestion, fixed: int, is_open: bool, finish: bool) -> list[Span]:
    """The model's words, the one that the user is typing, the start of each segment, and the end."""
    text, segments = found.text, found.segments
    last = (segments[-1].start if segments else -1) if finish else len(text)
    return [
        Span(start, end)
        for start, end in [*(word.span() for word in WORD.finditer(text)), (len(text), len(text))]
        if (start >= fixed or (is_open and end >= fixed and ends_in_word(text[:fixed])))
        and start <= last
        and not any(one.start < start < one.end for one in segments)
    ]


def _after(search: Search, root: Node, text: str) -> Node:
    return root.descend(search.writer.vocabulary.encode(text.rstrip()))


def _expectations(search: Search, root: Node, text: str, starts: list[int], words: list[str]) -> Steps[list[float]]:
    """At each place, the log-probability that the likelier of these words begins there."""
    leads = [search.writer.spellings(word)[0].lead for word in words if word]
    nodes = [_after(search, root, text[:start]) for start in starts]
    usable = [node for node in nodes if node.depth + 2 <= search.max_depth]
    values = yield from search.log_probabilities([(node, lead) for node in usable for lead in leads])
    best = {node: max(values[index * len(leads) : (index + 1) * len(leads)]) for index, node in enumerate(usable)}
    return [best.get(node, -math.inf) for node in nodes]


def _inflected(search: Search, root: Node, before: str, start: int, term: str) -> Steps[str]:
    """Of the likely forms of the last word, the one after which the term is likeliest."""
    word, begun = before[start:].strip(), search.writer.begin(root, before[:start], complete=True)
    stem = word[: max(1, len(word) - 2)]
    options = yield from next_words(replace(search, drafter=None), begun, start, _NEIGHBOURS)
    forms = {
        one.word: one.probability for one in options if one.word.startswith(stem) and len(one.word) <= len(word) + 2
    }
    tokens = search.writer.spellings(term)[0].tokens
    if len(forms) < 2 or begun.node.depth + len(word) + len(tokens) > search.max_depth:
        return before
    values = yield from search.log_probabilities(
        [(_after(search, root, before[:start] + form), tokens) for form in forms]
    )
    scores = {form: math.log(forms[form] + 1e-30) + value for form, value in zip(forms, values, strict=True)}
    return f"{before[:start]}{max(scores, key=scores.__getitem__)} "
