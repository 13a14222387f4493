"""The `main.tex` that holds every table and figure, and the preamble that they need."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from translab.reports.latex.floats import LINE
from translab.reports.latex.text import escaped
from translab.reports.parts import Screen


class _Script(NamedTuple):
    letters: str  # a character class
    locale: str  # babel's, which brings the direction, the shaping and the line breaks
    font: str


# Of those that share letters, the first that a text needs gets them.
_SCRIPTS = (
    _Script(r"\p{Hiragana}\p{Katakana}", "japanese", "Noto Serif CJK JP"),
    _Script(r"\p{Han}\u3000-\u303f\uff00-\uffef", "chinese", "Noto Serif CJK SC"),
    _Script(r"\p{Hangul}", "korean", "Noto Serif CJK KR"),
    _Script(r"\p{Arabic}", "arabic", "Noto Naskh Arabic"),
    *(
        _Script(rf"\p{{{script}}}", locale, f"Noto Sans {script}")
        for script, locale in {
            "Armenian": "armenian",
            "Bengali": "bengali",
            "Devanagari": "hindi",
            "Ethiopic": "amharic",
            "Georgian": "georgian",
            "Gujarati": "gujarati",
            "Gurmukhi": "punjabi",
            "Hebrew": "hebrew",
            "Kannada": "kannada",
            "Khmer": "khmer",
            "Lao": "lao",
            "Malayalam": "malayalam",
            "Myanmar": "burmese",
            "Sinhala": "sinhala",
            "Tamil": "tamil",
            "Telugu": "telugu",
            "Thai": "thai",
        }.items()
    ),
)
_BEYOND_PDFLATEX = regex.compile(r"[^\x00-\x7f\xa1\xa7\xab\xb0\xb7\xbb\xbf-\xffŒœ–—‘’‚“”„…]")
_FOR_OTHER_LETTERS = ("Noto Serif", "DejaVu Sans", "Noto Sans Symbols2", "Noto Sans Math", "Noto Color Emoji")

_PACKAGES = r"""% Put \input{preamble} into your own paper, and then \input any table or figure.
\usepackage{booktabs,colortbl,graphicx,iftex}
"""
_ANY_ENGINE = r"""\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\fi
"""
_MAIN = r"""% !TeX program = lualatex
\documentclass[a4paper]{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{float}
\input{preamble}
\usepackage[font=small,labelfont=bf,justification=raggedright,singlelinecheck=false]{caption}
% In this overview, each table and figure stays under its heading.
\renewenvironment{table*}{\begin{table}[H]}{\end{table}}
\renewenvironment{figure*}{\begin{figure}[H]}{\end{figure}}
\setlength{\parskip}{4pt}
\begin{document}
\raggedright
"""


def _fonts(scripts: Sequence[_Script]) -> Iterator[str]:
    yield "% These texts have letters that only LuaLaTeX can set. Any font with the same letters will do."
    yield r"\RequireLuaTeX"
    yield r"\usepackage{fontspec}"
    yield r"\usepackage[english,bidi=basic,provide=*]{babel}"
    yield r"\directlua{otherletters = {}}"
    for font in (*_FOR_OTHER_LETTERS, *(script.font for script in scripts)):
        yield rf"""\IfFontExistsTF{{{font}}}{{\directlua{{table.insert(otherletters, "{font}:mode=harf;")}}}}{{}}"""
    yield r"""\directlua{luaotfload.add_fallback("otherletters", otherletters)}"""
    yield r"\babelfont{rm}[RawFeature={fallback=otherletters}]{Latin Modern Roman}"
    for script in reversed(scripts):
        yield rf"\babelprovide[import,onchar=ids fonts]{{{script.locale}}}"
        features = "Renderer=HarfBuzz,RawFeature={fallback=otherletters}"
        yield rf"\babelfont[{script.locale}]{{rm}}[{features}]{{{script.font}}}"


def setup(sources: str) -> dict[str, str]:
    """The files that let `sources` compile. Fonts are asked for only if their letters occur."""
    scripts = [script for script in _SCRIPTS if regex.search(f"[{script.letters}]", sources)]
    fonts = "\n".join([*_fonts(scripts), ""]) if _BEYOND_PDFLATEX.search(sources) else _ANY_ENGINE
    return {"preamble.tex": _PACKAGES + fonts, "latexmkrc": "$pdf_mode = 4;  # LuaLaTeX\n"}


def main(
    title: str, notices: Sequence[str], texts: dict[str, str], contents: Sequence[tuple[str, Screen, Sequence[str]]]
) -> str:
    """`contents` has each section's name, its screen, and the stems of its parts' files."""

    def paragraph(text: str) -> str:
        return rf"{escaped(text, LINE / 2)}\par"

    def heading(text: str) -> str:
        return rf"\section*{{{escaped(text, LINE / 3)}}}"

    lines = [rf"{{\LARGE {escaped(title, LINE / 3)}\par}}\bigskip", *map(paragraph, notices)]
    for name, text in texts.items():
        lines += [heading(name), paragraph(text)]
    for name, screen, stems in contents:
        lines += ["", heading(name), *map(paragraph, (screen.finding, *screen.cautions))]
        lines += [rf"\input{{{stem}}}" for stem in stems]
        lines += [rf"{{\small {paragraph(f'{term}: {meaning}')}}}" for term, meaning in screen.terms.items()]
    return _MAIN + "\n".join([*lines, r"\end{document}", ""])
