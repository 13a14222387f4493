"""Which entries a study can use, and what in them gives the human away."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import TypedDict

from translab.corpus.sheets import Entry
from translab.corpus.typography import (
    APOSTROPHES,
    DASHES,
    ENTITY,
    QUOTES,
    STRAY_ZERO_WIDTH_SPACE,
    TEXT_RULES,
    appearance,
    uniform,
)
from translab.engine.words import count_words, split_words
from translab.studies.spec import Spec

_CANARY = re.compile(r"canary guid", re.IGNORECASE)
_CUE_SAMPLE = 5000


def _count(pattern: str) -> Callable[[str], int]:
    compiled = re.compile(pattern)
    return lambda text: len(compiled.findall(text))


CUES: dict[str, Callable[[str], int]] = {
    "Typographic quotes": _count(f"[{QUOTES}{APOSTROPHES}]"),
    "Dashes and ellipses": _count(f"[{DASHES}…]|--+"),
    "HTML entities": _count(ENTITY.pattern),
    "Spacing": _count(rf"[^\S \n]|{STRAY_ZERO_WIDTH_SPACE}|  |^ | $"),
    "Length": len,
}


class Screened(TypedDict):
    part: str
    outcome: str
    entries: int


class Giveaway(TypedDict):
    cue: str
    human: str
    system: str
    imported: float  # accuracy in percent
    shown: float


@dataclass
class Screening:
    kept: list[Entry] = field(default_factory=list)
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # by corpus part and outcome

    def rows(self) -> list[Screened]:
        return [
            {"part": part, "outcome": outcome, "entries": count}
            for (part, outcome), count in sorted(self.counts.items())
        ]


def shown_text(spec: Spec, text: str, rules: int = TEXT_RULES) -> str:
    return uniform(text, rules) if spec.uniform_typography else text


def is_canary(entry: Entry) -> bool:
    """WMT marks its test sets with a line that is not a sentence."""
    return bool(_CANARY.search(entry.source))


def _outcome(spec: Spec, entry: Entry, names: Sequence[str], seen: set[str], rules: int) -> str:
    filters = spec.filters
    if is_canary(entry):
        return "canary line"
    if (filters.domains and entry.domain not in filters.domains) or (filters.parts and entry.part not in filters.parts):
        return "other domain or part"
    source, texts = (
        appearance(uniform(entry.source, rules)),
        [appearance(shown_text(spec, entry.translations.get(name, ""), rules)) for name in names],
    )
    if not source or not all(texts):
        return "empty text"
    if filters.min_words > 1 or filters.max_words:
        words = len(split_words(source)) if rules == 1 else count_words(source)
        if not filters.min_words <= words <= (filters.max_words or words):
            return "too short or too long"
    if len(set(texts)) < len(texts):
        return "two translations look the same"
    if source in seen:
        return "repeated source"
    seen.add(source)
    return "kept"


def screen(spec: Spec, entries: Iterable[Entry], names: Sequence[str], rules: int = TEXT_RULES) -> Screening:
    screening = Screening()
    seen: set[str] = set()
    for entry in entries:
        outcome = _outcome(spec, entry, names, seen, rules)
        screening.counts[entry.part or entry.domain, outcome] += 1
        if outcome == "kept":
            screening.kept.append(entry)
    return screening


def giveaways(spec: Spec, entries: Sequence[Entry], human: str, systems: Sequence[str]) -> list[Giveaway]:
    """The accuracy of calling the text with more of a cue human, or the one with less if that does better."""
    sample = entries[:: -(-len(entries) // _CUE_SAMPLE) or 1]
    if not sample:
        return []
    imported = {name: [entry.translations[name] for entry in sample] for name in (human, *systems)}
    forms = {
        "imported": imported,
        "shown": {name: [shown_text(spec, text) for text in texts] for name, texts in imported.items()},
    }
    rows: list[Giveaway] = []
    for cue, measure in CUES.items():
        values = {
            form: {name: list(map(measure, column)) for name, column in texts.items()} for form, texts in forms.items()
        }
        for system in systems:
            shares = {
                form: fmean((a > b) + (a == b) / 2 for a, b in zip(found[human], found[system], strict=True))
                for form, found in values.items()
            }
            best = {form: 100 * max(share, 1 - share) for form, share in shares.items()}
            rows.append(Giveaway(cue=cue, human=human, system=system, imported=best["imported"], shown=best["shown"]))
    return rows
