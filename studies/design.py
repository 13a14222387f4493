"""Who sees which texts, in which order. Everything follows from the seed, and more places only ever append."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from translab.corpus.sheets import Entry
from translab.corpus.typography import TEXT_RULES
from translab.engine.errors import InputError
from translab.engine.words import split_words
from translab.records import Item, ItemRole, Place, Task
from translab.studies.screening import is_canary, shown_text
from translab.studies.spec import Condition, Spec

if TYPE_CHECKING:
    from translab.studies.kind import Kind

UNCOUNTED_ROLES = ("practice", "check")
SCRAMBLED = "(scrambled)"
_CHECK_WORDS = 6


@dataclass
class Design:
    items: list[Item] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)


def practice_items(spec: Spec) -> range:
    """Their numbers. They follow the checks, and come before all others."""
    return range(
        spec.attention_checks, spec.attention_checks + max(condition.practice for condition in spec.conditions)
    )


def entries_needed(spec: Spec) -> int:
    return practice_items(spec).stop + spec.test_entries


def balanced_orders(size: int) -> list[list[int]]:
    """A Williams square: each number is in each position, and directly after each other one, equally often."""
    first = [(index + 1) // 2 if index % 2 else (size - index // 2) % size for index in range(size)]
    square = [[(value + shift) % size for value in first] for shift in range(size)]
    return square if size % 2 == 0 else square + [row[::-1] for row in square]


class Builder:
    """What a kind makes its design with: first the checks, then the practice items, then the rest."""

    def __init__(self, spec: Spec, kept: Sequence[Entry], corpus: Mapping[int, Entry], rules: int) -> None:
        self.spec, self.corpus, self.rules, self.design = spec, corpus, rules, Design()
        self.reach = max(spec.context, *(condition.context or 0 for condition in spec.conditions))
        self.pool = self.rng("entries").sample(kept, len(kept))

    def rng(self, *purpose: object) -> random.Random:
        return random.Random(f"{self.spec.seed} {purpose}")

    def add(self, role: ItemRole, entry: Entry, systems: Sequence[str]) -> int:
        def neighbours(step: int) -> list[str]:
            found = []
            for distance in range(1, self.reach + 1):
                other = self.corpus.get(entry.line + step * distance)
                if other is None or other.document != entry.document or is_canary(other):
                    break
                found.append(other.source)
            return found[::step]

        texts = [shown_text(self.spec, entry.translations[name], self.rules) for name in systems]
        item = Item(
            role=role,
            line=entry.line,
            source=entry.source,
            before=neighbours(-1),
            after=neighbours(1),
            systems=list(systems),
            texts=texts,
        )
        self.design.items.append(item)
        return len(self.design.items) - 1

    def add_check(self, systems: Sequence[str]) -> int:
        """The last text becomes the first one's words in random order, which anyone who reads will reject."""
        entry = next(
            (entry for entry in self.pool if len(set(split_words(entry.translations[systems[0]]))) >= _CHECK_WORDS),
            None,
        )
        if entry is None:
            raise InputError(f"Attention checks need translations of at least {_CHECK_WORDS} different words.")
        self.pool.remove(entry)
        number = self.add("check", entry, systems)
        item, rng = self.design.items[number], self.rng("check", number)
        text = item["texts"][0]
        parts, glue = (text.split(), " ") if len(set(text.split())) >= 4 else (split_words(text), "")
        shuffles = (rng.sample(parts, len(parts)) for _ in range(20))
        neighbours = set(pairwise(parts))
        item["texts"][-1] = glue.join(min(shuffles, key=lambda words: len(neighbours & set(pairwise(words)))))
        item["systems"][-1] = SCRAMBLED
        return number

    def condition(self, group: int) -> Condition:
        return self.spec.conditions[group % len(self.spec.conditions)]

    def add_place(
        self, group: int, practice: list[Task], test: list[Task], checks: list[int], rng: random.Random
    ) -> None:
        for item in checks:
            size = len(self.design.items[item]["texts"])
            test.insert(rng.randint(1, len(test)), Task(item=item, order=rng.sample(range(size), size)))
        places = self.design.places
        places.append(
            Place(
                number=len(places) + 1,
                group_number=group + 1,
                condition=self.condition(group).name,
                tasks=practice + test,
            )
        )


def build_design(
    kind: Kind[Any], spec: Spec, kept: Sequence[Entry], corpus: Mapping[int, Entry], rules: int = TEXT_RULES
) -> Design:
    """`spec` must name its systems and seed. `corpus` holds all entries by line, for context."""
    if len(kept) < (needed := entries_needed(spec)):
        raise InputError(
            f"This design needs {needed:,} entries, and the corpus has {len(kept):,} that it can use. "
            f"{kind.fewer_entries}"
        )
    builder = Builder(spec, kept, corpus, rules)
    kind.design(spec, builder)
    return builder.design
