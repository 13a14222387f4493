"""A file of best-worst judgments, from `study export` or collected elsewhere."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd

from translab.studies.judgment_tables import JudgmentTable
from translab.studies.kinds.best_worst.judgments import item_columns

_NO_ITEM = {"NA", "<NA>", "N/A", "#N/A", "NaN", "nan", "NULL"}


def _settle_missing_items(table: JudgmentTable, places: Sequence[str], picks: Sequence[str]) -> None:
    """NA is an empty place or no answer, unless someone has picked it from a set and another item besides."""
    columns = [table.text(name) for name in (*places, *picks)]
    marks = _NO_ITEM.intersection(chain(*columns))
    for row in zip(*columns, strict=True) if marks else ():
        if marks.isdisjoint(row):
            continue
        shown, picked = row[: len(places)], row[len(places) :]
        is_answered = any(pick and pick not in _NO_ITEM for pick in picked)
        marks -= {pick for pick in picked if is_answered and pick in shown}
    if table.marks_missing:  # what is left of them is quoted, and so a label
        marks -= set(chain(*columns[: len(places)]))
    for cells in columns if marks else ():
        cells[:] = ["" if cell in marks else cell for cell in cells]


def _check_repeats(table: JudgmentTable, frame: pd.DataFrame) -> None:
    """The same systems can meet again for another sentence, so a repeat shows only where the sets are told apart."""
    texts = frame.filter(regex=r"^text\d+$")
    sets = pd.DataFrame(np.sort(pd.concat([frame[item_columns(frame)], texts], axis=1).to_numpy(), axis=1))
    keys = pd.concat([frame[["participant", "condition", "set", "source"]], sets], axis=1)
    named = frame["participant"] != ""
    if (repeated := keys.duplicated() & named & ((frame["set"] != "") | (frame["source"] != ""))).any():
        raise table.fail(int(repeated.argmax()), "this participant has already answered this set")
    rows, half = pd.util.hash_pandas_object(frame, index=False).tolist(), len(frame) // 2
    periods = [size for size in range(1, half + 1) if not len(rows) % size and rows[size:] == rows[:-size]]
    if named.all() and periods == [half]:
        raise table.fail(
            half,
            "from here on the file repeats itself, so each participant has already answered these sets. "
            "If they are other sets, number them in a column named set",
        )


def read_judgments(table: JudgmentTable) -> pd.DataFrame:
    places = sorted(int(match[1]) for key in table.columns if (match := re.fullmatch(r"item(0|[1-9]\d?)", key)))
    names = [f"item{place}" for place in places]
    _settle_missing_items(table, names, ["best", "worst"])
    table.drop_unanswered(["best", "worst"])
    *shown, best, worst = table.labels(*names, "best", "worst", side_by_side=len(names))
    frame = pd.DataFrame(
        {
            **{name: table.labels(name)[0] for name in ("participant", "set")},
            "comment": table.text("comment"),
            **{f"item{number}": items for number, items in enumerate(shown, 1)},
            **{f"text{number}": table.text(f"text{place}") for number, place in enumerate(places, 1)},
            **{f"human{number}": table.truth(f"human{place}") for number, place in enumerate(places, 1)},
            "difficulty": table.numbers("difficulty", -1e6, 1e6, "a number"),
            "best": best,
            "worst": worst,
            **{name: table.numbers(name, -1e6, 1e6, "a number") for name in ("best_rating", "worst_rating")},
            **table.shared_columns(),
        }
    )
    items = frame[item_columns(frame)]
    for pick in ("best", "worst"):
        if (absent := ~items.eq(frame[pick], axis=0).any(axis=1)).any():
            row = int(absent.argmax())
            advice = ". Give the item's name, not its position" if frame[pick][row].isdecimal() else ""
            raise table.fail(row, f"{pick} is {frame[pick][row]!r}, which is not one of that row's items{advice}")
    # An item that stands twice in a row, as a placeholder may, can be both.
    if (same := (frame["best"] == frame["worst"]) & (items.eq(frame["best"], axis=0).sum(axis=1) < 2)).any():
        raise table.fail(int(same.argmax()), "best and worst are the same item")
    if (positive := frame["worst_rating"] > 0).any():
        raise table.fail(
            int(positive.argmax()), "worst_rating is above 0, but ratings of the worst run from 0 downwards"
        )
    if table.has("participant"):
        _check_repeats(table, frame)
    return frame
