"""Is one way of working faster than another?"""

from functools import partial

import numpy as np

from translab.engine.phrases import counted
from translab.reports import charts as shared_charts
from translab.reports.inference import Figures, Level
from translab.reports.parts import (
    ABSENT,
    TOO_EARLY,
    Figure,
    Screen,
    Subset,
    Table,
    estimate_text,
    fixed,
    marks_explained,
    p_columns,
)
from translab.studies.data import Data
from translab.studies.kinds.translate import charts, statistics
from translab.studies.kinds.translate.judgments import Sentences
from translab.studies.kinds.translate.screens.shared import MODE_TERMS, doing, each, of_mode, size
from translab.studies.kinds.translate.spec import MODES

NO_TIMES = "No sentence has a whole log yet, so there are no times to show."

_MOST_PEOPLE_DRAWN = 60
_ACTIVE_TIME = "While the sentence is open and the tab visible, over all visits. A gap counts as 5 minutes at most."


def _verdict(row: Figures, level: Level) -> str:
    change = f"{fixed(100 * abs(row['value'] - 1), 0)}% {'less' if row['value'] < 1 else 'more'}"
    is_significant = level.met_by(row["p_holm"])
    verdict = "significant" if is_significant else "could be chance" if level.final else TOO_EARLY
    return f"{doing(row['mode'])} took {change} time ({verdict})"


def speed(data: Data) -> Screen:
    frame = statistics.timed(data.judgments)
    if frame.empty:
        return Screen(NO_TIMES)
    speeds, pairs = statistics.speeds(frame), statistics.ratios(frame)
    first = next(iter(speeds))
    leading = [row for row in pairs if row["against"] == first and row["value"] is not None]
    screen = Screen(
        f"Compared with {doing(first)}, {'; '.join(_verdict(row, data.level) for row in leading)}."
        if leading
        else f"Seconds per source word so far: {each(speeds, lambda value: fixed(value, 2))}. "
        "The modes can be compared once a text has been translated in different ones.",
        terms=MODE_TERMS
        | {
            "Active time": _ACTIVE_TIME,
            "Ratio": "One mode's geometric mean seconds per source word over another's. Below 1 it is the faster.",
            "Interval and p": (
                "They set each person's pace and each text's difficulty aside, and allow that a mode suits some people "
                f"and texts more than others. {marks_explained(data.level)}"
            ),
            "Holm": "The p-value adjusted for all pairs of modes. Verdicts rest on it.",
        },
    )
    if leading and not data.level.final:
        screen.cautions.append(
            "Until all places are finished, a verdict needs much stronger evidence than an interval that excludes 1."
        )
    if frame["participant"].nunique() < 2:
        screen.cautions.append("Intervals need at least two participants.")
    if untimed := len(data.judgments) - len(frame):
        screen.cautions.append(f"Left out for an incomplete log: {counted(untimed, 'sentence')}.")
    if leading:
        title = f"Time relative to {doing(first)}"
        marks = [
            {**row, "key": row["mode"], "label": MODES[row["mode"]], "colour": charts.COLOURS[row["mode"]]}
            | {"n": speeds[row["mode"]]["n"]}
            for row in leading
        ]
        behind = {row["mode"]: partial(of_mode, frame, row["mode"]) for row in leading}
        note = f"With 95% intervals. Left of the line is faster. {size(frame)}"
        screen.parts.append(Figure(title, shared_charts.intervals(marks, title, None, 1), note, behind))
    rows = [
        {"Mode": MODES[mode], "n": f"{row['n']:,}", "Seconds per word": estimate_text(row, 2)}
        | {"Words an hour": f"{row['words_per_hour']:,.0f}"}
        for mode, row in speeds.items()
    ]
    note = f"Geometric means. These intervals include how much people differ, so compare by the ratios. {size(frame)}"
    screen.parts.append(Table("Speed by mode", rows, note, lambda row, _: of_mode(frame, list(speeds)[row])))
    if leading:
        rows = [
            {"Mode": MODES[row["mode"]], "Against": MODES[row["against"]], "Ratio": estimate_text(row, 2)}
            | p_columns(row, data.level)
            for row in pairs
        ]
        screen.parts.append(Table("Time of each mode against each other", rows, size(frame), labels=2))
    return screen


def people(data: Data) -> Screen:
    frame = statistics.timed(data.judgments)
    if frame.empty:
        return Screen(NO_TIMES)
    table = statistics.by_person(frame)
    sizes = frame.groupby(["participant", "mode"]).size().to_dict()
    modes, whole = list(table.columns), table.dropna()

    def behind(person: str, mode: str | None) -> Subset:
        own = frame[frame["participant"] == person]
        return (
            Sentences(f"{person}, {MODES[mode].lower()}", own[own["mode"] == mode]) if mode else Sentences(person, own)
        )

    marks: list[Figures] = [
        {"key": f"{person} {mode}", "person": person, "mode": mode, "label": MODES[str(mode)], "value": value}
        | {"n": int(sizes[person, mode])}
        for person, row in table.head(_MOST_PEOPLE_DRAWN).to_dict("index").items()
        for mode, value in row.items()
        if not np.isnan(value)
    ]
    rows = [
        {"Participant": str(person)}
        | {MODES[mode]: ABSENT if np.isnan(row[mode]) else fixed(row[mode], 2) for mode in modes}
        for person, row in table.to_dict("index").items()
    ]
    finding = "Nobody has worked in every mode yet."
    if len(whole) and len(modes) > 1:
        fastest, paces = whole.idxmin(axis=1).value_counts(), whole.apply(np.log).mean(axis=1)
        counts = ", ".join(f"{doing(str(mode))} for {count:,}" for mode, count in fastest.items())
        finding = f"Of {counted(len(whole), 'participant')} who worked in every mode, the fastest was {counts}."
        spread = f" The slowest person took {fixed(np.exp(paces.max() - paces.min()))} times as long as the fastest."
        finding += spread * (len(whole) > 1)
    note = f"Geometric means. A person had other texts in each mode, which may differ in difficulty. {size(frame)}"
    cut = f" The first {_MOST_PEOPLE_DRAWN} people are drawn." * (len(table) > _MOST_PEOPLE_DRAWN)
    keys = {mark["key"]: partial(behind, mark["person"], mark["mode"]) for mark in marks}
    by_label = {MODES[mode]: mode for mode in modes}
    parts: list[Table | Figure] = [
        Figure("Each person's speed", charts.people(marks, modes), note + cut, keys),
        Table(
            "Seconds per source word", rows, note, lambda row, column: behind(table.index[row], by_label.get(column))
        ),
    ]
    return Screen(finding, parts, MODE_TERMS | {"Active time": _ACTIVE_TIME})
