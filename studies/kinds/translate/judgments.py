"""The table of a translation study: a row for each sentence that someone has translated."""

from typing import Any

import numpy as np
import pandas as pd

from translab.reports.parts import Candidate, Example, Subset, fixed
from translab.studies.analysis import Columns, ItemAnswers
from translab.studies.kinds.translate.spec import MODES

COLUMNS = {
    "mode": "scratch, post-edit, prefix (interactive typing) or segment (keeping segments).",
    "block": "The text that the sentence belongs to, by its place in the survey. Warm-ups are counted.",
    "entry": "The source's line in the corpus.",
    "source": "The source text.",
    "machine": "The first machine translation. From scratch, the participant did not see it.",
    "text": "The participant's translation.",
    "source_words": "The words of the source, without punctuation.",
    "characters": "The characters of the translation.",
    "seconds": "Active time: while the sentence was open and the tab visible. Empty if the log is incomplete.",
    "seconds_per_word": "Active time for each source word.",
    "words_per_hour": "Source words for each hour of active time.",
    "away_seconds": "Time in other tabs while the sentence was open.",
    "visits": "How often the sentence was opened.",
    "keystrokes": "Keys that changed the text, or took or refused a suggested word.",
    "mouse_actions": "Clicks in the text or on a suggestion, and one for each acceptance.",
    "pauses_300ms": "Gaps of at least 300 ms between two changes.",
    "pause_seconds_300ms": "Their total length.",
    "pauses_1s": "Gaps of at least 1 s between two changes.",
    "pause_seconds_1s": "Their total length.",
    "hter": "TER in percent of the first machine translation, with the participant's as the reference.",
    "hter_edits": "Its number of edits.",
    "hter_words": "The length of the translation, as TER counts words.",
    "waits": "How often the participant waited for a suggestion.",
    "waiting_seconds": "The active time spent so.",
    "typed": "Characters of the translation that were typed.",
    "pasted": "Those that were pasted.",
    "from_machine": "Those that came from the machine.",
    "sentence_flags": "Pasted text, a long gap, a late suggestion, no suggestion or an incomplete log.",
    "has_flag": "yes if the sentence has a flag, else no.",
    "simulated_keystrokes": "What a simulated user needs for the same translation; empty until one has been run.",
    "simulated_mouse_actions": "Likewise.",
}
EVENT_COLUMNS = {
    "type": (
        "open or close (of the sentence); hide or show (of the tab); focus or blur; click; caret; edit (of the text); "
        "word (being typed in place of another); asked, suggestion, alternatives or failed (of the model); accept."
    ),
    "cause": (
        "Of an edit: key, composition (an input method), paste, cut, undo, redo, suggestion (taken), "
        "model (rewritten), click or trim. Of closing: sentence, break or leave."
    ),
    "at": "Where an edit or a selection starts, in code points from 0.",
    "to": "Where a selection ends, which is the caret's place.",
    "deleted": "The text that an edit took out.",
    "inserted": "The text that it put in.",
    "text": "The whole text on opening; the word so far; or the grey text, or the alternatives, that were shown.",
    "clock": "On opening, the calendar's time in milliseconds since 1970.",
}
_TEXTS = ("mode", "block", "entry", "source", "machine", "text", "sentence_flags", "has_flag")
_FRACTIONS = [name for name in COLUMNS if "seconds" in name] + ["words_per_hour", "hter", "hter_words"]


def judgments(answers: ItemAnswers) -> Columns:
    given = answers.frame
    frame = pd.DataFrame(given["summary"].tolist(), columns=list(COLUMNS))
    frame = frame.assign(**{name: given[name] for name in ("entry", "source", "text", "keystrokes", "mouse_actions")})
    for name in ("keystrokes", "mouse_actions"):
        frame[f"simulated_{name}"] = [effort and effort[name] for effort in given["simulated_user"]]
    frame = frame.astype(dict.fromkeys(_FRACTIONS, float))
    frame["characters"] = list(map(len, frame["text"]))
    frame["seconds_per_word"] = frame["seconds"] / frame["source_words"].astype(float)
    frame["words_per_hour"] = 3600 / frame["seconds_per_word"]
    frame["hter"] = 100 * frame["hter_edits"].astype(float) / frame["hter_words"]
    frame["has_flag"] = np.where(frame["sentence_flags"] == "", "no", "yes")
    whole = {name: "Int64" for name in COLUMNS if name not in (*_TEXTS, *_FRACTIONS)}
    frame = frame.astype(whole | {"block": int}).round(dict.fromkeys(_FRACTIONS, 6))
    return {name: frame[name] for name in COLUMNS}


class Sentences(Subset):
    def items(self) -> list[Any]:
        return list(self.frame.groupby("entry", sort=False).indices.values())

    def example(self, rows: pd.DataFrame) -> Example:
        candidates = [
            Candidate(
                MODES[row["mode"]],
                row["text"],
                " · ".join(filter(None, (row["participant"], _seconds(row["seconds"]), row["sentence_flags"]))),
            )
            for row in rows.head(40).to_dict("records")
        ]
        return Example(f"Entry {rows['entry'].iloc[0]}", rows["source"].iloc[0], candidates)


def _seconds(value: float) -> str:
    return "" if np.isnan(value) else f"{fixed(value)} s"
