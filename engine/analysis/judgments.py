"""Judgment files, from `study export` or collected elsewhere, as the data frames that the analyses take."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from ..corpus.files import File
from ..corpus.spreadsheets import unprotect
from ..corpus.tables import column_key, read_table
from ..errors import InputError

PERPLEXITIES = ("ppl_nmt_ht", "ppl_nmt_mt", "ppl_llm_ht", "ppl_llm_mt")
_TRUTH = dict.fromkeys(("1", "1.0", "1,0", "true", "yes", "y", "wahr", "ja", "verdadero", "sí", "vrai"), 1.0)
_TRUTH |= dict.fromkeys(("0", "0.0", "0,0", "false", "no", "n", "falsch", "nein", "falso", "faux"), 0.0)
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_ALIASES = {"bestitem": "best", "worstitem": "worst"}


class _Reader:
    def __init__(self, file: File, required: Sequence[str]) -> None:
        def is_header(keys: list[str]) -> bool:
            return set(required) <= {_ALIASES.get(key, key) for key in keys}

        self.file, table = file, read_table(file, is_header, "the columns " + ", ".join(required))
        self.lines = table.lines
        self.columns = {
            _ALIASES.get(column_key(name), column_key(name)): cells for name, cells in table.columns.items()
        }

    def fail(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.file.name}, line {self.lines[row]}: {problem}.")

    def text(self, name: str, required: bool = False) -> list[str]:
        cells = [unprotect(cell).strip() for cell in self.columns.get(column_key(name), [""] * len(self.lines))]
        if required and "" in cells:
            raise self.fail(cells.index(""), f"{name} is empty")
        return cells

    def _parsed(self, name: str, parse: Callable[[str], float], expected: str, required: bool) -> list[float]:
        cells = self.text(name, required)
        values = {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = np.nan if cell.casefold() in _MISSING and not required else parse(cell)
            except (KeyError, ValueError):
                raise self.fail(cells.index(cell), f"{name} is {cell!r}, but must be {expected}") from None
        return [values[cell] for cell in cells]

    def truth(self, name: str, required: bool = False) -> list[float]:
        return self._parsed(name, lambda cell: _TRUTH[cell.casefold()], "1 or 0, true or false, or yes or no", required)

    def numbers(self, name: str, low: float, high: float, expected: str) -> list[float]:
        cells = self.text(name)
        commas = [cell for cell in cells if "," in cell]
        if commas and (any("." in cell for cell in cells) or all(map(_THOUSANDS.fullmatch, commas))):
            raise self.fail(
                cells.index(commas[0]),
                (
                    f"{name} is {commas[0]!r}, where the comma could mark decimals or thousands. "
                    "Write numbers without a thousands mark"
                ),
            )

        def parse(cell: str) -> float:
            value = float(cell.replace(",", ".").replace("−", "-"))
            if not low <= value <= high:
                raise ValueError(cell)
            return value

        return self._parsed(name, parse, expected, required=False)

    def shared(self) -> dict[str, object]:
        included = [value != 0 for value in self.truth("included")]
        return {
            "expert": self.truth("expert"),
            "condition": self.text("condition"),
            "included": included,
            "simulated": [value == 1 for value in self.truth("simulated")],
            "source": self.text("source"),
        }


def read_identify(file: File) -> pd.DataFrame:
    reader = _Reader(file, ("participant", "item", "correct"))
    frame = pd.DataFrame(
        {
            **{name: reader.text(name, required=True) for name in ("participant", "item")},
            **{
                name: reader.text(name)
                for name in ("group", "entry", "system", "human_name", "human_text", "mt_text", "choice")
            },
            "correct": reader.truth("correct", required=True),
            **{name: reader.numbers(name, 1e-300, 1e300, "a positive number") for name in PERPLEXITIES},
            **reader.shared(),
        }
    )
    frame["entry"] = frame["entry"].mask(frame["entry"] == "", frame["item"])
    frame["human_name"] = frame["human_name"].replace("", "human")
    if (repeated := frame.duplicated(["participant", "group", "item", "system", "condition"])).any():
        raise reader.fail(int(repeated.argmax()), "this participant has already answered this item")
    return frame


def read_best_worst(file: File) -> pd.DataFrame:
    reader = _Reader(file, ("item1", "item2", "best", "worst"))
    places = sorted(int(match[1]) for key in reader.columns if (match := re.fullmatch(r"item(\d{1,2})", key)))
    frame = pd.DataFrame(
        {
            **{name: reader.text(name) for name in ("participant", "set", "comment")},
            **{
                f"{kind}{number}": reader.text(f"{kind}{place}")
                for kind in ("item", "text")
                for number, place in enumerate(places, 1)
            },
            **{name: reader.text(name, required=True) for name in ("best", "worst")},
            **{name: reader.numbers(name, -1e6, 1e6, "a number") for name in ("best_rating", "worst_rating")},
            **reader.shared(),
        }
    )
    items = frame[item_columns(frame)]
    for pick in ("best", "worst"):
        if (absent := ~items.eq(frame[pick], axis=0).any(axis=1)).any():
            row = int(absent.argmax())
            raise reader.fail(row, f"{pick} is {frame[pick][row]!r}, which is not one of that row's items")
    # An item that stands twice in a row, as a placeholder may, can be both.
    if (same := (frame["best"] == frame["worst"]) & (items.eq(frame["best"], axis=0).sum(axis=1) < 2)).any():
        raise reader.fail(int(same.argmax()), "best and worst are the same item")
    if (positive := frame["worst_rating"] > 0).any():
        raise reader.fail(
            int(positive.argmax()), "worst_rating is above 0, but ratings of the worst run from 0 downwards"
        )
    return frame


def item_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame.columns if re.fullmatch(r"item\d+", name)]


READERS = {"identify": read_identify, "best-worst": read_best_worst}
