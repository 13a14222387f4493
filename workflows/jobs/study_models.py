"""The work of a study's model, besides the editor's: trying it, freezing it, and simulating a user with it."""

import json
import time
from dataclasses import replace
from functools import partial
from typing import Any, cast

from translab import engine
from translab.db import step_measures, studies
from translab.db.studies import Study
from translab.engine import InputError, ModelError
from translab.engine.imt.constraints import Constraint
from translab.engine.imt.effort import Protocol, SentencePair
from translab.engine.phrases import counted, shortened
from translab.records import ModelIdentity
from translab.studies.spec import ModelUse
from translab.studies.steps import task_id
from translab.workflows import corpora
from translab.workflows.jobs.outcomes import ModelOutcome, TryOutcome
from translab.workflows.jobs.runs import Run, raise_first
from translab.workflows.jobs.settings import PrepareSettings, SimulateStudySettings, TranslateSettings, TrySettings
from translab.workflows.studies import results
from translab.workflows.studies.frozen import items_of, spec_of
from translab.workflows.studies.summaries import SIMULATED_USER

_CORRECTIONS_PER_SECOND = 0.5  # of one quick typist: 5 keys, of which one in ten disagrees with the suggestion
_CORRECTED_AT = (0.25, 0.5, 0.75)  # of a sentence
_OWN_SHARE = 0.7  # of a core; with less, other programs were in the way
_SLOW_SECONDS = 2
_SENTENCES_PER_STEP = 48


def _as_in_the_editor(run: Run, use: ModelUse | TrySettings) -> Any:
    return run.translator(TranslateSettings(model=use.model, precision=use.precision), on_cpu="compact")


def _with_model(study_id: int) -> tuple[Study, ModelUse]:
    if (study := studies.by_id(study_id)) is None:
        raise InputError("That study has been deleted.")
    if (use := spec_of(study).model_use) is None:
        raise InputError(f"{study.name} has no model.")
    return study, use


def _first(translator: Any, line: int, source: str, beams: int) -> str:
    try:
        if text := translator.open(source).suggest(beams=beams).text.strip():
            return str(text)
        raise InputError("The model wrote nothing.")
    except InputError as error:
        raise InputError(
            f"Entry {line:,}: {error} Launch the study anew with other filters or another model."
        ) from None


def prepare(run: Run, settings: PrepareSettings) -> ModelOutcome:
    study, use = _with_model(settings.study)
    translator, items = _as_in_the_editor(run, use), items_of(study)
    firsts = {
        number: _first(translator, item["line"], item["source"], use.beams)
        for batch in run.in_steps(list(items.items()), 4)
        for number, item in batch
    }
    studies.freeze_model(study.id, cast(ModelIdentity, {"model": use.model, **translator.identity}), firsts)
    return {"message": f"{use.model} has translated the {counted(len(firsts), 'sentence')} of {study.name}."}


def _corrected(text: str, share: float) -> str:
    """The text up to a word, and a letter that it does not start with."""
    cut = text.rfind(" ", 0, int(share * len(text))) + 1
    return text[:cut] + next(letter for letter in text[::-1] + "ab" if letter.isalpha() and letter != text[cut])


def try_model(run: Run, settings: TrySettings) -> TryOutcome:
    translator, beams = _as_in_the_editor(run, settings), settings.beams
    sources = {line: next(corpora.entries(run.corpus, 1, line)).source for line in settings.lines}
    line, source = next(iter(sources.items()))
    text = _first(translator, line, source, beams)
    message = f"{settings.model} works. For “{shortened(source, 120)}” it wrote “{shortened(text, 160)}”."
    if not settings.interactive:
        return {"message": message, "source": source, "translation": text, "correction_seconds": None, "people": None}

    def seconds(sentences: list[Any], texts: list[str]) -> float:
        """For one correction, when each of these sentences has one under way."""
        started = time.perf_counter()
        for share in _CORRECTED_AT:
            asked = [(one, _corrected(own, share)) for one, own in zip(sentences, texts, strict=True) if own.strip()]
            if run.server:
                sentences[0].suggest(asked[0][1])
            elif settings.assist:
                translator.together([one.completing(typed, (), (), beams, False, ()) for one, typed in asked])
            else:
                translator.together([one.suggesting(Constraint(typed), beams, False, ()) for one, typed in asked])
        return (time.perf_counter() - started) / len(_CORRECTED_AT) / len(sentences)

    sentence = translator.open(source)
    sentence.suggest(beams=beams)
    run.progress(1, 2)
    worked = time.process_time()
    each = alone = seconds([sentence], [text])
    was_crowded = not run.server and time.process_time() - worked < _OWN_SHARE * alone * len(_CORRECTED_AT)
    if run.server:
        each = alone / run.server.server.concurrency
    elif alone < _SLOW_SECONDS:
        opened = list(map(translator.open, sources.values()))
        firsts = translator.together([one.suggesting(Constraint(), beams, False, ()) for one in opened])
        each = seconds(opened, [first.text for first in firsts])
    people = int(1 / each / _CORRECTIONS_PER_SECOND)
    message += f" A correction takes {alone:.2f} s. " + (
        f"This machine can serve about {people:,} {'person' if people == 1 else 'people'} at once, at 5 keys a second."
        if people and alone < _SLOW_SECONDS
        else "That is too slow to work with." + " Choose a smaller model." * (not was_crowded)
    )
    message += " Other programs were keeping this machine busy, so try again when it is quiet." * was_crowded
    return {"message": message, "source": source, "translation": text, "correction_seconds": alone, "people": people}


def _efforts(translator: Any, pairs: list[SentencePair], rules: Protocol) -> list[Any]:
    is_served = translator.device == "server"
    traces = translator.simulate(pairs, rules) if is_served else engine.simulate(translator, pairs, rules)
    return [trace if isinstance(trace, str | Exception) else trace.effort._asdict() for trace in traces]


def simulate(run: Run, settings: SimulateStudySettings) -> ModelOutcome:
    """The user aims at each participant's own final text, by their mode's protocol or else letter by letter."""
    study, use = _with_model(settings.study)
    known, waiting, memories = step_measures.of_study(study.id, SIMULATED_USER), [], dict[object, list[str]]()
    for row in results.study_data(study).judgments.to_dict("records"):
        key = int(row["participant"][1:]), task_id(row["position"] - 1)
        memory = memories.setdefault((row["participant"], row["block"]), [])
        if key not in known:
            waiting.append((key, row["mode"], SentencePair(row["source"], row["text"], memory[:])))
        memory.append(row["text"])
    if not waiting:
        return {"message": "There is no new translation to simulate a user on."}
    translator, left_out = _as_in_the_editor(run, use), []
    if not run.server and translator.identity["revision"] != json.loads(study.model or "{}").get("revision"):
        raise ModelError(f"{use.model} has changed since {study.name} was launched.")
    for batch in run.in_steps(waiting, _SENTENCES_PER_STEP):
        for mode in dict.fromkeys(mode for _, mode, _ in batch):
            rules = use.protocols.get(mode, Protocol("character", use.beams, use.assist))
            keys, pairs = zip(*((key, pair) for key, own, pair in batch if own == mode), strict=True)
            found = run.team.share(
                partial(_efforts, rules=replace(rules, assist=rules.assist and not run.server)), pairs
            )
            step_measures.add(
                SIMULATED_USER, {key: one for key, one in zip(keys, found, strict=True) if isinstance(one, dict)}
            )
            left_out += [one for one in found if isinstance(one, str)]
            raise_first(found)
        studies.touch(study.id)
    message = f"Simulated a user on {counted(len(waiting) - len(left_out), 'translation')}."
    return {"message": message + (f" {len(left_out):,} were left out. {left_out[0]}" if left_out else "")}
