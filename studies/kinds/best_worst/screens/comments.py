"""What participants wrote about a set."""

from collections.abc import Mapping
from typing import Any

from translab.engine.phrases import counted
from translab.reports.parts import (
    Rows,
    Screen,
    Table,
)
from translab.studies.data import Data
from translab.studies.kinds.best_worst.judgments import item_columns
from translab.studies.kinds.best_worst.screens.notes import MOST_ROWS, first_of


def _on_screen(answer: Mapping[Any, Any], columns: list[str]) -> str:
    """Participants knew the translations only by their numbers."""
    lines = []
    for number, column in enumerate(columns, 1):
        if name := answer[column]:
            picks = "".join(f", {pick}" for pick in ("best", "worst") if answer[pick] == name)
            text = answer[column.replace("item", "text")]
            lines.append(f"Translation {number} = {name}{picks}" + (text and f": {text}"))
    return "\n".join(lines)


def comments(data: Data) -> Screen:
    frame = data.judgments
    commented = frame[frame["comment"].str.strip() != ""]
    if commented.empty:
        return Screen("No judgment here came with a comment.")
    rows = [
        {"Participant": answer["participant"], "Set": answer["set"], "Comment": answer["comment"].strip()}
        | {"What was on the screen": f"{answer['source']}\n{_on_screen(answer, item_columns(frame))}".strip()}
        for answer in commented.head(MOST_ROWS).to_dict("records")
    ]
    note = f"n = {counted(len(commented), 'comment')}.{first_of(len(rows), len(commented), 'comments')}"
    return Screen(
        f"{len(commented):,} of {counted(len(frame), 'judgment')} came with a comment.",
        [Table("Comments", rows, note, labels=2)],
        rows=Rows("judgment", commented),
    )
