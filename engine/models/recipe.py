"""How to fine-tune. The defaults are the interactive paper's. Plain data, with no torch."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import InputError

Pair = tuple[str, str]

_MOST_HELD_OUT = 1000
_FEWEST_PAIRS = 10


@dataclass(frozen=True)
class Recipe:
    lora: int = 0  # the adapter's rank; 0 trains every weight
    epochs: int = 3
    learning_rate: float | None = None
    batch_size: int = 32
    max_tokens: int = 128
    validation: float = 0.1

    def __post_init__(self) -> None:
        for what, value, low, high in (
            ("LoRA rank", self.lora, 0, 512),
            ("number of epochs", self.epochs, 1, 1000),
            ("learning rate", self.rate, 1e-9, 1),
            ("batch size", self.batch_size, 1, 4096),
            ("most tokens", self.max_tokens, 8, 4096),
            ("validation share", self.validation, 0.0001, 0.5),
        ):
            if not low <= value <= high:
                raise InputError(f"The {what} must be from {low:g} to {high:g}, not {value:g}.")

    @property
    def rate(self) -> float:
        if self.learning_rate is not None:
            return self.learning_rate
        return 5e-4 if self.lora else 2e-5  # an adapter starts from nothing, and barely moves at the paper's rate

    def split(self, pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
        """Pairs for training and for validation. No source is in both."""
        sources = list(dict.fromkeys(source for source, _ in pairs))
        if len(sources) < _FEWEST_PAIRS:
            raise InputError(f"Fine-tuning needs at least {_FEWEST_PAIRS} translated sources, not {len(sources)}.")
        size = min(max(1, round(self.validation * len(sources))), _MOST_HELD_OUT)
        held_out = set(random.Random(0).sample(sources, size))
        return [pair for pair in pairs if pair[0] not in held_out], [pair for pair in pairs if pair[0] in held_out]
