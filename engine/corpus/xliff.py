"""XLIFF 1.2 and 2.0 in, and 1.2 out, which every translation tool reads."""

from collections.abc import Iterable, Iterator

from lxml import etree

from ..errors import InputError
from . import xml
from .files import File
from .sheets import Entry, Sheet


def _pairs(unit: xml.Element) -> Iterator[tuple[xml.Element, xml.Element | None]]:
    """A 1.2 unit that a tool has split into sentences gives one pair for each."""
    target, marks = unit.find("{*}target"), ".//{*}mrk[@mtype='seg']"
    if sentences := unit.findall("{*}seg-source/" + marks):
        translated = {} if target is None else {mark.get("mid"): mark for mark in target.findall(marks)}
        if translated or target is None:
            yield from ((mark, translated.get(mark.get("mid"))) for mark in sentences)
            return
    if (source := unit.find("{*}source")) is not None:
        yield source, target


def read(file: File, source_lang: str, target_lang: str) -> Sheet:
    rows = []
    for unit in xml.elements(file, "trans-unit", "segment"):
        xml.check_language(file, xml.inherited(unit, "source-language", "srcLang"), source_lang, "source")
        xml.check_language(file, xml.inherited(unit, "target-language", "trgLang"), target_lang, "target")
        for source, target in _pairs(unit):
            text = None if target is None else xml.text_of(target)
            rows.append({"source": xml.text_of(source), "target": text, "document": xml.inherited(unit, "original")})
    if not rows:
        raise InputError(f"{file.name} has no translation units.")
    return Sheet.of_rows(file.name, rows, {"source": "source", "target": "human", "document": "document"})


def write(entries: Iterable[Entry], source_lang: str, target_lang: str) -> bytes:
    """Each entry has one translation, or none yet."""
    root = etree.fromstring('<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2"/>')
    languages = {"source-language": source_lang, "target-language": target_lang}
    body = xml.child(xml.child(root, "file", {"original": "translation", "datatype": "plaintext"} | languages), "body")
    for entry in entries:
        unit = xml.child(body, "trans-unit", {"id": str(entry.line)})
        xml.write_segment(xml.child(unit, "source"), entry.source, True)
        for text in entry.translations.values():
            xml.write_segment(xml.child(unit, "target", {"state": "translated"}), text, True)
    return xml.serialised(root)
