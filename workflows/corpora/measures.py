"""A corpus's word counts and its systems' automatic scores. Each is stored until the corpus changes."""

import multiprocessing
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from functools import lru_cache, partial

import numpy as np

from translab.corpus.counting import Tally
from translab.db import corpora as corpus_rows
from translab.engine import InputError
from translab.engine.team import Team
from translab.records import QualityScores, WordCounts
from translab.reports import metrics
from translab.workflows import corpora
from translab.workflows.jobs.outcomes import CountOutcome, QualityOutcome
from translab.workflows.jobs.runs import Run
from translab.workflows.jobs.settings import CountSettings, EvaluateSettings, JobSettings

Compared = tuple[int, dict[str, str], list[str]]  # the line, outputs by system, references

_ENTRIES_PER_STEP = 2000
_ENTRIES_PER_SCORING_STEP = 200
_TEXTS_WORTH_PROCESSES = 3000
_TEXTS_COUNTED_AT_ONCE = 20_000


@lru_cache(maxsize=32)
def empty_outputs(corpus: corpora.Corpus) -> dict[str, int]:
    """By system, the empty translations that its automatic scores count against it."""
    return corpus_rows.empty_translations(corpus.id)


def stored_scores(corpus: corpora.Corpus, settings: JobSettings[QualityOutcome]) -> QualityScores | None:
    """Those of the last job of this type."""
    return corpus_rows.quality_scores(corpus, settings.job_type)


def counts(corpus: corpora.Corpus) -> WordCounts | None:
    """A small corpus is counted on the spot; a large one needs a job."""
    is_small = corpus.size * (1 + len(corpora.systems(corpus.id))) <= _TEXTS_COUNTED_AT_ONCE
    if is_small and not corpus_rows.word_counts(corpus):
        count(Run(corpus, Team(), lambda done, total: None, lambda revision: None), CountSettings())
    return corpus_rows.word_counts(corpus)


def _steps(run: Run, size: int = _ENTRIES_PER_STEP) -> Iterator[list[corpora.Entry]]:
    for lines in run.in_steps(range(1, run.corpus.size + 1), size):
        yield list(corpora.entries(run.corpus, len(lines), lines[0]))


def count(run: Run, settings: CountSettings) -> CountOutcome:
    source, tallies = Tally(), {system.name: Tally() for system in corpora.systems(run.corpus.id)}
    for entries in _steps(run):
        source.add([entry.source for entry in entries])
        for name, tally in tallies.items():
            tally.add([entry.translations.get(name, "") for entry in entries])
    document: WordCounts = {
        "source": source.figures(),
        "translations": {name: one.figures() for name, one in tallies.items()},
    }
    corpus_rows.set_measure(run.corpus, settings.job_type, document)
    return {**document, "message": f"Counted the words of {run.corpus.name}."}


def sides(corpus: corpora.Corpus) -> tuple[list[str], list[str]]:
    """The names of the references and of the systems."""
    humans, machines = corpora.names(corpus)
    if not humans or not machines:
        raise InputError(f"Scores need a human translation and a system, and {corpus.name} lacks one of them.")
    return humans, machines


def _statistics(language: str, compared: Compared) -> list[metrics.Statistics]:
    return metrics.sentence_statistics(language, list(compared[1].values()), compared[2])


def evaluate(run: Run, settings: EvaluateSettings) -> QualityOutcome:
    corpus, (humans, machines) = run.corpus, sides(run.corpus)
    parts: dict[str, dict[str, list[np.ndarray]]] = defaultdict(
        lambda: defaultdict(list)
    )  # rows that begin with a line
    references, too_long, work = set(), dict[int, None](), partial(_statistics, corpus.target_lang)
    with ExitStack() as stack:
        many = corpus.size * len(machines) > _TEXTS_WORTH_PROCESSES
        pool = (
            stack.enter_context(multiprocessing.get_context("spawn").Pool(min(os.cpu_count() or 1, 16)))
            if many
            else None
        )
        for entries in _steps(run, _ENTRIES_PER_SCORING_STEP):
            batch: list[Compared] = []
            for entry in entries:
                texts = entry.translations
                if wanted := [texts[name] for name in humans if texts.get(name, "").strip()]:
                    batch.append((entry.line, {name: texts[name] for name in machines if name in texts}, wanted))
                    references.add(len(wanted))
            found: dict[tuple[str, str], list[list[float]]] = defaultdict(list)
            for (line, outputs, _), results in zip(
                batch, pool.map(work, batch, 4) if pool else map(work, batch), strict=True
            ):
                for name, statistics in zip(outputs, results, strict=True):
                    for metric, row in statistics.items():
                        found[metric, name].append([line, *row])
                    if "ter" not in statistics:
                        too_long[line] = None
            for (metric, name), rows in found.items():
                parts[metric][name].append(np.array(rows))
    if not parts:
        raise InputError(f"No entry of {corpus.name} has both a human translation and a system's.")
    scores = {}
    for metric, by_system in parts.items():
        tables = {name: np.concatenate(steps) for name, steps in by_system.items()}
        scores[metric] = metrics.against_best(
            metric, {name: metrics.Scored(table[:, 0], table[:, 1:]) for name, table in tables.items()}
        )
    signatures = metrics.signatures(corpus.target_lang, references.pop() if len(references) == 1 else -1)
    document: QualityScores = {"scores": scores, "signatures": signatures, "too_long": list(too_long)}
    return keep_scores(corpus, settings.job_type, document, "BLEU, chrF2 and TER")


def keep_scores(corpus: corpora.Corpus, job_type: str, document: QualityScores, metric: str) -> QualityOutcome:
    corpus_rows.set_measure(corpus, job_type, document)
    return {
        **document,
        "empty": empty_outputs(corpus),
        "message": f"Scored the systems of {corpus.name} with {metric}.",
    }
