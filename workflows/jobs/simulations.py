"""Simulating a user over a corpus, and reading the results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from translab import engine
from translab.db import editor, simulations
from translab.db.connection import writing
from translab.db.simulations import ReplayTurn, SimulatedSentence, Simulation, first_line, of_corpus, size, turns
from translab.engine import InputError
from translab.engine.imt.constraints import GapRule
from translab.engine.imt.effort import MEMORY_SENTENCES, Effort, Protocol, SentencePair
from translab.engine.imt.matches import closest
from translab.records import PeopleEffort, SentenceCounts, SimulatedWith
from translab.reports import metrics
from translab.reports.rounding import fixed
from translab.workflows import corpora
from translab.workflows.jobs.outcomes import SimulateOutcome
from translab.workflows.jobs.runs import TEXT_RULES, Run, raise_first
from translab.workflows.jobs.settings import SimulateSettings
from translab.workflows.models import servers
from translab.workflows.models.prompts import with_context

if TYPE_CHECKING:
    from translab.reports.parts import Screen

__all__ = ["Simulation", "first_line", "of_corpus", "size", "turns"]

_SENTENCES_PER_STEP = 96


def simulate(run: Run, settings: SimulateSettings) -> SimulateOutcome:
    """Sentences already simulated under the same signature are reused."""
    corpus, model, prompt = run.corpus, settings.model, settings.prompt
    reference, rules = corpora.reference_of(corpus, settings.reference), _rules(settings)
    lines = [
        entry.line
        for entry in corpora.entries(corpus, settings.limit, settings.skip + 1)
        if entry.source.strip() and entry.translations.get(reference, "").strip()
    ]
    if not lines:
        raise InputError(f"None of these entries of {corpus.name} has both a source and a translation in {reference}.")
    translator = run.translator(settings)
    if run.server:
        run.team.loaded_model.check_protocol(rules)
    about = {"model": model, **translator.identity, "reference": reference}
    # The revision stands for the prompt.
    first, last = ([f"{name}:{one[name]}" for name in one if name != "prompt"] for one in (about, TEXT_RULES))
    signature = "|".join([*first, rules.signature, *last])
    simulated_with = cast(SimulatedWith, about | TEXT_RULES | {"protocol": asdict(rules), "matches": rules.assist})
    simulation = simulations.ensure(corpus.id, signature, simulated_with)

    known, reasons = simulations.counts(simulation.id), []
    for batch in run.in_steps([line for line in lines if line not in known], _SENTENCES_PER_STEP):
        pairs = _pairs(corpus, reference, batch, rules.assist, prompt.context if prompt else 0)
        results = run.team.share(partial(_measure, rules=rules), pairs)
        by_line = list(zip(batch, results, strict=True))
        simulations.add(simulation.id, {line: one for line, one in by_line if isinstance(one, dict)})
        reasons += [f"Entry {line}: {one}" for line, one in by_line if isinstance(one, str)]
        raise_first(results)

    known = simulations.counts(simulation.id)
    counts = [known[line] for line in lines if line in known]
    if not counts:
        raise InputError(reasons[0])
    effort = Effort.total(one["effort"] for one in counts)
    rates, signatures = effort.rates(), metrics.signatures(corpus.target_lang, 1)
    scores = {name: metrics.corpus_score(name, [one[name] for one in counts]) for name in metrics.QUALITY}
    figures = ", ".join(f"{metrics.NAMES[name]} {fixed(value)}" for name, value in (*rates.items(), *scores.items()))
    message = f"{model}, {rules.label}, {len(counts):,} sentences: {figures}."
    message += f" {len(reasons):,} were left out. {reasons[0]}" if reasons else ""
    return {
        "wsr": rates["wsr"],
        "mar": rates["mar"],
        "ksr": rates["ksr"],
        "bleu": scores["bleu"],
        "chrf": scores["chrf"],
        "ter": scores["ter"],
        "sentences": len(counts),
        "left_out": len(reasons),
        "counts": effort._asdict(),
        "signature": signature,
        "metric_signatures": signatures,
        "message": message,
    }


def _rules(settings: SimulateSettings) -> Protocol:
    protocol, assist = settings.protocol, settings.assist
    if assist is None:
        assist = protocol == "character" and not servers.is_served(settings.model)
    gap_rule = cast(GapRule, settings.gap_rule) if protocol == "segment" else "first-token"  # `Protocol` checks it
    return Protocol(protocol, settings.beams, assist, gap_rule)


def _pairs(
    corpus: corpora.Corpus, reference: str, lines: Sequence[int], with_memory: bool, context: int = 0
) -> list[SentencePair]:
    """A sentence's memory is the references before it, so its result does not depend on which others are simulated."""
    reach = MEMORY_SENTENCES if with_memory else 0
    first = max(1, lines[0] - max(reach, context))
    entries = list(with_context(corpora.entries(corpus, lines[-1] - first + 1, first), context))
    texts = [entry.translations.get(reference, "").strip() for entry, _ in entries]
    sources = [entry.source for entry, _ in entries]

    def pair(at: int) -> SentencePair:
        earlier = slice(max(0, at - reach), at)
        matches = closest(sources[at], sources[earlier], texts[earlier])
        return SentencePair(sources[at], texts[at], texts[earlier], entries[at][1], matches)

    return [pair(line - first) for line in lines]


def _measure(
    translator: Any, pairs: Sequence[SentencePair], rules: Protocol
) -> list[SimulatedSentence | str | Exception]:
    results: list[SimulatedSentence | str | Exception] = []
    is_served = translator.device == "server"
    traces = translator.simulate(pairs, rules) if is_served else engine.simulate(translator, pairs, rules)
    for pair, trace in zip(pairs, traces, strict=True):
        if isinstance(trace, str | Exception):
            results.append(trace)
            continue
        (statistics,) = metrics.sentence_statistics(translator.target_lang, [trace.first], [pair.reference])
        if "ter" not in statistics:
            results.append(f"A translation has more than {metrics.MOST_TER_WORDS:,} words, which is TER's limit.")
            continue
        counts = cast(SentenceCounts, statistics | {"effort": trace.effort})
        replay = [cast(ReplayTurn, turn.for_replay()) for turn in trace.turns]
        results.append({"counts": counts, "first": trace.first, "turns": replay})
    return results


def results(chosen: Sequence[Simulation]) -> list[tuple[SimulatedWith, dict[int, SentenceCounts]]]:
    """Each simulation's settings, and its counts by line."""
    return [(simulation.settings, simulations.counts(simulation.id)) for simulation in chosen]


def delete(simulation: Simulation) -> None:
    with writing():
        corpora.check_idle(corpora.by_id(simulation.corpus_id))
        simulations.hide(simulation.id)
    simulations.purge_hidden()


def people(corpus: corpora.Corpus) -> list[PeopleEffort]:
    """The effort of those who used the editor in this corpus's language pair."""
    return editor.efforts(corpus.source_lang, corpus.target_lang)


def with_results(corpus: corpora.Corpus) -> list[Simulation]:
    return [run for run in of_corpus(corpus.id) if size(run.id)]


def by_pair(chosen: Sequence[corpora.Corpus]) -> dict[str, list[Simulation]]:
    """The two directions of a pair stand together. Corpora of one direction are told apart by name."""
    runs = {corpus: found for corpus in chosen if (found := with_results(corpus))}
    sides = {corpus: (corpus.source_lang, corpus.target_lang) for corpus in runs}
    counts = Counter(sides.values())
    return {
        "–".join(sides[corpus]) + f" ({corpus.name})" * (counts[sides[corpus]] > 1): runs[corpus]
        for corpus in sorted(runs, key=lambda corpus: (sorted(sides[corpus]), sides[corpus], corpus.name))
    }


def across_pairs(chosen: Sequence[corpora.Corpus]) -> Screen:
    from translab.reports import effort  # brings pandas, which a simulation does not need

    screen = effort.across_pairs({pair: results(runs) for pair, runs in by_pair(chosen).items()})
    return replace(screen, scope=corpora.scope(*filter(with_results, chosen)))


def forget_people(corpus: corpora.Corpus, group: PeopleEffort) -> None:
    editor.delete_efforts(corpus.source_lang, corpus.target_lang, group)
