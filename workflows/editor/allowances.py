"""How many sockets someone may hold to the editor's model, and how often each may ask."""

import time
from collections import defaultdict, deque
from collections.abc import Hashable
from dataclasses import dataclass

# Requests are counted by seat, so that connecting anew gains nothing.
Seat = tuple[Hashable, int]
_taken: set[Seat] = set()
_recent: dict[Seat, deque[float]] = defaultdict(deque)  # when the latest requests came


@dataclass(frozen=True)
class Allowance:
    owner: Hashable
    seats: int
    per_minute: int

    def take_seat(self) -> Seat | None:
        seat = next((seat for number in range(self.seats) if (seat := (self.owner, number)) not in _taken), None)
        if seat:
            _taken.add(seat)
        return seat

    def seconds_to_wait(self, seat: Seat) -> float:
        """0 if a request may be made now, in which case it is counted."""
        times, now = _recent[seat], time.monotonic()
        while times and times[0] <= now - 60:
            times.popleft()
        if len(times) >= self.per_minute:
            return times[0] + 60 - now
        times.append(now)
        return 0


def leave(seat: Seat) -> None:
    _taken.discard(seat)
