"""What results can be split by: a label of the entries, the condition, or something that participants told."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import median
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from translab.corpus.searching import folded
from translab.corpus.sheets import LABELS
from translab.engine import InputError
from translab.engine.phrases import listed
from translab.reports.inference import Ids
from translab.reports.parts import natural_order
from translab.reports.rounding import exact
from translab.studies.data import Data
from translab.studies.questions import Question

Groups = dict[str, Ids]  # the positions of each one's judgments

MOST_GROUPS = 20
OTHERS = "(all others)"
_MOST_NUMBERS = 7  # more different ones are cut at their median


class Factor(NamedTuple):
    label: str
    groups: Callable[[Data], Groups]  # a judgment with no value is in none
    overlapping: bool = False


def by_column(column: str, data: Data) -> Groups:
    values = data.judgments[column]
    found: dict[Any, Any] = values.groupby(values.to_numpy() if values.dtype == object else values).indices
    named = {name if isinstance(name, str) else exact(name): rows for name, rows in found.items() if name != ""}
    return {name: named[name] for name in natural_order(named)}


def by_condition(data: Data) -> Groups:
    return dict(sorted(by_column("condition", data).items()))


def by_expertise(data: Data) -> Groups:
    expert = data.judgments["expert"].to_numpy(float)
    found = {"experts": np.flatnonzero(expert == 1), "non-experts": np.flatnonzero(expert == 0)}
    return {name: rows for name, rows in found.items() if len(rows)}


def _classes(question: Question, answers: Sequence[Any]) -> dict[str, list[int]]:
    """Which of the answers belong to each group, in the groups' order."""
    members: dict[Any, list[int]] = {}
    for index, answer in enumerate(answers):
        for value in answer if isinstance(answer, list) else [answer]:
            members.setdefault(folded(" ".join(value.split())) if question.type == "text" else value, []).append(index)
    if question.type == "text":
        spelled = {Counter(answers[at].strip() for at in who).most_common(1)[0][0]: who for who in members.values()}
        return {name: spelled[name] for name in natural_order(spelled)}
    if question.options:
        return {option: members[option] for option in question.options if option in members}
    if len(members) <= _MOST_NUMBERS:
        return {exact(value): members[value] for value in sorted(members)}
    cut = max(value for value in members if value <= median(answers) and value < max(members))
    return {
        f"up to {exact(cut)}": [index for index, answer in enumerate(answers) if answer <= cut],
        f"over {exact(cut)}": [index for index, answer in enumerate(answers) if answer > cut],
    }


def _by_answer(question: Question, data: Data) -> Groups:
    told = {
        person: answers[question.id]
        for person, answers in zip(data.people["participant"], data.people["answers"], strict=True)
        if question.id in answers
    }
    people, rows = list(told), data.judgments.groupby("participant").indices
    return {
        name: np.sort(np.concatenate([rows[people[index]] for index in members]))
        for name, members in _classes(question, list(told.values())).items()
    }


def _has_values(frame: pd.DataFrame, column: str) -> bool:
    return column in frame and bool((frame[column].notna() & (frame[column] != "")).any())


def _of_judgments(data: Data) -> Iterator[tuple[str, Factor]]:
    for column in sorted(map(str, LABELS)):
        if _has_values(data.judgments, column):
            yield column, Factor(column.capitalize(), partial(by_column, column))
    for column, label in data.kind.analysis().factors.items():
        if data.judgments[column].nunique() > 1:
            yield column, Factor(label, partial(by_column, column))
    if len(data.conditions) > 1:
        yield "condition", Factor("Condition", by_condition)
    if _has_values(data.judgments, "expert"):
        yield "expertise", Factor("Expertise", by_expertise)


def factors(data: Data) -> dict[str, Factor]:
    """By name. A question goes by its id, or by its column's name if something else has that."""
    found, taken = dict(_of_judgments(data)), {*LABELS, "condition", "expertise", *data.kind.analysis().factors}
    for question in data.questions:
        name = f"q_{question.id}" if question.id in taken else question.id
        found[name] = Factor(question.text, partial(_by_answer, question), question.type == "multiple")
    return found


def factor_named(data: Data, wanted: str) -> str:
    known = factors(data)
    for name in (wanted, wanted.removeprefix("q_"), *(one for one in known if folded(one) == folded(wanted))):
        if name in known:
            return name
    cause = (
        "There are no answers yet"
        if data.judgments.empty
        else f"The file has no column named {wanted}"
        if wanted in data.lacking
        else "There is only one condition"
        if wanted == "condition"
        else f"No judged entry has a {wanted}"
        if wanted in LABELS
        else f"Nothing here is named {wanted}"
    )
    others = f" Use {listed(list(known), 40)}." if known else ""
    raise InputError(f"{cause}, so the results cannot be split by {wanted}.{others}")


def set_apart(groups: Groups, wanted: Sequence[str]) -> Groups:
    """The wanted groups, or else the largest, with all others as one."""
    largest = sorted(groups, key=lambda name: -len(groups[name]))[:MOST_GROUPS]
    kept = {name: rows for name, rows in groups.items() if name in (wanted[:MOST_GROUPS] or largest)}
    others = [rows for name, rows in groups.items() if name not in kept]
    return kept | ({OTHERS: np.unique(np.concatenate(others))} if others else {})
