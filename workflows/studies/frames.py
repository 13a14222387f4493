"""From stored answers to the data frames that the analyses take. By column, since it runs on every new answer."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from translab.corpus.sheets import LABELS
from translab.db import corpora, participants, scores, step_measures
from translab.db.participants import Standing
from translab.db.studies import Study, item_fields
from translab.reports.inference import Level
from translab.reports.scored_texts import ScoredTexts
from translab.studies.analysis import Ids, ItemAnswers
from translab.studies.data import Data
from translab.studies.design import UNCOUNTED_ROLES
from translab.studies.kinds import kind_of
from translab.studies.questions import with_labels
from translab.studies.spec import Spec
from translab.studies.steps import all_questions, task_id
from translab.workflows import studies
from translab.workflows.corpora import DEMO_PROVENANCE
from translab.workflows.studies import later_studies, summaries
from translab.workflows.studies.automatic_scores import automatic_scores
from translab.workflows.studies.frozen import systems_of, wording_of
from translab.workflows.studies.texts import distinct_texts, scored_texts

_KEPT = 24
_made: dict[object, tuple[object, Any]] = {}
_making = threading.RLock()

_ABOUT_PERSON = ["participant", "group", "condition", "expert", "included", "finished", "simulated"]


@dataclass(frozen=True)
class _Material:
    """What answers do not change."""

    items: pd.DataFrame  # by item number: role, entry, source, characters, test_number, and the entry's labels
    shown: Ids  # [item, text] its row in `texts`; -1 in checks and practice
    texts: pd.DataFrame


def _latest[T](make: Callable[[Study], T], study: Study, version: object) -> T:
    """`make(study)`, kept until the version changes. Earlier ones are let go, since a live study has hundreds."""
    key = make, study.link_key
    with _making:
        kept = _made.pop(key, None)
        if kept is None or kept[0] != version:
            kept = None  # frees it first
            kept = version, make(study)
        _made[key] = kept
        if len(_made) > _KEPT:
            del _made[next(iter(_made))]
    return kept[1]


def _material(study: Study) -> _Material:
    spec = studies.spec_of(study)
    places = range(spec.texts_per_item)
    fields = ["role", "line", "source", *(f"{name}[{place}]" for name in ("systems", "texts") for place in places)]
    stored = pd.DataFrame(dict(zip(fields, item_fields(study.id, fields), strict=True)))
    tested = (~stored["role"].isin(UNCOUNTED_ROLES)).to_numpy()
    stored["entry"] = stored["line"].astype(str)
    keys = ["entry", "source", "system", "text"]
    by_place = [
        stored.loc[tested, ["entry", "source", f"systems[{place}]", f"texts[{place}]"]].set_axis(keys, axis=1)
        for place in places
    ]
    long = pd.concat(by_place) if by_place else pd.DataFrame(columns=keys, dtype=str)
    texts = distinct_texts(systems_of(study), long)
    shown = np.full((len(stored), len(places)), -1)
    shown[tested] = (
        long.merge(texts[keys].reset_index(), on=keys, how="left")["index"]
        .to_numpy()
        .reshape(len(places), tested.sum())
        .T
    )
    characters = sum(stored[f"texts[{place}]"].str.len() for place in places)
    items = stored[["role", "entry", "source"]].assign(characters=characters, test_number=tested.cumsum())
    return _Material(items.join(entry_labels(study, stored["line"].tolist())), shown, texts)


def entry_labels(study: Study, lines: list[int]) -> pd.DataFrame:
    found = pd.DataFrame(corpora.labels_at(study.corpus_id, lines), columns=["line", "document", "domain", "part"])
    return found.set_index("line").reindex(lines).fillna("").reset_index(drop=True)


def _scored(study: Study) -> ScoredTexts:
    spec, systems, texts = studies.spec_of(study), systems_of(study), _latest(_material, study, study.spec).texts
    scored = scored_texts(study.corpus_id, study.target_lang, systems, texts, scores.shown(study.id), spec.systems)
    scored.texts["human"] = scored.texts["system"].isin(spec.humans([one.name for one in systems if one.human]))
    return scored


def _answers(study: Study, material: _Material, texts: pd.DataFrame) -> ItemAnswers:
    questions = wording_of(study).item
    fields = [*kind_of(studies.spec_of(study)).answer.model_fields, *(question.id for question in questions)]
    columns = ["id", "position", "item", "order", "milliseconds", "stored_at", *fields]
    frame = pd.DataFrame(dict(zip(columns, participants.item_answers(study.id, fields), strict=True)))
    frame = frame.astype(dict.fromkeys(("id", "position", "item", "milliseconds"), int))
    frame = frame[frame["item"] < len(material.items)].sort_values(["id", "position"], ignore_index=True)
    for question in questions:
        if question.option_ids:
            frame[question.id] = frame[question.id].map(question.shown, na_action="ignore")
    codes, distinct = pd.factorize(frame["order"])
    width = material.shown.shape[1]
    padded = [(json.loads(order) + [-1] * width)[:width] for order in distinct]
    orders = np.array(padded, dtype=int).reshape(len(distinct), width)[codes]
    frame = pd.concat([frame, material.items.take(frame["item"].to_numpy()).reset_index(drop=True)], axis=1)
    answers = ItemAnswers(frame, orders, material.shown[frame["item"]], texts)
    return _measured(study, answers) if kind_of(studies.spec_of(study)).analysis().writes else answers


def _measured(study: Study, answers: ItemAnswers) -> ItemAnswers:
    frame = answers.frame
    keys = [(person, task_id(position - 1)) for person, position in zip(frame["id"], frame["position"], strict=True)]
    for column, found in (
        ("summary", summaries.of_study(study)),
        ("simulated_user", step_measures.of_study(study.id, summaries.SIMULATED_USER)),
    ):
        frame[column] = pd.Series(list(map(found.get, keys)), dtype=object)
    return answers.where(frame["summary"].notna().to_numpy())  # or its participant has just withdrawn


def _status(person: Standing) -> str:
    if person["excluded_because"]:
        return "excluded"
    if person["place"] is not None and not person["counted"]:
        return "replaced"
    return "finished" if person["finished_at"] else "no place yet" if person["place"] is None else "under way"


def _people(study: Study, answers: ItemAnswers) -> pd.DataFrame:
    spec, told, flagged = studies.spec_of(study), participants.questionnaire_answers(study.id), defaultdict(list)
    questions = all_questions(spec, wording_of(study))
    for person_id, flag in kind_of(spec).analysis().flags(answers):
        flagged[person_id].append(flag)
    rows = [
        {
            **person,
            "participant": f"P{person['id']}",
            "group": str(person["group_number"] or ""),
            "condition": person["condition"] or "",
            "included": _status(person) in ("finished", "under way"),
            "finished": bool(person["finished_at"]),
            "status": _status(person),
            "flags": ", ".join(flagged.get(person["id"], ())),
            "excluded_because": person["excluded_because"] or "",
            "link": person["invitation"] or "",
            "consented_at": person["joined_at"],
            "total_seconds": person["milliseconds"] / 1000,
            "prolific": json.loads(person["prolific"] or "{}"),
            "answers": with_labels(questions, told.get(person["id"], {})),
        }
        for person in participants.of_study(study.id, studies.abandoned_before(study))
    ]
    columns = [
        *_ABOUT_PERSON,
        "id",
        "status",
        "tasks",
        "flags",
        "excluded_because",
        "link",
        "prolific",
        "consented_at",
        "total_seconds",
        "seen_at",
        "answers",
    ]
    people = (
        pd.DataFrame(rows, columns=columns)
        .astype({"expert": float, "included": bool, "finished": bool, "simulated": bool})
        .set_index("id")
    )
    times = answers.frame.groupby("id")["milliseconds"]
    return people.assign(
        answered=times.size().reindex(people.index, fill_value=0),
        seconds_per_item=times.median().reindex(people.index) / 1000,
    )


def study_data(study: Study) -> Data:
    """Cached by the study's row, whose revision rises with every change. Callers must not alter the frames."""
    # Time alone can give a place back to the one who finished it.
    counted_again = participants.counted_again(study.id, studies.abandoned_before(study))
    return _latest(_study_data, study, (study, counted_again, automatic_scores(study), later_studies.of_study(study)))


def _share_in(spec: Spec, people: pd.DataFrame, included: int) -> float | None:
    """The share of the planned judgments that are in, or None once all planned places are finished."""
    finished = int((people["included"] & people["finished"]).sum())
    return None if finished >= spec.places else included / (spec.places * spec.test_items)


def _study_data(study: Study) -> Data:
    spec = studies.spec_of(study)
    kind, material = kind_of(spec), _latest(_material, study, study.spec)
    scored = _latest(_scored, study, (study.spec, scores.version(study.corpus_id), scores.shown(study.id)))
    answers = _answers(study, material, scored.texts)
    people = _people(study, answers)
    # Someone may have withdrawn between the two reads.
    answers = answers.where(
        (~answers.frame["role"].isin(UNCOUNTED_ROLES) & answers.frame["id"].isin(people.index)).to_numpy()
    )
    who = people.loc[answers.frame["id"], _ABOUT_PERSON].reset_index(drop=True)
    judged = pd.DataFrame(kind.analysis().judgments(answers))
    about = answers.frame[["position", "milliseconds", "stored_at", *LABELS]]
    return Data(
        **vars(scored),
        kind=kind,
        judgments=pd.concat([who, judged, about], axis=1),
        systems=kind.analysis().systems(spec),
        sets=kind.analysis().sets(spec),
        conditions=[condition.name for condition in spec.conditions],
        questions=all_questions(spec, wording_of(study)),
        people=people,
        screening=json.loads(study.screening),
        quality=automatic_scores(study),
        later=[later_studies.found_by(later, study_data(later)) for later in later_studies.of_study(study)],
        lacking=["milliseconds"] * kind.analysis().writes,  # its own times are the exact ones
        can_simulate=spec.model_use is not None,
        provenance=DEMO_PROVENANCE * study.demo,
        level=Level(_share_in(spec, people, int(who["included"].sum()))),
    )
