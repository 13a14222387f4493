"""The decoder step at a few static shapes, replayed as CUDA graphs.

A GPU waits on kernel launches, for one sentence as for a hundred. A graph launches a whole step at once, but reads and
writes fixed buffers, so each step is padded to a bucket, and its sentences' keys and values are copied in and out.
"""

import math
import warnings
import weakref
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from .network import Cache, LeanNetwork, Parts, PassInput, hiding_bias, joined

Replay = Callable[[], Tensor]

_LANE_BUCKETS = (1, 8, 32, 96, 192)
_ROW_BUCKETS = (1, 16, 64)
_LENGTH_BUCKETS = (64, 128, 256, 512)
_MOST_ROWS = 2048  # in all; past this the padding costs more than the launches
_SHARE_OF_CARD = 1 / 32  # for the keys and values of several sentences
_WORKING_BYTES = 300_000_000  # an allowance for the graphs' shared pool and the kernels' workspaces


class CudaCapture:
    """Only one graph runs at a time, and its output is copied at once, so all of them share their working memory."""

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._pool: Any = None

    def __call__(self, run: Replay) -> Replay:
        with torch.cuda.device(self._device):
            stream = torch.cuda.Stream()
            stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(stream):  # kernels pick their algorithms and workspaces on first use
                run()
            torch.cuda.current_stream().wait_stream(stream)
            graph = torch.cuda.CUDAGraph()
            # Without a stream of its own, torch captures on one that it made once, on whichever card was current.
            with torch.cuda.graph(graph, self._pool, stream, capture_error_mode="thread_local"):
                output = run()
            self._pool = graph.pool()

        def replay() -> Tensor:
            graph.replay()
            return output

        return replay


def _batch_bytes(device: torch.device) -> int:
    is_card = device.type == "cuda"
    return int(torch.cuda.get_device_properties(device).total_memory * _SHARE_OF_CARD) if is_card else 0


def buffer_bytes(config: Any, dtype: torch.dtype, device: torch.device) -> int:
    """What the graphs need beside the weights, by a model's transformers config."""
    config = config if config.is_encoder_decoder else config.get_text_config()
    heads, layers = getattr(config, "num_attention_heads", 0), getattr(config, "num_hidden_layers", 0)
    layers = getattr(config, "decoder_layers", None) or getattr(config, "num_decoder_layers", None) or layers
    head_size = getattr(config, "head_dim", None) or getattr(config, "hidden_size", 0) // max(heads, 1)
    width = (getattr(config, "num_key_value_heads", None) or heads) + heads * config.is_encoder_decoder
    longest = 2 * layers * width * head_size * _LENGTH_BUCKETS[-1] * dtype.itemsize
    return int(max(longest, _batch_bytes(device)) + _WORKING_BYTES)


def _bucket(size: int, buckets: Sequence[int]) -> int:
    return next((bucket for bucket in buckets if bucket >= size), 0)


class _Shape(NamedTuple):
    lanes: int
    rows: int  # of each lane
    slots: int
    source_tokens: int

    @classmethod
    def around(cls, parts: Parts) -> "_Shape":
        lanes, rows, slots = zip(*(fed.visible.shape for fed, _ in parts), strict=True)
        source_tokens = max(0 if cache.source is None else cache.source.shape[3] for _, cache in parts)
        return cls(
            _bucket(sum(lanes), _LANE_BUCKETS),
            _bucket(max(rows), _ROW_BUCKETS),
            _bucket(max(slots) + 1, _LENGTH_BUCKETS),  # padding rows write to the spare last slot
            _bucket(source_tokens, _LENGTH_BUCKETS),
        )

    def cache_shapes(self, like: Cache) -> list[tuple[int, ...]]:
        sides = (like.own, self.slots), (like.source, self.source_tokens)
        return [(len(one), self.lanes, one.shape[2], size, one.shape[4]) for one, size in sides if one is not None]

    def values(self, like: Cache) -> int:
        return sum(map(math.prod, self.cache_shapes(like)))


def _lanes_of(parts: Parts) -> list[slice]:
    ends = accumulate(len(fed.visible) for fed, _ in parts)
    return [slice(end - len(fed.visible), end) for end, (fed, _) in zip(ends, parts, strict=True)]


class _Buffers:
    """What one graph reads. Its cache lies in `shared` and `biases`, which serve all graphs."""

    def __init__(self, shared: Tensor, biases: Tensor, shape: _Shape, like: Cache) -> None:
        self._shape, count = shape, shape.lanes * shape.rows
        # All of a pass's integers are one vector, which goes to the card in one copy.
        sizes = [count] * 4 + [shape.lanes * shape.slots]
        self._on_host = torch.zeros(sum(sizes), dtype=torch.long), torch.zeros(shape[:3], dtype=torch.bool)
        self._on_card = [part.to(shared.device, copy=True) for part in self._on_host]
        self._numbers = [part.numpy() for part in self._on_host[0].split(sizes)]
        tokens, positions, slots, self._real_rows, slot_positions = self._on_card[0].split(sizes)
        lanes, grid = torch.arange(count, device=shared.device) // shape.rows, slot_positions.view(shape.lanes, -1)
        self.fed = PassInput(tokens, positions, lanes, slots, None, self._on_card[1], grid, grid)
        shapes = shape.cache_shapes(like)
        pieces = shared[: shape.values(like)].split(list(map(math.prod, shapes)))
        self.cache = Cache(*(piece.view(own) for piece, own in zip(pieces, shapes, strict=True)))
        if like.source is not None:
            self.cache.source_bias = biases[: shape.lanes * shape.source_tokens].view(shape.lanes, 1, 1, -1)

    def load_caches(self, parts: Parts) -> None:
        source, bias = self.cache.source, self.cache.source_bias
        if source is not None and bias is not None:
            real = np.zeros(bias.shape, dtype=bool)
            for lanes, (_, cache) in zip(_lanes_of(parts), parts, strict=True):
                assert cache.source is not None
                source[:, lanes, :, : cache.source.shape[3]] = cache.source
                real[lanes, :, :, : cache.source.shape[3]] = True
            bias.copy_(hiding_bias(torch.from_numpy(real), bias.dtype), non_blocking=True)
        for lanes, (_, cache) in zip(_lanes_of(parts), parts, strict=True):
            width = min(cache.own.shape[3], self._shape.slots)
            self.cache.own[:, lanes, :, :width] = cache.own[:, :, :, :width]
            if bias is not None and cache.source_bias is not None:
                bias[lanes, :, :, : cache.source_bias.shape[3]] = cache.source_bias

    def step(self, replay: Replay, parts: Parts) -> Tensor:
        """The states of the rows that are no padding."""
        tokens, positions, slots, real_rows, slot_positions = self._numbers
        visible, count = self._on_host[1].numpy(), 0
        visible.fill(False)
        slots.fill(self._shape.slots - 1)
        for lanes, (fed, _) in zip(_lanes_of(parts), parts, strict=True):
            _, height, width = fed.visible.shape
            lane, row = np.divmod(np.arange(len(fed.tokens)) if fed.places is None else fed.places.numpy(), height)
            at = real_rows[count : count + len(row)] = (lanes.start + lane) * self._shape.rows + row
            tokens[at], positions[at], slots[at] = fed.tokens.numpy(), fed.positions.numpy(), fed.slots.numpy()
            visible[lanes, :height, :width] = fed.visible.numpy()
            slot_positions.reshape(self._shape.lanes, -1)[lanes, :width] = fed.slot_positions.numpy()
            count += len(row)
        for target, part in zip(self._on_card, self._on_host, strict=True):
            target.copy_(part, non_blocking=True)
        return replay().index_select(0, self._real_rows[:count])

    def store_caches(self, parts: Parts) -> None:
        for lanes, (fed, cache) in zip(_lanes_of(parts), parts, strict=True):
            width = fed.visible.shape[2]
            cache.own[:, :, :, :width] = self.cache.own[:, lanes, :, :width]


class GraphedNetwork:
    """A lean network whose steps are replayed. Those too large for its buffers run eagerly."""

    def __init__(
        self, network: LeanNetwork, capture: Callable[[Replay], Replay] | None = None, batch_bytes: int | None = None
    ) -> None:
        self.eager, self.device, self._capture = network, network.device, capture or CudaCapture(network.device)
        self.takes_drafts = True
        self._batch_bytes = _batch_bytes(self.device) if batch_bytes is None else batch_bytes
        self._shared: Tensor | None = None
        self._biases = torch.zeros(_LANE_BUCKETS[-1] * _LENGTH_BUCKETS[-1], dtype=network.dtype, device=self.device)
        self._loaded: tuple[weakref.ref[Cache], object] | None = None  # the lone sentence in `_shared`, and its layout
        self.graphs: dict[_Shape, tuple[_Buffers, Replay]] = {}
        self.trusted = True

    def start(self, sources: Sequence[Sequence[int]]) -> Cache:
        return self.eager.start(sources)

    def logits(self, states: Tensor) -> Tensor:
        return self.eager.logits(states)

    def best(self, states: Tensor, suppressed: Sequence[int]) -> list[int]:
        return self.eager.best(states, suppressed)

    def feed(self, parts: Parts) -> Tensor:
        shape, first = _Shape.around(parts), parts[0][1]
        loaded, self._loaded = self._loaded, None
        if not self.trusted:
            return self.eager.feed(parts)
        if self._shared is None:
            longest = _Shape(1, 1, _LENGTH_BUCKETS[-1], _LENGTH_BUCKETS[-1]).values(first)
            self._shared = first.own.new_zeros(max(longest, self._batch_bytes // first.own.itemsize))
        if not all(shape) or shape.lanes * shape.rows > _MOST_ROWS or shape.values(first) > len(self._shared):
            half = len(parts) // 2
            return joined([self.feed(parts[:half]), self.feed(parts[half:])]) if half else self.eager.feed(parts)
        if shape not in self.graphs:
            return self._record(shape, parts, _Buffers(self._shared, self._biases, shape, first))
        buffers, replay = self.graphs[shape]
        if shape.lanes > 1 or not loaded or loaded[0]() is not first or loaded[1] != shape[2:]:
            buffers.load_caches(parts)
        states = buffers.step(replay, parts)
        buffers.store_caches(parts)
        self._loaded = (weakref.ref(first), shape[2:]) if shape.lanes == 1 else None
        return states

    def _record(self, shape: _Shape, parts: Parts, buffers: _Buffers) -> Tensor:
        """Run the step eagerly, and keep a graph of it only if that gives the same states."""
        try:
            # Captured on zeros and checked on real input, so a graph that froze its input fails the check.
            replay = self._capture(lambda: self.eager.decoder(buffers.fed, buffers.cache))
            buffers.load_caches(parts)
            replayed = buffers.step(replay, parts).float()
        except RuntimeError as error:
            self._distrust(f"could not be captured ({error})")
            return self.eager.feed(parts)
        states = self.eager.feed(parts)
        tolerance = 1e-3 if states.dtype == torch.float32 else 5e-2
        if (replayed - states).norm() <= tolerance * states.float().norm():
            self.graphs[shape] = buffers, replay
        else:
            self._distrust("did not match the eager step")
        return states

    def _distrust(self, reason: str) -> None:
        warnings.warn(f"A CUDA graph {reason}; decoding continues without graphs.", RuntimeWarning, stacklevel=2)
        self.trusted = False
        self.graphs.clear()
        self._shared = None
