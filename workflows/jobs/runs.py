"""What each type of job is given to work with."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from translab import engine
from translab.db.corpora import Corpus
from translab.engine import InputError
from translab.engine.prompts import Instructions
from translab.engine.team import Team
from translab.workflows.jobs.outcomes import TokenCounts
from translab.workflows.jobs.settings import ScoreSettings, SimulateSettings, TranslateSettings
from translab.workflows.models import servers
from translab.workflows.models.names import locate

if TYPE_CHECKING:
    from translab.engine import Scorer, Translator
    from translab.engine.served import ServedScorer, ServedTranslator


# Stored with a model's texts, which differ from those made under other rules.
TEXT_RULES = {"text": "restored"}
_REQUESTS_PER_STEP = 8  # for each that a server takes at once; a killed job loses one step's


def raise_first(results: Sequence[object]) -> None:
    for result in results:
        if isinstance(result, Exception):
            raise result


@dataclass
class Run:
    corpus: Corpus
    team: Team
    progress: Callable[[int, int], None]
    record_revision: Callable[[str], None]
    server: servers.Served | None = None

    def translator(
        self, settings: TranslateSettings | SimulateSettings, on_cpu: str = "float32"
    ) -> Translator | ServedTranslator:
        model, device, precision = settings.model, settings.device, settings.precision
        if servers.is_served(model):
            from translab.engine.served import ServedTranslator

            return self._load(ServedTranslator, self._served(model, device, precision), settings.prompt)
        loader = partial(engine.Translator.load, device=device, precision=precision, on_cpu=on_cpu)
        return self._load(loader, [locate(model)], settings.prompt)

    def scorer(self, settings: ScoreSettings) -> Scorer | ServedScorer:
        model, kind, device, precision = settings.model, settings.kind, settings.device, settings.precision
        if servers.is_served(model):
            from translab.engine.served import ServedScorer

            served = self._served(model, device, precision)
            return self._load(partial(ServedScorer, kind=kind), served, settings.prompt)
        loader = partial(engine.Scorer.load, kind=kind, device=device, precision=precision)
        return self._load(loader, [locate(model)], settings.prompt)

    def _served(self, model: str, device: str | None, precision: str | None) -> servers.Served:
        if device or precision not in (None, "served"):
            raise InputError(f"The server chooses the device and precision of {model}, so leave those out.")
        # One process alone, so that the server's limit on concurrent requests holds.
        self.server, self.team = servers.served(model), Team()
        return self.server

    def _load[Result](
        self, loader: Callable[..., Result], model: Sequence[object], prompt: Instructions | None
    ) -> Result:
        languages = self.corpus.source_lang, self.corpus.target_lang
        loaded = self.team.load(partial(loader, *model, *languages, instructions=prompt))
        self.record_revision(self.team.loaded_model.identity["revision"])
        return loaded

    def in_steps[Item](self, waiting: Sequence[Item], per_process: int) -> Iterator[Sequence[Item]]:
        step = _REQUESTS_PER_STEP * self.server.server.concurrency if self.server else per_process * self.team.size
        for first in range(0, len(waiting), step):
            self.progress(first, len(waiting))
            if self.server:
                loaded = self.team.loaded_model
                loaded.client = replace(
                    loaded.client, report=lambda done, first=first: self.progress(first + done, len(waiting))
                )
            yield waiting[first : first + step]
        self.progress(len(waiting), len(waiting))

    def finished[Item](
        self, work: Callable[[Any, Sequence[Item]], list[Any]], waiting: Sequence[Item], per_process: int
    ) -> Iterator[list[tuple[Item, Any]]]:
        """Each step's items with their results. If a server fails, the finished ones come before its error."""
        for batch in self.in_steps(waiting, per_process):
            results = self.team.share(work, batch)
            yield [pair for pair in zip(batch, results, strict=True) if not isinstance(pair[1], Exception)]
            raise_first(results)

    def tokens(self) -> TokenCounts | None:
        """What the model's server has counted, if it has one."""
        if not (self.server and self.team.loaded_model):
            return None
        counted = self.team.loaded_model.tokens
        return {"prompt": counted.prompt, "completion": counted.completion}

    def tokens_sentence(self) -> str:
        if not (tokens := self.tokens()) or not any(tokens.values()):
            return ""
        return f" The server counted {tokens['prompt']:,} tokens sent and {tokens['completion']:,} written."
