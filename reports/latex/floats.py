"""A table or a figure as LaTeX. A table that is too wide or too long goes on in a second one."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from translab.reports.latex.text import escaped, width
from translab.reports.parts import Grouped, Styled, Table, heading_of

LINE = 50.0  # ems of small type on 16 cm, a page's width in most journals

_GAP = 0.9  # between columns
_NARROWEST_TEXT, _NARROWEST_PROSE, _WIDEST_WORD = 7.0, 10.0, 11.0
_MOST_LINES, _MOST_LINES_IN_A_ROW = 46, 22
_SQUEEZE = 1.2  # a table this much too wide is shrunk, not cut in two
_SHRUNK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
_STYLES = {
    "bold": r"\textbf{%s}",
    "underlined": r"\underline{%s}",
    "good": r"\cellcolor[rgb]{.71,.89,.81}%s",
    "bad": r"\cellcolor[rgb]{.96,.71,.67}%s",
    "neutral": r"\cellcolor[gray]{.89}%s",
}


@dataclass
class _Column:
    name: str
    numeric: bool
    natural: float  # with nothing wrapped
    least: float
    room: float = 0

    @classmethod
    def of(cls, table: Table, name: str) -> _Column:
        cells, heading, numeric = {row[name] for row in table.rows}, heading_of(name), table.is_numeric(name)
        bold = 1.15 if any(isinstance(cell, Styled) and cell.style == "bold" for cell in cells) else 1
        widest = bold * max(width(line) for cell in cells for line in cell.split("\n"))
        word = min(_WIDEST_WORD, max(map(width, " ".join((heading, *cells)).split()), default=0))
        text = _NARROWEST_PROSE if widest > 3 * _NARROWEST_PROSE else _NARROWEST_TEXT
        natural = max(widest, width(heading), 1)
        least = max(word, min(widest, LINE / 3) if numeric else text, min(width(heading) / 6, _WIDEST_WORD))
        return cls(name, numeric, natural, min(natural, least))

    def lines(self, text: str) -> int:
        return sum(
            math.ceil(1.2 * width(line) / self.room) if width(line) > self.room else 1 for line in text.split("\n")
        )

    def set(self, text: str, anchor: str = "t") -> str:
        content = _box(text, self.room, anchor, r"\raggedleft" if self.numeric else r"\raggedright")
        return _STYLES[text.style] % content if isinstance(text, Styled) else content


def _box(text: str, room: float, anchor: str, alignment: str) -> str:
    """A box of that many ems, if the text needs one to wrap in."""
    lines = [escaped(line, room) for line in text.split("\n") if line.strip()]
    if len(lines) < 2 and width(text) <= room:
        return "".join(lines)
    content = r"\par ".join(lines)
    return rf"\parbox[{anchor}]{{{room / LINE:.3f}\linewidth}}{{{alignment}\strut {content}\strut}}"


def _needed(columns: Sequence[_Column]) -> float:
    return sum(column.least + _GAP for column in columns)


def _blocks(table: Table) -> Iterator[list[_Column]]:
    """As many columns as fit a line, each time after those that name the rows. A group stays together if it can."""
    columns = [_Column.of(table, name) for name in table.columns]
    if _needed(columns) <= _SQUEEZE * LINE:
        yield columns
        return
    labels = columns[: table.labels] if _needed(columns[: table.labels]) < 0.6 * LINE else columns[:1]
    block: list[_Column] = []
    for _, members in groupby(columns[len(labels) :], lambda one: getattr(one.name, "group", one.name)):
        group = list(members)
        for unit in [group] if _needed(labels + group) <= LINE else [[column] for column in group]:
            if block and _needed(labels + block + unit) > LINE:
                yield labels + block
                block = []
            block += unit
    yield labels + block


def _share_out(block: Sequence[_Column]) -> None:
    """Those that need least get all that they need, and the others share the rest."""
    spare, waiting = LINE - _needed(block), sorted(block, key=lambda column: column.natural - column.least)
    for index, column in enumerate(waiting):
        extra = min(column.natural - column.least, max(0, spare) / (len(waiting) - index))
        column.room, spare = column.least + extra + 1e-6, spare - extra


def _head(table: Table, block: Sequence[_Column]) -> list[str]:
    groups, lines = table.groups([column.name for column in block]), [r"\toprule"]
    cells, rules = [], []
    for (name, span), end in zip(groups, accumulate(span for _, span in groups), strict=True):
        room = sum(column.room + _GAP for column in block[end - span : end]) - _GAP
        cells.append(r"\multicolumn{%d}{c}{%s}" % (span, _box(name, room, "b", r"\centering")))  # noqa: UP031
        rules += [rf"\cmidrule(lr){{{end - span + 1}-{end}}}"] * bool(name)
    if groups:
        lines += [" & ".join(cells) + r" \\", "".join(rules)]
    return [*lines, " & ".join(column.set(heading_of(column.name), "b") for column in block) + r" \\", r"\midrule"]


def _body(table: Table, block: Sequence[_Column], rows: slice) -> Iterator[str]:
    """A label that only repeats the one above is left out, and a rule parts the runs."""
    first = block[0].name
    has_runs = not table.sortable and table.labels > 1
    for index, row in enumerate(table.rows[rows], rows.start):
        repeats = has_runs and index > rows.start and row[first] == table.rows[index - 1][first]
        if index > rows.start and (index == len(table.rows) - table.totals or (has_runs and not repeats)):
            yield r"\midrule"
        cells = [column.set("" if repeats and column.name == first else row[column.name]) for column in block]
        yield " & ".join(cells) + r" \\"


def _caption(text: str, label: str) -> str:
    return rf"\caption{{{escaped(text, LINE / 2)}}}\label{{{label}}}"


def _as_paragraphs(table: Table, caption: str) -> list[str]:
    """No row of a table can go on over a page."""
    lines = [rf"\par\noindent {escaped(caption, LINE / 2)}\par", r"\begingroup\small\raggedright"]
    for row in table.rows:
        lines.append(r"\medskip\hrule\smallskip")
        for name, cell in row.items():
            heading = f"{name.group}, {name.label}" if isinstance(name, Grouped) else name
            text = r"\par ".join(escaped(line, LINE / 2) for line in cell.split("\n") if line.strip())
            lines += [rf"\textit{{{escaped(heading, LINE / 2)}:}} {text}\par"] * bool(text)
    return [*lines, r"\medskip\hrule\medskip\endgroup"]


def _pages(heights: Sequence[int], room: float) -> Iterator[slice]:
    """Runs of rows, of about equal height, that each fit a page."""
    total, first, filled = sum(heights), 0, 0
    wanted = total / math.ceil(total / room)
    for index, height in enumerate(heights):
        if filled and (filled >= wanted or filled + height > room):
            yield slice(first, index)
            first, filled = index, 0
        filled += height
    yield slice(first, len(heights))


def table(part: Table, caption: str, stem: str) -> str:
    """Floats, and not `longtable`, which fails in a paper of two columns."""
    tabulars = []
    for block in _blocks(part):
        _share_out(block)
        heights = [max(column.lines(row[column.name]) for column in block) for row in part.rows]
        heading = max(column.lines(column.name) for column in block)
        if max(heights) + heading > _MOST_LINES_IN_A_ROW:
            return "\n".join([*_as_paragraphs(part, caption), ""])
        alignment = "".join("r" if column.numeric else "l" for column in block)
        room = max(_MOST_LINES_IN_A_ROW - heading, _MOST_LINES - heading - width(caption) / LINE)
        tabulars += [
            [rf"\begin{{tabular}}{{{alignment}}}", *_head(part, block), *_body(part, block, rows)]
            for rows in _pages(heights, room)
        ]
    lines = []
    for number, tabular in enumerate(tabulars, 1):
        told = caption if len(tabulars) == 1 else f"{caption} Part {number} of {len(tabulars)}."
        lines += [r"\begin{table*}", r"\centering\small\setlength{\tabcolsep}{4pt}", _SHRUNK_TO_FIT, *tabular]
        lines += [r"\bottomrule", r"\end{tabular}}", _caption(told, f"tab:{stem}" + f"-{number}" * (number > 1))]
        lines.append(r"\end{table*}")
    return "\n".join([*lines, ""])


def figure(caption: str, stem: str, footnote_height: int) -> str:
    """The caption repeats the picture's footnote, so that is cut off."""
    picture = (
        rf"\includegraphics[trim=0 {footnote_height} 0 0,clip,width=.85\linewidth,height=.7\textheight,keepaspectratio]"
    )
    return "\n".join(
        [
            r"\begin{figure*}",
            r"\centering",
            f"{picture}{{{stem}.pdf}}",
            _caption(caption, f"fig:{stem}"),
            r"\end{figure*}",
            "",
        ]
    )
