"""One lean transformer for every known shape.

Shapes: B sentences, N tokens fed in all, R the most for one sentence, S cache slots, T source tokens,
L layers, H heads, G key-value heads, D model size, d head size.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
import torch.nn.functional as F
from torch import Tensor

from .linear import Linear
from .output import OutputLayer

Transform = Callable[[Tensor], Tensor]


@dataclass(slots=True)
class PassInput:
    """The tokens of one pass. Each sees the slots of its ancestors, so one pass can hold many branches."""

    tokens: Tensor  # [N]
    positions: Tensor  # [N]
    lanes: Tensor  # [N] the sentence of each token
    slots: Tensor  # [N] where its keys and values go
    places: Tensor | None  # [N] its index in the padded [B * R] grid; None if that has no padding
    visible: Tensor  # [B, R, S]
    slot_positions: Tensor  # [B, S]
    slot_tokens: Tensor  # [B, S]

    def to(self, device: torch.device) -> "PassInput":
        """A pass is put together on the CPU. Its copies to a card are queued, so that nothing waits for each."""
        if device.type == "cpu":
            return self
        parts = (getattr(self, name) for name in self.__slots__)
        return PassInput(*(part if part is None else part.to(device, non_blocking=True) for part in parts))  # type: ignore[arg-type]

    def spread(self, rows: Tensor) -> Tensor:
        """[N, X] -> [B * R, X]"""
        if self.places is None:
            return rows
        lanes, height, _ = self.visible.shape
        return rows.new_zeros(lanes * height, rows.shape[1]).index_copy_(0, self.places, rows)

    def gather(self, grid: Tensor) -> Tensor:
        """[B * R, X] -> [N, X]"""
        return grid if self.places is None else grid.index_select(0, self.places)


@dataclass(slots=True, weakref_slot=True)
class Cache:
    own: Tensor  # [L, B, 2G, capacity, d] keys, then values
    source: Tensor | None = None  # [L, B, 2H, T, d]
    source_bias: Tensor | None = None  # [B, 1, 1, T] hides padding

    def reserve(self, slots: int) -> None:
        capacity = self.own.shape[3]
        if slots > capacity:
            # Growing copies everything, so start with room for a translation somewhat longer than its source.
            likely = 0 if self.source is None else self.source.shape[3] * 5 // 4
            self.own = F.pad(self.own, (0, 0, 0, max(slots + min(capacity, 32), likely) - capacity))

    def drop(self, lane: int) -> None:
        """The last lane takes this one's place."""

        def without(tensor: Tensor, axis: int) -> Tensor:
            tensor.select(axis, lane).copy_(tensor.select(axis, -1))
            return tensor.narrow(axis, 0, tensor.shape[axis] - 1)

        self.own = without(self.own, 1)
        self.source = None if self.source is None else without(self.source, 1)
        self.source_bias = None if self.source_bias is None else without(self.source_bias, 0)


Parts = Sequence[tuple[PassInput, Cache]]  # of one pass


class Network(Protocol):
    """What search and scoring need from a model."""

    device: torch.device
    takes_drafts: bool  # whether a pass can hold several branches at little cost

    def start(self, sources: Sequence[Sequence[int]]) -> Cache:
        """Encode the sources. A decoder-only model only counts them."""

    def feed(self, parts: Parts) -> Tensor:
        """Add each part's tokens to its cache and return a state for each, [N, X]."""

    def logits(self, states: Tensor) -> Tensor:
        """[N, X] -> [N, vocabulary] in float32."""

    def best(self, states: Tensor, suppressed: Sequence[int]) -> list[int]:
        """The token with the highest logit after each state."""


@dataclass(slots=True)
class Block:
    """One residual branch: norm, a projection in, attention or an activation, a projection out."""

    norm: Transform
    inward: Linear
    outward: Linear


@dataclass(slots=True)
class Layer:
    attention: Block  # inward gives queries, keys and values
    feed_forward: Block  # inward includes the activation
    cross_attention: Block | None = None  # inward gives queries
    source_keys_values: Linear | None = None
    head_norm: Transform | None = None  # of the queries and keys, [N, H + G, d]
    is_local: bool = False  # it sees only the stack's window


@dataclass(slots=True)
class Stack:
    """An encoder or a decoder."""

    embed: Callable[[Tensor, Tensor], Tensor]  # tokens, positions -> [N, D]
    layers: list[Layer]
    heads: int
    kv_heads: int
    head_size: int
    attention_scale: float
    final_norm: Transform | None = None
    post_norm: bool = False
    relative_bias: Tensor | None = None  # [H, 2 * reach + 1], by key position minus query position
    rotary: Tensor | None = None  # [positions, 2, 1, d] cosines and sines
    local_rotary: Tensor | None = None
    window: int = 0

    def __call__(self, fed: PassInput, cache: Cache | None) -> Tensor:
        return self.together([(fed, cache)])

    def together(self, parts: Sequence[tuple[PassInput, Cache | None]]) -> Tensor:
        """Passes with caches of their own, for which the weights are read once. The states are in their order."""
        x = joined([self.embed(fed.tokens, fed.positions) for fed, _ in parts])
        attentions = [_Attention(self, fed, cache, x.dtype) for fed, cache in parts]
        sizes = [len(fed.tokens) for fed, _ in parts]

        def each(attend: Callable[[_Attention, int, Tensor], Tensor], index: int, rows: Tensor) -> Tensor:
            if len(attentions) == 1:
                return attend(attentions[0], index, rows)
            pairs = zip(attentions, rows.split_with_sizes(sizes), strict=True)
            return torch.cat([attend(attention, index, own) for attention, own in pairs])

        for index, layer in enumerate(self.layers):
            qkv = self._enter(layer.attention, x).view(x.shape[0], -1, self.head_size)
            if layer.head_norm:
                qkv[:, : self.heads + self.kv_heads] = layer.head_norm(qkv[:, : self.heads + self.kv_heads])
            x = self._leave(layer.attention, x, each(_Attention.to_itself, index, qkv))
            if block := layer.cross_attention:
                x = self._leave(block, x, each(_Attention.to_source, index, self._enter(block, x)))
            x = self._leave(layer.feed_forward, x, self._enter(layer.feed_forward, x))
        return self.final_norm(x) if self.final_norm else x

    def _enter(self, block: Block, x: Tensor) -> Tensor:
        return block.inward(x if self.post_norm else block.norm(x))

    def _leave(self, block: Block, x: Tensor, inner: Tensor) -> Tensor:
        x = block.outward(inner).add_(x)
        return block.norm(x) if self.post_norm else x


class _Attention:
    """What one pass sees in each layer of a stack."""

    def __init__(self, stack: Stack, fed: PassInput, cache: Cache | None, dtype: torch.dtype) -> None:
        self._stack, self._fed, self._cache = stack, fed, cache
        rotation = None if stack.rotary is None else stack.rotary[fed.positions].unbind(1)
        self._views = {False: (self._bias(dtype), rotation)}
        if stack.local_rotary is not None:
            near = fed.visible & (self._distance() > -stack.window)
            self._views[True] = hiding_bias(near.unsqueeze(1), dtype), stack.local_rotary[fed.positions].unbind(1)
        if cache is not None:
            self._stores = cache.own.transpose(2, 3).unbind()
            seen = cache.own[:, :, :, : fed.visible.shape[2]]
            self._keys, self._values = (half.unbind() for half in seen.chunk(2, dim=2))
            if cache.source is not None:
                self._source_keys, self._source_values = (half.unbind() for half in cache.source.chunk(2, dim=2))

    def to_itself(self, index: int, qkv: Tensor) -> Tensor:
        stack, fed = self._stack, self._fed
        bias, rotation = self._views[stack.layers[index].is_local]
        if rotation is not None:
            _rotate(qkv[:, : stack.heads + stack.kv_heads], *rotation)
        queries, kv = qkv.split_with_sizes((stack.heads, 2 * stack.kv_heads), 1)
        if self._cache is None:
            lanes, _, width = fed.visible.shape
            k, v = fed.spread(kv.flatten(1)).view(lanes, width, -1, stack.head_size).transpose(1, 2).chunk(2, dim=1)
        else:
            self._stores[index].index_put_((fed.lanes, fed.slots), kv)
            k, v = self._keys[index], self._values[index]
        return self._attend(queries.flatten(1), k, v, bias)

    def to_source(self, index: int, queries: Tensor) -> Tensor:
        assert self._cache
        return self._attend(queries, self._source_keys[index], self._source_values[index], self._cache.source_bias)

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None) -> Tensor:
        stack, fed = self._stack, self._fed
        grid = fed.spread(queries).view(keys.shape[0], -1, stack.heads, stack.head_size).transpose(1, 2)
        if grid.shape[2] == 1 and grid.shape[0] > 8 and keys.shape[1] == stack.heads and grid.is_cpu:
            # For one token of many sentences, torch's kernel makes hundreds of tiny matrix products, which is slower.
            scores = torch.linalg.vecdot(grid, keys).mul_(stack.attention_scale)
            weights = (scores if bias is None else scores.add_(bias[:, :, 0])).softmax(-1)
            return fed.gather((weights.unsqueeze(-1) * values).sum(2).flatten(1))
        mixed = F.scaled_dot_product_attention(
            grid, keys, values, bias, scale=stack.attention_scale, enable_gqa=stack.kv_heads != stack.heads
        )
        return fed.gather(mixed.transpose(1, 2).reshape(-1, stack.heads * stack.head_size))

    def _distance(self) -> Tensor:
        """[B, R, S] each key's position minus each query's."""
        fed = self._fed
        queries = fed.spread(fed.positions.unsqueeze(1)).view(len(fed.visible), -1, 1)
        return fed.slot_positions.unsqueeze(1) - queries

    def _bias(self, dtype: torch.dtype) -> Tensor:
        stack, visible = self._stack, self._fed.visible.unsqueeze(1)
        if stack.relative_bias is None:
            return hiding_bias(visible, dtype)
        reach = stack.relative_bias.shape[1] // 2
        distance = self._distance()
        bias = stack.relative_bias.index_select(1, distance.clamp_(-reach, reach).add_(reach).view(-1))
        return bias.view(-1, *distance.shape).transpose(0, 1).add(hiding_bias(visible, dtype)).contiguous()


def joined(parts: list[Tensor]) -> Tensor:
    return parts[0] if len(parts) == 1 else torch.cat(parts)


def hiding_bias(visible: Tensor, dtype: torch.dtype) -> Tensor:
    # Finite, so that a padding row, which sees nothing, yields no NaN.
    return torch.full_like(visible, torch.finfo(dtype).min / 2, dtype=dtype).masked_fill_(visible, 0)


def _rotate(x: Tensor, cos: Tensor, sin: Tensor) -> None:
    first, second = x.chunk(2, dim=-1)
    turned = torch.cat((-second, first), dim=-1)
    x.mul_(cos).addcmul_(turned, sin)


def pad_sources(sources: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """Tokens [B, T] and which of them are real."""
    width = max(map(len, sources))
    tokens = torch.tensor([[*source, *[-1] * (width - len(source))] for source in sources], device=device)
    return tokens.clamp(min=0), tokens >= 0


@dataclass
class LeanNetwork:
    encoder: Stack | None
    decoder: Stack
    output: OutputLayer
    device: torch.device
    dtype: torch.dtype
    takes_drafts: bool = True

    def start(self, sources: Sequence[Sequence[int]]) -> Cache:
        decoder, count = self.decoder, len(sources)
        shape = (len(decoder.layers), count, 2 * decoder.kv_heads, 0, decoder.head_size)
        cache = Cache(torch.zeros(shape, device=self.device, dtype=self.dtype))
        if self.encoder is None:
            return cache

        tokens, real = pad_sources(sources, self.device)
        width = tokens.shape[1]
        lanes, positions = real.nonzero(as_tuple=True)
        places = None if len(lanes) == count * width else lanes * width + positions
        grid_positions = torch.arange(width, device=self.device).expand(count, -1)
        fed = PassInput(
            tokens[real],
            positions,
            lanes,
            positions,
            places,
            real[:, None].expand(-1, width, -1),
            grid_positions,
            tokens,
        )
        encoded = self.encoder(fed, None)

        cache.source = encoded.new_zeros(len(decoder.layers), count, 2 * decoder.heads, width, decoder.head_size)
        for store, layer in zip(cache.source.transpose(2, 3), decoder.layers, strict=True):
            assert layer.source_keys_values
            store.index_put_(
                (lanes, positions), layer.source_keys_values(encoded).view(len(encoded), -1, decoder.head_size)
            )
        if places is not None:
            cache.source_bias = hiding_bias(real[:, None, None], self.dtype)
        return cache

    def feed(self, parts: Parts) -> Tensor:
        return self.decoder.together([(fed.to(self.device), cache) for fed, cache in parts])

    def logits(self, states: Tensor) -> Tensor:
        return self.output.logits(states)

    def best(self, states: Tensor, suppressed: Sequence[int]) -> list[int]:
        return self.output.best(states, suppressed)
