"""Reading, searching, exporting and deleting corpora."""

import time
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import starmap
from typing import TYPE_CHECKING, TypedDict

from translab.corpus import tmx
from translab.corpus.own_exports import role_in_export
from translab.corpus.searching import finder, folded
from translab.corpus.sheets import LABELS, Entry
from translab.corpus.spreadsheets import WRITERS
from translab.corpus.tables import OWN_EXPORT
from translab.db import corpora, jobs, scores, studies
from translab.db.connection import writing
from translab.db.corpora import Corpus, System, all_corpora, systems
from translab.db.locks import is_held
from translab.engine import InputError
from translab.workflows.server import leftovers

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Corpus", "Entry", "System", "all_corpora", "systems"]

DEMO_PROVENANCE = "Demo: the “human” translation is model-written."
EXPORT_FORMATS = (*WRITERS, "tmx")

MAX_SYSTEMS = 200
_MAX_NAME = 100
_MAX_QUERY = 200
_SEARCH_SECONDS = 0.4
_SEARCH_TEXTS = 10_000
_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_575, 32_767


class ExportedEntry(TypedDict):
    source: str
    translations: dict[str, str]
    perplexity: dict[str, dict[str, float | None]]  # by model and translation


def checked_name(name: str, what: str) -> str:
    name = name.strip()
    if not 1 <= len(name) <= _MAX_NAME or not name.isprintable():
        raise InputError(f"{what} needs a name of 1 to {_MAX_NAME} printable characters.")
    return name


def get(name: str) -> Corpus:
    corpus = corpora.find(name)
    if corpus is None:
        known = ", ".join(corpus.name for corpus in all_corpora())
        raise InputError(
            f"There is no corpus named {name}. " + (f"There are: {known}." if known else "Import one first.")
        )
    return corpus


def by_id(corpus_id: int) -> Corpus:
    if corpus := corpora.by_id(corpus_id):
        return corpus
    raise InputError("That corpus has been deleted.")


def names(corpus: Corpus) -> tuple[list[str], list[str]]:
    """Of the human translations, and of the systems."""
    found = systems(corpus.id)
    return [one.name for one in found if one.human], [one.name for one in found if not one.human]


def check_room(corpus: str, present: Sequence[str], added: Sequence[str]) -> None:
    if (count := len(present) + len(added)) > MAX_SYSTEMS:
        raise InputError(f"{corpus} would have {count:,} translations of each source; the limit is {MAX_SYSTEMS}.")
    check_names(corpus, present, added)


def check_names(corpus: str, present: Sequence[str], added: Sequence[str]) -> None:
    """Names that differ only in letter case would be one in a study file or a table of judgments."""
    taken = {folded(name): name for name in present}
    for name in added:
        if folded(name) in taken:
            raise InputError(f"{corpus} already has a translation named {taken[folded(name)]}. Choose another name.")
        taken[folded(name)] = name


@lru_cache(maxsize=32)
def labels(corpus: Corpus) -> tuple[list[str], list[str]]:
    """Its domains and parts, which never change."""
    return corpora.labels(corpus.id)


def reference_of(corpus: Corpus, name: str | None) -> str:
    """The translation with this name, or else the first human one."""
    humans, machines = names(corpus)
    if name is not None and name not in (*humans, *machines):
        raise InputError(f"{corpus.name} has no translation named {name}. It has: {', '.join(humans + machines)}.")
    if name is None and not humans:
        raise InputError(f"{corpus.name} has no human translation to use as the reference.")
    return name or humans[0]


def entries(
    corpus: Corpus, limit: int | None = None, first: int = 1, wanted: Sequence[System] | None = None
) -> Iterator[Entry]:
    """With the translations of the `wanted` systems, or of all."""
    last = min(corpus.size, first - 1 + (limit or corpus.size))
    wanted = systems(corpus.id) if wanted is None else wanted
    for start in range(first, last + 1, 1000):
        yield from starmap(Entry, corpora.entries(corpus.id, start, min(start + 999, last), wanted))


def search(corpus: Corpus, text: str, first: int, most: int) -> tuple[list[Entry], int]:
    """Matches from line `first` on, and the last line looked at. It stops in time for a page to stay quick."""
    if len(text) > _MAX_QUERY:
        raise InputError(f"Search for at most {_MAX_QUERY} characters.")
    deadline, last, matches = time.monotonic() + _SEARCH_SECONDS, first - 1, finder(text)
    step = _SEARCH_TEXTS // (1 + len(systems(corpus.id)))
    lines: list[int] = []
    while last < corpus.size and len(lines) <= most and time.monotonic() < deadline:
        lines += corpora.search(corpus.id, matches, last + 1, last + step)
        last += step
    found = [next(entries(corpus, 1, line)) for line in lines[:most]]
    return found, lines[most] - 1 if len(lines) > most else min(last, corpus.size)


def as_file(corpus: Corpus, file_format: str) -> bytes:
    """A file that imports as the same corpus."""
    languages, (humans, machines) = (corpus.source_lang, corpus.target_lang), names(corpus)
    if file_format not in EXPORT_FORMATS:
        raise InputError(f"A corpus cannot be exported as {file_format!r}. Use {', '.join(EXPORT_FORMATS)}.")
    if file_format == "tmx":
        return tmx.write(entries(corpus), *languages, humans)
    roles = dict.fromkeys(humans, "human") | dict.fromkeys(machines, "system")
    header = [name if role_in_export(name, languages) == role else f"{role}: {name}" for name, role in roles.items()]
    rows = [
        [
            entry.line,
            entry.source,
            *(entry.translations.get(name, "") for name in roles),
            entry.document,
            entry.domain,
            entry.part,
        ]
        for entry in entries(corpus)
    ]
    if file_format == "xlsx" and (
        len(rows) > _EXCEL_ROWS or any(len(str(cell)) > _EXCEL_CHARACTERS for row in rows for cell in row)
    ):
        raise InputError(f"Excel holds {_EXCEL_ROWS:,} rows and {_EXCEL_CHARACTERS:,} characters a cell. Export CSV.")
    return WRITERS[file_format]([OWN_EXPORT, "source", *header, *LABELS], rows)


def as_frame(corpus: Corpus) -> pd.DataFrame:
    import pandas as pd

    shown = [system.name for system in systems(corpus.id)]
    header = [f"{name} (translation)" if name in ("source", *LABELS) else name for name in shown]
    rows = {
        entry.line: [entry.source, *map(entry.translations.get, shown), *(getattr(entry, label) for label in LABELS)]
        for entry in entries(corpus)
    }
    return pd.DataFrame(rows.values(), pd.Index(rows, name="line"), ["source", *header, *LABELS])


def export(corpus: Corpus) -> list[ExportedEntry]:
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


def check_idle(corpus: Corpus) -> None:
    if any(job.state == "running" and (not job.pid or is_held(f"job-{job.id}")) for job in jobs.of_corpus(corpus.id)):
        raise InputError(f"A job is running on {corpus.name}. Cancel it first.")


def check_unused(corpus: Corpus) -> None:
    if users := [study.name for study in studies.all_studies() if study.corpus_id == corpus.id]:
        raise InputError(f"{corpus.name} is used by {', '.join(users)}. Delete those studies first.")
    check_idle(corpus)


def delete(corpus: Corpus) -> None:
    with writing():
        check_unused(corpus)
        corpora.hide(corpus.id)
    leftovers.clear()


def scope(*chosen: Corpus) -> str:
    """What a caption says of the corpora that its figures cover."""
    names = f"{'Corpora' if len(chosen) > 1 else 'Corpus'}: {', '.join(corpus.name for corpus in chosen)}."
    return " ".join([names] * bool(chosen) + [DEMO_PROVENANCE] * any(corpus.demo for corpus in chosen))
