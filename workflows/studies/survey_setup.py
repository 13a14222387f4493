"""What the survey's page needs before its first request, or to play a preview by itself."""

from collections.abc import Mapping
from typing import NotRequired, TypedDict

from translab.db import scores, studies
from translab.db.studies import Study
from translab.engine.languages import direction, text_attributes
from translab.engine.words import browser_word
from translab.records import Item, Place
from translab.studies import wording
from translab.studies.kind import View
from translab.studies.kinds import kind_of
from translab.studies.spec import Spec
from translab.studies.steps import opening_steps, place_steps
from translab.workflows import corpora
from translab.workflows.models import servers
from translab.workflows.studies import draft_design, scorers, seats
from translab.workflows.studies.feedback import feedback
from translab.workflows.studies.frozen import items_of, pairs_in, spec_of, wording_of


class Preview(TypedDict):
    """A whole survey. Only the researcher gets this, as it holds the key."""

    steps: list[View]
    feedback: dict[str, View]
    code: str
    choice: NotRequired[View]  # of the model, which a preview reaches as the playground does


class Setup(TypedDict):
    kind: str
    language: str
    direction: str
    words: dict[str, str]
    title: str
    prompt: str
    demo: bool
    access: str
    source: dict[str, str]  # attributes for a source's element
    target: dict[str, str]
    editor: NotRequired[View]
    study: NotRequired[str]
    preview: NotRequired[Preview]


def _setup(spec: Spec, words: wording.StudyWording, about: Study | corpora.Corpus) -> Setup:
    attributes = text_attributes(about.source_lang, about.target_lang)
    found = Setup(
        kind=spec.kind,
        language=spec.language,
        direction=direction(spec.language),
        words=words.screen,
        title=spec.title or words.title,
        prompt=words.prompt,
        demo=bool(about.demo),
        access=spec.access,
        source=attributes["source"],
        target=attributes["target"],
    )
    if kind_of(spec).uses_editor:
        use = spec.model_use
        is_served = bool(use and servers.is_served(use.model))
        found["editor"] = {"word": browser_word(), "served": is_served, "assist": bool(use and use.assist)}
    return found


def setup(study: Study) -> Setup:
    return {**_setup(spec_of(study), wording_of(study), study), "study": study.link_key}


def _preview(
    spec: Spec,
    words: wording.StudyWording,
    corpus: corpora.Corpus,
    place: Place,
    items: Mapping[int, Item],
    highlighter: scores.StoredScorer | None = None,
) -> Setup:
    condition = spec.condition(place["condition"])
    steps = opening_steps(spec, words) + place_steps(spec, words, condition, place["tasks"], items)
    pairs = pairs_in(items[task["item"]] for task in place["tasks"][: condition.practice])
    scorer = highlighter or next(iter(scorers.fullest(corpus.id, pairs).values()), None)
    keys = {
        step.id: feedback(spec, step, items, scorer if condition.highlight else None)
        for step in steps
        if step.purpose == "practice"
    }
    script = Preview(steps=[step.for_browser() for step in steps], feedback=keys, code=spec.completion_code)
    if use := spec.model_use:
        languages = {"source_lang": corpus.source_lang, "target_lang": corpus.target_lang}
        script["choice"] = {"model": use.model, "beams": use.beams, "precision": use.precision, **languages}
    return {**_setup(spec, words, corpus), "preview": script}


def preview_draft(spec: Spec, condition_name: str, highlighter: scores.StoredScorer | None = None) -> Setup:
    spec, design = draft_design(spec)
    place = next(place for place in design.places if place["condition"] == condition_name)
    words = wording.today(kind_of(spec).folder, spec.language)
    return _preview(spec, words, corpora.get(spec.corpus), place, dict(enumerate(design.items)), highlighter)


def preview_study(study: Study, condition_name: str) -> Setup:
    number = next(one["number"] for one in seats(study) if one["condition"] == condition_name)
    place = studies.place(study.id, number)
    items = items_of(study, [task["item"] for task in place["tasks"]])
    corpus = corpora.by_id(study.corpus_id)
    return _preview(spec_of(study), wording_of(study), corpus, place, items, scorers.highlighter(study))
