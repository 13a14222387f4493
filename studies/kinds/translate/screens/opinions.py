"""What people said of each mode."""

from translab.engine.phrases import counted
from translab.reports import charts
from translab.reports.parts import Figure, Rows, Screen, Table, estimate_text, fixed
from translab.studies.data import Data
from translab.studies.kinds.translate import statistics
from translab.studies.kinds.translate.charts import COLOURS
from translab.studies.kinds.translate.screens.shared import doing, each
from translab.studies.kinds.translate.spec import MODES

_TITLES = {"effort": "Effort, from 1 (very little) to 7", "satisfaction": "Satisfaction, from 1 (not at all) to 7"}


def opinions(data: Data) -> Screen:
    found = statistics.opinions(data)
    if not any(row["effort"]["n"] for row in found.values()):
        return Screen("Nobody has finished a mode, and rated it, yet.")
    votes = {MODES[mode]: row["preferred_by"] for mode, row in found.items()}
    total, most = sum(votes.values()), max(votes.values())
    favourites = " and ".join(doing(mode) for mode, row in found.items() if row["preferred_by"] == most)
    finding = f"Most preferred: {favourites}, by {most:,} of {counted(total, 'participant')}. " * bool(total)
    finding += f"Effort from 1 to 7: {each({mode: row['effort'] for mode, row in found.items()}, fixed)}."
    rows = [
        {"Mode": MODES[mode], "n": f"{row['effort']['n']:,}"}
        | {name.capitalize(): estimate_text(row[name]) for name in _TITLES}
        | {"Preferred by": f"{row['preferred_by']:,}"}
        for mode, row in found.items()
    ]
    note = f"Means with 95% intervals. n = {counted(max(row['effort']['n'] for row in found.values()), 'participant')}."
    parts: list[Table | Figure] = [Table("Ratings after each mode", rows, note)]
    for name, title in _TITLES.items():
        marks = [
            {**row[name], "key": mode, "label": MODES[mode], "colour": COLOURS[mode]}
            for mode, row in found.items()
            if row[name]["n"]
        ]
        parts.append(Figure(title, charts.intervals(marks, title, (1, 7), None), note))
    if total:
        parts.append(
            Figure("Preferred mode", charts.tally(votes, "Participants"), f"n = {counted(total, 'participant')}.")
        )
    return Screen(finding, parts, rows=Rows("participant", data.people))
