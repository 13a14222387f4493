"""Groups whose members share some entries and have others to themselves."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice

from translab.records import Task
from translab.studies.design import Builder, practice_items
from translab.studies.kinds.identify.spec import IdentifySpec


def _two_sided(items: list[int], extra_side: int, rng: random.Random) -> list[Task]:
    """The items in random order, with the human on each side equally often."""
    sides = [(extra_side + index) % 2 for index in range(len(items))]
    rng.shuffle(sides)
    return [
        Task(item=item, order=[side, 1 - side]) for item, side in zip(rng.sample(items, len(items)), sides, strict=True)
    ]


def _pairings(humans: Sequence[str], systems: Sequence[str]) -> Iterator[list[str]]:
    """Both sides take turns. The humans skip one when the pairs would repeat, so that each meets every system."""
    for turn in count():
        skipped = turn // math.lcm(len(humans), len(systems))
        yield [humans[(turn + skipped) % len(humans)], systems[turn % len(systems)]]


def add_places(spec: IdentifySpec, builder: Builder) -> None:
    """In each item the human translation comes first."""
    sizes = spec.identify
    humans, systems = sizes.humans, builder.rng("systems").sample(spec.systems, len(spec.systems))
    checks = [builder.add_check([humans[0], systems[0]]) for _ in range(spec.attention_checks)]
    practice = [
        builder.add("practice", builder.pool.pop(), pair)
        for pair in islice(_pairings(humans, systems), len(practice_items(spec)))
    ]
    # The two turns run in opposite directions, so that their remainders fall on different systems.
    shared_turn, own_turn = _pairings(humans, systems), _pairings(humans[::-1], systems[::-1])
    entries = cycle(builder.pool)
    for group in range(spec.groups):
        shared = [builder.add("shared", next(entries), next(shared_turn)) for _ in range(sizes.shared_entries)]
        for member in range(sizes.group_size):
            rng = builder.rng("place", group, member)
            own = [builder.add("own", next(entries), next(own_turn)) for _ in range(sizes.own_entries)]
            side = (group // len(spec.conditions) * sizes.group_size + member) % 2
            warm_up = _two_sided(practice[: builder.condition(group).practice], side, rng)
            builder.add_place(group, warm_up, _two_sided(shared + own, side, rng), checks, rng)
