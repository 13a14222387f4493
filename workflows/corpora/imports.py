"""Bringing texts in. They are written in short hidden batches and then published, so nobody waits or sees half."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from itertools import count, islice, repeat, takewhile
from operator import itemgetter
from typing import Any

from translab.corpus import aligned, formats, public_sets
from translab.corpus.files import MAX_TEXT_CHARACTERS, File
from translab.corpus.reading import Reading, Topic
from translab.corpus.sheets import LABELS, Column, Role, Sheet, Texts
from translab.corpus.spool import Cells, Lazy
from translab.corpus.typography import appearance
from translab.db import corpora as corpus_rows
from translab.db.connection import writing
from translab.db.corpora import Corpus
from translab.engine import InputError
from translab.engine.languages import standard_tag
from translab.engine.phrases import listed
from translab.records import MadeWith
from translab.workflows import corpora
from translab.workflows.server import leftovers

Record = tuple[Any, ...]  # its owner's id, the line, the text, and any labels

_CHARACTERS_PER_WRITE, _WEIGHT_OF_A_ROW = 2_000_000, 300  # keeps each write well under 50 ms
_TEXTS_PER_STEP = 200


@dataclass(frozen=True)
class Upload:
    """One file with everything, or aligned files."""

    file: File | None = None
    source: File | None = None
    humans: Sequence[File] = ()
    systems: Sequence[File] = ()
    documents: File | None = None

    def read(self, reading: Reading, chosen: Mapping[str, Role] = {}) -> Sheet:
        if self.file and not (self.source or self.translations or self.documents):
            return formats.read_sheet(self.file, reading, chosen)
        if self.source and not self.file:
            return aligned.read_aligned(self.source, self.translations, self.documents, reading)
        raise InputError("Give either one table, or a source file with its translations.")

    def read_for(self, corpus: Corpus, reading: Reading, chosen: Mapping[str, Role] = {}) -> Sheet:
        """Translations to add to a corpus. Aligned ones need no source file."""
        if self.file or self.source or not self.translations:
            return self.read(reading, chosen)
        sources = Lazy(corpus.size, lambda: (entry.source for entry in corpora.entries(corpus, wanted=())))
        sheet, keys, numbers = Sheet(corpus.name, {"source": Column(sources, "source")}), [], dict[str, Iterator[int]]()
        for entry in takewhile(lambda entry: entry.document, corpora.entries(corpus, wanted=())):
            keys.append((entry.document, str(next(numbers.setdefault(entry.document, count(1))))))
        aligned.add_translations(sheet, self.translations, reading, keys or None)
        return sheet

    @property
    def translations(self) -> list[tuple[File, Role]]:
        files: dict[Role, Sequence[File]] = {"human": self.humans, "system": self.systems}
        return [(file, role) for role in files for file in files[role]]


def reading_of(source_lang: str, target_lang: str, answers: Mapping[Topic, str] = {}) -> Reading:
    return Reading((standard_tag(source_lang), standard_tag(target_lang)), answers)


def left_out(reading: Reading, texts: Texts) -> str:
    """The sentence that ends every import."""
    return reading.left_out_sentence(texts.left_out) or "Nothing was left out."


def gaps(texts: Texts) -> list[str]:
    """A sentence on the entries that lack a text, if there are any."""
    columns = {"source": texts.sources, **texts.humans, **texts.systems}
    counts = {name: len(cells) - sum(map(bool, cells)) for name, cells in columns.items()}
    lacking = [f"{name} ({number:,})" for name, number in counts.items() if number]
    return [f"Entries without a text in {listed(lacking)}."] if lacking else []


def fetch(name: str, reading: Reading, test_sets: Sequence[str], original_only: bool) -> Texts:
    """`name` is checked before the download."""
    _check_name(name)
    return public_sets.fetch(test_sets, reading, original_only).texts()


def _check_name(name: str) -> str:
    name = corpora.checked_name(name, "A corpus")
    if corpus_rows.find(name):
        raise InputError(f"There is already a corpus named {name}. Choose another name, or delete that one.")
    return name


def store(
    name: str,
    source_lang: str,
    target_lang: str,
    texts: Texts,
    *,
    demo: bool = False,
    made_with: Mapping[str, MadeWith | None] = {},
    once_written: Callable[[int], None] = lambda corpus_id: None,
) -> Corpus:
    name = _check_name(name)
    corpora.check_room(name, [], [*texts.humans, *texts.systems])
    with _hidden(standard_tag(source_lang), standard_tag(target_lang), len(texts.sources), demo) as corpus_id:
        _write(corpus_id, texts, made_with, with_entries=True)
        once_written(corpus_id)
        while not corpus_rows.publish(corpus_id, name):
            _check_name(name)
    return corpora.get(name)


def add_translations(corpus: Corpus, texts: Texts) -> Texts:
    """Returns what was added. A column that the corpus already has, with the same texts, is passed over."""
    if len(texts.sources) != corpus.size:
        raise InputError(f"The file has {len(texts.sources):,} entries but {corpus.name} has {corpus.size:,}.")
    present, columns = {system.name for system in corpora.systems(corpus.id)}, {**texts.humans, **texts.systems}
    again = [name for name in columns if name in present]
    for entry, source, *cells in zip(
        corpora.entries(corpus), texts.sources, *map(columns.__getitem__, again), strict=True
    ):
        if source != entry.source and appearance(source or "") != appearance(entry.source):
            raise InputError(f"The file's source differs from that of {corpus.name} at entry {entry.line:,}.")
        for name, text in zip(again, cells, strict=True):
            if (text or "") != entry.translations.get(name, ""):
                raise InputError(f"{corpus.name} already has another translation named {name}. Rename this one.")
    humans, systems = (
        {name: side[name] for name in side if name not in present} for side in (texts.humans, texts.systems)
    )
    known = [f"{listed(again)}, which {corpus.name} already has"] if again else []
    fresh = Texts(texts.sources, humans, systems, left_out=[*texts.left_out, *known])
    if not (names := [*fresh.humans, *fresh.systems]):
        raise InputError(f"The file has no translation that {corpus.name} lacks.")
    corpora.check_room(corpus.name, list(present), names)
    with _hidden(corpus.source_lang, corpus.target_lang, corpus.size, False) as staging:
        _write(staging, fresh, {}, with_entries=False)
        with writing():
            now = corpora.systems(corpora.by_id(corpus.id).id)
            corpora.check_room(corpus.name, [system.name for system in now], names)
            corpus_rows.move_systems(staging, corpus.id)
    return fresh


def _hidden(source_lang: str, target_lang: str, size: int, demo: bool) -> AbstractContextManager[int]:
    return leftovers.building("import", partial(corpus_rows.add_hidden, source_lang, target_lang, size, demo))


def _batches(entries: Iterator[Record], columns: Mapping[int, Cells]) -> Iterator[tuple[list[Record], list[Record]]]:
    """Entries and translations, as many as make one short write."""
    streams = {system: zip(repeat(system), count(1), cells) for system, cells in columns.items()}
    step, text_of = max(1, _TEXTS_PER_STEP // (1 + len(columns))), itemgetter(2)
    own, translations, weight = [], [], 0
    while more := list(islice(entries, step)):
        translated = [record for stream in streams.values() for record in islice(stream, step) if record[2] is not None]
        lengths = list(map(len, map(text_of, more + translated)))
        if (longest := max(lengths)) > MAX_TEXT_CHARACTERS:
            line = (more + translated)[lengths.index(longest)][1]
            raise InputError(f"Entry {line:,} has {longest:,} characters; the limit is {MAX_TEXT_CHARACTERS:,}.")
        own += more
        translations += translated
        if (weight := weight + sum(lengths) + _WEIGHT_OF_A_ROW * len(lengths)) > _CHARACTERS_PER_WRITE:
            yield own, translations
            own, translations, weight = [], [], 0
    yield own, translations


def _write(corpus_id: int, texts: Texts, made_with: Mapping[str, MadeWith | None], with_entries: bool) -> None:
    columns = {**texts.humans, **texts.systems}
    systems = [corpus_rows.add_system(corpus_id, name, name in texts.humans, made_with.get(name)) for name in columns]
    labels = [
        ((text or "").strip() for text in texts.labels[role]) if role in texts.labels else repeat("") for role in LABELS
    ]
    entries = zip(repeat(corpus_id), count(1), (text or "" for text in texts.sources), *labels)
    for own, translations in _batches(entries, dict(zip(systems, columns.values(), strict=True))):
        try:
            corpus_rows.add_entries(own if with_entries else [], translations)
        except UnicodeEncodeError as error:
            raise InputError(f"A text holds half of a character: {error.object[:80]!a}") from error
