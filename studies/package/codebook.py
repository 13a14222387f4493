"""What each column of a package's tables means."""

import re
from collections.abc import Iterable, Mapping, Sequence

from translab.reports.scored_texts import SCORER_NAMES
from translab.studies.data import Data
from translab.studies.package.manifest import EVENTS, JUDGMENTS, STIMULI
from translab.studies.questions import Question

_LABELS = {name: f"The entry's {name} in the corpus; empty if it has none." for name in ("document", "domain", "part")}
_PERSON = {
    "participant": "A number for this package only.",
    "group": "The group of places that the participant's belongs to.",
    "condition": "The condition that the participant was randomised to.",
    "expert": "1 for an expert, by the questionnaire or the link; 0 for a non-expert; empty if unknown.",
    "included": "1 if the results count the participant; 0 if excluded, or replaced after leaving.",
    "finished": "1 if the participant reached the end, else 0.",
    "simulated": "1 if a program made the answers up, else 0.",
    "status": "finished, under way, excluded or replaced.",
    "flags": "Signs of not reading, which exclude nobody by themselves.",
    "excluded_because": "The researcher's reason for an exclusion.",
    "total_seconds": "How long the participant had the survey's screens in view, in all.",
    "answered": "How many items the participant answered, with practice and attention checks.",
    "seconds_per_item": "The participant's median time on an item.",
    "position": "The item's place in the participant's survey, from 1, counting practice and attention checks.",
    "milliseconds": "How long the item was in view.",
}
_EVENT = {
    "stream": "One load of the page. A participant who reloads, or opens another tab, has several.",
    "sequence": "The event's number in its item and stream, from 0. A gap shows that one was lost.",
    "time": "Milliseconds since the participant's first event, by their browser's clock.",
}
_BY_FILE = {
    STIMULI: {
        "item": "The item's number. It has a row for each of its translations.",
        "role": "own, shared or set for a test item; practice; or check, in which the last text is scrambled.",
        "entry": "The source's line in the corpus.",
        "source": "The source text.",
        "before": "The sources before it, a line each. A condition shows as many as its context allows.",
        "after": "The sources after it, likewise.",
        "translation": "The translation's number within the item.",
        "system": "The translation's name, which participants never saw.",
        "human": "1 for a human translation, else 0.",
        "text": "The translation, as shown.",
        "first": "The first suggestion of the study's model.",
        **{kind: f"{name} of the text; empty if it has no score." for kind, name in SCORER_NAMES.items()},
    },
    "shown.csv": {
        "treatment": "The way in which the participant worked on the item.",
        "item": f"The item, as numbered in {STIMULI}.",
        "shown#": f"Which of the item's translations, as numbered in {STIMULI}, stood in place # on the screen.",
    },
    "headline.csv": {
        "condition": "The condition; empty if the study has only one.",
        "name": "What the figure is of.",
        "value": "The figure, from the included participants.",
        "low": "The lower end of its 95% interval, as the report's methods describe it; empty with too few answers.",
        "high": "The upper end.",
    },
}


def answers_to(question: Question) -> str:
    if question.options:
        return f"{'One' if question.type == 'single' else 'Any'} of: {' | '.join(question.options)}."
    if question.type == "scale":
        ends = ((question.min, question.min_label), (question.max, question.max_label))
        return "From {} to {}.".format(*(f"{value} ({label})" if label else value for value, label in ends))
    return "A number." if question.type == "number" else "Free text."


def _meaning(column: str, known: Mapping[str, str]) -> str:
    if column in known:
        return known[column]
    stem, number = re.findall(r"(.*?)(\d*)$", column)[0]
    return known[f"{stem}#"].replace("#", number)


def codebook(data: Data, columns: Mapping[str, Iterable[str]]) -> Sequence[dict[str, str]]:
    """`columns` are by file."""
    asked = {
        f"q_{one.id}": f"The answer to “{one.text}”{', as a JSON list' * (one.type == 'multiple')}. {answers_to(one)}"
        for one in data.questions
    }
    own = data.kind.analysis()
    by_file = {**_BY_FILE, JUDGMENTS: dict(own.columns), EVENTS: _EVENT | dict(own.event_columns)}
    return [
        {"file": file, "column": name, "meaning": _meaning(name, _PERSON | _LABELS | asked | by_file.get(file, {}))}
        for file, names in columns.items()
        for name in names
    ]
