"""Which of a corpus's scorers a study uses. Scoring with another model changes no study."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from translab.db import scores, studies
from translab.db.scores import Pair, StoredScorer
from translab.db.studies import Study
from translab.engine import InputError
from translab.engine.prompts import prompt_names
from translab.reports.scored_texts import SCORERS
from translab.studies.design import practice_items
from translab.workflows.studies.frozen import items_of, pairs_in, shown_pairs, spec_of

__all__ = ["StoredScorer"]

Scorers = dict[str, StoredScorer]  # by kind, in the order of SCORERS


def choices(corpus_id: int) -> dict[str, dict[str, StoredScorer]]:
    """By kind and by a name that tells them apart, newest first."""
    found: dict[str, dict[str, StoredScorer]] = {kind: {} for kind in SCORERS}
    everything = scores.scorers(corpus_id)
    prompts = dict(zip(everything, prompt_names([prompt_of(one) for one in everything]), strict=True))
    for scorer in reversed(everything):
        twins = [other for other in everything if (other.kind, other.model) == (scorer.kind, scorer.model)]
        alike = [other for other in twins if prompts[other] == prompts[scorer]]
        details = [prompts[scorer]] * (alike != twins) + [scorer.precision, scorer.revision[-8:]] * (len(alike) > 1)
        found[scorer.kind][f"{scorer.model} ({', '.join(filter(None, details))})" if details else scorer.model] = scorer
    return {kind: named for kind, named in found.items() if named}


def prompt_of(scorer: StoredScorer) -> dict[str, Any] | None:
    return json.loads(scorer.prompt) if scorer.prompt else None


def usual(corpus_id: int) -> Scorers:
    """Of each kind, the one with most scores. A model that was only tried out has few."""
    sizes = dict(zip(scores.scorers(corpus_id), scores.version(corpus_id), strict=False))
    return {kind: max(named.values(), key=lambda one: sizes.get(one, 0)) for kind, named in choices(corpus_id).items()}


def _covered(scorer: StoredScorer, pairs: Collection[Pair]) -> int:
    return len(scores.perplexities(scorer, pairs))


def _covers(scorer: StoredScorer, pairs: Collection[Pair]) -> bool:
    return _covered(scorer, pairs) == len(set(pairs))


def fullest(corpus_id: int, pairs: Collection[Pair], chosen: Mapping[str, StoredScorer] = {}) -> Scorers:
    """Of each kind the chosen one, or else the one that has seen most of these texts; among equals, the newest."""
    found = {}
    for kind, named in choices(corpus_id).items():
        rivals = [chosen[kind]] if kind in chosen else list(named.values())
        found[kind] = max(rivals, key=lambda scorer: _covered(scorer, pairs)) if len(rivals) > 1 else rivals[0]
    return found


def of_study(study: Study, pairs: Collection[Pair]) -> Scorers:
    return fullest(study.corpus_id, pairs, scores.shown(study.id))


def pin(study: Study) -> None:
    """Fix the study to each scorer that has seen all of its texts."""
    highlighter(study)
    pinned = scores.shown(study.id)
    if choices(study.corpus_id).keys() - pinned.keys():
        pairs = shown_pairs(study)
        for kind, scorer in of_study(study, pairs).items():
            if kind not in pinned and _covers(scorer, pairs):
                scores.show(study.id, scorer, replace=False)


def choose(study: Study, name: str, kind: str | None = None) -> StoredScorer:
    """For the study's results. Its highlights stay as they are."""
    known = choices(study.corpus_id)
    found = [named[name] for own, named in known.items() if name in named and kind in (None, own)]
    if len(found) > 1:
        raise InputError(f"{name} has scored as both kinds. Say which with --kind {' or '.join(SCORERS)}.")
    if not found:
        names = ", ".join(f"{other} as {own}" for own, named in known.items() for other in named)
        raise InputError(f"{name} is not a scorer of this study's corpus. It has: {names or 'none'}.")
    highlighter(study)
    scores.show(study.id, found[0], replace=True)
    return found[0]


def highlighter(study: Study) -> StoredScorer | None:
    """The first scorer to have seen all practice texts marks them for good."""
    if study.highlighter_id is None and spec_of(study).highlights:
        pairs = pairs_in(items_of(study, practice_items(spec_of(study))).values())
        scorer = next(iter(of_study(study, pairs).values()), None)
        if scorer and _covers(scorer, pairs):
            studies.set_highlighter(study.id, scorer.id)
            study = studies.by_link(study.link_key) or study
    return scores.by_id(study.highlighter_id) if study.highlighter_id else None


def scoring_left(study: Study) -> list[StoredScorer]:
    """The study's scorers that have yet to see some of its texts."""
    pairs = shown_pairs(study)
    return [scorer for scorer in of_study(study, pairs).values() if not _covers(scorer, pairs)]
