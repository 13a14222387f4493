"""TMX translation memories."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from lxml import etree

from translab.corpus import xml
from translab.corpus.inline import text_of, without_omegat_tags
from translab.corpus.origins import POST_EDITED, Origin, column_for
from translab.corpus.plain_text import Text
from translab.corpus.reading import Reading
from translab.corpus.sheets import LABELS, Column, Entry, Role, Sheet
from translab.corpus.spool import Cell, Cells, Lazy, has_text, spool_by_name
from translab.engine.errors import InputError
from translab.engine.languages import english_name, find_code

_TRANSLATORS: dict[str, Role] = {"x-translab-human": "human", "x-translab-system": "system"}
_MACHINE = re.compile(r"(?i)[an]?mt\b|machine")


class _Version(NamedTuple):
    """One of a unit's texts. Those that agree in this make a column."""

    tag: str
    origin: Origin | None = None  # where it is not simply a person's
    number: int = 1  # among the unit's others like it


def _properties(element: xml.Element) -> dict[str, str]:
    return {one.get("type") or "": one.text or "" for one in element.iterchildren("{*}prop")}


def _origin(*holders: tuple[xml.Element, dict[str, str]]) -> Origin | None:
    """Trados and Okapi sign a machine's text as `MT!`, and several tools name its origin in a property."""
    for element, properties in holders:
        for kind, value in properties.items():
            if kind in _TRANSLATORS:
                return Origin(value, _TRANSLATORS[kind])
            if kind.lower().endswith("origin") and _MACHINE.match(value):
                return Origin("machine", "system")
        if element.get("creationid") == "MT!" and element.get("changeid", "MT!") != "MT!":
            return POST_EDITED
        if "MT!" in (element.get("creationid"), element.get("changeid")):
            return Origin("machine", "system")
    return None


class _Units:
    def __init__(self, text: Text, reading: Reading) -> None:
        self._text, self._languages = text, reading.languages
        self._stated = self.tool = ""
        self._sources: dict[tuple[str, ...], str | None] = {}
        self.tags: set[str] = set()
        self.source_tags: Counter[str] = Counter()
        self.without_source = 0

    def _source_among(self, tags: tuple[str, ...]) -> str | None:
        """Regional tags of the source language are all the source, unless a unit has several."""
        source_lang, target_lang = (language.lower() for language in self._languages)
        found = [tag for tag in tags if find_code(source_lang, [tag]) and (tag != target_lang or tag == source_lang)]
        if len(set(found)) < 2:
            return next(iter(found), None)
        if preferred := next((tag for tag in (source_lang, self._stated) if tag in found), None):
            return preferred
        both = " and ".join(sorted(set(found)))
        raise InputError(f"{self._text.file.name} has {both}. Give one of those as the source language.")

    def __iter__(self) -> Iterator[dict[object, Cell]]:
        for unit in xml.elements(self._text, "header", "tu"):
            if xml.name_of(unit) == "header":
                self._stated = unit.get("srclang", "").lower().replace("_", "-")
                self.tool = unit.get("creationtool", "")
            elif row := self._row(unit):
                yield row
            else:
                self.without_source += 1

    def _row(self, unit: xml.Element) -> dict[object, Cell] | None:
        properties, variants = _properties(unit), list(unit.iterchildren("{*}tuv"))
        tags = tuple((one.get(xml.LANG) or one.get("lang") or "").lower().replace("_", "-") for one in variants)
        if tags not in self._sources:
            self._sources[tags] = self._source_among(tags)
            self.tags.update(tags)
        row: dict[object, Cell] = {}
        for variant, tag in zip(variants, tags, strict=True):
            text = "".join(map(text_of, variant.iterchildren("{*}seg")))
            text = without_omegat_tags(text) if self.tool.startswith("OmegaT") else text
            if tag == self._sources[tags] and "source" not in row:
                row["source"], source_tag = text, tag
                continue
            version = _Version(tag, _origin((variant, _properties(variant)), (unit, properties)))
            while version in row:
                version = version._replace(number=version.number + 1)
            row[version] = text
        if "source" not in row or not (has_text([row["source"]]) or self.tool == "Translab"):
            return None
        self.source_tags[source_tag] += 1
        return row | {label: properties[f"x-{label}"] for label in LABELS if f"x-{label}" in properties}


def _apart(columns: Iterable[Cells]) -> bool:
    """Whether no unit has a text in two of them."""
    return not any(None not in pair for one, other in combinations(columns, 2) for pair in zip(one, other, strict=True))


def _merged(columns: list[Cells]) -> Cells:
    def cells() -> Iterator[Cell]:
        return (next((cell for cell in row if cell is not None), None) for row in zip(*columns, strict=True))

    return columns[0] if len(columns) == 1 else Lazy(len(columns[0]), cells)


def _add_versions(sheet: Sheet, versions: dict[_Version, Cells], target_lang: str, reading: Reading) -> None:
    wanted = target_lang.lower()
    tags = {version.tag for version in versions if find_code(target_lang, [version.tag])}
    if "-" in wanted and wanted in tags:
        tags &= {wanted, wanted.split("-")[0]}
    groups: dict[_Version, dict[str, Cells]] = {}
    for version, cells in versions.items():
        groups.setdefault(version._replace(tag="") if version.tag in tags else version, {})[version.tag] = cells
    for (_, origin, number), by_tag in groups.items():
        if len(by_tag) > 1 and _apart(by_tag.values()):
            reading.remarks.append(f"The translations tagged {', '.join(by_tag)} were taken as one.")
            by_tag = {wanted: _merged(list(by_tag.values()))}
        for tag, cells in by_tag.items():
            if tag in tags or tag == wanted:
                column = column_for(origin, cells) if origin else Column(cells, "human")
            else:
                column = Column(cells, "ignore", "in another language")
            name = origin.name if origin and column.role != "ignore" else tag
            name += f" ({tag})" * (len(by_tag) > 1 and name != tag) + f" ({number})" * (number > 1)
            header = f"{name} ({origin.name if origin else tag})" if name in sheet.columns else name
            sheet.add(header, replace(column, name=name))


def read(text: Text, reading: Reading) -> Sheet:
    """A column for each language, and for each origin that the file states."""
    (source_lang, target_lang), units, name = reading.languages, _Units(text, reading), text.file.name
    found = spool_by_name(name, units)
    has = f"It has: {', '.join(sorted(units.tags)) or 'no text'}."
    if not found:
        raise InputError(f"{name} has no text in {english_name(source_lang)}. {has}")
    sheet = Sheet(name, {role: Column(found[role], role) for role in ("source", *LABELS) if role in found})
    versions: dict[_Version, Cells] = {key: cells for key, cells in found.items() if isinstance(key, _Version)}
    if not any(find_code(target_lang, [version.tag]) for version in versions) and (
        versions or units.tool != "Translab"
    ):
        raise InputError(f"{name} has no translation in {english_name(target_lang)}. {has}")
    _add_versions(sheet, versions, target_lang, reading)
    if len(units.source_tags) > 1:
        reading.remarks.append(f"The texts tagged {', '.join(units.source_tags)} were all taken as the source.")
    reading.leave_out(units.without_source, "unit", f"with no text in {english_name(source_lang)}")
    return sheet


def write(entries: Iterable[Entry], source_lang: str, target_lang: str, humans: Collection[str]) -> bytes:
    root = etree.Element("tmx", version="1.4")
    header = {"creationtool": "Translab", "creationtoolversion": "1", "segtype": "sentence", "o-tmf": "Translab"}
    xml.child(root, "header", header | {"adminlang": "en", "srclang": source_lang, "datatype": "plaintext"}, "")
    body = xml.child(root, "body")
    for entry in entries:
        unit = xml.child(body, "tu", {"tuid": str(entry.line)})
        for label in LABELS:
            if value := getattr(entry, label):
                xml.child(unit, "prop", {"type": f"x-{label}"}, value)
        xml.write_segment(xml.child(xml.child(unit, "tuv", {xml.LANG: source_lang}), "seg"), entry.source)
        for name, text in entry.translations.items():
            variant = xml.child(unit, "tuv", {xml.LANG: target_lang})
            xml.child(variant, "prop", {"type": f"x-translab-{'human' if name in humans else 'system'}"}, name)
            xml.write_segment(xml.child(variant, "seg"), text)
    return xml.serialised(root)
