"""Any other architecture, through transformers' own forward pass and cache."""

import copy
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer
from transformers.modeling_outputs import BaseModelOutput

from ..words import shared_start
from .network import Cache, Parts, PassInput, joined, pad_sources
from .output import argmax

_KEPT_BRANCHES = 8
_PROBE = [5, 6, 7, 8, 9]


class _Branch(NamedTuple):
    tokens: list[int]
    past: Any  # transformers' cache of them


@dataclass
class _Lane:
    """A sentence. transformers' caches hold one sequence each, so there is one for each branch that was fed lately."""

    encoded: Tensor | None
    branches: list[_Branch] = field(default_factory=list)

    def take(self, tokens: list[int], most: int) -> tuple[int, Any]:
        """A cache of at most `most` of `tokens`, from their start, and how many it holds."""

        def shared(branch: _Branch) -> int:
            return min(most, shared_start(branch.tokens, tokens))

        for branch in sorted(self.branches, key=lambda one: (-shared(one), len(one.tokens))):
            if (size := shared(branch)) == len(branch.tokens):
                self.branches = [other for other in self.branches if other is not branch]
                return size, branch.past
            if size and getattr(branch.past, "is_croppable", True):
                with suppress(RuntimeError, ValueError):  # a recurrent state cannot go back
                    past = copy.deepcopy(branch.past)
                    past.crop(size - len(branch.tokens))
                    return size, past
        return 0, None


@dataclass(slots=True)
class _Lanes(Cache):
    lanes: list[_Lane] = field(default_factory=list)

    def drop(self, lane: int) -> None:
        self.lanes[lane] = self.lanes[-1]
        self.lanes.pop()


class GenericNetwork:
    takes_drafts = False

    def __init__(self, model: Any, device: torch.device) -> None:
        self.model, self.device = model.to(device), device
        self._cache_name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"

    def start(self, sources: Sequence[Sequence[int]]) -> Cache:
        lanes = [_Lane(None) for _ in sources]
        if self.model.config.is_encoder_decoder:
            tokens, real = pad_sources(sources, self.device)
            encoded = self.model.get_encoder()(input_ids=tokens, attention_mask=real.long()).last_hidden_state
            lanes = [_Lane(one[None, : len(source)]) for one, source in zip(encoded, sources, strict=True)]
        return _Lanes(torch.zeros(0, 0, 0, 0, 0), lanes=lanes)

    def feed(self, parts: Parts) -> Tensor:
        return joined([self._feed(*part) for part in parts])

    def _feed(self, fed: PassInput, cache: Cache) -> Tensor:
        assert isinstance(cache, _Lanes)
        states: dict[tuple[int, int], Tensor] = {}
        rows = list(zip(fed.lanes.tolist(), fed.slots.tolist(), strict=True))
        wanted, visible = set(rows), fed.gather(fed.visible.flatten(0, 1))
        # Deepest first: one forward pass then serves all of a token's ancestors too.
        for row in fed.positions.argsort(descending=True).tolist():
            if rows[row] in states:
                continue
            number, slots = rows[row][0], visible[row].nonzero()[:, 0]
            path, lane = slots[fed.slot_positions[number, slots].argsort()], cache.lanes[number]
            keys, tokens = [(number, slot) for slot in path.tolist()], fed.slot_tokens[number, path].tolist()
            first = next(place for place, key in enumerate(keys) if key in wanted and key not in states)
            known, past = lane.take(tokens, first)
            found, past = self._states(tokens[known:], lane.encoded, past if known else self._new_cache())
            states.update(zip(keys[known:], found, strict=True))
            if self._keeps_cache:
                lane.branches = [*lane.branches[1 - _KEPT_BRANCHES :], _Branch(tokens, past)]
        return torch.stack([states[row] for row in rows])

    def _forward(self, tokens: list[int], encoded: Any, past: Any) -> tuple[Tensor, Any]:
        inputs: dict[str, Any] = {"use_cache": True} | ({} if past is None else {self._cache_name: past})
        ids = torch.tensor([tokens], device=self.device)
        if encoded is None:
            output = self.model(input_ids=ids, **inputs)
        else:
            output = self.model(encoder_outputs=BaseModelOutput(encoded), decoder_input_ids=ids, **inputs)
        return output.logits[0], output.get(self._cache_name)

    def _hidden(self, tokens: list[int], encoded: Any, past: Any) -> tuple[Tensor, Any]:
        """What the output layer is given. The layer itself gets nothing, and so costs nothing."""
        caught: list[Tensor] = []

        def catch(_: Any, inputs: tuple[Tensor]) -> Tensor:
            caught.append(inputs[0][0])
            return inputs[0][:, :0]

        with self.model.get_output_embeddings().register_forward_pre_hook(catch):
            past = self._forward(tokens, encoded, past)[1]
        return caught[0], past

    def _states(self, tokens: list[int], encoded: Any, past: Any) -> tuple[Tensor, Any]:
        return (self._hidden if self._head else self._forward)(tokens, encoded, past)

    @cached_property
    def _probe(self) -> tuple[Any, Tensor, Any]:
        """A short input's encoding, logits and cache."""
        cache = self.start([_PROBE])
        assert isinstance(cache, _Lanes)
        return cache.lanes[0].encoded, *self._forward(_PROBE, cache.lanes[0].encoded, None)

    def _new_cache(self) -> Any:
        """A window's own cache forgets, and so cannot go back. A plain one can, and the mask still makes the window."""
        past = self._probe[2]
        kinds = set(map(type, past.layers)) if type(past) is DynamicCache else set()
        return DynamicCache() if kinds - {DynamicLayer} == {DynamicSlidingWindowLayer} else None

    @cached_property
    def _head(self) -> Callable[[Tensor], Tensor] | None:
        """From a small state to its logits. Where that does not give the model's own, a state is its logits."""
        layer, config = self.model.get_output_embeddings(), self.model.config.get_text_config()
        bias, cap = getattr(self.model, "final_logits_bias", 0), getattr(config, "final_logit_softcapping", None)
        scale = (getattr(config, "logit_scale", None) or 1) / (getattr(config, "logits_scaling", None) or 1)

        def head(states: Tensor) -> Tensor:
            logits = (layer(states) + bias) * scale
            return (logits / cap).tanh() * cap if cap else logits

        with suppress(RuntimeError, IndexError):
            if _agree(head(self._hidden(_PROBE, self._probe[0], None)[0]), self._probe[1]):
                return head
        return None

    @cached_property
    def _keeps_cache(self) -> bool:
        """Whether going on from a cache, by one token or several, gives what a whole pass gives."""
        (encoded, whole, _), past, parts = self._probe, self._new_cache(), []
        with suppress(RuntimeError, TypeError, ValueError):
            for tokens in (_PROBE[:2], _PROBE[2:4], _PROBE[4:]):
                logits, past = self._forward(tokens, encoded, past)
                parts.append(logits)
            return past is not None and _agree(torch.cat(parts), whole)
        return False

    def logits(self, states: Tensor) -> Tensor:
        return (self._head(states) if self._head else states).to(torch.float32, copy=True)

    def best(self, states: Tensor, suppressed: Sequence[int]) -> list[int]:
        return argmax(self.logits(states), suppressed)


def _agree(found: Tensor, expected: Tensor) -> bool:
    tolerance = 1e-4 if expected.dtype == torch.float32 else 3e-2
    return bool((found - expected).float().norm() <= tolerance * expected.float().norm())
