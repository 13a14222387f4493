"""Speed and effort by mode."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from translab.reports.crossover import Crossover, as_ratio
from translab.reports.inference import Estimate, Figures, add_holm, clustered_error, clustered_means, number, summary
from translab.studies.data import Data
from translab.studies.kinds.translate.spec import ASKED_AFTER_A_MODE, MODES, PREFERENCE, question_id


class Rate(NamedTuple):
    """A ratio of sums over sentences."""

    label: str
    amount: str
    per: str
    scale: float
    digits: int = 1


RATES = {
    "keystrokes": Rate("Keystrokes per 100 characters", "keystrokes", "characters", 100),
    "mouse_actions": Rate("Mouse actions per 100 characters", "mouse_actions", "characters", 100),
    "pauses_300ms": Rate("Pauses of 300 ms or more per source word", "pauses_300ms", "source_words", 1, 2),
    "pauses_1s": Rate("Pauses of 1 s or more per source word", "pauses_1s", "source_words", 1, 2),
    "paused": Rate("Time in pauses of 1 s or more (%)", "pause_seconds_1s", "seconds", 100),
    "hter": Rate("HTER (%)", "hter_edits", "hter_words", 100),
    "waiting": Rate("Time spent waiting (%)", "waiting_seconds", "seconds", 100),
    "wait": Rate("A wait, on average (ms)", "waiting_seconds", "waits", 1000, 0),
    "typed": Rate("Typed (%)", "typed", "characters", 100),
    "pasted": Rate("Pasted (%)", "pasted", "characters", 100),
    "from_machine": Rate("From the machine (%)", "from_machine", "characters", 100),
    "simulated_keystrokes": Rate("Simulated keystrokes", "simulated_keystrokes", "characters", 100),
    "simulated_mouse_actions": Rate("Simulated mouse actions", "simulated_mouse_actions", "characters", 100),
}


def by_mode(frame: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    rows = frame.groupby("mode").indices
    return ((mode, frame.iloc[rows[mode]]) for mode in MODES if mode in rows)


def timed(frame: pd.DataFrame) -> pd.DataFrame:
    return frame[frame["seconds_per_word"] > 0]


def rate(frame: pd.DataFrame, of: Rate) -> Figures:
    amounts, sizes = (frame[name].to_numpy(float, na_value=np.nan) for name in (of.amount, of.per))
    known = ~np.isnan(amounts + sizes)
    if not sizes[known].sum():
        return {"value": None, "low": None, "high": None, "n": 0}
    amounts, sizes, total = amounts[known], sizes[known], sizes[known].sum()
    value, people, blocks = amounts.sum() / total, *(frame[name].to_numpy()[known] for name in ("participant", "block"))
    estimate = Estimate(value, *clustered_error((amounts - value * sizes) / total, people, blocks))
    most = 1 if of.label.endswith("(%)") and of.amount != "hter_edits" else np.inf
    return summary(estimate, of.scale, (0, most)) | {"n": int(known.sum())}


def speeds(frame: pd.DataFrame) -> dict[str, Figures]:
    """The geometric mean of the seconds for a source word."""
    found = {}
    for mode, own in by_mode(timed(frame)):
        logs = as_ratio(clustered_means(np.log(own["seconds_per_word"]), own["participant"], own["block"]))
        found[mode] = {name: logs[name] for name in ("value", "low", "high")} | {"n": len(own)}
        found[mode]["words_per_hour"] = 3600 / (logs["value"] or np.nan)
    return found


def ratios(frame: pd.DataFrame) -> list[Figures]:
    """Each mode's time over that of each earlier one."""
    if (frame := timed(frame)).empty:
        return []
    design, logs = Crossover(frame["participant"], frame["block"], frame["mode"]), np.log(frame["seconds_per_word"])
    rows: list[Figures] = [
        {"mode": mode, "against": other, **as_ratio(design.difference(logs, mode, other))}
        for other, mode in combinations([mode for mode in MODES if mode in design.treatments], 2)
    ]
    add_holm(rows, "p")
    return rows


def by_person(frame: pd.DataFrame) -> pd.DataFrame:
    """[participant, mode] the geometric mean of the seconds for a source word."""
    frame = timed(frame)
    logs = (
        frame.assign(log=np.log(frame["seconds_per_word"])).groupby(["participant", "mode"], sort=False)["log"].mean()
    )
    table = logs.unstack().reindex(frame["participant"].unique()).apply(np.exp)
    return table[[mode for mode in MODES if mode in table]]


def opinions(data: Data) -> Figures:
    """Each mode's mean ratings, with everyone counted once, and how many prefer it."""
    told, found = list(data.people["answers"]), {}
    preference = next(question for question in data.questions if question.id == PREFERENCE)
    preferred = [preference.stored(answers[PREFERENCE]) for answers in told if PREFERENCE in answers]
    for mode in (mode for mode in data.systems if mode in (data.chosen.systems or data.systems)):
        found[mode] = dict[str, object](preferred_by=preferred.count(mode))
        for name in ASKED_AFTER_A_MODE:
            given = [answers[key] for answers in told if (key := question_id(name, mode)) in answers]
            each = range(len(given))
            mean = summary(clustered_means(given, each, each, 6), bounds=(1, 7)) if given else None
            found[mode][name] = (mean or dict.fromkeys(("value", "low", "high"))) | {"n": len(given)}
    return found


def analyse(data: Data) -> Figures:
    frame, speed = data.judgments, speeds(data.judgments)
    return {
        "judgments": len(frame),
        "participants": frame["participant"].nunique(),
        "modes": {
            mode: {"n": len(own), "seconds_per_word": speed.get(mode)}
            | {name: rate(own, of) for name, of in RATES.items()}
            for mode, own in by_mode(frame)
        },
        "ratios": ratios(frame),
        "seconds_per_word_by_participant": {
            person: {mode: number(value) for mode, value in row.items()}
            for person, row in by_person(frame).to_dict("index").items()
        },
        "opinions": opinions(data),
        "flags": dict(Counter(flag for flags in frame["sentence_flags"] if flags for flag in flags.split(", "))),
        "later_studies": [{"study": one.study, "of": one.title, "modes": one.by_mode} for one in data.later],
    }
