"""Questionnaire answers, summarised."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import Any

import numpy as np

from translab.engine.phrases import counted
from translab.reports import charts
from translab.reports.contrasts import Clusters, Measure, Measures, mean_of
from translab.reports.parts import Figure, Rows, Screen, Table, fixed
from translab.reports.rounding import exact
from translab.studies.data import Data
from translab.studies.questions import Question

_MOST_TEXTS = 100

Given = list[tuple[Question, list[Any]]]


def _size(answers: Sequence[Any]) -> str:
    return f"n = {counted(len(answers), 'answer')}."


def _counts(question: Question, answers: list[Any]) -> dict[str, int]:
    tally = Counter(choice for answer in answers for choice in (answer if isinstance(answer, list) else [answer]))
    ends: dict[object, str] = {question.min: question.min_label, question.max: question.max_label}
    return {
        value if isinstance(value, str) else f"{exact(value)} {ends.get(value, '')}".strip(): tally[value]
        for value in question.values
    }


def _numbers(given: Given) -> Iterator[Table]:
    rows = [
        {"Question": question.text, "n": f"{len(answers):,}", "Mean": fixed(fmean(answers), 2)}
        | {"Median": exact(median(answers)), "Lowest": exact(min(answers)), "Highest": exact(max(answers))}
        for question, answers in given
        if question.type in ("scale", "number")
    ]
    if rows:
        yield Table("Scales and numbers", rows, "n counts answers.")


def _choices(given: Given) -> Iterator[Table | Figure]:
    rows = []
    for question, answers in given:
        if counts := _counts(question, answers):
            yield Figure(question.text, charts.tally(counts, "Participants"), _size(answers))
            rows += [
                {
                    "Question": question.text,
                    "Answer": label,
                    "n": f"{count:,}",
                    "%": fixed(100 * count / len(answers), 0),
                }
                for label, count in counts.items()
            ]
    if rows:
        yield Table(
            "All choices", rows, "Percentages are of those who answered the question.", labels=2, sortable=False
        )


def _texts(given: Given) -> Iterator[Table]:
    for question, answers in given:
        if question.type == "text":
            tally = Counter(answer.strip() for answer in answers)
            rows = [{"Answer": text, "n": f"{count:,}"} for text, count in tally.most_common(_MOST_TEXTS)]
            cut = f" The {_MOST_TEXTS} commonest are shown; the export has all."
            yield Table(question.text, rows, _size(answers) + cut * (len(tally) > _MOST_TEXTS))


def summary(data: Data) -> Screen:
    everyone = [answers for answers in data.people.get("answers", []) if answers]
    if not everyone:
        return Screen("Nobody with a judgment has answered the questionnaire yet.")
    asked = [(one, [answers[one.id] for answers in everyone if one.id in answers]) for one in data.questions]
    given = [(question, answers) for question, answers in asked if answers]
    experts = (
        f"; they include {counted(int((data.people['expert'] == 1).sum()), 'expert')}"
        if data.people["expert"].notna().any()
        else ""
    )
    return Screen(
        f"Of the {counted(len(data.people), 'participant')} with judgments, {len(everyone):,} answered the "
        f"questionnaire{experts}.",
        [*_numbers(given), *_choices(given), *_texts(given)],
        rows=Rows("participant", data.people),
    )


def measures(data: Data) -> list[Measures]:
    """Everyone counts once, however many judgments they gave."""
    people, names = data.judgments["participant"].factorize()
    told = data.people.set_index("participant")["answers"].to_dict()
    persons = Clusters(np.arange(len(names)), np.arange(len(names)))

    def once_each(values: list[float], span: float) -> Measure:
        mean = mean_of(values, persons, span)
        return lambda rows: mean(np.flatnonzero(np.bincount(people[rows])))

    means, shares = {}, {}
    for question in data.questions:
        answers = [told.get(name, {}).get(question.id) for name in names]
        if data.chosen.by in (question.id, f"q_{question.id}") or all(answer is None for answer in answers):
            continue
        if question.type in ("scale", "number"):
            values = [np.nan if answer is None else answer for answer in answers]
            means[question.text] = once_each(values, float(np.nanmax(values) - np.nanmin(values)) or 1)
        either_or = question.type == "single" and len(question.options) == 2
        for option in question.options[: 1 if either_or else None]:
            chose = [np.nan if one is None else option in (one if isinstance(one, list) else [one]) for one in answers]
            shares[f"{question.text} {option}"] = once_each(chose, 1)
    families = [Measures("Mean answer", means), Measures("Share of participants (%)", shares, 100, 1, (0, 1))]
    return [family._replace(of_people=True) for family in families if family.by_name]
