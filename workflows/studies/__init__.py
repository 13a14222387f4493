"""Checking, launching and managing studies."""

import json
import secrets
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from translab.corpus.sheets import Entry
from translab.corpus.typography import TEXT_RULES
from translab.db import participants, scores, studies
from translab.db.connection import writing
from translab.db.studies import Study, all_studies
from translab.engine import InputError
from translab.records import Seat
from translab.studies.design import Design, build_design, entries_needed
from translab.studies.kind import Kind, Translations
from translab.studies.kinds import kind_of
from translab.studies.screening import Giveaway, Screening, giveaways, screen
from translab.studies.spec import MAX_PARTICIPANTS, ModelUse, Spec
from translab.studies.study_files import with_option_ids
from translab.studies.wording import freeze
from translab.workflows import corpora
from translab.workflows.models import servers
from translab.workflows.server import access, leftovers
from translab.workflows.studies import readiness, scorers
from translab.workflows.studies.frozen import freeze_systems, items_of, spec_of, systems_of

if TYPE_CHECKING:
    from translab.reports.parts import Screen
    from translab.studies.planner import Plan

__all__ = ["Study", "all_studies", "items_of", "spec_of"]

Systems = Sequence[corpora.System] | None  # as a study has frozen them; None for the corpus's of today

_ROWS_PER_WRITE = 200
_TRIED_ENTRIES = 16


@dataclass(frozen=True)
class Check:
    """What a launch would do."""

    spec: Spec  # with its systems named
    screening: Screening
    needed: int
    giveaways: list[Giveaway]
    problem: str | None  # why it cannot launch
    about_design: Screen | None
    lines: list[int]  # of some entries that a model would have to translate

    def screen(self) -> Screen:
        from translab.studies.screens.entries import check_screen

        entries = check_screen(self.screening.rows(), self.giveaways)
        own = self.about_design
        return replace(own, parts=[*own.parts, *entries.parts]) if own else entries


def get(name: str) -> Study:
    study = studies.by_name(name)
    if study is None:
        known = ", ".join(study.name for study in all_studies())
        raise InputError(
            f"There is no study named {name}. " + (f"There are: {known}." if known else "Create one first.")
        )
    return study


def refreshed(study: Study) -> Study | None:
    """The study as it is now; it differs whenever anything that a dashboard shows has changed."""
    return studies.by_link(study.link_key)


def current(study: Study) -> Study:
    """An action goes to the very study that was shown, never to another of its name."""
    if now := refreshed(study):
        return now
    raise InputError(f"{study.name} has been deleted.")


def translations(corpus: corpora.Corpus, frozen: Systems = None) -> Translations:
    systems = frozen or corpora.systems(corpus.id)
    return Translations(corpus.name, [one.name for one in systems], [one.name for one in systems if one.human])


def resolved(spec: Spec, frozen: Systems = None) -> Spec:
    """With its translations named as the corpus names them."""
    corpus = corpora.get(spec.corpus)
    kind: Kind[Spec] = kind_of(spec)
    return kind.resolve(spec, translations(corpus, frozen))


def plan(spec: Spec, difference: float, power: float = 0.8) -> Plan:
    from translab.studies import planner

    if (own := kind_of(spec).analysis().planner) is None:
        raise InputError(f"A {spec.kind} study has no planner.")
    return planner.plan(own, resolved(spec), difference, power)


def _screened(
    spec: Spec, text_rules: int = TEXT_RULES, frozen: Systems = None
) -> tuple[Spec, Screening, dict[int, Entry]]:
    corpus = corpora.get(spec.corpus)
    systems = frozen or corpora.systems(corpus.id)
    spec = resolved(spec, systems)
    for what, wanted, present in zip(
        ("domain", "part"), (spec.filters.domains, spec.filters.parts), corpora.labels(corpus), strict=True
    ):
        if unknown := [label for label in wanted if label not in present]:
            raise InputError(f"{corpus.name} has no {what} {unknown[0]}. It has: {', '.join(present) or 'none'}.")
    shown = [system for system in systems if system.name in spec.shown_systems]
    entries = {entry.line: entry for entry in corpora.entries(corpus, spec.filters.first_entries, wanted=shown)}
    return spec, screen(spec, entries.values(), spec.shown_systems, text_rules), entries


def check_model(use: ModelUse) -> None:
    """What can be told without loading it."""
    if not servers.is_served(use.model):
        return
    if use.protocols and (reason := servers.served(use.model).abilities.refusal("continue")):
        raise InputError(f"{use.model} cannot work in the editor. {reason}")
    if use.beams > 1 or use.precision or any(one.name == "segment" for one in use.protocols.values()):
        raise InputError(f"{use.model} is served, so it can keep no segments, and has no beam width or precision.")


def _design(spec: Spec, screening: Screening, entries: dict[int, Entry], text_rules: int = TEXT_RULES) -> Design:
    if spec.highlights and not scores.scorers(corpora.get(spec.corpus).id):
        raise InputError(f"Highlights need perplexities. Score {spec.corpus} with a model first.")
    if use := spec.model_use:
        check_model(use)
    return build_design(kind_of(spec), spec, screening.kept, entries, text_rules)


def check(spec: Spec) -> Check:
    spec, screening, entries = _screened(spec)
    try:
        design, problem = _design(spec, screening, entries), None
    except InputError as error:
        design, problem = None, str(error)
    about = kind_of(spec).analysis().about_design(spec, design) if design and kind_of(spec).uses_editor else None
    lines = [item["line"] for item in design.items[:_TRIED_ENTRIES]] if design else []
    humans = spec.humans(translations(corpora.get(spec.corpus)).humans)
    machines = [name for name in spec.systems if name not in humans]
    cues = [cue for human in humans for cue in giveaways(spec, screening.kept, human, machines)]
    return Check(spec, screening, entries_needed(spec), cues, problem, about, lines)


def draft_design(spec: Spec, text_rules: int = TEXT_RULES, frozen: Systems = None) -> tuple[Spec, Design]:
    """The design of a study that is not stored."""
    spec, screening, entries = _screened(spec, text_rules, frozen)
    return spec, _design(spec, screening, entries, text_rules)


def _store(study_id: int, design: Design, items_from: int = 0, places_from: int = 0) -> None:
    items = list(enumerate(design.items))
    for first in range(items_from, len(items), _ROWS_PER_WRITE):
        studies.add_items(study_id, items[first : first + _ROWS_PER_WRITE])
    for first in range(places_from, len(design.places), _ROWS_PER_WRITE):
        studies.add_places(study_id, design.places[first : first + _ROWS_PER_WRITE])


def launch(
    spec: Spec,
    text_rules: int = TEXT_RULES,
    scored_by: Iterable[scores.StoredScorer] = (),
    highlighter_id: int | None = None,
    frozen: Systems = None,
) -> Study:
    """Without `scored_by`, it takes the scorers that have seen most of its texts."""
    taken = InputError(f"There is already a study named {spec.name}. Choose another name.")
    if studies.by_name(spec.name):
        raise taken
    # A seed that others could guess would let them work out the answers.
    seeded = spec if spec.seed is not None else spec.changed(seed=secrets.randbits(48))
    corpus = corpora.get(spec.corpus)
    systems = frozen or corpora.systems(corpus.id)
    spec, screening, entries = _screened(seeded, text_rules, systems)
    design = _design(spec, screening, entries, text_rules)
    add_hidden = partial(
        studies.add_hidden,
        corpus.id,
        link_key=secrets.token_urlsafe(9),
        secret=access.new_token(),
        spec=with_option_ids(spec).model_dump_json(),
        screening=json.dumps(screening.rows()),
        wording=freeze(kind_of(spec).folder, spec.language),
        text_rules=text_rules,
        highlighter_id=highlighter_id,
        systems=freeze_systems(systems, spec),
    )
    with leftovers.building("launch", add_hidden) as study_id:
        _store(study_id, design)
        with writing():
            corpora.by_id(corpus.id)
            for scorer in scored_by:
                scores.show(study_id, scorer, replace=True)
            if not studies.publish(study_id, spec.name):
                raise taken
    scorers.pin(get(spec.name))
    return get(spec.name)


def corpus_of(study: Study) -> corpora.Corpus:
    return corpora.by_id(study.corpus_id)


def add_places(study: Study, count: int) -> Study:
    """The design is rebuilt larger from its seed, which leaves every existing place as it is."""
    if count < 1:
        raise InputError("Add at least one place.")
    study = current(study)
    before, stored = spec_of(study), items_of(study)
    larger = before.changed(participants=before.places + count)
    spec, design = draft_design(larger, study.text_rules, systems_of(study))
    for item in stored.values():
        item.pop("first", None)
    if design.items[: len(stored)] != list(stored.values()):
        raise InputError(
            "The corpus has changed since this study was launched, so its design cannot be continued. "
            "Clone the study instead."
        )
    scorers.pin(study)
    with writing():
        if current(study).spec != study.spec:
            raise InputError(
                "Places were being added at the same time. Look at the study, and try again if it needs more."
            )
        _store(study.id, design, len(stored), before.places)
        studies.set_spec(study.id, spec.model_dump_json())
        studies.note_added_places(study.id, spec.places - before.places)
    return current(study)


def set_state(study: Study, state: str) -> None:
    studies.set_state(current(study).id, state)


def shown_state(study: Study) -> str:
    return "preparing" if study.state == "open" and not readiness.is_ready(study) else study.state


def clone(study: Study, name: str) -> Study:
    """The same settings, seed and scorers, and so the same items, with today's wording and no participants."""
    study = current(study)
    spec = spec_of(study).changed(name=name)
    return launch(spec, study.text_rules, scores.shown(study.id).values(), study.highlighter_id, systems_of(study))


def delete(study: Study) -> list[str]:
    """Returns what keeps the erasure from being complete just now."""
    studies.hide(study.id)
    return leftovers.clear()


def link(study: Study) -> str:
    url = f"{access.base_url()}/{spec_of(study).kind}?study={study.link_key}"
    if spec_of(study).access == "prolific":
        url += "&PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    return url


def personal_links(study: Study, count: int, expert: bool | None = None) -> dict[str, str]:
    """New links by label. Only their hashes are stored, so they cannot be shown again."""
    if not 1 <= count <= MAX_PARTICIPANTS:
        raise InputError(f"Ask for 1 to {MAX_PARTICIPANTS:,} links.")
    if spec_of(study).access == "prolific":
        raise InputError("A Prolific study has one link, which Prolific personalises.")
    with writing():
        first = participants.count_invitations(current(study).id) + 1
        tokens = {f"link-{number}": access.new_token() for number in range(first, first + count)}
        participants.add_invitations(
            study.id, {access.token_hash(token): {"label": label, "expert": expert} for label, token in tokens.items()}
        )
    address = link(study)
    return {label: f"{address}&p={token}" for label, token in tokens.items()}


def abandoned_before(study: Study) -> float:
    """Whoever is unfinished and was last seen before this time has given up their place."""
    return time.time() if study.state == "closed" else time.time() - 60 * spec_of(study).abandon_after_minutes


def seats(study: Study) -> list[Seat]:
    return studies.seats(study.id, abandoned_before(study))


def exclude(study: Study, people: str | Sequence[str], reason: str | None) -> None:
    """All of them or none. A reason of None includes them again. An excluded one's place goes to the next person."""
    if not people:
        raise InputError("Choose at least one participant.")
    if reason is not None and not reason.strip():
        raise InputError("Excluding someone needs a reason.")
    with writing():
        for participant in [people] if isinstance(people, str) else people:
            number = participant.upper().removeprefix("P")
            if not (
                number.isdecimal()
                and len(number) < 15
                and participants.set_excluded(study.id, int(number), reason and reason.strip())
            ):
                raise InputError(f"{study.name} has no participant {participant}.")
        studies.touch(study.id)
