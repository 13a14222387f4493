"""Any other architecture, through transformers' own forward pass: right, but slow."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutput

from .network import Cache, Step, hiding_bias, pad_sources
from .output import argmax


class GenericNetwork:
    """Keeps only the encoder's output between passes. A token's state is its logits."""

    def __init__(self, model: Any, device: torch.device) -> None:
        self.model = model.to(device)
        self.device = device

    def start(self, sources: Sequence[Sequence[int]]) -> Cache:
        cache = Cache(torch.zeros(0, len(sources), 0, 0, 0))
        if self.model.config.is_encoder_decoder:
            tokens, real = pad_sources(sources, self.device)
            encoded = self.model.get_encoder()(input_ids=tokens, attention_mask=real.long()).last_hidden_state
            cache.source, cache.source_bias = encoded[None], hiding_bias(real, encoded.dtype)
        return cache

    def feed(self, step: Step, cache: Cache) -> Tensor:
        states: dict[tuple[int, int], Tensor] = {}
        rows = list(zip(step.lanes.tolist(), step.slots.tolist(), strict=True))
        visible = step.gather(step.visible.flatten(0, 1))
        # Deepest first: one forward pass then serves all of a token's ancestors too.
        for row in step.positions.argsort(descending=True).tolist():
            if rows[row] not in states:
                lane = rows[row][0]
                slots = visible[row].nonzero()[:, 0]
                path = slots[step.slot_positions[lane, slots].argsort()]
                logits = self._forward(step.slot_tokens[lane, path], cache, lane)
                states.update(((lane, slot), state) for slot, state in zip(path.tolist(), logits, strict=True))
        return torch.stack([states[row] for row in rows])

    def _forward(self, tokens: Tensor, cache: Cache, lane: int) -> Any:
        if cache.source is None or cache.source_bias is None:
            return self.model(input_ids=tokens[None], use_cache=False).logits[0]
        encoded: Any = cache.source[0, lane, cache.source_bias[lane] == 0][None]
        return self.model(
            encoder_outputs=BaseModelOutput(encoded), decoder_input_ids=tokens[None], use_cache=False
        ).logits[0]

    def logits(self, states: Tensor) -> Tensor:
        return states.to(torch.float32, copy=True)

    def best(self, states: Tensor, suppressed: Sequence[int]) -> list[int]:
        return argmax(self.logits(states), suppressed)
