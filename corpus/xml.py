"""Reading and writing XML, without outside entities."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from translab.corpus.files import File
from translab.corpus.plain_text import Text
from translab.corpus.reading import Reading
from translab.engine.errors import InputError
from translab.engine.languages import english_name, find_code

Element = Any
LANG = "{http://www.w3.org/XML/1998/namespace}lang"

CODE_POINT = "x-code-point"

_NOT_IN_XML = re.compile(r"([\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff])")
_DECLARED = re.compile(rb"""\W{0,4}<\?xml[^>]*encoding=["'](?!(?i:utf-?(?:16|32)|unicode))([\w-]+)""")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_CONTROL_REFERENCE = re.compile(r"&#(?:x0*([0-8BCEFbcef]|1[0-9A-Fa-f])|0*([0-8]|1[124-9]|2\d|3[01]));")
# XML forbids these, but tools write them as Word has them: two kinds of break, a fixed hyphen and an optional one.
_IN_WORD = {0x0B: "\n", 0x0C: "\n", 0x1E: "\u2011", 0x1F: "\u00ad"}
_CHUNK_CHARACTERS = 200_000


def opened(file: File, reading: Reading) -> Text:
    declared = _DECLARED.match(file.head(200))
    return Text(file, reading, declared=declared[1].decode() if declared else "")


def _chunks(text: Text, dropped: list[int]) -> Iterator[bytes]:
    def mended(code: int) -> str:
        dropped.extend([] if code in _IN_WORD else [code])
        return _IN_WORD.get(code, "")

    with text.open() as stream:
        rest = stream.read(_CHUNK_CHARACTERS).lstrip()
        while rest:
            more = stream.read(_CHUNK_CHARACTERS)
            cut = rest.rfind("&", -12) if more and "&" in rest[-12:] else len(rest)  # not inside a reference
            chunk = _CONTROL_REFERENCE.sub(lambda it: mended(int(it[1], 16) if it[1] else int(it[2])), rest[:cut])
            yield _CONTROL.sub(lambda found: mended(ord(found[0])), chunk).encode()
            rest = rest[cut:] + more


def _parse(text: Text, dropped: list[int], **options: Any) -> Iterator[Element]:
    parser = etree.XMLPullParser(
        encoding="utf-8",
        resolve_entities="internal",
        load_dtd=False,
        huge_tree=True,  # Trados embeds the whole original document
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        **options,
    )
    try:
        for chunk in _chunks(text, dropped):
            parser.feed(chunk)
            yield from (element for _, element in parser.read_events())
        parser.close()
        yield from (element for _, element in parser.read_events())
    except etree.XMLSyntaxError as error:
        raise InputError(f"{text.file.name} is not readable XML: {error.msg}.") from error


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def root_name(text: Text) -> str:
    return name_of(next(_parse(text, [], events=("start",))))


def elements(text: Text, *names: str) -> Iterator[Element]:
    """Each element with one of these names. It is dropped afterwards, to save memory."""
    dropped: list[int] = []
    for element in _parse(text, dropped, tag=[f"{{*}}{name}" for name in names]):
        yield element
        element.clear()
        if (before := element.getprevious()) is not None and before.tag == element.tag:
            element.getparent().remove(before)
    text.reading.leave_out(len(dropped), "control character", "that XML does not allow")


def inherited(element: Element, *attributes: str) -> str | None:
    holders = (element, *element.iterancestors())
    return next((value for holder in holders for name in attributes if (value := holder.get(name))), None)


def check_language(file: File, stated: str | None, wanted: str, side: str) -> None:
    if stated and stated != "any" and not find_code(wanted, [stated]):
        raise InputError(f"{file.name} says that its {side} language is {stated}, not {english_name(wanted)}.")


def child(parent: Element, tag: str, attributes: dict[str, str] | None = None, text: str | None = None) -> Element:
    """Characters that XML cannot hold are replaced; `write_segment` keeps them."""
    safe = {name: _NOT_IN_XML.sub("\ufffd", value) for name, value in (attributes or {}).items()}
    element = etree.SubElement(parent, tag, safe)
    element.text, element.tail = "\n" if text is None else _NOT_IN_XML.sub("\ufffd", text), "\n"
    return element


def write_segment(element: Element, text: str) -> None:
    element.text, *rest = _NOT_IN_XML.split(text)
    for character, after in zip(rest[::2], rest[1::2], strict=True):
        child(element, "ph", {"type": CODE_POINT}, f"{ord(character):04X}").tail = after


def serialised(root: Element) -> bytes:
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True))
