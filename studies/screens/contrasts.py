"""Groups side by side, with the tests of their differences."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from translab.engine.phrases import counted, listed
from translab.reports import charts
from translab.reports.contrasts import THE_REST, Contrast, Measures, contrast
from translab.reports.inference import Figures, Level
from translab.reports.parts import (
    TOO_EARLY,
    Figure,
    Screen,
    Subset,
    Table,
    colours_for,
    estimate_text,
    fixed,
    marks_explained,
    p_columns,
    sample_size,
)
from translab.reports.rounding import rounded
from translab.studies.data import Data
from translab.studies.factors import OTHERS, Factor, Groups

_MOST_IN_PAIRS = 6  # more groups are each compared with the rest
_MOST_ROWS = 300
_FEW_PEOPLE = 15


def in_pairs(factor: Factor, groups: Groups) -> bool:
    return len(groups) <= _MOST_IN_PAIRS and not factor.overlapping


def terms(data: Data) -> dict[str, str]:
    return {
        "Interval and p": (
            "95% intervals and tests are two-way cluster-robust: they allow for the participants and "
            f"{data.kind.analysis().clusters} that answers share, also across groups. {marks_explained(data.level)}"
        ),
        "Holm": (
            "The p-value adjusted for all differences in its table. "
            "It does not allow for having chosen this split after seeing the results."
        ),
    }


def _quoted(group: str) -> str:
    return group if group in (THE_REST, OTHERS) else f"“{group}”"


def _named(label: str) -> str:
    is_noun = label.replace(" ", "").isalpha() and label.count(" ") < 2  # and not a question
    return label[0].lower() + label[1:] if is_noun else f"“{label}”"


def finding(measures: Measures, found: Contrast, level: Level) -> str:
    tested = [row for row in found.differences if row["p_holm"] is not None]
    if not found.differences:
        return f"{measures.title} has a value in fewer than two groups, so there is nothing to compare."
    top = min(tested, key=lambda row: row["p"]) if tested else max(found.differences, key=lambda row: abs(row["value"]))
    higher, lower = (top["first"], top["second"]) if top["value"] >= 0 else (top["second"], top["first"])
    verdict = (
        "with too few answers for a test"
        if not tested
        else "a significant difference"
        if level.met_by(top["p_holm"])
        else "which could be chance"
        if level.final
        else f"but it is {TOO_EARLY} whether that is more than chance"
    )
    size = fixed(abs(top["value"]), measures.digits) + " points" * (measures.scale == 100)
    what = measures.title.removesuffix(" (%)") + (f" ({top['measure']})" if len(measures.by_name) > 1 else "")
    if not rounded(top["value"], measures.digits):
        return f"{what} is the same for {_quoted(higher)} and {_quoted(lower)}."
    sentence = f"{what} is {size} higher for {_quoted(higher)} than for {_quoted(lower)}, {verdict}."
    significant = sum(level.met_by(row["p_holm"]) for row in tested)
    among = f" It is the clearest of {len(tested)} differences" + (
        f"; {significant} are significant." if significant > 1 else "."
    )
    return sentence + among * (len(tested) > 1)


def parts(data: Data, label: str, measures: Measures, groups: Groups, found: Contrast) -> list[Table | Figure]:
    """`label` says what the groups differ in."""
    frame, subset, several = data.judgments, data.kind.analysis().subset, len(measures.by_name) > 1
    estimates, differences = found.estimates[:_MOST_ROWS], found.differences[:_MOST_ROWS]
    size = (
        f"n = {counted(len(found.rows), 'participant')}."
        if measures.of_people
        else sample_size(frame.iloc[found.rows], data.kind.unit)
    )

    def behind(row: Figures) -> Subset:
        rows, of = groups[row["group"]], f", {row['measure']}" * several
        fit = measures.by_name[row["measure"]](rows)
        assert subset and fit
        return subset(f"{label}: {row['group']}{of}", frame.iloc[rows if measures.of_people else fit.rows])

    def of(row: dict[str, str]) -> dict[str, str]:
        return {"Of": row["measure"]} if several else {}

    def note(shown: Sequence[object], everything: Sequence[object]) -> str:
        cut = f" The first {len(shown)} of {len(everything):,} rows are shown; the command's JSON has all."
        return size + cut * (len(shown) < len(everything))

    result: list[Table | Figure] = []
    title = f"{measures.title} by {_named(label)}"
    if estimates and len(measures.by_name) <= len(charts.SHAPES):
        colours = colours_for(measures.by_name) | data.colours
        marks = [
            row
            | {"key": f"{row['measure']}\n{row['group']}", "label": row["group"]}
            | ({"series": row["measure"], "colour": colours[row["measure"]]} if several else {})
            for row in estimates
        ]
        low, high = (bound * measures.scale for bound in measures.bounds)
        chart = charts.intervals(marks, measures.title, (low, high) if high - low < 1e9 else None, measures.reference)
        keys = {mark["key"]: partial(behind, mark) for mark in marks if subset}
        result.append(Figure(title, chart, f"With 95% intervals. {size}", keys))
    if estimates:
        rows = [
            {
                **of(row),
                "Group": row["group"],
                "n": f"{row['n']:,}",
                measures.title: estimate_text(row, measures.digits),
            }
            for row in estimates
        ]
        clicked = (lambda row, _: behind(estimates[row])) if subset else None
        result.append(Table(f"{title}: the groups", rows, note(rows, found.estimates), clicked, labels=1 + several))
    if differences:
        rows = [
            {**of(row), "First": row["first"], "Second": row["second"], "n": f"{row['n']:,}"}
            | {"First − second": estimate_text(row, measures.digits), **p_columns(row, data.level)}
            for row in differences
        ]
        result.append(Table(f"{title}: the differences", rows, note(rows, found.differences), labels=2 + several))
    return result


def compared(data: Data, factor: Factor, groups: Groups, families: Sequence[Measures]) -> Screen:
    """The first family gives the finding."""
    screen = Screen("There is nothing here to compare the groups on.", terms=terms(data))
    for index, measures in enumerate(families):
        found = contrast(measures, groups, in_pairs(factor, groups))
        screen.parts += parts(data, factor.label, measures, groups, found)
        screen.finding = (
            screen.finding if index else f"By {_named(factor.label)}: {finding(measures, found, data.level)}"
        )
    people = data.judgments["participant"].factorize()[0]
    if few := [name for name, rows in groups.items() if np.count_nonzero(np.bincount(people[rows])) < _FEW_PEOPLE]:
        screen.cautions.append(f"With fewer than {_FEW_PEOPLE} participants, tests are rough for: {listed(few, 5)}.")
    if outside := len(people) - np.count_nonzero(np.bincount(np.concatenate(list(groups.values())))):
        screen.cautions.append(f"In no group, for want of a value: {counted(int(outside), 'judgment')}.")
    if factor.overlapping:
        screen.cautions.append("People could choose several answers, so the groups overlap.")
    return screen
