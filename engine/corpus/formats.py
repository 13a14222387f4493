"""Corpora from tables and from aligned text files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from ..errors import InputError
from ..languages import english_name
from .files import File
from .tables import column_key, read_table

_SOURCE = {"source", "src", "sourcetext", "sourcesentence", "original"}
_HUMAN = re.compile(r"(ref|reference|human|ht|target|tgt)(translation|text)?[a-d\d]?")
_LABELS = {
    "document": "document",
    "doc": "document",
    "docid": "document",
    "documentid": "document",
    "domain": "domain",
    "part": "part",
}
_NOT_TRANSLATIONS = re.compile(r"(seg|segment)?id|line|index|no|(note|remark|comment)s?|")


@dataclass(frozen=True)
class Entry:
    line: int  # counted from 1
    source: str
    translations: dict[str, str]
    document: str = ""
    domain: str = ""
    part: str = ""


@dataclass
class Texts:
    """A corpus by column; all lists have one length."""

    sources: list[str]
    humans: dict[str, list[str]]
    systems: dict[str, list[str]]
    labels: dict[str, list[str]] = field(default_factory=dict)  # document, domain, part


def from_table(file: File, source_lang: str, target_lang: str, human_columns: Sequence[str] = ()) -> Texts:
    """Columns take their role from their name. Any other column is a system."""
    source_names, target_names = (
        {column_key(tag), column_key(english_name(tag))} for tag in (source_lang, target_lang)
    )
    source_names |= _SOURCE
    table = read_table(
        file,
        lambda keys: len(keys) > 1 and bool(source_names & set(keys)),
        "a `source` column and at least one more",
        [target_lang, source_lang],
    )
    columns = {name: list(cells) for name, cells in table.columns.items()}
    sources = [name for name in columns if column_key(name) in _SOURCE] or [
        name for name in columns if column_key(name) in source_names
    ]
    if len(sources) > 1:
        raise InputError(f"{file.name} has more than one source column: {', '.join(sources)}.")
    texts = Texts(columns.pop(sources[0]), {}, {})
    if not any(map(str.strip, texts.sources)):
        raise InputError(f"{file.name} has no text in its column {sources[0]}.")
    named_humans = {column_key(name): name for name in human_columns}
    if unknown := named_humans.keys() - set(map(column_key, columns)):
        raise InputError(
            f"{file.name} has no column {named_humans[unknown.pop()]}. It has: {', '.join(table.columns)}."
        )
    for name, cells in columns.items():
        key = column_key(name)
        if key in named_humans or _HUMAN.fullmatch(key) or key in target_names:
            texts.humans[name] = cells
        elif key in _LABELS:
            texts.labels[_LABELS[key]] = [cell.strip() for cell in cells]
        elif not _NOT_TRANSLATIONS.fullmatch(key):
            texts.systems[name] = cells
    return texts


def from_aligned(
    source: File,
    humans: Sequence[File],
    systems: Sequence[File],
    documents: File | None,
    source_lang: str,
    target_lang: str,
) -> Texts:
    """Line n of every file is entry n. A line of `documents` is a document, or a domain, a tab and a document."""
    sources = source.lines(source_lang)
    while not sources[-1].strip():
        sources.pop()

    def aligned(file: File) -> list[str]:
        lines = file.lines(target_lang)
        while len(lines) > len(sources) and not lines[-1].strip():
            lines.pop()
        if len(lines) != len(sources):
            raise InputError(
                f"{file.name} has {len(lines):,} lines but {source.name} has {len(sources):,}. "
                "Aligned files need the same number."
            )
        return lines

    files = [*humans, *systems]
    names = [PurePath(file.name).stem for file in files]
    if len(set(names)) < len(names):  # such as news.ref and news.deepl
        names = [file.name for file in files]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise InputError(
            f"Two files are named {repeated}. Each translation takes its name from its file, so rename one."
        )
    columns = list(zip(names, map(aligned, files), strict=True))
    texts = Texts(sources, dict(columns[: len(humans)]), dict(columns[len(humans) :]))
    if documents:
        parts = [line.rpartition("\t") for line in aligned(documents)]
        texts.labels = {"domain": [part[0].strip() for part in parts], "document": [part[2].strip() for part in parts]}
    return texts
