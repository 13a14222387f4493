"""What later studies have found of the translations, against the speed of each mode."""

from operator import itemgetter

from translab.reports.parts import Figure, Screen, Table, estimate_text
from translab.studies.data import Data
from translab.studies.kinds.translate import charts, statistics
from translab.studies.kinds.translate.screens.shared import doing, size
from translab.studies.kinds.translate.spec import MODES


def quality(data: Data) -> Screen:
    speeds, findings, parts = statistics.speeds(data.judgments), [], list[Table | Figure]()
    for later in data.later:
        marks = [
            {**later.by_mode[mode], "key": mode, "mode": mode, "label": MODES[mode], "speed": own["words_per_hour"]}
            for mode, own in speeds.items()
            if mode in later.by_mode
        ]
        if not marks:
            findings.append(f"“{later.study}” has no judgments of these modes yet.")
            continue
        by_value, by_speed = (max(marks, key=itemgetter(name))["mode"] for name in ("value", "speed"))
        findings.append(
            f"In “{later.study}”, {doing(by_value)} has the highest figure so far ({later.title.lower()}). "
            f"The fastest mode there is {doing(by_speed)}."
        )
        digits = 0 if later.title.endswith("(%)") else 2
        rows = [
            {"Mode": mark["label"], "Words an hour": f"{mark['speed']:,.0f}", later.title: estimate_text(mark, digits)}
            for mark in marks
        ]
        note = f"With 95% intervals; its own results have the tests. There: {later.scope} Here: {size(data.judgments)}"
        parts += [
            Figure(f"{later.title} against speed: {later.study}", charts.trade_off(marks, later.title), note),
            Table(f"Speed and judgments: {later.study}", rows, note),
        ]
    return Screen(" ".join(findings) or "No study has judged these translations yet.", parts)
