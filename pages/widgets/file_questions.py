"""Reading an upload, and asking whatever it leaves in doubt."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from translab.corpus.reading import Doubt, Reading, Topic
from translab.engine import InputError
from translab.pages.widgets.text import say

_LABELS: dict[Topic, str] = {
    "file": "File in the archive",
    "encoding": "Encoding",
    "sheet": "Sheet or table",
    "quotes": "Quotation marks",
    "header": "Row with the columns' names",
    "source": "Column with the source",
}
_ADVICE: dict[Topic, str] = {
    "header": "Say below which row names the columns, or that none does.",
    "quotes": "Say below what its quotation marks are.",
    "encoding": "Choose its encoding below, or mend that line.",
}
_WITHIN: dict[Topic, tuple[Topic, ...]] = {  # answers that no longer hold when this one changes
    "file": ("encoding", "sheet", "quotes", "header", "source"),
    "sheet": ("header", "source"),
    "quotes": ("header", "source"),
    "header": ("source",),
}


@dataclass
class _Kept[T]:
    files: str
    answers: dict[Topic, str] = field(default_factory=dict)
    read_for: object = None
    reading: Reading = field(default_factory=Reading)
    outcome: T | InputError | None = None

    def answer(self, topic: Topic, widget: str) -> None:
        self.answers = {other: one for other, one in self.answers.items() if other not in _WITHIN.get(topic, ())}
        self.answers[topic] = st.session_state[widget]


def forget(key: str) -> None:
    st.session_state.pop(f"reading {key}", None)


def read[T](
    key: str, files: str, languages: tuple[str, ...], reader: Callable[[Reading], T], variant: str = ""
) -> tuple[T, Reading] | None:
    """`files` identifies the upload. It is read again only when an answer, a language or the `variant` changes."""
    kept: _Kept[T] | None = st.session_state.get(f"reading {key}")
    if kept is None or kept.files != files:
        kept = st.session_state[f"reading {key}"] = _Kept(files)
    if kept.read_for != (wanted := (languages, dict(kept.answers), variant)):
        reading = Reading(languages, dict(kept.answers))
        with st.spinner("Reading…"):
            try:
                outcome: T | InputError = reader(reading)
            except InputError as error:
                outcome = error.with_traceback(None)
            kept.read_for, kept.reading, kept.outcome = wanted, reading, outcome
    for note in kept.reading.encodings:
        say(f"{note} If they are wrong, choose another encoding.", "caution")
    if isinstance(kept.outcome, Doubt):
        say(
            f"{kept.outcome} {_ADVICE.get(kept.outcome.topic, 'Choose below.')}".replace("`source`", "“source”"),
            "caution",
        )
    elif isinstance(kept.outcome, InputError):
        say(str(kept.outcome), "error")
    with st.container(horizontal=True):
        for topic, label in _LABELS.items():
            if question := kept.reading.questions.get(topic):
                widget = f"{topic} {files} {kept.answers} {question.taken}"
                st.selectbox(
                    label,
                    list(question.options),
                    None if question.taken is None else list(question.options).index(question.taken),
                    format_func=question.options.__getitem__,
                    placeholder="Choose one",
                    key=widget,
                    on_change=kept.answer,
                    args=(topic, widget),
                    width=420 if topic in ("header", "quotes") else 320,
                )
    return None if kept.outcome is None or isinstance(kept.outcome, InputError) else (kept.outcome, kept.reading)
