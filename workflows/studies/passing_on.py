"""Participants' translations as a corpus, and the studies that then judge them."""

import hashlib
import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any

from translab.corpus.sheets import LABELS, Texts
from translab.db import origins
from translab.db.locks import lock
from translab.db.studies import Study
from translab.engine import InputError
from translab.records import Origin
from translab.studies.data import Filter
from translab.studies.kinds import all_kinds, kind_of
from translab.studies.spec import Spec
from translab.studies.study_files import parse_spec
from translab.workflows import corpora, studies
from translab.workflows.corpora import imports
from translab.workflows.studies import packages, results

MACHINE, REFERENCE = "machine", "reference"

Sentence = dict[Any, Any]  # a row of the study's judgments


def corpora_of(study: Study) -> list[corpora.Corpus]:
    """The newest first."""
    return list(map(corpora.by_id, origins.corpora_from(study.id)))


def _free_name(wanted: str, taken: Iterable[str]) -> str:
    names, held = (wanted + f" {number}" * (number > 1) for number in count(1)), set(taken)
    return next(name for name in names if name not in held)


def _entries(sentences: list[Sentence]) -> list[dict[str, Sentence]]:
    """Each has a source's translations by mode. Whose stand together is drawn anew for each source."""
    by_source: dict[str, dict[str, list[Sentence]]] = defaultdict(lambda: defaultdict(list))
    for sentence in random.sample(sentences, len(sentences)):
        by_source[sentence["entry"]][sentence["mode"]].append(sentence)
    rounds = range(max(len(own) for modes in by_source.values() for own in modes.values()))
    entries = (
        {mode: own[turn] for mode, own in by_source[entry].items() if turn < len(own)}
        for turn in rounds
        for entry in sorted(by_source, key=int)
    )
    return list(filter(None, entries))


def make_corpus(study: Study, name: str | None = None) -> corpora.Corpus:
    """Of the participants who count. Without a name, one that already holds the same texts is returned."""
    study = studies.current(study)
    if not kind_of(studies.spec_of(study)).analysis().writes:
        raise InputError(f"Nobody translates in {study.name}, so it has no translations to make a corpus of.")
    data = results.study_data(study)
    sentences, scrub = data.filtered(Filter()).judgments.to_dict("records"), packages.scrubber_for(study, data)
    if not sentences:
        raise InputError(f"{study.name} has no translations that count yet.")
    texts = sorted((one["entry"], one["mode"], one["text"]) for one in sentences)
    fingerprint = hashlib.sha256(repr(texts).encode()).hexdigest()
    entries, people = _entries(sentences), list({one["participant"] for one in sentences})
    numbers = dict(zip(people, random.sample(range(len(people)), len(people)), strict=True))
    modes = [mode for mode in data.systems if any(mode in entry for entry in entries)]
    about = [next(iter(entry.values())) for entry in entries]
    mark = " (simulated)" * any(one["simulated"] for one in sentences)
    humans = {mode + mark: [scrub(one[mode]["text"]) if mode in one else None for one in entries] for mode in modes}
    source = studies.corpus_of(study)
    for reference in corpora.names(source)[0][:1]:
        lines = {line: next(corpora.entries(source, 1, int(line))) for line in {one["entry"] for one in about}}
        humans[REFERENCE] = [lines[one["entry"]].translations.get(reference) for one in about]
    machine = {MACHINE: [one["machine"] for one in about]} if about[0]["machine"] else {}
    labels = {str(label): [one[label] for one in about] for label in LABELS}

    def note_origin(corpus_id: int) -> None:
        origin = Origin(fingerprint=fingerprint, blocks=[one["block"] for one in about], modes=[])
        for mode, system in zip(modes, corpora.systems(corpus_id), strict=False):
            translators = [numbers[one[mode]["participant"]] if mode in one else None for one in entries]
            origin["modes"].append({"mode": mode, "system": system.id, "translators": translators})
        origins.add(corpus_id, studies.current(study).id, origin)

    with lock(f"passing-on-{study.id}"):
        for earlier in corpora_of(study) if name is None else ():
            if (origin := origins.of_corpus(earlier.id)) and origin["fingerprint"] == fingerprint:
                return earlier
        name = name or _free_name(f"{study.name[:80]} translations", (one.name for one in corpora.all_corpora()))
        columns = Texts([one["source"] for one in about], humans, machine, labels)
        languages = study.source_lang, study.target_lang
        return imports.store(name, *languages, columns, demo=bool(study.demo), once_written=note_origin)


def follow_up_kinds() -> dict[str, str]:
    return {name: kind.follow_up_label for name, kind in all_kinds().items() if kind.follow_up_label}


def follow_up(study: Study, corpus: corpora.Corpus, kind: str) -> Study:
    """A study of that kind on a corpus of its translations. If there is one already, it is returned."""
    if kind not in follow_up_kinds():
        raise InputError(f"Translations can be judged by {' or '.join(follow_up_kinds())}, not by {kind}.")
    origin, systems = origins.of_corpus(corpora.by_id(corpus.id).id), corpora.systems(corpus.id)
    assert origin
    names = {one["mode"]: system.name for one in origin["modes"] for system in systems if system.id == one["system"]}
    scratch = names.pop(kind_of(studies.spec_of(study)).analysis().unaided_mode, None)
    machine = next((system.name for system in systems if not system.human), None)
    with lock(f"passing-on-{study.id}"):
        everything = studies.all_studies()
        for earlier in everything:
            if earlier.corpus_id == corpus.id and studies.spec_of(earlier).kind == kind:
                return earlier
        name = _free_name(f"{corpus.name[:80]} {kind}", (one.name for one in everything))
        shared = {"name": name, "kind": kind, "corpus": corpus.name, "language": studies.spec_of(study).language}

        def spec_for(entries: int) -> Spec:
            return parse_spec(shared | all_kinds()[kind].follow_up(scratch, list(names.values()), machine, entries))

        if not (usable := len(studies.check(spec_for(1)).screening.kept)):
            raise InputError(f"No sentence of {corpus.name} has a different translation in every mode yet.")
        return studies.launch(spec_for(usable))
