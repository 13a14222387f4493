"""Set by set: results, lengths, orders and difficulty."""

from collections import Counter

from translab.engine.words import count_words
from translab.reports import charts
from translab.reports.parts import (
    Figure,
    Grouped,
    Rows,
    Screen,
    Table,
    fixed,
    sample_size,
)
from translab.reports.rounding import exact
from translab.studies.data import Data
from translab.studies.kinds.best_worst import statistics
from translab.studies.kinds.best_worst.judgments import JudgedSets, item_columns
from translab.studies.kinds.best_worst.screens.notes import COUNTING, by_set
from translab.studies.kinds.best_worst.statistics import Choices

_MOST_RATINGS = 11


def sets(data: Data) -> Screen:
    frame = data.judgments
    if (frame["set"] == "").all():
        return Screen("These judgments name no sets.")
    judged, note = by_set(frame)
    results, lengths, orders, leaders = [], [], [], set()
    columns = item_columns(frame)
    for name, part in judged.items():
        table = statistics.counts(Choices.of(part))
        top = max(row["count_score"] for row in table.values())
        leaders.add(frozenset(system for system, row in table.items() if row["count_score"] == top))
        for system, row in table.items():
            picks = {
                "Best": f"{row['best']:,}",
                "Worst": f"{row['worst']:,}",
                "Sum": exact(row["sum"]),
            }
            results.append(
                {
                    "Set": name,
                    "Translation": system,
                    "n": f"{row['appearances']:,}",
                    "Counting score": fixed(row["count_score"], 2),
                    **picks,
                }
            )
        first = part.iloc[0]
        texts = {
            "(source)": first["source"],
            **{first[column]: first[column.replace("item", "text")] for column in columns},
        }
        lengths += [
            {"Set": name, "Text": label, "Words": str(count_words(text)), "Characters": str(len(text.strip()))}
            for label, text in texts.items()
            if text
        ]
        seen = Counter(zip(*(part[column] for column in columns), strict=True))
        orders += [
            {"Set": name, "Order on screen": ", ".join(filter(None, order)), "n": str(count)}
            for order, count in seen.most_common()
        ]

    def table_of(title: str, rows: list[dict[str, str]]) -> Table:
        return Table(
            title, rows, note, lambda row, _: JudgedSets(f"Set {rows[row]['Set']}", judged[rows[row]["Set"]]), 2
        )

    parts: list[Table | Figure] = [
        table_of(title, rows)
        for title, rows in (("Results by set", results), ("Length of the texts", lengths), ("Orders shown", orders))
        if rows
    ]
    always = frozenset.intersection(*leaders)
    finding = (
        f"Every set shown is led by “{'” and “'.join(sorted(always))}”."
        if always
        else f"No translation comes first in all {len(judged)} sets shown."
    )
    return Screen(
        finding,
        parts,
        COUNTING | {"Words": "Punctuation marks are not counted. In scripts without spaces, each character is a word."},
    )


def difficulty(data: Data) -> Screen:
    frame = data.judgments[data.judgments["difficulty"].notna()]
    overall = statistics.difficulty(frame, Choices.of(frame)) if len(frame) else None
    if overall is None:
        return Screen("No judgment here has a rating of difficulty.")
    commonest = sorted(Counter(frame["difficulty"].tolist()).most_common(_MOST_RATINGS))
    counts, values = (
        {exact(value): count for value, count in commonest},
        {exact(value): value for value, _ in commonest},
    )
    parts: list[Table | Figure] = [
        Figure("Ratings of difficulty", charts.tally(counts, "Judgments"), sample_size(frame))
    ]
    judged, note = by_set(frame)
    rows = [
        {"Set": name, "n": f"{len(part):,}", "Mean": fixed(part["difficulty"].mean(), 2)}
        | {Grouped("Times rated", label): f"{(part['difficulty'] == value).sum():,}" for label, value in values.items()}
        for name, part in judged.items()
        if name
    ]
    if rows:
        parts.append(
            Table(
                "Difficulty by set",
                rows,
                note,
                lambda row, _: JudgedSets(f"Set {rows[row]['Set']}", judged[rows[row]["Set"]]),
            )
        )
    interval = (
        "" if overall["low"] is None else f" (95% interval {fixed(overall['low'], 2)} to {fixed(overall['high'], 2)})"
    )
    terms = {"Difficulty": "How hard a choice was. Translab asks for 1 (very easy) to 5 (very hard)."}
    return Screen(
        f"The mean difficulty is {fixed(overall['value'], 2)}{interval}.", parts, terms, rows=Rows("judgment", frame)
    )
