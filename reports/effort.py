"""Simulated and real effort: the interactive paper's Table 2, and typing against the mouse."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from translab.engine.imt.effort import RATES, Effort, Protocol
from translab.engine.imt.user import USERS
from translab.engine.phrases import counted
from translab.engine.prompts import prompt_names
from translab.records import PeopleEffort, SentenceCounts, SimulatedWith, SystemScore
from translab.reports import charts
from translab.reports.corpus import MARKS, marked
from translab.reports.metrics import NAMES, QUALITY, Scored, against_best
from translab.reports.parts import Figure, Grouped, Screen, Table, colours_for, fixed

Result = tuple[SimulatedWith, Mapping[int, SentenceCounts]]  # a simulation's settings, and its counts by line
Column = tuple[str, str]  # a metric, and the protocol unless it is one of quality

_SEGMENT_MAR = " Segment MAR follows the paper's prose; the paper's own figures count more mouse actions."
TERMS = {
    "BLEU, chrF2, TER": "How close the first translation is to the reference. For TER, as for effort, lower is better.",
    "WSR": "Word stroke ratio: words that had to be corrected, per word of the translation.",
    "MAR": "Mouse action ratio: clicks and drags, per character.",
    "KSR": "Keystroke ratio: characters typed, per character.",
    "prefix": "The user retypes the first wrong word.",
    "segment": "The user also keeps the stretches that are right, and merges them.",
    "character": "The user types only the first wrong character.",
    "assist": "Words are also completed from the source and from earlier sentences.",
}


class _Point(NamedTuple):
    system: str
    protocol: str
    rates: Mapping[str, float]


def system_names(settings: Sequence[SimulatedWith]) -> list[str]:
    """Each simulation's model, with whatever tells it from another run of the same model."""
    details = [
        {
            "prompt": prompt,
            "beams": f"beams {one['protocol']['beams']}",
            "precision": f"precision {one['precision']}",
            "reference": f"reference {one['reference']}",
            "revision": f"revision {one['revision'][-8:]}",
            "text": f"text {one.get('text', 'unrestored')}",
        }
        for one, prompt in zip(settings, prompt_names([one.get("prompt") for one in settings]), strict=True)
    ]
    names = []
    for one, own in zip(settings, details, strict=True):
        rivals = [other for other, them in zip(details, settings, strict=True) if them["model"] == one["model"]]
        # The revision also stands for the prompt.
        alike = [other for other in rivals if other["prompt"] == own["prompt"]]
        differing = [
            value
            for key, value in own.items()
            if any(other[key] != value for other in (alike if key == "revision" else rivals))
        ]
        names.append(one["model"] + (f" ({', '.join(differing)})" if differing else ""))
    return names


def protocol_name(settings: SimulatedWith) -> str:
    return Protocol(**settings["protocol"]).label + _without_matches(settings)


def protocol_title(settings: SimulatedWith) -> str:
    return Protocol(**settings["protocol"]).title + _without_matches(settings)


def _without_matches(settings: SimulatedWith) -> str:
    return " without matches" if settings["protocol"].get("assist") and not settings.get("matches") else ""


class _Compared(NamedTuple):
    """The runs on one corpus, on the sentences that they share."""

    systems: list[str]
    sentences: int
    scores: dict[Column, dict[str, SystemScore]]


def _compared(results: Sequence[Result]) -> _Compared | None:
    lines = sorted(set.intersection(*(set(counts) for _, counts in results)))
    if not lines:
        return None
    systems = system_names([settings for settings, _ in results])
    columns: dict[Column, dict[str, Scored]] = {}
    for system, (settings, counts) in zip(systems, results, strict=True):
        for quality in QUALITY:
            statistics = np.array([counts[line][quality] for line in lines])
            columns.setdefault((quality, ""), {})[system] = Scored(np.array(lines), statistics)
        efforts = np.array([counts[line]["effort"] for line in lines])
        for metric, fields in RATES.items():
            statistics = efforts[:, list(map(Effort._fields.index, fields))]
            columns.setdefault((metric, protocol_name(settings)), {})[system] = Scored(np.array(lines), statistics)
    scores = {key: against_best(key[0], by_system) for key, by_system in columns.items()}
    return _Compared(list(dict.fromkeys(systems)), len(lines), scores)


def _protocols(compared: Iterable[_Compared]) -> list[str]:
    names = {protocol for one in compared for _, protocol in one.scores} - {""}
    return sorted(names, key=lambda name: (list(USERS).index(name.split()[0]), name))


def _tables(by_pair: Mapping[str, _Compared]) -> list[Table]:
    """The first is the paper's Table 2."""
    protocols = _protocols(by_pair.values())
    by_letter = [protocol for protocol in protocols if protocol.startswith("character")]
    by_word = [(metric, protocol) for protocol in protocols if protocol not in by_letter for metric in ("wsr", "mar")]
    note = f"The user is simulated. n counts the sentences that a pair's runs share. Within a pair: {MARKS}"

    def table(title: str, shown: list[Column], remark: str = "") -> Table:
        rows = [
            {"Pair": pair, "Model": system, "n": f"{one.sentences:,}"}
            | {
                Grouped(key[1].capitalize() or "Translation quality", NAMES[key[0]]): marked(
                    one.scores.get(key, {}).get(system)
                )
                for key in shown
            }
            for pair, one in by_pair.items()
            for system in one.systems
        ]
        return Table(title, rows, note + remark, labels=2, sortable=False)

    qualities = [(metric, "") for metric in ("bleu", "chrf", "ter")]
    tables = [
        table("Quality and effort", qualities + by_word, _SEGMENT_MAR * any("segment" in one for one in protocols))
    ]
    if by_letter:
        tables.append(table("Typing by character", [(metric, one) for one in by_letter for metric in ("ksr", "mar")]))
    return tables


def _mixes_references(results: Sequence[Result]) -> bool:
    return len({settings["reference"] for settings, _ in results}) > 1


def across_pairs(by_pair: Mapping[str, Sequence[Result]]) -> Screen:
    """Each pair is one corpus in one direction."""
    found = {pair: _compared(results) for pair, results in by_pair.items()}
    usable = {pair: one for pair, one in found.items() if one}
    cautions = [
        f"The runs of {pair} have no sentence in common, and are left out." for pair in found if not found[pair]
    ]
    cautions += [
        f"The runs of {pair} aim for different references." for pair in usable if _mixes_references(by_pair[pair])
    ]
    if not usable:
        return Screen(
            "No simulations can be compared." if found else "Nothing has been simulated yet.", cautions=cautions
        )
    models = len({system for one in usable.values() for system in one.systems})
    finding = f"Simulated effort of {counted(models, 'model')} in {counted(len(usable), 'language pair')}."
    return Screen(finding, [*_tables(usable)], TERMS, cautions)


def comparison(pair: str, results: Sequence[Result], people: Sequence[PeopleEffort]) -> Screen:
    if not (compared := _compared(results)):
        return Screen("These simulations have no sentence in common. Choose fewer of them.")
    systems, scores, protocols = compared.systems, compared.scores, _protocols([compared])
    points = [
        _Point(system, protocol, {metric: scores[metric, protocol][system]["value"] for metric in RATES})
        for protocol in protocols
        for system in scores["ksr", protocol]
    ]
    least = min(points, key=lambda point: point.rates["ksr"])
    marks = [{"system": point.system, "protocol": point.protocol, **point.rates} for point in points]
    screen = Screen(
        f"The least typing is {fixed(least.rates['ksr'])}% of the characters, "
        f"with {least.system} under {least.protocol}.",
        [
            *_tables({pair: compared}),
            Figure(
                "Typing against mouse effort",
                charts.effort(marks, colours_for(systems)),
                "Simulated. Toward the lower left is less work.",
            ),
            _beside_people(points, compared.sentences, people),
        ],
        TERMS,
    )
    if _mixes_references(results):
        screen.cautions.append("These runs aim for different references, so their figures are not comparable.")
    return screen


def _beside_people(points: Sequence[_Point], sentences: int, people: Sequence[PeopleEffort]) -> Table:
    def row(model: str, protocol: str, who: str, count: int, rates: Mapping[str, float]) -> dict[str, str]:
        figures = {NAMES[metric]: fixed(rates[metric]) for metric in RATES}
        return {"Model": model, "Protocol": protocol, "Who": who, "Sentences": f"{count:,}", **figures}

    rows = [row(point.system, point.protocol, "simulated", sentences, point.rates) for point in points]
    for group in people:
        rates = Effort(*group["effort"]).rates()
        rows.append(
            row(
                group["model"],
                group["protocol"],
                "guests" if group["guest"] else "researcher",
                group["sentences"],
                rates,
            )
        )
    note = (
        "People's figures come from the playground, in this language pair. They chose their own texts and wording."
        if people
        else "Sentences that people accept in the playground, in this language pair, will be listed here too."
    )
    return Table(
        "Simulated and real effort", sorted(rows, key=lambda row: (row["Model"], row["Protocol"])), note, labels=3
    )


def people_only(people: Sequence[PeopleEffort]) -> Screen:
    return Screen("Nothing has been simulated on this corpus yet.", [_beside_people([], 0, people)] if people else [])
