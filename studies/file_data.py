"""From a table of judgments to the data of a dashboard: what the kind reads, and what all kinds share."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from translab.corpus.sheets import LABELS
from translab.studies.data import Data
from translab.studies.judgment_tables import JudgmentTable
from translab.studies.kind import Kind
from translab.studies.questions import Question

_QUESTION = re.compile(r"q_([a-z][a-z0-9_]{0,39})", re.IGNORECASE)
_NUMBER = re.compile(r"-?[0-9]{1,12}([.,][0-9]{1,2}|\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
_NO_ANSWER = ("", "NA", "<NA>", "N/A", "n/a", "#N/A", "NaN", "nan")


def _as_list(cell: str) -> list[str] | None:
    try:
        found = json.loads(cell) if cell.startswith('["') else None
    except json.JSONDecodeError:
        return None
    return found if found and all(isinstance(one, str) for one in found) else None


def _guessed(name: str, cells: set[str]) -> Question:
    """A file does not say what was asked, or how."""
    lists = list(map(_as_list, cells))
    if cells and all(lists):
        options = sorted({option for chosen in lists for option in chosen or ()})
        return Question.model_construct(id=name, type="multiple", text=name, options=options)
    return Question(id=name, type="number" if cells and all(map(_NUMBER.fullmatch, cells)) else "text", text=name)


def _answer(question: Question, cell: str) -> Any:
    if question.type in ("scale", "number"):
        return float(cell.replace(",", "."))
    return json.loads(cell) if question.type == "multiple" else cell


def _people(
    table: JudgmentTable, judgments: pd.DataFrame, questions: Sequence[Question], blank: Sequence[str]
) -> pd.DataFrame:
    people = judgments.drop_duplicates("participant")[["participant", "expert"]]
    answers: list[dict[str, Any]] = [{} for _ in range(len(people))]
    for question in questions:
        cells = table.text(f"q_{question.id}")
        for told, row in zip(answers, people.index, strict=True):
            try:
                told |= {} if cells[row] in blank else {question.id: _answer(question, cells[row])}
            except ValueError:
                raise table.fail(
                    row, f"q_{question.id} is {cells[row]!r}, which does not answer that question"
                ) from None
    return people.assign(answers=pd.Series(answers, people.index))


def file_data(kind: Kind[Any], table: JudgmentTable, asked: Sequence[Question] | None = None) -> Data:
    """Without the questions that were `asked`, each column named q_… counts as one."""
    analysis = kind.analysis()
    data = analysis.read(table)
    names = [
        found[1] for header in table.headers if (found := _QUESTION.fullmatch(header)) and table.has("participant")
    ]
    questions = (
        [_guessed(name, set(table.text(f"q_{name}")) - set(_NO_ANSWER)) for name in names]
        if asked is None
        else [question for question in asked if question.id in names]
    )
    optional = {
        "expert",
        "simulated",
        *LABELS,
        *(name for tab in analysis.tabs.values() for one in tab.needs for name in one),
    }
    exported = " ".join(dict.fromkeys(filter(None, table.text("filters"))))
    return replace(
        data,
        conditions=sorted(data.judgments["condition"].unique()),
        questions=questions,
        people=_people(table, data.judgments, questions, _NO_ANSWER if asked is None else [""]),
        lacking={name for name in optional if not table.has(name)},
        provenance=exported and f"The file was exported with these filters: {exported[:500]}",
    )
