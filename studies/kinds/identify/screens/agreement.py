"""Whether members of a group choose the same translation."""

from functools import partial

from translab.engine.phrases import counted
from translab.reports import charts
from translab.reports.parts import (
    Figure,
    Rows,
    Screen,
    Subset,
    Table,
    fixed,
)
from translab.studies.data import Data
from translab.studies.kinds.identify import statistics
from translab.studies.kinds.identify.judgments import JudgedPairs

_MOST_GROUPS = 60


def agreement(data: Data) -> Screen:
    frame = data.judgments
    rows = statistics.agreement(frame)
    if not rows:
        return Screen("Agreement needs an item that two people of one group have both answered.")
    pooled, r = rows[-1], statistics.agreement_correlation(rows)
    alpha = (
        "alpha is undefined, because everyone chose alike"
        if pooled["alpha"] is None
        else f"Krippendorff's alpha is {fixed(pooled['alpha'], 2)}"
    )

    shared = frame[frame.duplicated(statistics.SAME_ITEM, keep=False)]
    groups = len(rows) - 1
    rows = [*rows[:-1][:_MOST_GROUPS], pooled]

    def behind(index: int, _: str = "") -> Subset:
        group = rows[index]["group"]
        return (
            JudgedPairs("All shared entries", shared)
            if rows[index] is pooled
            else JudgedPairs(f"Group {group}", shared[shared["group"] == group])
        )

    table = [
        {
            "Group": row["group"],
            "Items": f"{row['items']:,}",
            "n": f"{row['n']:,}",
            "Pairwise (%)": fixed(row["pairwise"]),
            "Alpha": "no variation" if row["alpha"] is None else fixed(row["alpha"], 2),
        }
        for row in rows
    ]
    note = f"n = {counted(pooled['n'], 'judgment')} of {counted(pooled['items'], 'shared item')}."
    note += f" The first {_MOST_GROUPS} of {groups:,} groups are shown, and “all” covers every one." * (
        groups > _MOST_GROUPS
    )
    marks = [
        {"key": row["group"], "label": row["group"], "value": row["pairwise"], "n": row["n"], "pooled": row is pooled}
        for row in rows
    ]
    chart = charts.columns(marks, "Group", "Agreeing pairs (%)", reference=50)
    keys = {mark["key"]: partial(behind, index) for index, mark in enumerate(marks)}
    correlation = "" if r is None else f" Over the groups, the two figures correlate at r = {fixed(r, 3)}."
    terms = {
        "Pairwise": (
            "Of all pairs of people who answered the same item, the share that chose the same translation. "
            "Guessing gives about 50%."
        ),
        "Alpha": (
            "Krippendorff's alpha: 1 is full agreement and 0 what chance would give. "
            "It is undefined when all answers are alike."
        ),
    }
    parts: list[Table | Figure] = [
        Figure("Agreement by group", chart, f"The dashed line is what guessing gives. {note}", keys),
        Table("Agreement on shared entries", table, note + correlation, behind, totals=groups > 0),
    ]
    finding = f"Two people chose the same translation {fixed(pooled['pairwise'], 0)}% of the time; {alpha}."
    return Screen(finding, parts, terms, rows=Rows("judgment", shared))
