"""Results of a study or of a corpus."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np
import pandas as pd

from translab.corpus.typography import uniform
from translab.db import origins, scores
from translab.db.studies import Study
from translab.reports.inference import Figures
from translab.reports.rounding import rounded
from translab.reports.scored_texts import ScoredTexts
from translab.studies.data import Data, Filter
from translab.studies.splits import split_document
from translab.workflows import corpora, studies
from translab.workflows.studies.frames import study_data
from translab.workflows.studies.texts import scored_texts

__all__ = ["study_data"]

ACTIVE_SECONDS = 120
_SAMPLE_TEXTS = 20_000


class Progress(TypedDict):
    places: int
    started: int
    finished: int
    active: int
    judgments: int
    seconds_per_item: float | None
    significance_level: float
    flagged: int


class ListedParticipant(TypedDict):
    participant: str
    status: str
    progress: str
    group: str
    condition: str
    expert: str
    seconds_per_item: float | None
    flags: str
    excluded_because: str
    link: str


def sample_size(corpus: corpora.Corpus) -> int:
    return _SAMPLE_TEXTS // max(1, len(corpora.systems(corpus.id)))


def corpus_data(corpus: corpora.Corpus, chosen: Mapping[str, scores.StoredScorer] = {}) -> ScoredTexts:
    """The perplexities of the first entries, as studies show them."""
    texts = (
        (entry.line, entry.source, name, uniform(text))
        for entry in corpora.entries(corpus, sample_size(corpus))
        for name, text in entry.translations.items()
        if text.strip()
    )
    systems, frame = corpora.systems(corpus.id), pd.DataFrame(texts, columns=["entry", "source", "system", "text"])
    scored = scored_texts(corpus.id, corpus.target_lang, systems, frame, chosen)
    if origin := origins.of_corpus(corpus.id):
        names = {system.id: system.name for system in systems}
        written = pd.DataFrame(
            {"entry": line, "system": names[one["system"]], "translator": translator, "block": block}
            for one in origin["modes"]
            if one["system"] in names
            for line, (translator, block) in enumerate(zip(one["translators"], origin["blocks"], strict=True), 1)
            if translator is not None
        )
        return replace(scored, written=written.merge(scored.texts, on=["entry", "system"]) if len(written) else None)
    return scored


def analysis(data: Data, chosen: Filter = Filter()) -> Figures:  # noqa: B008
    """The document of `translab analyze` and `translab study results`."""
    used = data.filtered(chosen)
    about = {"simulated_judgments": int(used.judgments["simulated"].sum()), "filters": used.filters}
    return data.kind.analysis().document(used) | about | ({"by": split_document(data, chosen)} if chosen.by else {})


def progress(study: Study) -> Progress:
    data, places = study_data(study), studies.spec_of(study).places
    people, included = data.people, data.judgments[data.judgments["included"].astype(bool)]
    seated = people[people["included"].astype(bool)]
    return {
        "places": places,
        "started": len(seated),
        "finished": int(seated["finished"].sum()),
        "active": int(((people["seen_at"] > time.time() - ACTIVE_SECONDS) & ~people["finished"].astype(bool)).sum()),
        "judgments": len(included),
        "seconds_per_item": float(included["milliseconds"].median()) / 1000 if len(included) else None,
        "significance_level": data.level.alpha,
        "flagged": int((seated["flags"] != "").sum()),
    }


def participant_list(study: Study) -> list[ListedParticipant]:
    return [
        {
            "participant": person["participant"],
            "status": person["status"],
            "progress": f"{person['answered']} of {person['tasks']}",
            "group": person["group"],
            "condition": person["condition"],
            "expert": {1: "yes", 0: "no"}.get(person["expert"], ""),
            "seconds_per_item": None
            if np.isnan(person["seconds_per_item"])
            else rounded(person["seconds_per_item"], 1),
            "flags": person["flags"],
            "excluded_because": person["excluded_because"],
            "link": "simulated" if person["simulated"] else person["link"],
        }
        for person in study_data(study).people.to_dict("records")
    ]


def flagged(listed: Iterable[ListedParticipant]) -> list[str]:
    """Those with a flag who are not excluded yet."""
    return [one["participant"] for one in listed if one["flags"] and one["status"] != "excluded"]


def exclude(study: Study, people: Sequence[str], reason: str | None) -> str:
    """Exclude them, or with no reason include them again, and say where that leaves them."""
    studies.exclude(study, people, reason)
    if reason is not None:
        return f"Excluded {', '.join(people)}."
    statuses = {person["participant"]: person["status"] for person in participant_list(studies.current(study))}
    replaced = [name for name in people if statuses.get(f"P{name.upper().removeprefix('P')}") == "replaced"]
    return f"Included {', '.join(people)} again." + (
        f" Someone else now has the place of {', '.join(replaced)}, and counts instead." if replaced else ""
    )


def surprisal_details(
    data: ScoredTexts, kind: str, pairs: Iterable[scores.Pair]
) -> dict[scores.Pair, scores.StoredScore]:
    scorer = scores.by_id(data.scorer_ids[kind])
    found = scores.details(scorer, pairs) if scorer else {}
    return {pair: score for pair, score in found.items() if not score["unscored"]}
