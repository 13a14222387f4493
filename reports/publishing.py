"""Screens as files for a paper."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from translab.reports.figure_files import as_pdf, figure_svg, footnote_height
from translab.reports.latex import document, floats
from translab.reports.parts import Section, Table
from translab.reports.web import report_html

Files = Mapping[str, str | bytes]


def zipped(files: Files) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


@dataclass(frozen=True)
class Document:
    title: str
    sections: Sequence[Section]
    notices: Sequence[str] = ()
    texts: dict[str, str] = field(default_factory=dict)  # sections of plain prose, which come first

    def html(self) -> bytes:
        return report_html(self.title, self.notices, self.texts, self.sections).encode()

    def latex_zip(self) -> bytes:
        """Every table as LaTeX, every figure as SVG and PDF with its LaTeX, and a `main.tex` that holds them all."""
        sources: dict[str, str] = {}
        pictures: dict[str, str | bytes] = {}
        contents, digits = [], max(2, len(str(sum(len(screen.parts) for _, screen in self.sections))))
        for name, screen in self.sections:
            stems = []
            for part in screen.parts:
                words = re.findall(r"[a-z0-9]+", f"{name} {part.title}".lower())
                stems.append(stem := f"{len(sources) + 1:0{digits}}-" + "-".join(words)[:70])
                caption = f"{part.title}{'' if part.title[-1:] in '.?!' else '.'} {screen.note_of(part)}"
                if isinstance(part, Table):
                    sources[f"{stem}.tex"] = floats.table(part, caption, stem)
                else:
                    sources[f"{stem}.tex"] = floats.figure(caption, stem, footnote_height(screen.scope))
                    svg = figure_svg(part, screen.scope)
                    pictures |= {f"{stem}.svg": svg, f"{stem}.pdf": as_pdf(svg)}
            contents.append((name, screen, stems))
        sources["main.tex"] = document.main(self.title, self.notices, self.texts, contents)
        return zipped({**sources, **pictures, **document.setup("".join(sources.values()))})
