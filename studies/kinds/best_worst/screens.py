"""The screens of a best-worst study."""

from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

import pandas as pd

from translab.engine.phrases import counted
from translab.engine.words import count_words
from translab.reports import charts
from translab.reports.parts import (
    ABSENT,
    NO_ANSWERS,
    TOO_EARLY,
    Figure,
    Screen,
    Subset,
    Table,
    estimate_text,
    fixed,
    marks_explained,
    natural_order,
    p_text,
    sample_size,
    with_interval,
)
from translab.studies.data import Data
from translab.studies.kinds.best_worst import statistics
from translab.studies.kinds.best_worst.judgments import JudgedSets, item_columns
from translab.studies.kinds.best_worst.statistics import MOST_SYSTEMS, Choices

_FEW = 10
_MOST_ROWS = 300  # of a table that grows with the study; the export has everything
_COUNTING = {"Counting score": "Times picked as best, minus times picked as worst, over times shown: from −1 to 1."}


def _test_terms(data: Data) -> dict[str, str]:
    return {
        "Interval and p": (
            "95% intervals and tests are cluster-robust over participants and sets; Holm adjusts for all rows. "
            f"{marks_explained(data.level)}"
        )
    }


def _with_answers(build: Callable[[Data, pd.DataFrame], Screen]) -> Callable[[Data], Screen]:
    @wraps(build)
    def screen(data: Data) -> Screen:
        return build(data, data.judgments) if len(data.judgments) else Screen(NO_ANSWERS)

    return screen


def _showing(frame: pd.DataFrame, *systems: str) -> Subset:
    shown = frame[item_columns(frame)]
    return JudgedSets(
        f"Sets with {' and '.join(systems)}",
        frame[pd.concat([shown.eq(system).any(axis=1) for system in systems], axis=1).all(axis=1)],
    )


def _too_small(choices: Choices) -> list[str]:
    people, sets = choices.participants.max() + 1, choices.sets.max() + 1
    if min(people, sets) >= _FEW:
        return []
    return [
        (
            f"With {counted(int(sets), 'set')} and {counted(people, 'participant')}, "
            f"this study is too small for reliable intervals and tests; they need about {_FEW} of each."
        )
    ]


def _first_of(shown: int, total: int, noun: str) -> str:
    return f" The first {shown:,} of {total:,} {noun} are shown; the export has all." if shown < total else ""


def _scores_finding(table: dict[str, dict[str, Any]], final: bool) -> str:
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


@_with_answers
def scores(data: Data, frame: pd.DataFrame) -> Screen:
    choices = Choices.of(frame)
    table = statistics.scores(choices)
    names, cautions = list(table)[:MOST_SYSTEMS], _too_small(choices)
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
            "system": name,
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
            "Best": str(row["best"]),
            "Worst": str(row["worst"]),
            "Shown": str(row["appearances"]),
            "Sum": ABSENT if row["sum"] is None else f"{row['sum']:.10g}",
            "Mean": fixed(row["mean"], 2),
        }
        for name, row in list(table.items())[:MOST_SYSTEMS]
    ]

    def behind(index: int, column: str = "") -> Subset:
        name = names[index]
        return (
            JudgedSets(f"{name} as {column.lower()}", frame[frame[column.lower()] == name])
            if column in ("Best", "Worst")
            else _showing(frame, name)
        )

    note = sample_size(frame) + (
        f" Only the top {len(names)} of {len(table):,} are shown; `translab analyze` gives all."
        if len(table) > len(names)
        else ""
    )
    parts: list[Table | Figure] = [
        Figure("Counting scores", charts.intervals(marks, data.colours, "Counting score", (-1, 1), 0), note, behind),
        Table("Scores, picks and ratings", rows, note, behind),
    ]
    terms = {
        "Utility": (
            "Strength in a max-diff logit model, which allows for the company that each translation was shown in."
        ),
        "Sum and mean": (
            "The paper's figures: all ratings that a translation got when picked, and that sum over the times picked."
        ),
    }
    return Screen(_scores_finding(table, data.level.final), parts, _COUNTING | terms | _test_terms(data), cautions)


@_with_answers
def pairs(data: Data, frame: pd.DataFrame) -> Screen:
    choices = Choices.of(frame)
    rows = statistics.pairs(choices)
    if not rows:
        return Screen(f"Pairs are compared for 2 to {MOST_SYSTEMS} systems, and there are {len(choices.names):,}.")
    table = [
        {
            "First": row["first"],
            "Second": row["second"],
            "n": str(row["n"]),
            "Wins": str(row["wins"]),
            "Losses": str(row["losses"]),
        }
        | {
            "Score difference": estimate_text(row, 2),
            "p": p_text(row["p"], data.level),
            "Holm": p_text(row["p_holm"], data.level),
        }
        for row in rows
    ]
    tested = [row["p_holm"] for row in rows if row["p_holm"] is not None]
    differing = sum(map(data.level.met_by, tested))
    finding = f"The difference is significant for {differing} of {counted(len(rows), 'pair')} of translations."
    if not tested:
        finding = "A test needs at least two participants and two sets."
    elif not data.level.final and not differing:
        finding = f"It is {TOO_EARLY} whether any of the {counted(len(rows), 'pair')} of translations differ."
    elif not data.level.final and differing < len(rows):
        finding += f" For the others it is {TOO_EARLY}."
    terms = {
        "Wins": (
            "How often the first stood above the second: the best beats all others in its set, "
            "and the worst loses to all."
        )
    }
    part = Table(
        "Pairwise wins",
        table,
        sample_size(frame),
        lambda row, _: _showing(frame, rows[row]["first"], rows[row]["second"]),
    )
    return Screen(finding, [part], terms | _COUNTING | _test_terms(data), _too_small(choices))


def _by_set(frame: pd.DataFrame, most: int) -> tuple[dict[str, pd.DataFrame], str]:
    members = frame.groupby("set").indices
    names = natural_order(map(str, members))
    return {name: frame.iloc[members[name]] for name in names[:most]}, sample_size(frame) + _first_of(
        most, len(names), "sets"
    )


@_with_answers
def sets(data: Data, frame: pd.DataFrame) -> Screen:
    if (frame["set"] == "").all():
        return Screen("These judgments name no sets.")
    by_set, note = _by_set(frame, _MOST_ROWS // 6)
    results, lengths, orders, leaders = [], [], [], set()
    columns = item_columns(frame)
    for name, part in by_set.items():
        table = statistics.counts(Choices.of(part))
        top = max(row["count_score"] for row in table.values())
        leaders.add(frozenset(system for system, row in table.items() if row["count_score"] == top))
        for system, row in table.items():
            picks = {
                "Best": str(row["best"]),
                "Worst": str(row["worst"]),
                "Sum": ABSENT if row["sum"] is None else f"{row['sum']:.10g}",
            }
            results.append(
                {
                    "Set": name,
                    "Translation": system,
                    "n": str(row["appearances"]),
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
        return Table(title, rows, note, lambda row, _: JudgedSets(f"Set {rows[row]['Set']}", by_set[rows[row]["Set"]]))

    parts: list[Table | Figure] = [
        table_of(title, rows)
        for title, rows in (("Results by set", results), ("Length of the texts", lengths), ("Orders shown", orders))
        if rows
    ]
    always = frozenset.intersection(*leaders)
    finding = (
        f"Every set shown is led by “{'” and “'.join(sorted(always))}”."
        if always
        else f"No translation comes first in all {len(by_set)} sets shown."
    )
    return Screen(
        finding,
        parts,
        _COUNTING
        | {"Words": "Punctuation marks are not counted. In scripts without spaces, each character is a word."},
    )


@_with_answers
def grid(data: Data, frame: pd.DataFrame) -> Screen:
    if (frame["participant"] == "").all() or (frame["set"] == "").all():
        return Screen("The grid needs judgments that name their participant and set.")
    everyone = natural_order(frame["participant"])
    people = everyone[:40]
    by_set, note = _by_set(frame[frame["participant"].isin(people)], _MOST_ROWS // 6)
    rows, unanimous = [], []
    for name, part in by_set.items():
        cells = {
            (answer[pick], answer["participant"]): pick
            if pd.isna(answer[f"{pick}_rating"])
            else f"{pick} {answer[f'{pick}_rating']:g}"
            for answer in part.to_dict("records")
            for pick in ("best", "worst")
        }
        unanimous += [part["best"].nunique() == 1] if len(part) > 1 else []
        for system in sorted(set(part[item_columns(part)].to_numpy().ravel()) - {""}):
            rows.append(
                {"Set": name, "Translation": system, **{person: cells.get((system, person), "") for person in people}}
            )

    def behind(row: int, column: str) -> Subset:
        name = rows[row]["Set"]
        part = by_set[name]
        return (
            JudgedSets(f"Set {name}, {column}", part[part["participant"] == column])
            if column in people
            else JudgedSets(f"Set {name}", part)
        )

    table = Table(
        "Participant by translation", rows, note + _first_of(len(people), len(everyone), "participants"), behind
    )
    terms = {"Cells": "Each participant's pick and rating. A rating of 0 is still a pick; an empty cell is none."}
    finding = (
        f"Everyone picked the same best translation in {sum(unanimous)} of {counted(len(unanimous), 'shared set')}."
    )
    return Screen(finding if unanimous else "No set has been judged by two people yet.", [table], terms)


@_with_answers
def reliability(data: Data, frame: pd.DataFrame) -> Screen:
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
            "n": str(row["n"]),
            "Share (%)": estimate_text(row),
            "Even share": fixed(row["even"]),
            "p": p_text(row["p"], data.level),
            "Holm": p_text(row["p_holm"], data.level),
        }
        for row in positions
    ]

    def behind(index: int, _: str) -> Subset:
        pick, position = positions[index]["pick"], positions[index]["position"]
        return JudgedSets(f"Position {position} as {pick}", frame[frame[pick] == frame[f"item{position}"]])

    cautions = _too_small(choices)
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
        [Table("Position bias", table, sample_size(frame), behind)],
        terms | _test_terms(data),
        cautions,
    )


@_with_answers
def comments(data: Data, frame: pd.DataFrame) -> Screen:
    commented = frame[frame["comment"].str.strip() != ""]
    if commented.empty:
        return Screen("Nobody has written a comment yet.")
    rows = []
    for answer in commented.head(_MOST_ROWS).to_dict("records"):
        texts = {answer[column]: answer[column.replace("item", "text")] for column in item_columns(frame)}
        picks = {pick.title(): f"{answer[pick]}\n{texts[answer[pick]]}".strip() for pick in ("best", "worst")}
        rows.append(
            {
                "Comment": f"{answer['comment']}\n({answer['participant']}, set {answer['set']})",
                "Source": answer["source"],
                **picks,
            }
        )
    note = f"n = {counted(len(commented), 'comment')}.{_first_of(len(rows), len(commented), 'comments')}"
    return Screen(
        f"{len(commented):,} of {counted(len(frame), 'judgment')} came with a comment.",
        [Table("Comments", rows, note, prose=True)],
    )
