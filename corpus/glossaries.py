"""A glossary from a table or a TBX termbase."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import product

from translab.corpus import xml
from translab.corpus.containers import unpacked
from translab.corpus.file_kinds import kind_of
from translab.corpus.files import File
from translab.corpus.reading import NO_HEADER, Doubt, Reading
from translab.corpus.spool import Cell, has_text
from translab.corpus.spreadsheets import unprotect
from translab.corpus.tables import ParsedTable, column_key, read_table
from translab.engine.errors import InputError
from translab.engine.languages import english_name, find_code, language_named
from translab.engine.phrases import listed

Pair = tuple[str, str]

MOST_TERMS = 10_000
LONGEST_TERM = 200
_ROLES = ({"source", "sourceterm", "term", "src"}, {"target", "targetterm", "translation", "tgt"})
_STATUSES = ("administrativeStatus", "normativeAuthorization", "usageStatus")
_NOT_TO_BE_USED = re.compile(r"(?i)deprecated|superseded|obsolete|notRecommended|forbidden")


def _terms_of(language: xml.Element) -> list[str]:
    """The preferred ones first, and none that is marked as not to be used."""
    found = []
    for term in language.iter("{*}term"):
        notes = [*term.getparent().iter("{*}termNote"), *term.getparent().iter(*(f"{{*}}{one}" for one in _STATUSES))]
        status = " ".join(note.text or "" for note in notes if (note.get("type") or xml.name_of(note)) in _STATUSES)
        if not _NOT_TO_BE_USED.search(status):
            found.append(("preferred" not in status.lower(), "".join(term.itertext())))
    return [text for _, text in sorted(found, key=lambda one: one[0])]


def _from_termbase(file: File, reading: Reading) -> Iterator[Pair]:
    text, tags, count = xml.opened(file, reading), set[str](), 0
    if (root := xml.root_name(text)) not in ("martif", "tbx"):
        raise InputError(f"{file.name} is not a TBX termbase: its root is <{root}>.")
    for entry in xml.elements(text, "termEntry", "conceptEntry"):
        sides = {one.get(xml.LANG) or one.get("lang") or "": one for one in entry.iter("{*}langSet", "{*}langSec")}
        tags |= sides.keys()
        source, target = (find_code(language, sides) for language in reading.languages)
        if source and target:
            count += 1
            yield from product(_terms_of(sides[source]), _terms_of(sides[target]))
    if not count:
        wanted = " and ".join(map(english_name, reading.languages))
        raise InputError(f"{file.name} has no entry in both {wanted}. It has: {listed(sorted(tags)) or 'no terms'}.")


def _columns_named(names: list[str], languages: tuple[str, ...]) -> list[list[str]]:
    """For each side, the headers that name its language, or else its role."""
    tags = {name: tag for name in names if (tag := language_named(name[:60], languages))}
    sides = []
    for language, roles in zip(languages, _ROLES, strict=True):
        best = find_code(language, tags.values())
        sides.append(
            [name for name in tags if tags[name] == best] or [name for name in names if column_key(name) in roles]
        )
    return sides


def _table(file: File, reading: Reading) -> tuple[ParsedTable, list[str]]:
    def evidence(cells: list[Cell]) -> int:
        return 2 * all(_columns_named([cell for cell in cells if cell], reading.languages))

    try:
        table = read_table(file, evidence, reading, "")
        names = _columns_named(list(table.columns), reading.languages)
        if all(len(side) == 1 for side in names):
            return table, [side[0] for side in names]
    except Doubt as doubt:
        if doubt.topic != "header":
            raise
        reading.answers = {**reading.answers, "header": NO_HEADER}
        table = read_table(file, evidence, reading, "")
        filled = [name for name, cells in table.columns.items() if has_text(cells)]
        first = [next(iter(table.columns[name])) or "" for name in filled]
        # A header may name another pair, or only one side of this one.
        is_header = all(language_named(cell[:60], reading.languages) for cell in first)
        if len(filled) == 2 and all(first) and not is_header and not any(_columns_named(first, reading.languages)):
            reading.remarks.append(f"No row names the languages, so the first term is “{first[0]}”, for “{first[1]}”.")
            return table, filled
    source, target = map(english_name, reading.languages)
    raise InputError(f"Name one column of {file.name} “{source}” and one “{target}”, in a row above the terms.")


def _from_table(file: File, reading: Reading) -> Iterator[Pair]:
    table, names = _table(file, reading)
    for name in names:
        if name in table.faults:
            raise InputError(table.faults[name])
    for source, target in zip(*(table.columns[name] for name in names), strict=True):
        yield unprotect(source or ""), unprotect(target or "")


def read_glossary(file: File, reading: Reading) -> list[Pair]:
    """Each term with a translation. Of several for one term, the first is the preferred one."""
    file, terms, halves, long = unpacked(file, reading), dict[Pair, None](), 0, 0
    for pair in (_from_termbase if kind_of(file) == "xml" else _from_table)(file, reading):
        source, target = (unicodedata.normalize("NFC", " ".join(side.split())) for side in pair)
        if not (source and target):
            halves += bool(source or target)
        elif max(len(source), len(target)) > LONGEST_TERM:
            long += 1
        else:
            terms[source, target] = None
        if len(terms) > MOST_TERMS:
            raise InputError(
                f"{file.name} has more than {MOST_TERMS:,} terms, which is the most that a glossary holds."
            )
    if not terms:
        raise InputError(f"{file.name} has no term with a translation.")
    reading.leave_out(halves, "term", "with one side empty")
    reading.leave_out(long, "term", f"of more than {LONGEST_TERM} characters")
    return list(terms)
