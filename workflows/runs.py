"""What each kind of job is given to work with."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import engine
from db import tuned_models
from db.corpora import Corpus
from engine import InputError
from engine.team import Team

if TYPE_CHECKING:
    from engine import Translator

Item = TypeVar("Item")
Result = TypeVar("Result")
Outcome = dict[str, Any]  # what `--json` prints; it always has a message


def locate(model: str) -> str:
    """A fine-tuned model's folder, or else the name as given."""
    tuned = tuned_models.everything().get(model)
    if tuned and not tuned.outcome:
        raise InputError(f"{model} has not finished its training.")
    return str(tuned.path) if tuned else model


@dataclass
class Run:
    corpus: Corpus
    team: Team
    progress: Callable[[int, int], None]
    record_revision: Callable[[str], None]

    def load(self, loader: Callable[..., Result], model: str, **settings: Any) -> Result:
        languages = self.corpus.source_lang, self.corpus.target_lang
        tool = self.team.load(partial(loader, locate(model), *languages, **settings))
        self.record_revision(self.team.tool.model.revision)
        return tool

    def translator(self, model: str, device: str | None, precision: str | None) -> "Translator":
        return self.load(engine.Translator.load, model, device=device, precision=precision, on_cpu="float32")

    def in_steps(self, waiting: Sequence[Item], per_process: int) -> Iterator[Sequence[Item]]:
        step = per_process * self.team.size
        for first in range(0, len(waiting), step):
            self.progress(first, len(waiting))
            yield waiting[first : first + step]
        self.progress(len(waiting), len(waiting))
