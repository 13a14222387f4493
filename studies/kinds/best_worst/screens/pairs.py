"""Each translation against each other one, and all humans against all machines."""

from functools import partial

import pandas as pd

from translab.engine.phrases import counted
from translab.reports import charts
from translab.reports.inference import Figures
from translab.reports.parts import (
    TOO_EARLY,
    Figure,
    Screen,
    Table,
    estimate_text,
    p_columns,
    p_text,
    sample_size,
)
from translab.studies.data import Data
from translab.studies.kinds.best_worst import statistics
from translab.studies.kinds.best_worst.judgments import showing
from translab.studies.kinds.best_worst.screens.notes import COUNTING, first_of, test_terms, too_small
from translab.studies.kinds.best_worst.statistics import MOST_SYSTEMS, Choices

_MOST_DRAWN = 28


def _figure(frame: pd.DataFrame, rows: list[Figures]) -> Figure:
    drawn = {f"{row['first']} − {row['second']}": row for row in rows[:_MOST_DRAWN]}
    marks = [row | {"key": label, "label": label} for label, row in drawn.items()]
    note = f"With 95% intervals. Right of the dashed line, the first is ahead. {sample_size(frame)}"
    return Figure(
        "Differences in counting score",
        charts.intervals(marks, "First − second", None, 0),
        note + first_of(len(drawn), len(rows), "pairs"),
        {label: partial(showing, frame, row["first"], row["second"]) for label, row in drawn.items()},
    )


def _add_origins(screen: Screen, data: Data, found: Figures) -> None:
    row = {
        "Human": estimate_text(found["human"], 2),
        "Machine": estimate_text(found["machine"], 2),
        "Human − machine": estimate_text(found, 2),
        "p": p_text(found["p"], data.level),
    }
    note = f"The mean counting score of each side, in the sets that hold both. n = {counted(found['n'], 'judgment')}."
    screen.parts.append(Table("All humans against all machines", [row], note))
    if data.level.met_by(found["p"]):
        verdict = "higher" if found["value"] > 0 else "lower"
        screen.finding += f" Together, the human translations score {verdict} than the machine ones."
    elif found["p"] is not None and data.level.final:
        screen.finding += " Together, the human and the machine translations do not differ significantly."


def pairs(data: Data) -> Screen:
    frame = data.judgments
    choices = Choices.of(frame)
    rows = statistics.pairs(choices)
    if not rows:
        return Screen(f"Pairs are compared for 2 to {MOST_SYSTEMS} systems, and there are {len(choices.names):,}.")
    table = [
        {
            "First": row["first"],
            "Second": row["second"],
            "n": f"{row['n']:,}",
            "Wins": f"{row['wins']:,}",
            "Losses": f"{row['losses']:,}",
        }
        | {
            "Score difference": estimate_text(row, 2),
            **p_columns(row, data.level),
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
        lambda row, _: showing(frame, rows[row]["first"], rows[row]["second"]),
        labels=2,
    )
    screen = Screen(finding, [_figure(frame, rows), part], terms | COUNTING | test_terms(data), too_small(choices))
    if found := statistics.humans_against_machines(frame, choices):
        _add_origins(screen, data, found)
    return screen
