"""The demo: a model-written corpus with stored scores, and a study of each kind with simulated answers."""

import json
from pathlib import Path
from typing import Any

from translab.corpus.sheets import Texts
from translab.db import scores
from translab.db.connection import writing
from translab.db.locks import lock
from translab.db.studies import freeze_model
from translab.engine import InputError
from translab.studies.kinds import all_kinds
from translab.studies.study_files import parse_spec
from translab.workflows import corpora, studies
from translab.workflows.corpora import imports
from translab.workflows.demo.simulated import simulate_participants
from translab.workflows.server import leftovers

SNAPSHOT = Path(__file__).with_name("snapshot.json")
CORPUS = "Demo"


def corpus() -> corpora.Corpus | None:
    return next((one for one in reversed(corpora.all_corpora()) if one.demo), None)  # others derive from it


def add() -> list[studies.Study]:
    with leftovers.building_demo() as missing:
        if not missing:
            raise InputError("The demo is already there.")
        return _build()


def _build() -> list[studies.Study]:
    snapshot = json.loads(SNAPSHOT.read_text(encoding="utf-8"))
    humans, systems = (
        {system["name"]: system["texts"] for system in snapshot["systems"] if system["human"] == role}
        for role in (True, False)
    )
    texts = Texts(snapshot["sources"], humans, systems, {"domain": snapshot["domains"]})
    stored = imports.store(
        CORPUS,
        "en",
        "de",
        texts,
        demo=True,
        made_with={system["name"]: system["made_with"] for system in snapshot["systems"]},
    )
    for scorer in snapshot["scorers"]:
        scores.add(
            scores.ensure_scorer(stored.id, *scorer["identity"]),
            {(source, text): score for source, text, score in scorer["scores"]},
        )
    launched = []
    for kind in all_kinds().values():
        if kind.demo:
            spec = parse_spec({**kind.demo.settings, "kind": kind.name, "corpus": CORPUS, "seed": 1})
            launched.append(_with_model(studies.launch(spec), snapshot["systems"]))
            simulate_participants(launched[-1], kind.demo.people, kind.demo.skill)
    return launched


def _with_model(study: studies.Study, systems: list[dict[str, Any]]) -> studies.Study:
    """The snapshot has the model's translations, so nothing is downloaded."""
    if use := studies.spec_of(study).model_use:
        own = next(one for one in systems if one["made_with"] and one["made_with"]["model"] == use.model)
        firsts = {number: own["texts"][item["line"] - 1] for number, item in studies.items_of(study).items()}
        freeze_model(study.id, own["made_with"], firsts)
    return studies.current(study)


def remove() -> None:
    """Every study of the demo's corpus is a demo study, and goes with it."""
    with lock("demo"), writing():
        for own in corpora.all_corpora():
            if own.demo:
                corpora.check_idle(own)
        leftovers.hide_demo()
    leftovers.clear()
