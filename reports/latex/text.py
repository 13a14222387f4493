"""Plain text as LaTeX, and how wide it will be."""

import unicodedata

import regex

_COMMANDS = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # after \\ they would be its arguments
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\symbol{34}",
    "−": "$-$",
    "\ufffd": "{[}?{]}",  # LuaTeX takes it for a sign of a damaged file
    "†": r"\dag{}",
    "τ": r"$\tau$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "√": r"$\surd$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "→": r"$\rightarrow$",
}
_ESCAPES = str.maketrans(_COMMANDS)
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Co}\p{Cn}\p{Z}\p{Cf}--[\u200c\u200d]]", regex.V1)
_LIGATURE = regex.compile(r"([-',])(?=\1)")  # TeX would make a dash of two hyphens
_GRAPHEME = regex.compile(r"\X")
_WIDTHS = {
    **dict.fromkeys("ijl.,:;!'|[]", 0.3),
    **dict.fromkeys(" frtsI()-", 0.4),
    **dict.fromkeys("acegoz0123456789*/†–", 0.52),
    **dict.fromkeys("bdhknpquvxy", 0.575),
    **dict.fromkeys("wm%", 0.86),
    **dict.fromkeys("WM—…", 1.06),
}


def _width_of(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    base = unicodedata.normalize("NFD", character)[0]
    return _WIDTHS.get(base) or (0.81 if base < "\u0700" else 1.3 if base > "\uffff" else 1.05)


def width(text: str) -> float:
    """In ems, and rather too much than too little: only TeX knows the fonts."""
    return sum(_WIDTHS.get(character) or _width_of(character) for character in text)


def escaped(text: str, room: float) -> str:
    """On one line of source. A word that may be wider than `room` ems can break anywhere."""

    def word(letters: str) -> str:
        pieces = _GRAPHEME.findall(letters) if width(letters) > room else [letters]
        return r"\hspace{0pt}".join(_LIGATURE.sub(r"\1\\kern0pt{}", piece.translate(_ESCAPES)) for piece in pieces)

    plain = _UNPRINTABLE.sub(lambda found: "" if unicodedata.category(found[0]) == "Cf" else " ", text)
    return " ".join(map(word, unicodedata.normalize("NFC", plain).split()))
