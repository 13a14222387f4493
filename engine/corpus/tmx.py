"""TMX translation memories."""

from collections import Counter
from collections.abc import Collection, Iterable

from lxml import etree

from ..errors import InputError
from ..languages import english_name, find_code
from . import xml
from .files import File
from .sheets import LABELS, Entry, Role, Sheet

_TRANSLATORS: dict[str, Role] = {"x-translab-human": "human", "x-translab-system": "system"}


def _properties(element: xml.Element) -> dict[str, str]:
    return {one.get("type"): one.text or "" for one in element.iterchildren("{*}prop")}


def read(file: File, source_lang: str, target_lang: str) -> Sheet:
    """A column for each language. Units that lack the source are left out."""
    rows, stated = [], ""
    tags: dict[str, str] = {}  # by column
    roles: dict[str, Role] = {}
    for unit in xml.elements(file, "header", "tu"):
        if xml.name_of(unit) == "header":
            stated = unit.get("srclang", "").lower()
            continue
        properties, seen = _properties(unit), Counter[str]()
        row: dict[str, str] = {label: text for label in LABELS if (text := properties.get(f"x-{label}"))}
        roles |= {label: label for label in LABELS if label in row}
        for variant in unit.iterchildren("{*}tuv"):
            name = tag = (variant.get(xml.LANG) or variant.get("lang") or "").lower().replace("_", "-")
            for kind, translator in _properties(variant).items():
                if kind in _TRANSLATORS:
                    name, roles[translator] = translator, _TRANSLATORS[kind]
            seen[name] += 1
            name += f" ({seen[name]})" if seen[name] > 1 else ""
            tags[name], row[name] = tag, "".join(map(xml.text_of, variant.iterchildren("{*}seg")))
        rows.append(row)

    def columns_in(language: str, but: str = "") -> list[str]:
        found = [name for name, tag in tags.items() if name != but and find_code(language, [tag])]
        if not found:
            has = ", ".join(sorted(set(tags.values()))) or "no text"
            raise InputError(
                f"{file.name} has no {'translation' if but else 'text'} in {english_name(language)}. It has: {has}."
            )
        return (
            [name for name in found if tags[name] == language.lower()]
            if language.lower() in tags.values() and "-" in language
            else found
        )

    sources = [name for name in columns_in(source_lang) if name == tags[name]]
    source = next((tag for tag in (source_lang.lower(), stated) if tag in sources), None)
    if source is None and len(sources) != 1:
        raise InputError(f"{file.name} has {' and '.join(sources)}. Give one of those as the source language.")
    source = source or sources[0]
    targets = columns_in(target_lang, but=source)
    guessed: dict[str, Role] = {source: "source"}
    guessed |= {name: roles.get(name, "human") if name in targets else "ignore" for name in tags if name != source}
    return Sheet.of_rows(
        file.name,
        [row for row in rows if source in row],
        guessed | {label: label for label in LABELS if label in roles},
    )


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
        xml.write_segment(xml.child(xml.child(unit, "tuv", {xml.LANG: source_lang}), "seg"), entry.source, False)
        for name, text in entry.translations.items():
            variant = xml.child(unit, "tuv", {xml.LANG: target_lang})
            xml.child(variant, "prop", {"type": f"x-translab-{'human' if name in humans else 'system'}"}, name)
            xml.write_segment(xml.child(variant, "seg"), text, False)
    return xml.serialised(root)
