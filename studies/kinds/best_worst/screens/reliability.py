"""Whether other people would give the same scores, and whether a place on the screen draws picks."""

from functools import partial

from translab.reports import charts
from translab.reports.parts import (
    PALETTE,
    Figure,
    Screen,
    Subset,
    Table,
    estimate_text,
    fixed,
    p_columns,
    sample_size,
)
from translab.studies.data import Data
from translab.studies.kinds.best_worst import statistics
from translab.studies.kinds.best_worst.judgments import JudgedSets
from translab.studies.kinds.best_worst.screens.notes import test_terms, too_small
from translab.studies.kinds.best_worst.statistics import Choices


def reliability(data: Data) -> Screen:
    frame = data.judgments
    choices = Choices.of(frame)
    r, positions = statistics.split_half(choices), statistics.position_bias(choices)
    finding = (
        "Split-half reliability needs two participants and scores that vary."
        if r is None
        else f"Two random halves of the participants give scores that correlate at r = {fixed(r, 2)}."
    )
    table = [
        {
            "Pick": row["pick"],
            "Position": str(row["position"]),
            "n": f"{row['n']:,}",
            "Share (%)": estimate_text(row),
            "Even share": fixed(row["even"]),
            **p_columns(row, data.level),
        }
        for row in positions
    ]

    def behind(index: int, _: str = "") -> Subset:
        pick, position = positions[index]["pick"], positions[index]["position"]
        return JudgedSets(f"Position {position} as {pick}", frame[frame[pick] == frame[f"item{position}"]])

    marks = [
        row
        | {"key": f"{row['pick']} {row['position']}", "label": f"Position {row['position']}", "series": row["pick"]}
        | {"colour": PALETTE[0] if row["pick"] == "best" else PALETTE[5]}
        for row in positions
    ]
    evens = {round(row["even"], 6) for row in positions}
    even = evens.pop() if len(evens) == 1 else None
    figure = Figure(
        "Picks by position on the screen",
        charts.intervals(marks, "Share of picks (%)", (0, 100), even),
        f"With 95% intervals{'; the dashed line is an even share' * bool(even)}. {sample_size(frame)}",
        {mark["key"]: partial(behind, index) for index, mark in enumerate(marks)},
    )
    cautions = too_small(choices)
    if (frame["set"] != "").any() and frame.groupby("set")["item1"].nunique().max() == 1:
        cautions.append(
            "Everyone saw each set in one order, so a position's share also reflects which translation stood there."
        )
    terms = {
        "Split-half": (
            "Pearson's r between the counting scores of two random halves of the participants, "
            "averaged over 100 seeded splits."
        ),
        "Position bias": "Whether a place on the screen is picked more often than an even share.",
    }
    return Screen(
        finding,
        [figure, Table("Position bias", table, sample_size(frame), behind, labels=2)],
        terms | test_terms(data),
        cautions,
    )
