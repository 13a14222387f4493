"""Importing, reading and deleting corpora."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from db import corpora, jobs, scores, studies
from db.corpora import Corpus, System, all_corpora, labels, systems
from engine import InputError
from engine.corpus import formats
from engine.corpus.files import File
from engine.corpus.formats import Entry, Texts
from engine.languages import standard_tag

__all__ = ["Corpus", "System", "all_corpora", "labels", "systems"]

_TEXTS_PER_WRITE = 2000  # keeps each write well under 50 ms
_MAX_NAME = 100
_MAX_SYSTEMS = 200


@dataclass(frozen=True)
class Upload:
    """One table, or aligned text files."""

    table: File | None = None
    human_columns: Sequence[str] = ()
    source: File | None = None
    humans: Sequence[File] = ()
    systems: Sequence[File] = ()
    documents: File | None = None

    def read(self, source_lang: str, target_lang: str) -> Texts:
        languages = standard_tag(source_lang), standard_tag(target_lang)
        if self.table and not (self.source or self.humans or self.systems or self.documents):
            return formats.from_table(self.table, *languages, self.human_columns)
        if self.source and not self.table:
            return formats.from_aligned(self.source, self.humans, self.systems, self.documents, *languages)
        raise InputError("Give either one table, or a source file with its translations.")


def get(name: str) -> Corpus:
    corpus = corpora.find(name)
    if corpus is None:
        known = ", ".join(corpus.name for corpus in all_corpora())
        raise InputError(
            f"There is no corpus named {name}. " + (f"There are: {known}." if known else "Import one first.")
        )
    return corpus


def import_corpus(name: str, source_lang: str, target_lang: str, upload: Upload) -> Corpus:
    return store(name, source_lang, target_lang, upload.read(source_lang, target_lang))


def store(
    name: str,
    source_lang: str,
    target_lang: str,
    texts: Texts,
    *,
    demo: bool = False,
    made_with: dict[str, Any] | None = None,
) -> Corpus:
    """Written in short hidden batches and then published, so that answers never wait and nobody sees half of it."""
    name, columns = name.strip(), texts.humans | texts.systems
    taken = InputError(f"There is already a corpus named {name}. Choose another name, or delete that one.")
    if not 1 <= len(name) <= _MAX_NAME or not name.isprintable():
        raise InputError(f"A corpus needs a name of 1 to {_MAX_NAME} printable characters.")
    if len(columns) > _MAX_SYSTEMS:
        raise InputError(f"This corpus has {len(columns):,} translations of each source; the limit is {_MAX_SYSTEMS}.")
    if corpora.find(name):
        raise taken
    size, step = len(texts.sources), _TEXTS_PER_WRITE // (1 + len(columns))
    corpus_id = corpora.add_hidden(standard_tag(source_lang), standard_tag(target_lang), size, demo)
    try:
        by_id = {
            corpora.add_system(corpus_id, label, label in texts.humans, (made_with or {}).get(label)): column
            for label, column in columns.items()
        }
        for first in range(0, size, step):
            batch = range(first, min(first + step, size))
            blank = {"document": "", "domain": "", "part": ""}
            entries = [
                {
                    "line": row + 1,
                    "source": texts.sources[row],
                    **blank,
                    **{key: cells[row] for key, cells in texts.labels.items()},
                }
                for row in batch
            ]
            corpora.add_entries(
                corpus_id,
                entries,
                {system: {row + 1: column[row] for row in batch} for system, column in by_id.items()},
            )
        if not corpora.publish(corpus_id, name):
            raise taken
    except BaseException:
        corpora.delete(corpus_id)
        raise
    return get(name)


def entries(corpus: Corpus, limit: int | None = None, first: int = 1) -> Iterator[Entry]:
    last = min(corpus.size, first - 1 + (limit or corpus.size))
    for start in range(first, last + 1, 1000):
        yield from (Entry(**entry) for entry in corpora.entries(corpus.id, start, min(start + 999, last)))


def export(corpus: Corpus) -> list[dict[str, Any]]:
    """Perplexities are those of the text as imported; null marks a text that a model could not score."""
    everything = list(entries(corpus))
    pairs = [(entry.source, text) for entry in everything for text in entry.translations.values()]
    scorers = scores.scorers(corpus.id)
    both_kinds = {
        one.model for one in scorers for other in scorers if one.model == other.model and one.kind != other.kind
    }
    found = {
        f"{scorer.model} ({scorer.kind})" if scorer.model in both_kinds else scorer.model: scores.perplexities(
            scorer, pairs
        )
        for scorer in scorers
    }

    def perplexities(entry: Entry) -> dict[str, dict[str, float | None]]:
        by_model = {
            model: {
                name: values[entry.source, text]
                for name, text in entry.translations.items()
                if (entry.source, text) in values
            }
            for model, values in found.items()
        }
        return {model: values for model, values in by_model.items() if values}

    return [
        {"source": entry.source, "translations": entry.translations, "perplexity": perplexities(entry)}
        for entry in everything
    ]


def delete(corpus: Corpus) -> None:
    if users := [study.name for study in studies.all_studies() if study.corpus_id == corpus.id]:
        raise InputError(f"{corpus.name} is used by {', '.join(users)}. Delete those studies first.")
    if any(job.state == "running" for job in jobs.of_corpus(corpus.id)):
        raise InputError(f"A job is running on {corpus.name}. Cancel it on the corpus's page first.")
    corpora.delete(corpus.id)
