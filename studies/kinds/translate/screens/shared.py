"""What the screens draw alike."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import pandas as pd

from translab.reports import charts
from translab.reports.inference import Figures
from translab.reports.parts import Figure, Subset, Table, estimate_text, sample_size
from translab.studies.kinds.translate import statistics
from translab.studies.kinds.translate.charts import COLOURS
from translab.studies.kinds.translate.judgments import Sentences
from translab.studies.kinds.translate.spec import MODES
from translab.studies.kinds.translate.statistics import RATES

MODE_TERMS = {
    MODES["scratch"]: "An empty box (scratch).",
    MODES["post-edit"]: "A machine translation to edit freely (post-edit).",
    MODES["prefix"]: "The model completes whatever has been typed (prefix).",
    MODES["segment"]: "The person keeps the right words and corrects one, and the model rewrites the rest (segment).",
}


def doing(mode: str) -> str:
    """Its name within a sentence."""
    return "translating from scratch" if mode == "scratch" else MODES[mode].lower()


def size(frame: pd.DataFrame) -> str:
    return sample_size(frame, "sentence")


def of_mode(frame: pd.DataFrame, mode: str) -> Subset:
    return Sentences(MODES[mode], frame[frame["mode"] == mode])


def by_mode_figure(
    frame: pd.DataFrame, title: str, found: Mapping[str, Figures], reference: float | None = None
) -> Figure:
    marks = [{**row, "key": mode, "label": MODES[mode], "colour": COLOURS[mode]} for mode, row in found.items()]
    behind: dict[str, Callable[[], Subset]] = {mode: partial(of_mode, frame, mode) for mode in found}
    return Figure(title, charts.intervals(marks, title, None, reference), f"With 95% intervals. {size(frame)}", behind)


def rates(frame: pd.DataFrame, names: Sequence[str]) -> dict[str, dict[str, Figures]]:
    """By measure and mode."""
    modes = dict(statistics.by_mode(frame))
    return {name: {mode: statistics.rate(own, RATES[name]) for mode, own in modes.items()} for name in names}


def rate_table(frame: pd.DataFrame, title: str, found: Mapping[str, Mapping[str, Figures]], note: str = "") -> Table:
    rows = [
        {"Measure": RATES[name].label}
        | {MODES[mode]: estimate_text(row, RATES[name].digits) for mode, row in own.items()}
        for name, own in found.items()
    ]
    return Table(
        title, rows, f"Ratios of sums over sentences, with 95% intervals. {size(frame)} {note}".strip(), sortable=False
    )


def each(found: Mapping[str, Figures], say: Callable[[float], str]) -> str:
    return "; ".join(
        f"{MODES[mode].lower()} {say(row['value'])}" for mode, row in found.items() if row["value"] is not None
    )
