"""Keys, pauses, edits and waiting; where the text came from; and what a simulated user would have needed."""

from translab.engine.phrases import counted
from translab.reports import charts as shared_charts
from translab.reports.parts import NEUTRAL, PALETTE, Figure, Grouped, Screen, Table, estimate_text, fixed
from translab.studies.data import Data
from translab.studies.kinds.translate import charts
from translab.studies.kinds.translate.log import MACHINE, PASTED, TYPED
from translab.studies.kinds.translate.screens.shared import by_mode_figure, each, rate_table, rates, size
from translab.studies.kinds.translate.screens.speed import NO_TIMES
from translab.studies.kinds.translate.spec import MODES
from translab.studies.kinds.translate.statistics import RATES, timed

_EFFORT = ("keystrokes", "mouse_actions", "pauses_300ms", "pauses_1s", "paused", "hter", "waiting", "wait")
_ORIGINS = {"typed": TYPED, "pasted": PASTED, "from_machine": MACHINE}
_COUNTS = {
    "Keystroke": "A key that changes the text, or takes or refuses a suggested word. A paste is one.",
    "Mouse action": "A click in the text or on a suggestion. Accepting is one, also by Enter.",
}


def effort(data: Data) -> Screen:
    frame, found = data.judgments, rates(data.judgments, _EFFORT)
    figures = [
        by_mode_figure(frame, RATES[name].label, known)
        for name in ("keystrokes", "pauses_1s", "hter")
        if (known := {mode: row for mode, row in found[name].items() if row["value"] is not None})
    ]
    terms = _COUNTS | {
        "Pause": "Active time between two of the person's changes to the text. Reading before the first is none.",
        "HTER": (
            "The word edits that turn the first machine translation into the final text, per 100 of its words. From "
            "scratch nobody saw that translation, so the figure shows how far people are from it anyway."
        ),
        "Waiting": "From a key that leaves no suggestion until the next is shown. It is part of the active time.",
    }
    finding = (
        f"Keystrokes per 100 characters of the final text: {each(found['keystrokes'], lambda value: fixed(value, 0))}."
    )
    return Screen(finding, [rate_table(frame, "Effort by mode", found), *figures], terms)


def origin(data: Data) -> Screen:
    if (frame := timed(data.judgments)).empty:
        return Screen(NO_TIMES)
    found = rates(frame, list(_ORIGINS))
    shares = each(found["from_machine"], lambda value: f"{fixed(value, 0)}%")
    marks = [
        {"key": f"{mode} {name}", "label": MODES[mode], "what": letter, "share": row["value"]}
        for name, letter in _ORIGINS.items()
        for mode, row in found[name].items()
    ]
    terms = {
        "From the machine": "Left standing from the machine translation, or taken from a suggestion.",
        "Typed": "Also where it agreed with the suggestion. Text that is moved, or restored by undo, keeps its origin.",
    }
    return Screen(
        f"Share of the final text that came from the machine: {shares}.",
        [
            Figure("Origin of the final text", charts.origins(marks), size(frame)),
            rate_table(frame, "Origin by mode", found),
        ],
        terms,
    )


def simulated_user(data: Data) -> Screen:
    terms = _COUNTS | {
        "Simulated user": (
            "It knows the participant's final text, and makes the fewest corrections that lead the same model to it: "
            "keeping segments in that mode, and otherwise typing the first wrong letter. It never hesitates or revises."
        )
    }
    frame = data.judgments[data.judgments["simulated_keystrokes"].notna()]
    if frame.empty:
        return Screen("No simulated user has been run on these translations yet.", terms=terms)
    found = rates(frame, ["keystrokes", "simulated_keystrokes", "mouse_actions", "simulated_mouse_actions"])
    real, ideal = found["keystrokes"], found["simulated_keystrokes"]
    sides = {"People": ("", PALETTE[0]), "Simulated user": ("simulated_", NEUTRAL)}
    marks = [
        {**row, "key": f"{mode} {who}", "label": MODES[mode], "series": who, "colour": colour}
        for who, (start, colour) in sides.items()
        for mode, row in found[f"{start}keystrokes"].items()
    ]
    rows = [
        {"Mode": MODES[mode], "n": f"{real[mode]['n']:,}"}
        | {
            Grouped(RATES[name].label, who): estimate_text(found[start + name][mode])
            for name in ("keystrokes", "mouse_actions")
            for who, (start, _) in sides.items()
        }
        for mode in real
    ]
    pairs = "; ".join(
        f"{MODES[mode].lower()} {fixed(real[mode]['value'], 0)} against {fixed(ideal[mode]['value'], 0)}"
        for mode in real
    )
    title, note = RATES["keystrokes"].label, f"On the same final texts, with 95% intervals. {size(frame)}"
    left = len(data.judgments) - len(frame)
    return Screen(
        f"People's keystrokes per 100 characters, against the simulated user's: {pairs}.",
        [
            Figure(title, shared_charts.intervals(marks, title, None, None), note),
            Table("Real and simulated effort", rows, note),
        ],
        terms,
        [f"Not simulated yet: {counted(left, 'sentence')}."] * bool(left),
    )
