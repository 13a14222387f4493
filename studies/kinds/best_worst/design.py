"""Sets in which all systems meet equally often, in balanced orders."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from translab.records import Task
from translab.studies.design import Builder, balanced_orders
from translab.studies.kinds.best_worst.spec import BestWorstSpec


def _balanced_sets(systems: Sequence[str], size: int, rng: random.Random) -> Iterator[list[str]]:
    """Each set takes the systems shown least so far, and among those the ones that have met least."""
    shown: Counter[str] = Counter()
    met: Counter[frozenset[str]] = Counter()

    def meetings(chosen: Sequence[str]) -> int:
        return sum(met[frozenset(pair)] ** 2 for pair in combinations(chosen, 2))

    while True:
        options = [
            sorted(rng.sample(systems, len(systems)), key=shown.__getitem__)[:size]
            for _ in range(30 if len(systems) > size else 1)
        ]
        chosen = min(options, key=meetings)
        shown.update(chosen)
        met.update(map(frozenset, combinations(chosen, 2)))
        yield rng.sample(chosen, size)


def add_places(spec: BestWorstSpec, builder: Builder) -> None:
    sizes = spec.best_worst
    checks = [builder.add_check(spec.systems[: sizes.set_size]) for _ in range(spec.attention_checks)]
    choices = _balanced_sets(spec.systems, sizes.set_size, builder.rng("sets"))
    sets = [builder.add("set", entry, next(choices)) for entry in builder.pool[: sizes.sets]]
    orders = balanced_orders(sizes.set_size)
    seen: Counter[tuple[str, int]] = Counter()
    for group in range(spec.groups):
        rng, condition = builder.rng("place", group), builder.condition(group).name
        first = group // len(spec.conditions) * spec.test_items
        tasks = []
        for item in (sets[(first + offset) % len(sets)] for offset in range(spec.test_items)):
            # A set's systems stand in random order, so the square's first row is one seeded order for all.
            tasks.append(Task(item=item, order=orders[seen[condition, item] % len(orders)]))
            seen[condition, item] += sizes.order == "balanced"
        if sizes.order == "balanced":
            rng.shuffle(tasks)
        builder.add_place(group, [], tasks, checks, rng)
