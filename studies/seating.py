"""Which free place a newcomer gets."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from translab.records import Seat

Holders = Mapping[int, bool | None]  # by place, whether the one who holds it is an expert


class Layout:
    """A study's places, in their groups and conditions."""

    def __init__(self, seats: Iterable[Seat]) -> None:
        self._condition_of: dict[int, str] = {}
        self._groups: dict[str, dict[int, list[int]]] = {}
        for seat in seats:
            self._condition_of[seat["number"]] = seat["condition"]
            self._groups.setdefault(seat["condition"], {}).setdefault(seat["group_number"], []).append(seat["number"])

    def choose(self, holders: Holders, expert: bool | None, rng: random.Random) -> int | None:
        """A random one of the emptiest conditions; in it a begun group of the same expertise, a new group, or any."""
        free = self._condition_of.keys() - holders.keys()
        if not free:
            return None
        peers = Counter(self._condition_of[place] for place, other in holders.items() if other == expert)
        conditions = sorted(set(map(self._condition_of.__getitem__, free)))
        rng.shuffle(conditions)
        groups = self._groups[min(conditions, key=peers.__getitem__)].values()

        def preference(group: list[int]) -> tuple[int, int]:
            if free.issuperset(group):
                return 0, 0
            members = [holders[place] for place in group if place in holders]
            return sum(other != expert for other in members), -len(members)

        return min(free.intersection(min((group for group in groups if not free.isdisjoint(group)), key=preference)))


def idlest(seats: Iterable[Seat], may_lose: Callable[[Seat], bool]) -> int | None:
    """The place of the longest idle of the unfinished holders who may lose theirs."""
    unfinished = (seat for seat in seats if seat["held"] and not seat["finished"] and may_lose(seat))
    found = min(unfinished, key=lambda seat: seat["seen_at"], default=None)
    return found["number"] if found else None
