"""Simulated and real effort: the interactive paper's Table 2, and typing against the mouse."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from translab.engine.imt.effort import RATES, Effort, Protocol
from translab.engine.imt.user import USERS
from translab.engine.phrases import counted
from translab.engine.prompts import prompt_names
from translab.records import PeopleEffort, SentenceCounts, SimulatedWith
from translab.reports import charts
from translab.reports.corpus import MARKS, marked
from translab.reports.metrics import NAMES, QUALITY, Scored, against_best
from translab.reports.parts import Figure, Screen, Table, colours_for, fixed

Result = tuple[SimulatedWith, Mapping[int, SentenceCounts]]  # a simulation's settings, and its counts by line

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
    return Protocol(**settings["protocol"]).label


def comparison(pair: str, results: Sequence[Result], people: Sequence[PeopleEffort]) -> Screen:
    lines = np.array(sorted(set.intersection(*(set(counts) for _, counts in results))))
    if not len(lines):
        return Screen("These simulations have no sentence in common. Choose fewer of them.")
    systems = system_names([settings for settings, _ in results])
    columns: dict[tuple[str, str], dict[str, Scored]] = {}  # by metric and protocol
    for system, (settings, counts) in zip(systems, results, strict=True):
        for quality in QUALITY:
            columns.setdefault((quality, ""), {})[system] = Scored(
                lines, np.array([counts[line][quality] for line in lines.tolist()])
            )
        efforts = np.array([counts[line]["effort"] for line in lines.tolist()])
        for metric, fields in RATES.items():
            statistics = efforts[:, list(map(Effort._fields.index, fields))]
            columns.setdefault((metric, protocol_name(settings)), {})[system] = Scored(lines, statistics)
    scores = {key: against_best(key[0], by_system) for key, by_system in columns.items()}
    protocols = sorted(
        {protocol for _, protocol in scores} - {""}, key=lambda name: (list(USERS).index(name.split()[0]), name)
    )

    def table(title: str, shown: list[tuple[str, str]]) -> Table:
        rows = [
            {"Pair": pair, "Model": system}
            | {f"{NAMES[key[0]]} {key[1]}".strip(): marked(scores[key].get(system)) for key in shown}
            for system in dict.fromkeys(systems)
        ]
        return Table(title, rows, f"Simulated, on the {counted(len(lines), 'sentence')} that these runs share. {MARKS}")

    by_letter = [protocol for protocol in protocols if protocol.startswith("character")]
    by_word = [(metric, protocol) for protocol in protocols if protocol not in by_letter for metric in ("wsr", "mar")]
    tables = [table("Quality and effort", [("bleu", ""), ("chrf", ""), ("ter", ""), *by_word])]
    if by_letter:
        tables.append(table("Typing by character", [(metric, one) for one in by_letter for metric in ("ksr", "mar")]))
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
            *tables,
            Figure(
                "Typing against mouse effort",
                charts.effort(marks, colours_for(systems)),
                "Simulated. Toward the lower left is less work.",
            ),
            _beside_people(points, len(lines), people),
        ],
        TERMS,
    )
    if len({settings["reference"] for settings, _ in results}) > 1:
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
    return Table("Simulated and real effort", sorted(rows, key=lambda row: (row["Model"], row["Protocol"])), note)


def people_only(people: Sequence[PeopleEffort]) -> Screen:
    return Screen("Nothing has been simulated on this corpus yet.", [_beside_people([], 0, people)] if people else [])
