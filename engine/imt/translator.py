"""`Translator`: the engine's public face."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

from .. import sentences as paragraphs
from ..errors import InputError
from ..models.devices import batch_scale, computing
from ..models.families import prompter
from ..models.loading import Model, load_model
from ..models.scores import Score
from ..models.scoring import Scorer
from ..models.tree import Forest, Need, Tree
from ..models.workers import in_batches
from ..prompts import Instructions
from .constraints import Constraint, Suggestion, check_beams
from .drafts import Drafter
from .hypothesis import Writer
from .restoring import Restorer
from .search import Search, Steps
from .sentence import Sentence, Wait, Work

_OPEN_SENTENCES = 16
_OPEN_BYTES = 1_000_000_000  # for more sentences than that
_STATE_VALUES = 2_000_000  # per sentence; past this its tree starts afresh
_BATCH_ROWS = 48
_BATCH_TOKENS = 4096
_WORTH_A_WORKER = 40
_FEW_SENTENCES = 3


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
        self.writer = Writer(model.vocabulary)
        self.kept_sentences = _OPEN_SENTENCES  # whose work is kept between requests
        self._states: OrderedDict[Sentence, _State] = OrderedDict()
        self._lock = threading.RLock()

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

    def open(self, source: str, context: Sequence[str] = ()) -> Sentence:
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
        self, sentences: Sequence[Sentence], beams: int, plan: Callable[[Sentence, Search, Tree], Steps[T]]
    ) -> list[T]:
        """Carry out `plan` for every sentence, with those of like length sharing their passes."""
        scale = batch_scale(self.model.network.device)

        def batches(waiting: Sequence[Sentence]) -> Iterator[list[Sentence]]:
            while waiting:
                size = max(1, min(scale * _BATCH_ROWS // beams, scale * _BATCH_TOKENS // waiting[-1].size))
                yield list(waiting[-size:])
                waiting = waiting[:-size]

        def run(batch: list[Sentence]) -> Iterator[tuple[Sentence, T]]:
            forest = self._forest(batch)
            searches = [
                plan(sentence, self.search_for(sentence, self._drafter(sentence), beams), tree)
                for sentence, tree in zip(batch, forest.trees, strict=True)
            ]
            return zip(batch, _run_together(forest, searches), strict=True)

        with self._lock:
            results = dict(
                in_batches(
                    self.model, sorted(sentences, key=lambda sentence: sentence.size), batches, run, _WORTH_A_WORKER
                )
            )
        return [results[sentence] for sentence in sentences]

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        """How the model expects each text to follow its source."""
        with self._lock:
            return Scorer(self.model, self.prompt).score(pairs)

    def serve(self, waits: Sequence[Wait]) -> None:
        """One pass for requests of different sentences. Call it, and advance them, while `running`."""
        _serve({forest: {forest.trees[0]: need} for forest, need in waits})

    def together[T](self, works: Sequence[Work[T]]) -> list[T]:
        """Carry out requests of different sentences in shared passes."""
        running, results = dict(enumerate(works)), dict[int, T]()
        with self.running():
            while running:
                waits = []
                for number, work in list(running.items()):
                    try:
                        waits.append(next(work))
                    except StopIteration as done:
                        results[number] = done.value
                        del running[number]
                if waits:
                    self.serve(waits)
        return [results[number] for number in range(len(works))]

    @contextmanager
    def running(self) -> Iterator[None]:
        with self._lock, computing(self.model.network.device, self.model.name):
            yield

    def _forest(self, sentences: list[Sentence]) -> Forest:
        return Forest(self.model.network, [sentence.prompt for sentence in sentences], self.model.suppressed)

    def _drafter(self, sentence: Sentence) -> Drafter | None:
        return Drafter(sentence.source_tokens, self.model.vocabulary.ends) if self.model.network.takes_drafts else None

    def search_for(self, sentence: Sentence, drafter: Drafter | None, beams: int) -> Search:
        return Search(self.writer, drafter, beams, self.model.max_tokens - 1, sentence.max_free)

    @contextmanager
    def state_of(self, sentence: Sentence) -> Iterator[_State]:
        """The sentence's cached work. It is put back only if no pass failed halfway."""
        state = self._states.pop(sentence, None) or _State(self._forest([sentence]), self._drafter(sentence))
        try:
            yield state
        finally:
            state.forest.release_logits()
            tree = state.forest.trees[0]
            is_small = tree.start.state is None or tree.computed * len(tree.start.state) < _STATE_VALUES
            if is_small and state.forest.is_sound:
                self._states[sentence] = state
            while len(self._states) > _OPEN_SENTENCES and (
                len(self._states) > self.kept_sentences
                or sum(one.forest.cache_bytes for one in self._states.values()) > _OPEN_BYTES
            ):
                self._states.popitem(last=False)


_Opened = tuple[paragraphs.Paragraph, list[Sentence]]


def _serve(needs: dict[Forest, dict[Tree, Need]]) -> None:
    every = [need for own in needs.values() for need in own.values()]
    if len(every) > _FEW_SENTENCES:  # a full batch has no spare rows, but the stragglers of one do
        for need in every:
            need.guess = None
    Forest.serve_together(needs)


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
        _serve({forest: needs})
    return [results[tree] for tree in order]
