"""What the source, earlier translations and close matches say about the next byte, and how far to trust them."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from .following import END, Follower

MEMORY_BYTES = 64_000
WEIGHTS = Path(__file__).with_name("recall_weights.json")

_RECENT_BYTES = 3000  # about a news article so far
_LONGEST = 24
_FROM_MODEL = 4
_LEAST_COPIED = 0.2
_REGIONS = 3  # the source, recent translations, older ones
_BREAKS = b' \n-("'


class Recall:
    def __init__(self, source: str, memory: Sequence[str], follower: Follower) -> None:
        """`memory` holds accepted translations, the latest last."""
        self.follower = follower
        earlier = "".join(f" {text}\n" for text in memory).encode(errors="ignore")[-MEMORY_BYTES:]
        own = b"\0" * _LONGEST + f" {source}\n".encode()
        self._bytes = np.frombuffer(own + earlier, np.uint8)
        regions = np.full(len(self._bytes), 2)
        regions[-_RECENT_BYTES:], regions[: len(own)] = 1, 0
        self._outcomes = regions * (END + 1) + np.where(self._bytes == ord("\n"), END, self._bytes.astype(int))

    def _counts(self, text: bytes, word: int) -> np.ndarray:
        """How often each byte followed the last three bytes, the word so far, it and more, and the longest match."""
        orders = (3, word + 1, word + 5)
        counts = np.zeros((len(orders) + 1, _REGIONS * (END + 1)))
        places, length = np.flatnonzero(self._bytes[:-1] == text[-1]) + 1, 1
        while len(places):
            found = None
            for row, order in enumerate(orders):
                if order == length:
                    counts[row] = found = np.bincount(self._outcomes[places], minlength=counts.shape[1])
            counts[-1, self._outcomes[places] if found is None else found > 0] = length
            length += 1
            if length > min(len(text), _LONGEST):
                break
            places = places[self._bytes[places - length] == text[-length]]
        return counts.reshape(-1, END + 1)

    def evidence(self, text: bytes, chances: np.ndarray, surprisal: float) -> tuple[np.ndarray, np.ndarray]:
        """The bytes worth weighing after `text`, and a row of features for each."""
        copied, text = self.follower.evidence(text), b"\n " + text
        word = len(text) - 1 - max(map(text.rfind, _BREAKS))
        counts = self._counts(text, word)
        longest = counts[-_REGIONS:]
        likeliest = np.argpartition(chances, -_FROM_MODEL)[-_FROM_MODEL:]
        recalled = np.append(longest.argmax(1)[longest.max(1) >= 2], np.flatnonzero(copied[0] > _LEAST_COPIED))
        options = np.array(sorted({*likeliest[chances[likeliest] > 0].tolist(), *recalled.tolist()}), dtype=int)
        own = counts[:, options]
        scale = np.concatenate([counts[:-_REGIONS].sum(1), longest.max(1)])[:, None] + 0.5
        general = np.broadcast_to(np.log1p(np.array([[word], [surprisal]])), (2, len(options)))
        model = chances[None, options]
        return options, np.concatenate(
            [np.log(model + 1e-5) / 4, model, general, np.log1p(own), own / scale, copied[:, options]]
        ).T

    def ranked(self, text: bytes, chances: np.ndarray, surprisal: float) -> list[int]:
        """Next bytes, the likeliest first."""
        options, features = self.evidence(text, chances, surprisal)
        hidden, bias, output = _weights()
        scores = 4 * features[:, 0] + np.tanh(features @ hidden + bias) @ output
        return options[np.argsort(-scores, kind="stable")].tolist()


@cache
def _weights() -> list[np.ndarray]:
    stored = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return [np.array(stored[name]) for name in ("hidden", "bias", "output")]
