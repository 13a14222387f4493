"""A corpus from several files, in which line n of each, or the same WMT segment, is one entry."""

from collections.abc import Sequence
from pathlib import PurePath

from ..errors import InputError
from . import wmt
from .files import File, Lines
from .sheets import Role, Sheet

Translations = Sequence[tuple[File, Role]]


def read_aligned(source: File, translations: Translations, documents: File | None, languages: tuple[str, str]) -> Sheet:
    """A line of `documents` is a document, or a domain, a tab and a document."""
    keys = None
    if wmt.is_sgml(source):
        sheet, keys = wmt.read_sgml_source(source, languages[0])
    else:
        sheet, lines = Sheet(source.name), Lines(source, languages[0])
        lines.size = lines.filled
        sheet.add(wmt.SOURCE, "source", lines)
    size = len(sheet.columns[wmt.SOURCE])
    add_translations(sheet, translations, languages[1], size, keys)
    if documents:
        parts = [line.rpartition("\t") for line in _fitted(documents, languages[1], size, source.name)]
        labels: dict[Role, int] = {"domain": 0, "document": 2}
        for role, index in labels.items():
            sheet.columns[role], sheet.roles[role] = [part[index] for part in parts], role
    return sheet


def add_translations(
    sheet: Sheet, translations: Translations, language: str, size: int, keys: Sequence[wmt.Key] | None
) -> None:
    """Each takes its name from its file. `keys` are the sources' WMT segments, if they have any."""
    names = [PurePath(file.name).stem for file, _ in translations]
    if len({*names, *sheet.columns}) < len(names) + len(sheet.columns):  # such as news.ref and news.deepl
        names = [file.name for file, _ in translations]
    for name, (file, role) in zip(names, translations, strict=True):
        if wmt.is_sgml(file):
            stated, texts = wmt.read_sgml_translation(file, language, keys, sheet.name)
            _check_size(file, len(texts), size, sheet.name)
            sheet.add(stated if stated and stated not in sheet.columns else name, role, texts)
        else:
            sheet.add(name, role, _fitted(file, language, size, sheet.name))


def _fitted(file: File, language: str, size: int, sources: str) -> Lines:
    lines = Lines(file, language)
    lines.size = min(lines.size, max(lines.filled, size))
    _check_size(file, lines.size, size, sources)
    return lines


def _check_size(file: File, found: int, size: int, sources: str) -> None:
    if found != size:
        raise InputError(
            f"{file.name} has {found:,} lines but {sources} has {size:,}. Aligned files need the same number."
        )
