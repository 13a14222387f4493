"""Translab's data for a notebook. TRANSLAB_DB names the database, as it does for the command."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from translab.engine import InputError, TranslabError
from translab.studies.data import Filter
from translab.studies.splits import checked
from translab.workflows import corpora, studies
from translab.workflows.studies import results as study_results
from translab.workflows.studies import tables
from translab.workflows.studies.exports import Subject

__all__ = ["InputError", "TranslabError", "corpus", "events", "judgments", "results"]


def corpus(name: str) -> pd.DataFrame:
    """A row for each entry, indexed by line: `source`, each translation by its name, `document`, `domain`, `part`."""
    return corpora.as_frame(corpora.get(name))


def judgments(study: str) -> pd.DataFrame:
    """The table of `translab study export`. It has everyone's answers; `included` marks those that count."""
    return tables.judgment_frame(study_results.study_data(studies.get(study)))


def events(study: str) -> pd.DataFrame:
    """The table of `translab study export --events`, with everyone's."""
    return Subject.of(studies.get(study)).events(None)


def results(
    study: str,
    *,
    by: str | None = None,
    groups: Iterable[str] = (),
    condition: str | None = None,
    expert: bool | None = None,
    systems: Iterable[str] = (),
    without_sets: Iterable[str | int] = (),
    finished_only: bool = False,
    everyone: bool = False,
) -> dict[str, Any]:
    """The document that `translab study results --json` prints."""
    data = study_results.study_data(studies.get(study))
    chosen = Filter.of(condition, expert, systems, without_sets, everyone, finished_only, by, groups)
    return study_results.analysis(data, checked(data, chosen))
