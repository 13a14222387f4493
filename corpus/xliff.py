"""Reading XLIFF 1.2 and 2.0."""

import re
from collections import Counter
from collections.abc import Iterator
from operator import eq

from translab.corpus import xml
from translab.corpus.inline import text_of, without_phrase_tags
from translab.corpus.origins import HUMAN, POST_EDITED, UNFINISHED, Origin, column_for
from translab.corpus.plain_text import Text
from translab.corpus.reading import Reading
from translab.corpus.sheets import Column, Sheet
from translab.corpus.spool import Cell, has_text, spool_by_name
from translab.engine.errors import InputError

_SDL, _MEMOQ, _PHRASE = "{http://sdl.com/FileTypes/SdlXliff/1.0}", "{MQXliff}", "{http://www.memsource.com/mxlf/2.0}"
_MACHINE_ORIGINS = ("mt", "nmt", "amt")
_SENTENCE = ".//{*}mrk[@mtype='seg']"
_COPY = Origin("copy", "ignore")

Pair = tuple[xml.Element, xml.Element | None]


def _pairs(unit: xml.Element) -> Iterator[Pair]:
    """A unit that is split into sentences gives one pair for each."""
    target = unit.find("{*}target")
    if sentences := unit.findall("{*}seg-source/" + _SENTENCE):
        translated = {} if target is None else {mark.get("mid"): mark for mark in target.findall(_SENTENCE)}
        if translated or target is None or not text_of(target).strip():
            yield from ((mark, translated.get(mark.get("mid"))) for mark in sentences)
            return
    for holder in (unit, *unit.iterchildren("{*}segment")):
        if (source := holder.find("{*}source")) is not None:
            yield source, holder.find("{*}target")


def _machine(name: str | None) -> Origin:
    return Origin((name or "").removeprefix("MT /").strip()[:80] or "machine", "system")


def _is_fuzzy(percent: str | None) -> bool:
    return bool(percent and percent.isdecimal() and 0 < int(percent) < 100)


def _by_trados(segment: xml.Element, is_copy: bool) -> Origin:
    """An edit makes the origin `interactive`, and keeps the earlier one inside."""
    origin, state = segment.get("origin"), segment.get("conf", "Draft")
    unconfirmed = state in ("Draft", "Unspecified")
    if origin in _MACHINE_ORIGINS:
        return _machine(segment.get("origin-system"))
    if is_copy and unconfirmed:
        return _COPY
    if state.startswith("Rejected") or (unconfirmed and origin == "tm" and _is_fuzzy(segment.get("percent"))):
        return UNFINISHED
    earlier = [one.get("origin") for one in segment.iter(f"{_SDL}prev-origin")]
    return POST_EDITED if set(earlier) & set(_MACHINE_ORIGINS) and origin != "tm" else HUMAN


def _by_memoq(unit: xml.Element, text: str, is_copy: bool) -> Origin:
    """A machine's match stays on record, with its text, when the translator edits and confirms it."""
    status, match = unit.get(f"{_MEMOQ}status"), unit.find(f"{_MEMOQ}insertedmatch[@matchtype='1']")
    inserted = None if match is None else match.find("{*}target")
    unedited = status == "PreTranslated" or (inserted is not None and text_of(inserted) == text)
    if status == "MachineTranslated" or (match is not None and unedited):
        return _machine(None if match is None else match.get("source"))
    if is_copy and status not in ("ManuallyConfirmed", "Reviewer1Confirmed", "Proofread"):
        return _COPY
    if status in ("Rejected", "AssembledFromFragments") or (unedited and _is_fuzzy(unit.get(f"{_MEMOQ}percent"))):
        return UNFINISHED
    return HUMAN if match is None else POST_EDITED


def _origin(unit: xml.Element, target: xml.Element, text: str, is_copy: bool) -> Origin:
    """`target` is a whole one, or a sentence in it."""
    for segment in unit.iterfind(f"{_SDL}seg-defs/{_SDL}seg"):
        if target.get("mid", "").replace("_x0020_", " ") in (segment.get("id"), ""):
            return _by_trados(segment, is_copy)
    if unit.get(f"{_MEMOQ}status"):
        return _by_memoq(unit, text, is_copy)
    if unit.get(f"{_PHRASE}trans-origin") == "mt":
        return _machine(None) if unit.get(f"{_PHRASE}confirmed", "0") == "0" else POST_EDITED
    state, qualifier = xml.inherited(target, "state"), xml.inherited(target, "state-qualifier", "subState") or ""
    if "mt" in re.split("[-:_]", qualifier.lower()):
        return _machine(None)
    if is_copy and ((state or "").startswith(("new", "needs-", "initial")) or unit.get("approved") == "no"):
        return _COPY
    is_draft = state not in ("translated", "reviewed", "final", "signed-off") and unit.get("approved") != "yes"
    if state == "needs-translation" or (is_draft and qualifier.startswith(("fuzzy-match", "rejected-"))):
        return UNFINISHED
    return HUMAN


def _rows(text: Text, reading: Reading, passed: Counter[str]) -> Iterator[dict[object, Cell]]:
    codes: dict[str, str] = {}  # the original markup behind a tag's id
    for unit in xml.elements(text, "tag", "trans-unit", "unit"):
        if xml.name_of(unit) == "tag":
            codes[unit.get("id")] = unit.findtext(f"{_SDL}ph") or ""
            continue
        if unit.get("id", "").startswith("lockTU_"):  # Trados keeps a sentence's locked words in a unit of their own
            codes[unit.get("id")] = "".join(text_of(source, codes) for source, _ in _pairs(unit))
            continue
        codes |= {data.get("id"): text_of(data) for data in unit.iterfind("{*}originalData/{*}data")}
        source_lang, target_lang = reading.languages
        xml.check_language(text.file, xml.inherited(unit, "source-language", "srcLang"), source_lang, "source")
        xml.check_language(text.file, xml.inherited(unit, "target-language", "trgLang"), target_lang, "target")
        for source, target in _pairs(unit):
            original, translation = (_text(unit, side, codes) for side in (source, target))
            is_copy = translation.split() == original.split()
            if not original.strip():
                passed["with no source text"] += 1
            elif xml.inherited(unit, "translate") == "no" and (is_copy or not translation.strip()):
                passed["marked as not to be translated"] += 1
            else:
                row: dict[object, Cell] = {"source": original, "document": xml.inherited(unit, "original")}
                if target is not None:
                    row[_origin(unit, target, translation, is_copy) if translation.strip() else HUMAN] = translation
                yield row


def _text(unit: xml.Element, side: xml.Element | None, codes: dict[str, str]) -> str:
    text = "" if side is None else text_of(side, codes)
    if unit.get(f"{_PHRASE}confirmed") is None:
        return text
    marks = {mark.get("id"): mark.findtext(f"{_PHRASE}content") or "" for mark in unit.iter(f"{_PHRASE}mark")}
    return without_phrase_tags(text, marks)


def read(text: Text, reading: Reading) -> Sheet:
    """A column for each origin that the file states of its targets."""
    passed: Counter[str] = Counter()
    found = spool_by_name(text.file.name, _rows(text, reading, passed))
    if not found:
        raise InputError(f"{text.file.name} has no translation units with text.")
    for why, count in passed.items():
        reading.leave_out(count, "unit", why)
    reading.leave_out(sum(map(bool, found.pop(_COPY, ()))), "target", "with only a copy of the source")
    if len(found["source"]) > 1 and HUMAN in found and all(map(eq, found[HUMAN], found["source"], strict=False)):
        found[HUMAN._replace(role="ignore", why="a copy of the source throughout")] = found.pop(HUMAN)
    sheet = Sheet(text.file.name, {"source": Column(found.pop("source"), "source")})
    sheet.add("document", Column(found.pop("document"), "document"))
    for origin, cells in sorted(found.items(), key=lambda item: item[0] != HUMAN):
        if has_text(cells):
            header = f"{origin.name} ({origin.role})" if origin.name in sheet.columns else origin.name
            sheet.add(header, column_for(origin, cells))
    return sheet
