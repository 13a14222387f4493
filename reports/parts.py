"""What a screen is made of. All strings are plain text; whoever draws them escapes them."""

import json
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle, groupby, islice
from typing import Any, Literal, NamedTuple, Self

import pandas as pd

from translab.engine.phrases import counted
from translab.reports.inference import FINAL, Level
from translab.reports.rounding import ABSENT, MINUS, fixed

# Okabe and Ito's palette without its yellow and black, which vanish on one background each, then Tol's.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933", "#AA4499", "#44AA99", "#CC6677")
NEUTRAL = "#8A8F98"
NO_ANSWERS = "There are no answers to show yet."
TOO_EARLY = "too early to tell"

_NUMBER = re.compile(
    r"[†<]?(?P<number>[+−]?[0-9][0-9,]*(\.[0-9]+)?)%?[*†]*( \[[^]]*\]| \((was )?[0-9.]+%?\)| of [0-9,]+)?"
)


def colours_for(systems: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(systems), cycle(PALETTE)))


def colour_of(colours: Mapping[str, str], system: str) -> str:
    return colours.get(system, NEUTRAL)


def natural_order(labels: Iterable[Any]) -> list[str]:
    """Sorted so that 2 comes before 10."""
    keys = {
        label: (int(digits.group()) if (digits := re.search(r"\d{1,9}", label)) else math.inf, label)
        for label in set(labels)
    }
    return sorted(keys, key=keys.__getitem__)


class Candidate(NamedTuple):
    system: str
    text: str
    note: str


class Example(NamedTuple):
    label: str
    source: str
    candidates: list[Candidate]


class Rows(NamedTuple):
    """What a screen or a mark was computed from."""

    unit: Literal["judgment", "text", "participant"]
    frame: pd.DataFrame


@dataclass(frozen=True)
class Subset(ABC):
    """The judgments or texts behind a mark or a cell."""

    label: str
    frame: pd.DataFrame

    @property
    def rows(self) -> Rows:
        return Rows("judgment", self.frame)

    @abstractmethod
    def items(self) -> Sequence[Any]:
        """For each distinct item, the positions of its rows."""

    @abstractmethod
    def example(self, rows: pd.DataFrame) -> Example: ...

    def examples(self, first: int, count: int) -> list[Example]:
        return [self.example(self.frame.iloc[rows]) for rows in self.items()[first : first + count]]


Style = Literal["bold", "underlined", "good", "bad", "neutral"]


class Styled(str):
    """A cell that stands out."""

    style: Style

    def __new__(cls, text: str, style: Style) -> Self:
        cell = super().__new__(cls, text)
        cell.style = style
        return cell


class Grouped(str):
    """A column under a heading that it shares with its neighbours."""

    group: str
    label: str

    def __new__(cls, group: str, label: str) -> Self:
        column = super().__new__(cls, f"{group}: {label}")
        column.group, column.label = group, label
        return column


@dataclass
class Table:
    title: str
    rows: list[dict[str, str]]
    note: str
    behind: Callable[[int, str], Subset] | None = None  # by row and column
    labels: int = 1  # how many columns, from the left, name a row
    totals: int = 0  # how many rows, from the bottom, sum the others up
    sortable: bool = True

    @property
    def columns(self) -> list[str]:
        return list(self.rows[0])

    def is_numeric(self, column: str) -> bool:
        """A word may stand in for a number here and there, as “no variation” does."""
        cells = [row[column] for row in self.rows if row[column] not in ("", ABSENT)]
        return 2 * sum(number_in(cell) is not None for cell in cells) >= len(cells)

    def groups(self, columns: Sequence[str]) -> list[tuple[str, int]]:
        """The upper row of headings, each with the number of columns under it. Empty if there is none."""
        above = [column.group if isinstance(column, Grouped) else "" for column in columns]
        return [(group, len(list(members))) for group, members in groupby(above)] if any(above) else []

    def row_name(self, index: int) -> str:
        """It stays when answers change the rows' figures or their order."""
        return json.dumps(list(islice(self.rows[index].values(), self.labels)), ensure_ascii=False)

    def subset(self, row: str, column: str) -> Subset | None:
        index = next((index for index in range(len(self.rows)) if self.row_name(index) == row), None)
        own = next((one for one in self.columns if one == column), None)  # which knows its group
        return self.behind(index, own) if self.behind and index is not None and own is not None else None


@dataclass
class Figure:
    title: str
    chart: dict[str, Any]  # Vega-Lite
    note: str
    behind: Mapping[str, Callable[[], Subset]] = field(default_factory=dict)  # by a mark's `key`, which is its name
    interactive: dict[str, Any] | None = None  # Plotly, where zooming helps


@dataclass
class Screen:
    finding: str
    parts: list[Table | Figure] = field(default_factory=list)
    terms: dict[str, str] = field(default_factory=dict)
    cautions: list[str] = field(default_factory=list)
    scope: str = ""  # what its figures cover: filters, the condition, simulated answers
    rows: Rows | None = None

    def note_of(self, part: Table | Figure) -> str:
        """A part may be copied out alone, so its caption holds the scope."""
        return f"{part.note} {self.scope}".strip()


Section = tuple[str, Screen]


def heading_of(column: str) -> str:
    return column.label if isinstance(column, Grouped) else column


def number_in(cell: str) -> float | None:
    """The number by which a cell sorts: that before its interval, percentage or significance mark."""
    found = _NUMBER.fullmatch(cell)
    return float(found["number"].replace(",", "").replace(MINUS, "-")) if found else None


def with_interval(value: float | None, low: float | None, high: float | None, digits: int = 1) -> str:
    return fixed(value, digits) + ("" if low is None else f" [{fixed(low, digits)}, {fixed(high, digits)}]")


def estimate_text(row: dict[str, Any], digits: int = 1) -> str:
    return with_interval(row["value"], row["low"], row["high"], digits)


def p_text(value: float | None, level: Level = FINAL, may_mark: bool = True) -> str:
    if value is None:
        return ABSENT
    return ("<0.001" if value < 0.001 else fixed(value, 3)) + ("*" if may_mark and level.met_by(value) else "")


def p_columns(row: Mapping[str, Any], level: Level, name: str = "p") -> dict[str, str]:
    return {"p": p_text(row[name], level), "Holm": p_text(row[f"{name}_holm"], level)}


def marks_explained(level: Level) -> str:
    if level.final:
        return "* marks p < 0.05."
    limit = f"p < {level.alpha:.2g}" if level.alpha > 1e-4 else "a p-value far below 0.001"
    return (
        f"With {fixed(100 * (level.share or 0), 0)}% of the planned judgments in, * and a verdict need {limit}, "
        "so that watching does not cause false findings. Once all places are finished, they need p < 0.05."
    )


def sample_size(frame: pd.DataFrame, unit: str = "judgment") -> str:
    people = frame.loc[frame["participant"] != "", "participant"].nunique()
    return f"n = {counted(len(frame), unit)}" + (f" by {counted(people, 'participant')}." if people else ".")
