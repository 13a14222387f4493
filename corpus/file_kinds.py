"""What a file is, by its content, and a name for those that cannot be read."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from translab.corpus.files import MAX_FILE_BYTES, File
from translab.engine.errors import InputError

Kind = Literal["text", "xml", "sgml", "xlsx", "xls", "ods", "docx", "parquet", "zip"]

NAMES: dict[Kind, str] = {
    "text": "a text file",
    "xml": "an XML file",
    "sgml": "one side of a WMT SGML set",
    "xlsx": "an Excel workbook",
    "xls": "an Excel workbook",
    "ods": "an OpenDocument spreadsheet",
    "docx": "a Word document",
    "parquet": "a Parquet file",
    "zip": "a ZIP archive",
}

_MOST_COMPRESSION, _HARMLESS_BYTES = 200, 10_000_000
_SGML_START = re.compile(rb"\W{0,12}(<[?!][^>]*>\s*|<mteval>\s*)*<(src|ref|tst)set\b", re.IGNORECASE)
_XML_START = re.compile(rb"\W{0,12}<(\?xml|!DOCTYPE|!--|tmx|xliff|dataset|martif|tbx)")
_OFFICE_97 = b"\xd0\xcf\x11\xe0"
_AS_TABLE = "Save its texts as a table, in XLSX or CSV."
_BY_START = {
    rb"%PDF-": f"a PDF document. {_AS_TABLE}",
    rb"\{\\rtf": "a Rich Text (RTF) document. Save it as DOCX.",
    rb"(?i)\W{0,12}<(!DOCTYPE html|html)\b": f"a web page (HTML). {_AS_TABLE}",
    rb"SQLite format 3\0": "an SQLite database, as a Trados memory is. Export its texts as TMX or CSV.",
    rb"\$FL[23]@": "an SPSS data file. Export it as CSV.",
    rb"(RD[AX]\d\n)?X\n\0\0\0": "an R data file. Write it with write.csv.",
    rb"ARROW1\0": "an Arrow file. Write it as Parquet.",
    rb"(?s).{257}ustar *\0": "a tar archive. Unpack it first.",
    rb"version https://git-lfs": "a Git LFS pointer, not the data. Download the file itself.",
    rb'(?s)\W{0,3}(#[^\n]*\n|\s)*msgid "': "a gettext PO file. Convert it to XLIFF or CSV.",
    rb"\W{0,3}(WEBVTT\b|1\r?\n\d\d:\d\d:\d\d,\d+ -->)": f"a subtitle file. {_AS_TABLE}",
}
_BY_MEMBER = {
    "xl/workbook.bin": "a binary Excel workbook (XLSB). Save it as XLSX.",
    "ppt/presentation.xml": f"a PowerPoint presentation. {_AS_TABLE}",
    "Index/Document.iwa": "an Apple Numbers, Pages or Keynote file. Export it as XLSX or DOCX.",
    "META-INF/container.xml": f"an EPUB book. {_AS_TABLE}",
    "content.xml": "an OpenDocument text or presentation. Save it as DOCX.",
}
_BY_STREAM = {
    "EncryptedPackage": "an Office file with a password. Save a copy without one.",
    "WordDocument": "a Word 97–2003 document. Save it as DOCX.",
    "PowerPoint Document": _BY_MEMBER["ppt/presentation.xml"],
}


def _refusal(file: File, what: str) -> InputError:
    return InputError(f"Translab cannot read {file.name}, which is {what}")


def unsupported(file: File, mime_type: str | None) -> InputError:
    group, _, kind = (mime_type or "application/octet-stream").partition("/")
    noun = {"image": "picture", "audio": "recording", "video": "video"}.get(group, "file")
    what = "binary data" if kind == "octet-stream" else f"a {kind.removeprefix('x-').upper()} {noun}"
    return _refusal(file, f"{what} and not a text file. Save its texts as UTF-8 text or CSV.")


@contextmanager
def read_as(file: File, what: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # the readers of archives and office files share no error type
        raise InputError(f"{file.name} is {what} that is damaged or cannot be read ({error}).") from error


def check_unpacked(file: File, packed: int, unpacked: int) -> None:
    if unpacked > min(MAX_FILE_BYTES, max(_HARMLESS_BYTES, _MOST_COMPRESSION * packed)):
        raise InputError(
            f"{file.name} would unpack to {unpacked // 10**6:,} MB or more. The limits are "
            f"{MAX_FILE_BYTES // 10**6:,} MB and {_MOST_COMPRESSION} times its size."
        )


def _kind_of_zip(file: File) -> Kind:
    stated = {".xlsx": NAMES["xlsx"], ".ods": NAMES["ods"], ".docx": NAMES["docx"]}.get(file.ending, NAMES["zip"])
    with read_as(file, stated), file.open() as stream, zipfile.ZipFile(stream) as archive:
        check_unpacked(file, stream.seek(0, 2), sum(member.file_size for member in archive.infolist()))
        names = set(archive.namelist())
        if "mimetype" in names and b"spreadsheet" in archive.read("mimetype"):
            return "ods"
    if what := next((what for member, what in _BY_MEMBER.items() if member in names), None):
        raise _refusal(file, what)
    if "[Content_Types].xml" in names:
        return "docx" if any(name.startswith("word/") for name in names) else "xlsx"
    return "zip"


def kind_of(file: File) -> Kind:
    start = file.head(2000)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _kind_of_zip(file)
    if start.startswith(_OFFICE_97):
        content = file.head()
        if file.ending == ".xls" and "Workbook\0".encode("utf-16-le") in content:  # it may embed a document
            return "xls"
        if what := next((what for name, what in _BY_STREAM.items() if name.encode("utf-16-le") in content), None):
            raise _refusal(file, what)
        return "xls"
    if start.startswith(b"PAR1\x15"):
        return "parquet"
    if what := next((what for pattern, what in _BY_START.items() if re.match(pattern, start)), None):
        raise _refusal(file, what)
    start = start.replace(b"\0", b"")
    return "sgml" if _SGML_START.match(start) else "xml" if _XML_START.match(start) else "text"
