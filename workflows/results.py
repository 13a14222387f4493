"""From stored answers to the data frames that the analyses take."""

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

from db import participants, scores
from db.studies import Study
from engine.analysis import best_worst, identify
from engine.analysis.identify import SCORERS
from engine.analysis.judgments import READERS, item_columns
from engine.analysis.screens.parts import Data, Filter, colours_for
from engine.corpus.files import File
from engine.corpus.typography import uniform
from engine.studies.design import Item
from engine.studies.flags import flags

from . import corpora, studies

Row = dict[str, Any]

ACTIVE_SECONDS = 120
CORPUS_SAMPLE = 5000
_ABOUT_PERSON = ["participant", "group", "condition", "expert", "included", "finished", "simulated"]


def _scored_texts(corpus_id: int, texts: Iterable[tuple[str, str, str]]) -> pd.DataFrame:
    """`texts` are (source, system, text)."""
    rows, systems = list(dict.fromkeys(texts)), corpora.systems(corpus_id)
    order = {system.name: index for index, system in enumerate(systems)}
    rows.sort(key=lambda row: order[row[1]])
    frame = pd.DataFrame(rows, columns=["source", "system", "text"])
    frame["human"] = frame["system"].isin([system.name for system in systems if system.human])
    pairs, scorers = [(source, text) for source, _, text in rows], studies.current_scorers(corpus_id)
    for kind in SCORERS:
        found = scores.perplexities(scorers[kind], pairs) if kind in scorers else {}
        frame[kind] = np.array([found.get(pair) for pair in pairs], dtype=float)
    return frame


def _about_corpus(corpus_id: int, judged: Sequence[str] | None = None) -> Row:
    systems, scorers = corpora.systems(corpus_id), studies.current_scorers(corpus_id)
    models = {
        (system.made_with or {}).get("model", system.name).casefold().split("/")[-1]
        for system in systems
        if judged is None or system.name in judged
    }
    return {
        "colours": colours_for(system.name for system in systems),
        "scorers": {kind: scorer.model for kind, scorer in scorers.items()},
        "judged_scorers": [
            kind for kind, scorer in scorers.items() if scorer.model.casefold().split("/")[-1] in models
        ],
    }


def corpus_data(corpus: corpora.Corpus) -> Data:
    """The perplexities of the first entries, as studies show them."""
    texts = (
        (entry.source, name, uniform(text))
        for entry in corpora.entries(corpus, CORPUS_SAMPLE)
        for name, text in entry.translations.items()
    )
    return Data("identify", pd.DataFrame(), _scored_texts(corpus.id, texts), **_about_corpus(corpus.id))


@dataclass(frozen=True)
class _Material:
    items: dict[int, Item]
    texts: pd.DataFrame
    pairs: pd.DataFrame  # an identification study's test items, by number


@lru_cache(maxsize=8)
def _material(study: Study, _scores: object) -> _Material:
    """What answers do not change."""
    items = studies.items_of(study)
    tested = {number: item for number, item in items.items() if item["role"] not in ("check", "practice")}
    texts = _scored_texts(
        study.corpus_id,
        (
            (item["source"], *shown)
            for item in tested.values()
            for shown in zip(item["systems"], item["texts"], strict=True)
        ),
    )
    spec = studies.spec_of(study)
    if spec.kind != "identify":
        return _Material(items, texts, pd.DataFrame())
    texts["human"] = texts["system"] == spec.identify.human
    rows = [
        (str(number), str(item["line"]), item["role"] == "shared", *item["systems"], item["source"], *item["texts"])
        for number, item in tested.items()
    ]
    pairs = pd.DataFrame(
        rows,
        index=list(tested),
        columns=["item", "entry", "shared", "human_name", "system", "source", "human_text", "mt_text"],
    )
    position = {key: row for row, key in enumerate(zip(texts["source"].tolist(), texts["text"].tolist(), strict=True))}
    for index, side in enumerate(("ht", "mt")):
        found = [position[item["source"], item["texts"][index]] for item in tested.values()]
        for kind in SCORERS:
            pairs[f"{kind}_{side}"] = texts[kind].to_numpy()[found]
    return _Material(items, texts, pairs)


def _status(person: Row) -> str:
    if person["excluded_because"]:
        return "excluded"
    if person["replaced"]:
        return "replaced"
    return "finished" if person["finished_at"] else "no place yet" if person["place"] is None else "under way"


def _people(study: Study, answers: list[Row], items: dict[int, Item]) -> pd.DataFrame:
    judged: dict[int, list[Row]] = defaultdict(list)
    told: dict[int, Row] = defaultdict(dict)
    for answer in answers:
        if answer["item"] is not None:
            judged[answer["participant_id"]].append(answer)
        elif answer["step"] in ("before", "after"):
            told[answer["participant_id"]] |= answer["response"]
    columns = [
        *_ABOUT_PERSON,
        "id",
        "status",
        "answered",
        "tasks",
        "seconds_per_item",
        "flags",
        "excluded_because",
        "link",
        "prolific",
        "seen_at",
        "answers",
    ]
    rows = [
        person
        | {
            "participant": f"P{person['id']}",
            "group": str(person["group_number"] or ""),
            "condition": person["condition"] or "",
            "expert": np.nan if person["expert"] is None else float(person["expert"]),
            "included": person["place"] is not None and not person["excluded_because"] and not person["replaced"],
            "finished": bool(person["finished_at"]),
            "simulated": bool(person["simulated"]),
            "status": _status(person),
            "answered": len(own := judged[person["id"]]),
            "seconds_per_item": median(answer["milliseconds"] for answer in own) / 1000 if own else np.nan,
            "flags": ", ".join(flags(own, items)),
            "excluded_because": person["excluded_because"] or "",
            "link": person["invitation"] or "",
            "prolific": json.loads(person["prolific"] or "{}"),
            "answers": told[person["id"]],
        }
        for person in participants.of_study(study.id)
    ]
    return pd.DataFrame(rows, columns=columns).set_index("id")


def _identified(answers: list[Row], material: _Material) -> pd.DataFrame:
    frame = material.pairs.loc[[answer["item"] for answer in answers]].reset_index(drop=True)
    sides = np.array([answer["shown_order"].index(0) for answer in answers], dtype=int)
    return frame.assign(
        human_position=sides + 1, correct=(sides == [answer["response"]["choice"] for answer in answers]).astype(int)
    )


def _ranked(answers: list[Row], material: _Material, size: int) -> pd.DataFrame:
    numbers = {
        number: str(index)
        for index, number in enumerate((number for number, item in material.items.items() if item["role"] == "set"), 1)
    }
    known = {
        (source, text): values
        for source, text, *values in material.texts[["source", "text", *SCORERS]].itertuples(index=False)
    }
    rows = []
    for answer in answers:
        item, order, response = material.items[answer["item"]], answer["shown_order"], answer["response"]
        names, texts = [item["systems"][index] for index in order], [item["texts"][index] for index in order]
        picks = (names[response["best"]], names[response["worst"]], response["best_rating"], response["worst_rating"])
        perplexities = [value for text in texts for value in known[item["source"], text]]
        rows.append(
            (
                numbers[answer["item"]],
                str(item["line"]),
                *names,
                *picks,
                response.get("difficulty"),
                response.get("comment", ""),
                item["source"],
                *texts,
                *perplexities,
            )
        )
    places = range(1, size + 1)
    columns = [
        "set",
        "entry",
        *(f"item{place}" for place in places),
        "best",
        "worst",
        "best_rating",
        "worst_rating",
        "difficulty",
        "comment",
        "source",
    ]
    return pd.DataFrame(
        rows,
        columns=[
            *columns,
            *(f"text{place}" for place in places),
            *(f"{kind}_{place}" for place in places for kind in SCORERS),
        ],
    )


@lru_cache(maxsize=8)
def study_data(study: Study) -> Data:
    """Cached by the study's row, whose revision rises with every change. Callers must not alter the frames."""
    spec = studies.spec_of(study)
    material = _material(replace(study, revision=0), scores.version(study.corpus_id))
    answers = participants.answers(study.id)
    people = _people(study, answers, material.items)
    present = set(people.index)  # someone may withdraw between the two reads
    tests = [
        answer
        for answer in answers
        if answer["item"] in material.items
        and material.items[answer["item"]]["role"] not in ("check", "practice")
        and answer["participant_id"] in present
    ]
    judged = (
        _identified(tests, material) if spec.kind == "identify" else _ranked(tests, material, spec.best_worst.set_size)
    )
    who = people.loc[[answer["participant_id"] for answer in tests], _ABOUT_PERSON].reset_index(drop=True)
    timing = pd.DataFrame(
        [(int(answer["step"].removeprefix("item-")), answer["milliseconds"], answer["stored_at"]) for answer in tests],
        columns=["position", "milliseconds", "stored_at"],
    )
    return Data(
        spec.kind,
        pd.concat([who, judged, timing], axis=1),
        material.texts,
        conditions=[condition.name for condition in spec.conditions],
        questions=[*spec.before, *spec.after],
        people=people,
        **_about_corpus(study.corpus_id, spec.systems),
    )


def file_data(kind: str, file: File) -> Data:
    frame = READERS[kind](file)
    if kind == "identify":
        items = frame.drop_duplicates(["entry", "system"]).assign(
            system=lambda rows: rows["system"].replace("", "machine")
        )
        sides = [
            pd.DataFrame(
                {
                    "source": items["source"],
                    "entry": items["entry"],
                    "system": items[name],
                    "text": items[text],
                    "human": side == "ht",
                    **{kind: items[f"{kind}_{side}"] for kind in SCORERS},
                }
            )
            for side, name, text in (("ht", "human_name", "human_text"), ("mt", "system", "mt_text"))
        ]
        texts = pd.concat(sides, ignore_index=True).drop_duplicates(["entry", "system"])
        systems = [*sides[0]["system"].unique(), *sorted(sides[1]["system"].unique())]
    else:
        texts, systems = pd.DataFrame(), sorted(set(frame[item_columns(frame)].to_numpy().ravel()) - {""})
    return Data(kind, frame, texts, colours_for(systems), sorted(frame["condition"].unique()))


def analysis(data: Data, chosen: Filter = Filter()) -> Row:  # noqa: B008
    """The document of `translab analyze` and `translab study results`."""
    frame = data.filtered(chosen).judgments
    document = identify.analyse(frame) if data.kind == "identify" else best_worst.analyse(frame)
    return document | {"simulated_judgments": int(frame["simulated"].sum())}


def progress(study: Study) -> Row:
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
        "flagged": int((seated["flags"] != "").sum()),
    }


def participant_list(study: Study) -> list[Row]:
    return [
        {
            "participant": person["participant"],
            "status": person["status"],
            "progress": f"{person['answered']} of {person['tasks']}",
            "group": person["group"],
            "condition": person["condition"],
            "expert": {1: "yes", 0: "no"}.get(person["expert"], ""),
            "seconds_per_item": None if np.isnan(person["seconds_per_item"]) else round(person["seconds_per_item"], 1),
            "flags": person["flags"],
            "excluded_because": person["excluded_because"],
            "link": "simulated" if person["simulated"] else person["link"],
        }
        for person in study_data(study).people.to_dict("records")
    ]


def surprisal_details(corpus_id: int, kind: str, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Row]:
    scorer = studies.current_scorers(corpus_id).get(kind)
    return (
        {pair: score for pair, score in scores.details(scorer, pairs).items() if not score["unscored"]}
        if scorer
        else {}
    )
