"""`Translator` and `Sentence`: the engine's public face."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any

from .. import sentences as paragraphs
from ..errors import InputError, Superseded
from ..models.devices import batch_scale, computing
from ..models.families import prompter
from ..models.loading import Model, load_model
from ..models.tree import Forest, Need, Tree
from ..prompts import Instructions
from ..words import WORD
from .assist import Assist
from .constraints import Alternative, Constraint, GapRule, Span, Suggestion, check_beams
from .drafts import Drafter
from .hypothesis import Hypothesis, Writer
from .recall import Recall
from .restoring import Restorer
from .search import Search, Steps
from .wordwise import next_word_start, next_words, word_confidences

_OPEN_SENTENCES = 16
_STATE_VALUES = 2_000_000  # per sentence; past this its tree starts afresh
_BATCH_ROWS = 48
_BATCH_TOKENS = 4096
_FEW_SENTENCES = 3
_MAX_WORDS = 50


@dataclass
class _State:
    forest: Forest
    drafter: Drafter | None


class Translator:
    """A model and a language pair. Threads may share it; their requests take turns."""

    def __init__(
        self, model: Model, source_lang: str, target_lang: str, instructions: Instructions | None = None
    ) -> None:
        self.model, self.source_lang, self.target_lang = model, source_lang, target_lang
        self.prompt = prompter(model, source_lang, target_lang, instructions)
        self.restorer = Restorer(model.vocabulary, target_lang)
        self._writer = Writer(model.vocabulary)
        self._states: OrderedDict[Sentence, _State] = OrderedDict()
        self._lock = threading.Lock()

    @classmethod
    def load(
        cls,
        model: str,
        source_lang: str,
        target_lang: str,
        device: str | None = None,
        precision: str | None = None,
        *,
        on_cpu: str = "compact",
        instructions: Instructions | None = None,
    ) -> "Translator":
        """Load by hub name or folder. The default is CUDA in bfloat16 where there is one, else the CPU in `on_cpu`."""
        translator = cls(
            load_model(str(model), device, precision, on_cpu=on_cpu), source_lang, target_lang, instructions
        )
        translator.model.vocabulary.prepare()
        return translator

    @property
    def device(self) -> str:
        return str(self.model.network.device)

    @property
    def precision(self) -> str:
        return self.model.precision

    @property
    def identity(self) -> dict[str, Any]:
        return self.prompt.identity

    def open(self, source: str, context: Sequence[str] = ()) -> "Sentence":
        """`context` holds the document's earlier sources, for a prompt that has a place for them."""
        return Sentence(self, source, context)

    def translate(self, sources: Sequence[str], beams: int = 1, *, split: bool = True) -> list[Suggestion]:
        """Translate many texts in batches. For one sentence, the result is that of `open(source).suggest(beams=beams)`.

        With `split`, an encoder-decoder model gets a paragraph a sentence at a time, since it would drop some.
        """
        if isinstance(sources, str):
            raise InputError("translate() takes a list of sources; for one, use open(source).suggest().")
        return self._translated([self._opened(source, (), split) for source in sources], beams)

    def translate_each(self, sources: Sequence[tuple[str, Sequence[str]]], beams: int = 1) -> list[Suggestion | str]:
        """For each source with its context, the translation or the reason why the model cannot take it."""
        opened: list[_Opened | str] = []
        for source, context in sources:
            try:
                opened.append(self._opened(source, context, split=True))
            except InputError as error:
                opened.append(str(error))
        found = iter(self._translated([one for one in opened if not isinstance(one, str)], beams))
        return [one if isinstance(one, str) else next(found) for one in opened]

    def _opened(self, source: str, context: Sequence[str], split: bool) -> "_Opened":
        self.model.check_text(source, "The source")
        is_split = split and self.model.config.is_encoder_decoder
        paragraph = paragraphs.split(source, self.source_lang) if is_split else paragraphs.Paragraph([source], [])
        return paragraph, [self.open(sentence, context) for sentence in paragraph.sentences]

    def _translated(self, opened: Sequence["_Opened"], beams: int) -> list[Suggestion]:
        check_beams(beams)
        sentences = [sentence for _, own in opened for sentence in own]
        found = iter(
            self.each(sentences, beams, lambda sentence, search, tree: sentence.steps(search, tree, Constraint()))
        )
        results = []
        for paragraph, own in opened:
            parts = list(islice(found, len(own)))
            text = paragraph.joined([part.text for part in parts])
            results.append(Suggestion(text, cut_off=any(part.cut_off for part in parts)))
        return results

    def each[T](
        self, sentences: Sequence["Sentence"], beams: int, plan: Callable[["Sentence", Search, Tree], Steps[T]]
    ) -> list[T]:
        """Carry out `plan` for every sentence, with those of like length sharing their passes."""
        waiting = sorted(sentences, key=lambda sentence: sentence.size)
        results: dict[Sentence, T] = {}
        scale = batch_scale(self.model.network.device)
        while waiting:
            size = max(1, min(scale * _BATCH_ROWS // beams, scale * _BATCH_TOKENS // waiting[-1].size))
            waiting, batch = waiting[:-size], waiting[-size:]
            with self._running():
                forest = self._forest(batch)
                searches = [
                    plan(sentence, self._search(sentence, self._drafter(sentence), beams), tree)
                    for sentence, tree in zip(batch, forest.trees, strict=True)
                ]
                results.update(zip(batch, _run_together(forest, searches), strict=True))
        return [results[sentence] for sentence in sentences]

    @contextmanager
    def _running(self) -> Iterator[None]:
        with self._lock, computing(self.model.network.device, self.model.name):
            yield

    def _forest(self, sentences: list["Sentence"]) -> Forest:
        return Forest(self.model.network, [sentence.prompt for sentence in sentences], self.model.suppressed)

    def _drafter(self, sentence: "Sentence") -> Drafter | None:
        return Drafter(sentence.source_tokens, self.model.vocabulary.ends) if self.model.network.takes_drafts else None

    def _search(self, sentence: "Sentence", drafter: Drafter | None, beams: int) -> Search:
        return Search(self._writer, drafter, beams, self.model.max_tokens - 1, sentence.max_free)

    @contextmanager
    def _state(self, sentence: "Sentence") -> Iterator[_State]:
        """The sentence's cached work. It is put back only if no pass failed halfway."""
        state = self._states.pop(sentence, None) or _State(self._forest([sentence]), self._drafter(sentence))
        yield state
        state.forest.release_logits()
        tree = state.forest.trees[0]
        if tree.start.state is None or tree.computed * len(tree.start.state) < _STATE_VALUES:
            self._states[sentence] = state
        while len(self._states) > _OPEN_SENTENCES:
            self._states.popitem(last=False)


class Sentence:
    """A source being translated. What the model computed for earlier requests makes later ones fast."""

    def __init__(self, translator: Translator, source: str, context: Sequence[str] = ()) -> None:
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
    ) -> Suggestion:
        """A translation that starts with `prefix` and holds `segments` in order.

        `complete` ends the prefix's last word, `finish` allows nothing after the user's text, and `reject` names
        words that may not come next. Raises `Superseded` if a newer request for this sentence arrives first.
        """
        check_beams(beams)
        if isinstance(segments, str) or isinstance(reject, str):
            raise InputError("segments and reject take a list of texts, not one text.")
        constraint = Constraint(prefix, tuple(segments), complete, finish, tuple(reject), gap_rule)
        self.check(constraint)
        return self._serve(beams, lambda search, tree: self.steps(search, tree, constraint, confidence))

    def autocomplete(
        self,
        prefix: str = "",
        memory: Sequence[str] = (),
        *,
        beams: int = 1,
        confidence: bool = False,
        on_start: Callable[[str], None] | None = None,
    ) -> Suggestion:
        """Like `suggest`, but the next words also draw on the source and on `memory`, the translations so far.

        `on_start` gets the text up to those words, before the rest is computed.
        """
        check_beams(beams)
        if isinstance(memory, str):
            raise InputError("memory takes a list of texts, not one text.")
        self.check(Constraint(prefix))
        recall = Recall(self.source, memory)
        return self._serve(
            beams,
            lambda search, tree: self.assisted_steps(
                search, tree, prefix, Assist(search, tree.start, recall, on_start), confidence
            ),
        )

    def alternatives(self, prefix: str = "", count: int = 5, *, complete: bool = False) -> list[Alternative]:
        """The likeliest words to follow `prefix`, or to finish its last word."""
        if not 1 <= count <= _MAX_WORDS:
            raise InputError(f"Ask for 1 to {_MAX_WORDS} alternatives, not {count}.")
        self.check(Constraint(prefix))
        word_start = next_word_start(prefix, complete)
        return self._serve(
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
                max(len(spelling.tokens) for spelling in self.translator._writer.spellings(segment))
                for segment in constraint.segments
            ]
            model.check_length(
                len(self.prompt.start) + len(model.vocabulary.encode(constraint.prefix)) + sum(longest),
                "The translation",
            )

    def _serve[T](self, beams: int, plan: Callable[[Search, Tree], Steps[T]]) -> T:
        ticket, translator = self.cancel(), self.translator
        with translator._running(), translator._state(self) as state:
            tree = state.forest.trees[0]
            steps = plan(translator._search(self, state.drafter, beams), tree)
            try:
                while ticket == self._newest:
                    state.forest.serve({tree: next(steps)})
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
        text, ended = yield from assist.extend(prefix)
        if search.enough and search.enough(text):
            return Suggestion(text, cut_off=not ended)
        found = yield from self.steps(search, tree, Constraint(text, finish=ended), confidence)
        return found if found.text != text or text == prefix else replace(found, text=text.rstrip(" "))


_Opened = tuple[paragraphs.Paragraph, list[Sentence]]


def _segment_spans(end: Hypothesis) -> tuple[Span, ...]:
    ends = [(len(step.text.decode(errors="ignore")), len(step.segment)) for step in end.history() if step.segment]
    return tuple(Span(stop - size, stop) for stop, size in reversed(ends))


def _is_fixed(position: int, end: Hypothesis, constraint: Constraint) -> bool:
    """Whether the user, not the model, put the word at `position` there."""
    return (constraint.finish and not constraint.segments) or any(
        span.start <= position < span.end for span in _segment_spans(end)
    )


def _run_together[T](forest: Forest, searches: list[Steps[T]]) -> list[T]:
    order = list(forest.trees)
    running = dict(zip(order, searches, strict=True))
    results: dict[Tree, T] = {}
    while running:
        needs: dict[Tree, Need] = {}
        for tree, steps in list(running.items()):
            try:
                needs[tree] = next(steps)
            except StopIteration as done:
                results[tree] = done.value
                del running[tree]
                forest.drop(tree)
        if len(needs) > _FEW_SENTENCES:  # a full batch has no spare rows, but the stragglers of one do
            for need in needs.values():
                need.guess = None
        forest.serve(needs)
    return [results[tree] for tree in order]
