"""One file that holds a whole corpus: which reader it needs, and corpora from tables."""

import re

from ..errors import InputError
from . import tmx, wmt, xliff, xml
from .files import File
from .sheets import LABELS, Sheet, is_source_name, role_by_name
from .spreadsheets import unprotect
from .tables import NoHeader, column_key, read_table

OWN_EXPORT = "translab_line"  # the first column of an exported corpus

_XML_READERS = {"tmx": tmx.read, "xliff": xliff.read, "dataset": wmt.read_xml}
_XML_START = re.compile(rb"\W{0,12}<(\?xml|!DOCTYPE|!--|tmx|xliff|dataset)")


def read_sheet(
    file: File, source_lang: str, target_lang: str, source_column: str | None = None, *, any_header: bool = False
) -> Sheet:
    """With `any_header`, a table's columns need no known names, since the user is about to see and set their roles."""
    if wmt.is_sgml(file):
        raise InputError(f"{file.name} is one side of a WMT SGML set. Import it with the others as aligned files.")
    if _XML_START.match(file.head(200).replace(b"\0", b"")):
        root = xml.root_name(file)
        if root not in _XML_READERS:
            raise InputError(f"{file.name} is XML, but its root <{root}> is not that of TMX, XLIFF or WMT XML.")
        return _XML_READERS[root](file, source_lang, target_lang)
    return _from_table(file, source_lang, target_lang, source_column, any_header)


def _from_table(file: File, source_lang: str, target_lang: str, source_column: str | None, any_header: bool) -> Sheet:
    def names_the_source(keys: list[str]) -> bool:
        if source_column:
            return len(keys) > 1 and column_key(source_column) in keys
        return len(keys) > 1 and any(role_by_name(key, source_lang, target_lang)[1] == "source" for key in keys)

    languages = [target_lang, source_lang]
    try:
        table = read_table(
            file, names_the_source, f"a `{source_column or 'source'}` column and at least one more", languages
        )
    except NoHeader:
        if not any_header:
            raise
        table = read_table(file, lambda keys: sum(map(bool, keys)) > 1, "two or more columns", languages)

    sheet, named = Sheet(file.name), any(map(is_source_name, table.columns))
    protected = OWN_EXPORT in table.columns and file.name.lower().endswith((".csv", ".tsv"))
    for header, cells in table.columns.items():
        name, role = role_by_name(unprotect(header) if protected else header, source_lang, target_lang)
        if role == "source" and named and not is_source_name(header):
            role = "system"
        if role in LABELS:  # of `doc` and `doc_id`, the last counts
            sheet.roles |= {other: "ignore" for other, taken in sheet.roles.items() if taken == role}
        sheet.add(name, role, list(map(unprotect, cells)) if protected else cells)
    unknown = [name for name, role in sheet.roles.items() if role == "system"]
    if any_header and unknown and "source" not in sheet.roles.values():
        sheet.roles[unknown[0]] = "source"
    return sheet
