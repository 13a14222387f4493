"""Files as people save them: bytes to text and lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import UnicodeDammit

from ..errors import InputError

MAX_FILE_BYTES = 1_000_000_000
MAX_TEXT_CHARACTERS = 100_000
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
    content: bytes

    @classmethod
    def read(cls, path: Path) -> "File":
        try:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise InputError(f"{path.name} is larger than the limit of {MAX_FILE_BYTES // 10**6:,} MB.")
            return cls(path.name, path.read_bytes())
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error

    def text(self, languages: Sequence[str] = ()) -> str:
        """Unicode by its byte-order mark or as UTF-8, or else the Windows code page of the file's languages."""
        tags = [form for tag in languages for form in (tag, tag.split("-")[0])]
        expected = [
            "utf-8",
            next((page for tag in tags for page, users in _CODE_PAGES.items() if tag in users.split()), "cp1252"),
        ]
        decoded = UnicodeDammit(self.content, user_encodings=expected)
        text = decoded.unicode_markup or ""
        if "\0" in text or (text and decoded.original_encoding not in (*expected, decoded.detector.sniffed_encoding)):
            raise InputError(f"{self.name} is not a text file in a known encoding. Save it as UTF-8 text or CSV.")
        if not text.strip():
            raise InputError(f"{self.name} is empty.")
        return text

    def lines(self, language: str = "") -> list[str]:
        """Only real line ends count: a Unicode line separator inside a sentence must not shift the alignment."""
        text = self.text([language])
        lines = re.split(r"\r*\n", text) if "\n" in text else text.split("\r")
        if (longest := max(map(len, lines))) > MAX_TEXT_CHARACTERS:
            raise InputError(f"{self.name} has a line of {longest:,} characters; the limit is {MAX_TEXT_CHARACTERS:,}.")
        return lines if lines[-1] else lines[:-1]
