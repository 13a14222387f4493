"""Sentences whose measures need care."""

from translab.engine.phrases import counted
from translab.reports.parts import Screen, Subset, Table
from translab.studies.data import Data
from translab.studies.kinds.translate.judgments import Sentences
from translab.studies.kinds.translate.screens.shared import size
from translab.studies.kinds.translate.spec import MODES
from translab.studies.kinds.translate.summary import FLAGS


def flags(data: Data) -> Screen:
    frame, terms = data.judgments, {name.capitalize(): meaning for name, meaning in FLAGS.items()}
    flagged = frame[frame["sentence_flags"] != ""]
    if flagged.empty:
        return Screen(f"None of the {counted(len(frame), 'sentence')} has a flag.", terms=terms)
    having = {name: own for name in FLAGS if len(own := flagged[flagged["sentence_flags"].str.contains(name)])}
    modes = {label: mode for mode, label in MODES.items() if (frame["mode"] == mode).any()}

    def behind(row: int, column: str) -> Subset:
        name, own = list(having.items())[row]
        return Sentences(name.capitalize(), own[own["mode"] == modes[column]] if column in modes else own)

    rows = [
        {"Flag": name.capitalize(), "People": f"{own['participant'].nunique():,}"}
        | {label: f"{(own['mode'] == mode).sum():,}" for label, mode in modes.items()}
        for name, own in having.items()
    ]
    counts = ", ".join(f"{name} {len(own):,}" for name, own in having.items())
    note = f"Flagged sentences count in all results. Split by “Flagged” to see them apart. {size(frame)}"
    return Screen(
        f"Flagged: {len(flagged):,} of {counted(len(frame), 'sentence')} ({counts}).",
        [Table("Flagged sentences", rows, note, behind)],
        terms,
    )
