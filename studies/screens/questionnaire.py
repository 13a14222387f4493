"""Questionnaire answers, summarised."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import Any, cast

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

    def of_question(question: Question, answers: list[Any]) -> Measures:
        if question.type in ("scale", "number"):
            values = [np.nan if answer is None else answer for answer in answers]
            least, most = float(np.nanmin(values)), float(np.nanmax(values))
            ends = cast(list[float], sorted(question.values)) or [0 if least >= 0 else -np.inf, np.inf]
            mean = {"Mean": once_each(values, most - least or 1)}
            return Measures(f"Mean answer to “{question.text}”", mean, bounds=(ends[0], ends[-1]), of_people=True)
        options = question.options[: 1 if question.type == "single" and len(question.options) == 2 else None]
        chosen = [one if one is None or isinstance(one, list) else [one] for one in answers]
        shares = {
            option: once_each([np.nan if one is None else option in one for one in chosen], 1) for option in options
        }
        which = f"“{options[0]}”" if len(options) == 1 else "an option"
        return Measures(f"Share who chose {which} for “{question.text}” (%)", shares, 100, 1, (0, 1), of_people=True)

    asked = [one for one in data.questions if one.type != "text" and data.chosen.by not in (one.id, f"q_{one.id}")]
    given = [(question, [told.get(name, {}).get(question.id) for name in names]) for question in asked]
    return [of_question(question, answers) for question, answers in given if any(one is not None for one in answers)]
