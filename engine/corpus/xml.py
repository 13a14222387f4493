"""Reading and writing the XML formats' text, without their markup and without outside entities."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ..errors import InputError
from ..languages import english_name, find_code
from .files import File

Element = Any
LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_CODES = {"bpt", "ept", "it", "ph", "ut"}  # these hold the original file's markup
_CODE_POINT = "x-code-point"
_NOT_IN_XML = re.compile(r"([\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff])")


def _parse(file: File, **options: Any) -> Iterator[Element]:
    try:
        with file.open() as stream:
            for _, element in etree.iterparse(
                stream,
                resolve_entities="internal",
                load_dtd=False,
                no_network=True,
                remove_comments=True,
                remove_pis=True,
                **options,
            ):
                yield element
    except etree.XMLSyntaxError as error:
        raise InputError(f"{file.name} is not readable XML: {error.msg}.") from error


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def root_name(file: File) -> str:
    return name_of(next(_parse(file, events=("start",))))


def elements(file: File, *names: str) -> Iterator[Element]:
    """Each element with one of these names, which is emptied afterwards to save memory."""
    for element in _parse(file, tag=[f"{{*}}{name}" for name in names]):
        yield element
        element.clear()


def inherited(element: Element, *attributes: str) -> str | None:
    holders = (element, *element.iterancestors())
    return next((value for holder in holders for name in attributes if (value := holder.get(name))), None)


def text_of(element: Element) -> str:
    parts = [element.text or ""]
    for child in element:
        kind = child.get("subType") or child.get("type") or child.get("ctype") or ""
        if name_of(child) == "cp" or kind == _CODE_POINT:
            digits = child.get("hex") or child.text or ""
            parts.append(chr(int(digits, 16)) if re.fullmatch("[0-9A-Fa-f]{1,5}", digits) else "\ufffd")
        elif kind in ("lb", "xlf:lb"):
            parts.append("\n")
        elif name_of(child) not in _CODES:
            parts.append(text_of(child))
        parts.append(child.tail or "")
    return "".join(parts)


def check_language(file: File, stated: str | None, wanted: str, side: str) -> None:
    if stated and stated != "any" and not find_code(wanted, [stated]):
        raise InputError(f"{file.name} says that its {side} language is {stated}, not {english_name(wanted)}.")


def child(parent: Element, tag: str, attributes: dict[str, str] | None = None, text: str | None = None) -> Element:
    """Characters that XML cannot hold are replaced; `write_segment` keeps them."""
    safe = {name: _NOT_IN_XML.sub("\ufffd", value) for name, value in (attributes or {}).items()}
    element = etree.SubElement(parent, tag, safe)
    element.text, element.tail = "\n" if text is None else _NOT_IN_XML.sub("\ufffd", text), "\n"
    return element


def write_segment(element: Element, text: str, xliff: bool) -> None:
    element.text, *rest = _NOT_IN_XML.split(text)
    for number, (character, after) in enumerate(zip(rest[::2], rest[1::2], strict=True), 1):
        attributes = {"id": str(number), "ctype": _CODE_POINT} if xliff else {"type": _CODE_POINT}
        child(element, "ph", attributes, f"{ord(character):04X}").tail = after


def serialised(root: Element) -> bytes:
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True))
