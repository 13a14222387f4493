"""Each translation's scores, and the paper's summary table."""

from functools import partial

import pandas as pd

from translab.engine.phrases import counted
from translab.reports import charts
from translab.reports.inference import Figures
from translab.reports.parts import (
    Figure,
    Grouped,
    Screen,
    Subset,
    Table,
    colour_of,
    fixed,
    sample_size,
    with_interval,
)
from translab.reports.rounding import exact
from translab.studies.data import Data
from translab.studies.kinds.best_worst import statistics
from translab.studies.kinds.best_worst.judgments import JudgedSets, showing
from translab.studies.kinds.best_worst.screens.notes import COUNTING, by_set, test_terms, too_small
from translab.studies.kinds.best_worst.statistics import MOST_SYSTEMS, Choices

_MOST_SETS_LEFT_OUT = 10


def _papers_table(frame: pd.DataFrame, table: dict[str, Figures], note: str) -> Table:
    def share(count: int, row: Figures) -> str:
        return f"{count:,} ({fixed(100 * count / row['appearances'], 0)}%)"

    figures: dict[str, list[str]] = {}
    if next(iter(table.values()))["sum"] is not None:
        figures["Sum rating"] = [exact(row["sum"]) for row in table.values()]
        figures["Average rating"] = [fixed(row["mean"], 2) for row in table.values()]
        if 1 < frame["set"].nunique() <= _MOST_SETS_LEFT_OUT:
            for name, part in by_set(frame)[0].items():
                own = statistics.counts(Choices.of(part))
                without = [row["sum"] - (own.get(system, {}).get("sum") or 0) for system, row in table.items()]
                figures[f"Sum rating without set {name}"] = list(map(exact, without))
    for pick in ("best", "worst"):
        figures[f"Times selected {pick}"] = [share(row[pick], row) for row in table.values()]
    figures["Total selected"] = [f"{row['best'] + row['worst']:,}" for row in table.values()]
    columns = [Grouped("Translation", name) for name in table]
    rows = [{"Figure": label, **dict(zip(columns, cells, strict=True))} for label, cells in figures.items()]
    note = f"As Table 3 of Hiebl and Gromann (2024). Percentages are of the times that a translation was shown. {note}"
    return Table("Average, summed and total ratings", rows, note, sortable=False)


def _scores_finding(table: dict[str, Figures], final: bool) -> str:
    top = max(row["count_score"] for row in table.values())
    leaders = [name for name, row in table.items() if row["count_score"] == top]
    if len(leaders) > 1:
        return (
            f"{' and '.join(leaders) if len(leaders) < 4 else counted(len(leaders), 'translation')} share the highest "
            f"counting score, {fixed(top, 2)}."
        )
    row = table[leaders[0]]
    interval = (
        ""
        if row["count_low"] is None
        else f" (95% interval {fixed(row['count_low'], 2)} to {fixed(row['count_high'], 2)})"
    )
    return (
        f"The highest counting score{'' if final else ' so far'} is that of “{leaders[0]}”: {fixed(top, 2)}{interval}."
    )


def scores(data: Data) -> Screen:
    frame = data.judgments
    choices = Choices.of(frame)
    table = statistics.scores(choices)
    names, cautions = list(table)[:MOST_SYSTEMS], too_small(choices)
    for figure in ("sum", "mean"):
        rated = [name for name in names if table[name][figure] is not None]
        if any(
            table[a]["count_score"] > table[b]["count_score"] and table[a][figure] < table[b][figure]
            for a in rated
            for b in rated
        ):
            cautions.append(
                f"The {figure} of ratings ranks them otherwise: "
                f"{', '.join(sorted(rated, key=lambda name: -table[name][figure]))}."
            )
    marks = [
        {
            "key": name,
            "label": name,
            "colour": colour_of(data.colours, name),
            "value": table[name]["count_score"],
            "low": table[name]["count_low"],
            "high": table[name]["count_high"],
            "n": table[name]["appearances"],
        }
        for name in names
    ]
    rows = [
        {
            "Translation": name,
            "Counting score": with_interval(row["count_score"], row["count_low"], row["count_high"], 2),
            "Utility": with_interval(row["utility"], row["utility_low"], row["utility_high"], 2),
            "Best": f"{row['best']:,}",
            "Worst": f"{row['worst']:,}",
            "Shown": f"{row['appearances']:,}",
            "Sum": exact(row["sum"]),
            "Mean": fixed(row["mean"], 2),
        }
        for name, row in list(table.items())[:MOST_SYSTEMS]
    ]

    def behind(index: int, column: str = "") -> Subset:
        name = names[index]
        return (
            JudgedSets(f"{name} as {column.lower()}", frame[frame[column.lower()] == name])
            if column in ("Best", "Worst")
            else showing(frame, name)
        )

    note = sample_size(frame) + (
        f" Only the top {len(names)} of {len(table):,} are shown; `translab analyze` gives all."
        if len(table) > len(names)
        else ""
    )
    parts: list[Table | Figure] = [
        Figure(
            "Counting scores",
            charts.intervals(marks, "Counting score", (-1, 1), 0),
            f"With 95% intervals. {note}",
            {name: partial(showing, frame, name) for name in names},
        ),
        Table("Scores, picks and ratings", rows, note, behind),
        _papers_table(frame, {name: table[name] for name in names}, note),
    ]
    terms = {
        "Utility": (
            "Strength in a max-diff logit model, which allows for the company that each translation was shown in."
        ),
        "Sum and mean": (
            "The paper's figures: all ratings that a translation got when picked, and that sum over the times picked."
        ),
    }
    return Screen(_scores_finding(table, data.level.final), parts, COUNTING | terms | test_terms(data), cautions)
