"""Signs that a participant did not read. They exclude nobody by themselves."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any

from .design import Item

_FASTEST_CHARACTERS_PER_SECOND = 100  # about four times an ordinary reading speed
_BY_CHANCE = 0.01


def flags(answers: Sequence[Mapping[str, Any]], items: Mapping[int, Item]) -> list[str]:
    """`answers` are one participant's answers to items."""
    checks = [answer for answer in answers if items[answer["item"]]["role"] == "check"]
    tests = [answer for answer in answers if items[answer["item"]]["role"] not in ("check", "practice")]
    found = []
    if len(tests) >= 3:
        speeds = [
            1000 * sum(map(len, items[answer["item"]]["texts"])) / max(answer["milliseconds"], 1) for answer in tests
        ]
        if median(speeds) > _FASTEST_CHARACTERS_PER_SECOND:
            found.append("too fast")
        sides = {answer["response"].get("choice", answer["response"].get("best")) for answer in tests}
        if len(sides) == 1 and len(tests[0]["shown_order"]) ** (1 - len(tests)) < _BY_CHANCE:
            found.append("always one side")
    if failed := sum(not _passed(answer) for answer in checks):
        found.append(f"failed {failed} of {len(checks)} checks")
    return found


def _passed(answer: Mapping[str, Any]) -> bool:
    order, response = answer["shown_order"], answer["response"]
    scrambled = order.index(len(order) - 1)
    return bool(response["worst"] == scrambled if "worst" in response else response["choice"] != scrambled)
