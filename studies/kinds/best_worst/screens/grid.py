"""Every participant's picks and ratings, as the paper's Table 4 has them."""

import pandas as pd

from translab.engine.phrases import counted
from translab.reports.parts import (
    Grouped,
    Screen,
    Styled,
    Subset,
    Table,
    natural_order,
)
from translab.reports.rounding import MINUS, exact
from translab.studies.data import Data
from translab.studies.kinds.best_worst import statistics
from translab.studies.kinds.best_worst.judgments import JudgedSets, item_columns
from translab.studies.kinds.best_worst.screens.notes import by_set, first_of
from translab.studies.kinds.best_worst.statistics import Choices

_MOST_PEOPLE = 40


def _cell(pick: str, rating: float) -> Styled:
    """The sign tells the pick, also where the rating is 0 or the page is grey."""
    sign = "+" if pick == "best" else MINUS
    text = sign if pd.isna(rating) else exact(rating) if rating < 0 else sign + exact(rating)
    return Styled(text, "neutral" if rating == 0 else "good" if pick == "best" else "bad")


def _systems(part: pd.DataFrame) -> list[str]:
    """In their order on screen, if everyone saw the same."""
    shown = part[item_columns(part)].drop_duplicates().to_numpy()
    return [name for name in (dict.fromkeys(shown[0]) if len(shown) == 1 else sorted(set(shown.ravel()))) if name]


def grid(data: Data) -> Screen:
    frame = data.judgments
    if (frame["participant"] == "").all() or (frame["set"] == "").all():
        return Screen("The grid needs judgments that name their participant and set.")
    judged, note = by_set(frame)
    everyone = natural_order(person for part in judged.values() for person in part["participant"].unique())
    rows: dict[str, dict[str, str]] = {person: {"Participant": person} for person in everyone[:_MOST_PEOPLE]}
    totals: dict[str, dict[str, str]] = {name: {"Participant": name.capitalize()} for name in ("sum", "best", "worst")}
    set_of, unanimous = dict[str, str](), []
    for name, part in judged.items():
        own, counts = part[part["participant"].isin(list(rows))], statistics.counts(Choices.of(part))
        cells = {
            (person, system): _cell(pick, rating)
            for pick in ("best", "worst")
            for person, system, rating in zip(own["participant"], own[pick], own[f"{pick}_rating"], strict=True)
        }
        unanimous += [part["best"].nunique() == 1] if len(part) > 1 else []
        for system in _systems(part):
            set_of[column := Grouped(f"Set {name}", system)] = name
            for person, row in rows.items():
                row[column] = cells.get((person, system), "")
            for figure, row in totals.items():
                row[column] = exact(counts[system][figure])
    if frame[["best_rating", "worst_rating"]].isna().all(axis=None):
        del totals["sum"]
    people = list(rows)

    def behind(index: int, column: str) -> Subset:
        part, labels = (judged[set_of[column]], [f"Set {set_of[column]}"]) if column in set_of else (frame, [])
        if index < len(people):
            part, labels = part[part["participant"] == people[index]], [*labels, people[index]]
        return JudgedSets(", ".join(labels) or "All sets", part)

    note = (
        "As Table 4 of Hiebl and Gromann (2024). + marks the best pick and − the worst, each with its rating; "
        f"a rating of 0 is grey. {note}{first_of(len(people), len(everyone), 'participants')}"
    ) + " The totals cover everyone." * (len(people) < len(everyone))
    table = Table(
        "Participant by translation",
        [*rows.values(), *totals.values()],
        note,
        behind,
        totals=len(totals),
        sortable=False,
    )
    finding = (
        f"Everyone picked the same best translation in {sum(unanimous)} of {counted(len(unanimous), 'shared set')}."
    )
    return Screen(finding if unanimous else "No set has been judged by two people yet.", [table])
