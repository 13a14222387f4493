"""One typography for all translations, so that quotation marks and spacing do not give the human away."""

import html
import re
import unicodedata

ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")
QUOTES = "„“”‟«»″「」＂"
APOSTROPHES = "‚‘’‛‹›ʼ′´『』"
DASHES = "‐‑‒–—―"
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_PLAIN = {**dict.fromkeys(QUOTES, '"'), **dict.fromkeys(APOSTROPHES, "'"), **dict.fromkeys(DASHES, "-"), "…": "..."}
_FANCY = re.compile(f"[{''.join(_PLAIN)}]")  # several times as fast as str.translate
_SPACED_GUILLEMETS = re.compile(r"«\s([^«»]*)\s»")
_SPACE = re.compile(r"[^\S\n ]")


def _decode(match: re.Match[str]) -> str:
    decoded = html.unescape(match[0])
    return decoded if len(decoded) <= 2 else match[0]  # html.unescape would read "&notes;" as "¬es;"


def uniform(text: str) -> str:
    for _ in range(2):  # some systems escape twice
        text = ENTITY.sub(_decode, text)
    text = _SPACED_GUILLEMETS.sub(r"«\1»", _INVISIBLE.sub("", text))
    text = _FANCY.sub(lambda match: _PLAIN[match[0]], text)
    return unicodedata.normalize("NFC", "\n".join(" ".join(line.split()) for line in text.strip().split("\n")))


def appearance(text: str) -> str:
    """Equal for texts that a reader cannot tell apart."""
    return _SPACE.sub(" ", unicodedata.normalize("NFC", _INVISIBLE.sub("", text))).strip()
