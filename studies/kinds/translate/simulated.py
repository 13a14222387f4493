"""Made-up typing, for the demo and the tests. Its speeds are assumptions, and show nothing about people."""

import random
import re
from itertools import groupby
from typing import Any

from rapidfuzz.distance import Levenshtein

from translab.studies.kind import View, Worked

_MILLISECONDS_A_KEY = 190
_MILLISECONDS_TO_READ_A_WORD = 330
_CORRECTED = 0.6  # of the places where the machine differs from what is wanted


class _Typist:
    def __init__(self, text: str, pace: float, rng: random.Random) -> None:
        self.text, self.pace, self.rng, self.now, self.keys, self.clicks = text, pace, rng, 0.0, 0, 1
        self.events: list[tuple[float, dict[str, Any]]] = [(0.0, {"type": "open", "text": text})]

    def log(self, after: float, **event: Any) -> None:
        self.now += self.pace * after * self.rng.lognormvariate(0, 0.5)
        self.events.append((self.now, event))

    def edit(self, after: float, at: int, removed: int, inserted: str, cause: str) -> None:
        self.log(after, type="edit", at=at, deleted=self.text[at : at + removed], inserted=inserted, cause=cause)
        self.text = self.text[:at] + inserted + self.text[at + removed :]

    def type(self, at: int, text: str) -> None:
        for offset, letter in enumerate(text):
            thinks = self.text[: at + offset][-1:] in ("", " ")
            self.edit(_MILLISECONDS_A_KEY * (1 + 5 * thinks), at + offset, 0, letter, "key")
        self.keys += len(text)

    def wait_for(self, suggestion: str) -> None:
        self.log(0, type="asked")
        self.log(120 / self.pace, type="suggestion", text=suggestion)


def work(view: View, wanted: str, pace: float, rng: random.Random) -> Worked:
    mode, machine = view["mode"], view.get("machine", "")
    old, new = (re.findall(r"\s*\S+", text.strip()) for text in (machine, wanted))
    typist, at = _Typist(machine * (mode in ("post-edit", "segment")), pace * rng.lognormvariate(0, 0.2), rng), 0
    typist.log(_MILLISECONDS_TO_READ_A_WORD * len(view["source"].split()), type="caret", at=0, to=0)
    for is_equal, run in groupby(Levenshtein.opcodes(old, new), lambda change: change.tag == "equal"):
        first, *_, last = 2 * list(run)
        was, better = "".join(old[first.src_start : last.src_end]), "".join(new[first.dest_start : last.dest_end])
        is_corrected = not is_equal and (mode == "scratch" or not at or rng.random() < _CORRECTED)
        if mode == "prefix":
            typist.wait_for("".join(old[first.src_start :]))
        reading = _MILLISECONDS_TO_READ_A_WORD * (last.src_end - first.src_start)
        if not is_corrected:
            typist.edit(reading, at, 0, was, "suggestion") if mode == "prefix" else typist.log(reading, type="focus")
        elif mode in ("post-edit", "segment"):
            typist.log(reading + 900, type="click")
            typist.edit(300, at, len(was), "", "key")
        if is_corrected:
            typist.type(at, better)
            typist.clicks += mode != "scratch"
        if is_corrected and mode == "segment":
            typist.wait_for("")
        at += len(better if is_corrected else was)
    typist.log(900, type="accept")
    answer = {"text": typist.text.strip(), "keystrokes": typist.keys, "mouse_actions": typist.clicks}
    return Worked(answer, typist.events)
