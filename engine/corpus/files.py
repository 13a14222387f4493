"""Files as people save them: bytes to text and lines."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from bs4.dammit import UnicodeDammit

from ..errors import InputError

MAX_FILE_BYTES = 1_000_000_000
MAX_TEXT_CHARACTERS = 100_000
_SAMPLE_BYTES = 16_000_000
# What Windows saves these languages in; for the others it is 1252.
_CODE_PAGES = {
    "cp1250": ("bs cs hr hu pl ro sk sl sq"),
    "cp1251": "be bg kk mk ru sr uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
    "cp950": ("zh-TW zh-Hant zh-HK"),
    "gb18030": "zh zh-CN zh-Hans",
}


@dataclass(frozen=True)
class File:
    name: str
    origin: bytes | Path

    @classmethod
    def read(cls, path: Path) -> "File":
        """A file on disk stays there, so that a large one can be read a line at a time."""
        try:
            with path.open("rb") as stream:
                origin = path if stream.seekable() else stream.read(MAX_FILE_BYTES + 1)
                size = len(origin) if isinstance(origin, bytes) else path.stat().st_size
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        if size > MAX_FILE_BYTES:
            raise InputError(f"{path.name} is larger than the limit of {MAX_FILE_BYTES // 10**6:,} MB.")
        return cls(path.name, origin)

    def open(self) -> BinaryIO:
        return io.BytesIO(self.origin) if isinstance(self.origin, bytes) else self.origin.open("rb")

    def head(self, size: int = MAX_FILE_BYTES) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def decoded(self, languages: Sequence[str] = ()) -> Iterator[str]:
        """Its lines with their ends: Unicode by a byte-order mark or as UTF-8, or else in the languages' code page."""
        tags = [form for tag in languages for form in (tag, tag.split("-")[0])]
        page = next((page for tag in tags for page, users in _CODE_PAGES.items() if tag in users.split()), "cp1252")
        sample = self.head(_SAMPLE_BYTES)
        if len(sample) == _SAMPLE_BYTES and b"\0" not in sample:
            sample = sample.rpartition(b"\n")[0] or sample  # not inside a character
        found = UnicodeDammit(sample, user_encodings=["utf-8", page])
        start, encoding = found.unicode_markup or "", found.original_encoding
        refusal = InputError(f"{self.name} is not a text file in a known encoding. Save it as UTF-8 text or CSV.")
        if "\0" in start or (start and encoding not in ("utf-8", page, found.detector.sniffed_encoding)):
            raise refusal
        if not start.strip():
            raise InputError(f"{self.name} is empty.")
        # Only real line ends count: a Unicode line separator inside a sentence must not shift the alignment.
        with io.TextIOWrapper(self.open(), encoding, newline="\n" if "\n" in start else "\r") as stream:
            try:
                yield stream.readline().removeprefix("\ufeff")
                yield from stream
            except UnicodeDecodeError as error:
                raise refusal from error

    def text(self, languages: Sequence[str] = ()) -> str:
        return "".join(self.decoded(languages))


class Lines:
    """A text file's lines, read anew each time so that they need no memory."""

    def __init__(self, file: File, language: str = "") -> None:
        self._file, self._language = file, language
        self.size = self.filled = 0  # `filled` leaves out the blank lines at the end
        for line in iter(self):
            self.size += 1
            if len(line) > MAX_TEXT_CHARACTERS:
                raise InputError(
                    f"{file.name} has a line of {len(line):,} characters; the limit is {MAX_TEXT_CHARACTERS:,}."
                )
            if line.strip():
                self.filled = self.size

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[str]:
        lines = (line.rstrip("\r\n") for line in self._file.decoded([self._language]))
        return islice(lines, self.size or None)
