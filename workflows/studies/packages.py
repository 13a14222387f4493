"""A study as one ZIP file that others can check it with."""

import platform
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from translab.db import participants, scores
from translab.db.studies import Study, place
from translab.engine import InputError
from translab.reports.publishing import Document, zipped
from translab.reports.scored_texts import SCORERS
from translab.studies import package
from translab.studies.data import Data, Filter
from translab.studies.package import anonymity
from translab.studies.package.codebook import codebook
from translab.studies.package.manifest import EVENTS, JUDGMENTS, MANIFEST, STIMULI, STUDY_FILE, Manifest, Scorer
from translab.studies.package.survey_text import survey_text
from translab.studies.screens import by_condition
from translab.studies.spec import Spec
from translab.workflows import studies
from translab.workflows.studies import events, results, tables
from translab.workflows.studies.exports import Subject
from translab.workflows.studies.frames import entry_labels
from translab.workflows.studies.frozen import wording_of

_FOLDER = Path(package.__file__).parent
_SOFTWARE = ("translab", "numpy", "pandas", "scipy", "krippendorff", "sacrebleu", "torch", "transformers")


def software() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _SOFTWARE}


def _stimuli(study: Study, data: Data) -> pd.DataFrame:
    humans = set(data.texts.loc[data.texts["human"], "system"])
    rows = pd.DataFrame(
        {"item": number, "role": item["role"], "entry": item["line"], "source": item["source"]}
        | {"before": "\n".join(item["before"]), "after": "\n".join(item["after"])}
        | {"translation": index, "system": system, "human": int(system in humans), "text": text}
        | ({"first": item["first"]} if "first" in item else {})
        for number, item in studies.items_of(study).items()
        for index, (system, text) in enumerate(zip(item["systems"] or [""], item["texts"] or [""], strict=True), 1)
    )
    keys = ["source", "text"]
    scored = rows.merge(data.texts[[*keys, *SCORERS]].drop_duplicates(keys), on=keys, how="left")
    return scored.join(entry_labels(study, rows["entry"].tolist()))


def _shown(study: Study, data: Data) -> pd.DataFrame:
    """Places that nobody has taken are left out: they are the key to answers still to come."""
    places = {one["id"]: one["place"] for one in participants.of_study(study.id, 0)}
    rows = pd.DataFrame(
        {"participant": name, "position": position, "item": task["item"]}
        | ({"treatment": task["treatment"]} if "treatment" in task else {})
        | {f"shown{spot}": text + 1 for spot, text in enumerate(task["order"], 1)}
        for person, name in zip(data.people.index, data.people["participant"], strict=True)
        if (number := places.get(person)) is not None
        for position, task in enumerate(place(study.id, number)["tasks"], 1)
    )
    return rows.astype({name: "Int64" for name in rows if str(name).startswith("shown")})


def _headline(data: Data) -> pd.DataFrame:
    rows = [
        {"condition": condition} | row
        for condition, own in by_condition(data, Filter())
        if len(own.judgments)
        for row in data.kind.analysis().headline(own)
    ]
    return pd.DataFrame(rows, columns=["condition", "name", "value", "low", "high"])


def _manifest(study: Study, subject: Subject) -> Manifest:
    assert subject.design
    data = subject.data
    scorers = {
        kind: Scorer(
            model=one.model,
            revision=one.revision,
            precision=one.precision,
            prompt=data.scorer_prompts.get(kind),
            is_judged=kind in data.judged_scorers,
        )
        for kind, scorer_id in data.scorer_ids.items()
        if (one := scores.by_id(scorer_id))
    }
    shown = subject.design[0].shown_systems
    return Manifest.model_validate(
        {
            "made_on": datetime.now(UTC).date().isoformat(),
            "state": study.state,
            "share_in": data.level.share,
            "remarks": subject.remarks,
            "provenance": data.provenance,
            "conduct": subject.design[1],
            "screening": data.screening,
            "colours": {name: colour for name, colour in data.colours.items() if name in shown},
            "scorers": scorers,
            "scorer_cautions": data.untrained_scorers,
            "automatic_scores": data.quality,
            "software": software(),
        }
    )


def scrubber_for(study: Study, data: Data) -> anonymity.Scrub:
    ids = [one for person in data.people["prolific"] for one in person.values()]
    return anonymity.scrubber([study.link_key, study.secret, studies.spec_of(study).completion_code, *ids])


def _events(study: Study, data: Data, scrub: anonymity.Scrub) -> pd.DataFrame:
    """An item in which anything was typed that must be withheld loses all its events, as they spell it out."""
    frame = events.of_study(study)
    frame["participant"] = frame["participant"].map(data.people["participant"].rename(lambda own: f"P{own}"))
    frame = frame.dropna(subset="participant").drop(columns="clock", errors="ignore")
    frame["time"] = (frame["time"] - frame.groupby("participant")["time"].transform("min")).astype(float).round(1)
    frame["stream"] = frame.groupby("participant")["stream"].transform(lambda own: own.factorize()[0] + 1)
    written = [name for name in ("inserted", "text") if name in frame]

    def is_clean(own: pd.DataFrame) -> bool:
        return all(scrub(text := "".join(own[name].dropna())) == text for name in written)

    return frame.groupby(["participant", "position"]).filter(is_clean)


def _public(study: Study, free_text: bool) -> tuple[Spec, Subject]:
    own = Subject.of(study)
    assert own.design
    spec, conduct = own.design
    scrub = scrubber_for(study, own.data)
    spec = anonymity.public_spec(spec, scrub)
    return spec, replace(own, data=anonymity.anonymous(own.data, spec, scrub, free_text), design=(spec, conduct))


def build(study: Study, free_text: bool = False) -> bytes:
    """It holds everyone's answers, whatever filters a dashboard has, so that exclusions can be checked too."""
    spec, subject = _public(study := studies.current(study), free_text)
    data = subject.data
    if not data.judgments["included"].any():
        raise InputError(f"{study.name} has no answers that count yet, so there is nothing for a package to show.")
    frames = {
        STIMULI: _stimuli(study, data),
        "shown.csv": _shown(study, data),
        JUDGMENTS: tables.judgment_frame(data),
        "participants.csv": tables.participant_frame(data),
        "headline.csv": _headline(data),
    }
    if free_text and data.kind.event:
        frames[EVENTS] = _events(study, data, scrubber_for(study, results.study_data(study)))
    frames["codebook.csv"] = pd.DataFrame(codebook(data, {name: frame.columns for name, frame in frames.items()}))
    scripts = [_FOLDER / "shared.R", data.kind.folder / "analysis.R"]
    return zipped(
        {
            "README.txt": (_FOLDER / "README.txt").read_bytes(),
            "report.html": subject.document(Filter()).html(),
            STUDY_FILE: spec.to_toml(),
            "survey.html": Document(spec.name, [], texts=survey_text(spec, wording_of(study))).html(),
            **{name: tables.as_file(frame, "csv") for name, frame in frames.items()},
            **({"analysis.R": b"\n".join(map(Path.read_bytes, scripts))} if scripts[1].exists() else {}),
            MANIFEST: _manifest(study, subject).model_dump_json(indent=2),
        }
    )
