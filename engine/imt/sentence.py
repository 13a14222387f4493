"""One source being translated: the requests that an editor makes."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError, Superseded
from ..models.tree import Forest, Need, Tree
from ..words import WORD
from .assist import Assist
from .constraints import Alternative, Constraint, GapRule, Span, Suggestion, check_beams
from .following import Follower, followers
from .hypothesis import Hypothesis
from .matches import MOST_MATCHES, Match
from .recall import Recall
from .search import Search, Steps
from .terms import Placer, Term, Wanted, rivals, wanted_in
from .wordwise import next_word_start, next_words, word_confidences

if TYPE_CHECKING:
    from .translator import Translator

_MAX_WORDS = 50
_MAX_TERMS = 50

Pairs = Sequence[tuple[str, str]]  # each a source and its translation


class Wait(NamedTuple):
    forest: Forest
    need: Need


type Work[T] = Generator[Wait, None, T]  # a request whose caller makes the passes, so that others can share them
type Enough = Callable[[str], bool] | None  # hears the text so far, and stops the search by answering True


class Sentence:
    """A source being translated. What the model computed for earlier requests makes later ones fast."""

    def __init__(self, translator: "Translator", source: str, context: Sequence[str] = ()) -> None:
        self.translator, self.source, self.context = translator, source, tuple(context)
        self.prompt = prompt = translator.prompt(source, context if translator.prompt.instructions else ())
        self.source_tokens = translator.model.vocabulary.encode(source)
        self.size = len(prompt.source) + len(prompt.start)
        # Opus-MT's target pieces fold a script that they lack into a few unknown tokens.
        length = max(
            len(self.source_tokens), len(prompt.source) - 1 if translator.model.config.model_type == "marian" else 0
        )
        self.max_free = 3 * length + 32  # ends a model that loops
        self._tickets = count(1)
        self._newest = 0
        self._follower: Follower | None = None
        self._rivals: dict[str, str] = {}

    def suggest(
        self,
        prefix: str = "",
        segments: Sequence[str] = (),
        *,
        complete: bool = False,
        finish: bool = False,
        reject: Sequence[str] = (),
        beams: int = 1,
        gap_rule: GapRule = "first-token",
        confidence: bool = False,
        terms: Pairs = (),
    ) -> Suggestion:
        """A translation that starts with `prefix` and holds `segments` in order.

        `complete` ends the prefix's last word, `finish` allows nothing after the user's text, and `reject` names
        words that may not come next. The translations of `terms` are put in, unless the prefix has passed their place.
        Raises `Superseded` if a newer request for this sentence arrives first.
        """
        if isinstance(segments, str) or isinstance(reject, str):
            raise InputError("segments and reject take a list of texts, not one text.")
        constraint = Constraint(prefix, tuple(segments), complete, finish, tuple(reject), gap_rule)
        return self._finished(self.suggesting(constraint, beams, confidence, terms))

    def suggesting(
        self, constraint: Constraint, beams: int, confidence: bool, terms: Pairs, enough: Enough = None
    ) -> Work[Suggestion]:
        check_beams(beams)
        self.check(constraint)
        wanted = self._wanted(terms)

        def plan(search: Search, tree: Tree) -> Steps[Suggestion]:
            propose = partial(
                self.steps, replace(search, enough=None if wanted else enough), tree, confidence=confidence
            )
            found = yield from propose(constraint)
            return (yield from self._placer(wanted, search, tree).placed(found, constraint, propose))

        return self._work(beams, plan)

    def autocomplete(
        self,
        prefix: str = "",
        memory: Sequence[str] = (),
        *,
        beams: int = 1,
        confidence: bool = False,
        on_start: Callable[[str], None] | None = None,
        matches: Pairs = (),
        terms: Pairs = (),
    ) -> Suggestion:
        """Like `suggest`, but the next words also draw on the source and on `memory`, the translations so far.

        `matches` are earlier pairs, the closest first. A close one leads the suggestion, and an exact one is it.
        `on_start` gets the text up to the next words, before the rest is computed.
        """
        return self._finished(self.completing(prefix, memory, matches, beams, confidence, terms, on_start=on_start))

    def completing(
        self,
        prefix: str,
        memory: Sequence[str],
        matches: Pairs,
        beams: int,
        confidence: bool,
        terms: Pairs,
        enough: Enough = None,
        on_start: Callable[[str], None] | None = None,
    ) -> Work[Suggestion]:
        check_beams(beams)
        if isinstance(memory, str):
            raise InputError("memory takes a list of texts, not one text.")
        self.check(Constraint(prefix))
        wanted, close = self._wanted(terms), [Match(*pair) for pair in self._checked(matches, "matches")[:MOST_MATCHES]]

        def plan(search: Search, tree: Tree) -> Steps[Suggestion]:
            if not self._follower or list(self._follower.matches) != close:
                (self._follower,) = followers([(self.source, close)], self.translator.score)
            if exact := self._follower.exact_from(prefix):
                return Suggestion(exact)
            recall, placer = Recall(self.source, memory, self._follower), self._placer(wanted, search, tree)
            doomed = (yield from placer.rivals_after(prefix)) if on_start else set()
            search = replace(search, enough=None if wanted else enough)

            def started(text: str) -> None:
                if on_start and doomed.isdisjoint(word[0] for word in WORD.finditer(text) if word.end() > len(prefix)):
                    on_start(text)

            def propose(constraint: Constraint, tell: Callable[[str], None] | None = None) -> Steps[Suggestion]:
                if constraint.complete:  # which the assist cannot promise
                    return self.steps(search, tree, constraint, confidence)
                assist = Assist(search, tree.start, recall, tell)
                return self.assisted_steps(search, tree, constraint.prefix, assist, confidence)

            found = yield from propose(Constraint(prefix), started)
            return (yield from placer.placed(found, Constraint(prefix), propose))

        return self._work(beams, plan)

    def _checked(self, pairs: Pairs, name: str) -> Pairs:
        if isinstance(pairs, str | dict) or any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
            raise InputError(f"{name} takes a list of pairs, each a source and its translation.")
        for text in (text for pair in pairs for text in pair):
            self.translator.model.check_text(text, f"One of the {name}")
            if not text.strip():
                raise InputError(f"One of the {name} has a blank side.")
        return pairs

    def _wanted(self, terms: Pairs) -> dict[str, Wanted]:
        if len(self._checked(terms, "terms")) > _MAX_TERMS:
            raise InputError(f"A sentence can have at most {_MAX_TERMS} terms.")
        return wanted_in([Term(*pair) for pair in terms])

    def _placer(self, wanted: dict[str, Wanted], search: Search, tree: Tree) -> Placer:
        greedy = replace(search, beams=1)

        def rivals_of(terms: Sequence[str]) -> Steps[dict[str, str]]:
            if unknown := [term for term in terms if term not in self._rivals]:
                own = yield from self.steps(greedy, tree, Constraint())
                self._rivals |= rivals(self.source, own.text, unknown, self.translator.score)
            return {term: self._rivals[term] for term in terms}

        return Placer(wanted, rivals_of, greedy, tree.start)

    def alternatives(self, prefix: str = "", count: int = 5, *, complete: bool = False) -> list[Alternative]:
        """The likeliest words to follow `prefix`, or to finish its last word."""
        return self._finished(self.offering(prefix, count, complete))

    def offering(self, prefix: str, count: int, complete: bool) -> Work[list[Alternative]]:
        if not 1 <= count <= _MAX_WORDS:
            raise InputError(f"Ask for 1 to {_MAX_WORDS} alternatives, not {count}.")
        self.check(Constraint(prefix))
        word_start = next_word_start(prefix, complete)
        return self._work(
            1,
            lambda search, tree: next_words(
                replace(search, drafter=None), search.writer.begin(tree.start, prefix, complete), word_start, count
            ),
        )

    def cancel(self) -> int:
        """Stop any request under way for this sentence."""
        self._newest = ticket = next(self._tickets)
        return ticket

    def check(self, constraint: Constraint) -> None:
        model = self.translator.model
        model.check_text(constraint.prefix, "The prefix")
        fixed = " ".join((constraint.prefix, *constraint.segments))
        model.check_text(fixed, "The translation")
        if len(constraint.reject) >= _MAX_WORDS:
            raise InputError(f"At most {_MAX_WORDS - 1} words can be rejected at one place.")
        if 2 * len(fixed.encode()) + len(self.prompt.start) > model.max_tokens:  # shorter text cannot be too long
            longest = [
                max(len(spelling.tokens) for spelling in self.translator.writer.spellings(segment))
                for segment in constraint.segments
            ]
            model.check_length(
                len(self.prompt.start) + len(model.vocabulary.encode(constraint.prefix)) + sum(longest),
                "The translation",
            )

    def _work[T](self, beams: int, plan: Callable[[Search, Tree], Steps[T]]) -> Work[T]:
        with self.translator.state_of(self) as state:
            steps = plan(self.translator.search_for(self, state.drafter, beams), state.forest.trees[0])
            while True:
                try:
                    need = next(steps)
                except StopIteration as done:
                    result: T = done.value
                    return result
                yield Wait(state.forest, need)

    def _finished[T](self, work: Work[T]) -> T:
        ticket = self.cancel()
        with self.translator.running(), closing(work):
            try:
                while ticket == self._newest:
                    self.translator.serve([next(work)])
            except StopIteration as done:
                result: T = done.value
                return result
        raise Superseded("A newer request replaced this one.")

    def steps(self, search: Search, tree: Tree, constraint: Constraint, confidence: bool = False) -> Steps[Suggestion]:
        """`suggest` as a search that yields what it needs."""
        writer, prefix = search.writer, constraint.prefix
        start = writer.begin(tree.start, prefix, constraint.complete or (constraint.finish and not constraint.segments))
        end = yield from self._run(search, start, constraint)
        if constraint.reject:
            word_start = next_word_start(prefix, constraint.complete)
            word = WORD.search(end.text.decode(errors="ignore"), word_start)
            if (
                word
                and word[0] in constraint.reject
                and word.end() >= len(prefix)
                and not _is_fixed(word.start(), end, constraint)
            ):
                others = yield from next_words(search, start, word_start, len(constraint.reject) + 1)
                other = next((other for other in others if other.word not in constraint.reject), None)
                if other is None:
                    raise InputError("The model has no other word to offer here.")
                end = yield from self._run(search, writer.begin(tree.start, other.prefix, complete=True), constraint)
        if search.drafter:
            search.drafter.remember(end.node)
        words = (yield from word_confidences(search, end)) if confidence else ()
        cut_off = not constraint.finish and (
            end.previous is None or end.segment is not None or end.node.token not in writer.vocabulary.ends
        )
        return Suggestion(end.text.decode(errors="ignore"), _segment_spans(end), cut_off, words)

    def _run(self, search: Search, start: Hypothesis, constraint: Constraint) -> Steps[Hypothesis]:
        end = yield from search.run(start, constraint)
        return (yield from self.translator.restorer.restored(search, end, self.source))

    def assisted_steps(
        self, search: Search, tree: Tree, prefix: str, assist: Assist, confidence: bool = False
    ) -> Steps[Suggestion]:
        if exact := assist.follower.exact_from(prefix):
            return Suggestion(exact)
        text, ended = yield from assist.extend(prefix)
        if search.enough and search.enough(text):
            return Suggestion(text, cut_off=not ended)
        found = yield from self.steps(search, tree, Constraint(text, finish=ended), confidence)
        return found if found.text != text or text == prefix else replace(found, text=text.rstrip(" "))


def _segment_spans(end: Hypothesis) -> tuple[Span, ...]:
    ends = [(len(step.text.decode(errors="ignore")), len(step.segment)) for step in end.history() if step.segment]
    return tuple(Span(stop - size, stop) for stop, size in reversed(ends))


def _is_fixed(position: int, end: Hypothesis, constraint: Constraint) -> bool:
    """Whether the user, not the model, put the word at `position` there."""
    return (constraint.finish and not constraint.segments) or any(
        span.start <= position < span.end for span in _segment_spans(end)
    )
