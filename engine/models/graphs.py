"""The decoder step at a few static shapes, replayed as CUDA graphs.

At batch size 1 a GPU waits on kernel launches. A graph launches a whole step at once, but reads and writes fixed
buffers, so each step is padded to a bucket. A sentence's keys and values are copied in only when it follows another.
"""

import warnings
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from .network import Cache, LeanNetwork, PassInput, hiding_bias

Replay = Callable[[], Tensor]

_ROW_BUCKETS = (1, 16, 64)
_LENGTH_BUCKETS = (64, 256, 512)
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


def buffer_bytes(config: Any, dtype: torch.dtype) -> int:
    """What the graphs need beside the weights, by a model's transformers config."""
    config = config if config.is_encoder_decoder else config.get_text_config()
    heads, layers = getattr(config, "num_attention_heads", 0), getattr(config, "num_hidden_layers", 0)
    layers = getattr(config, "decoder_layers", None) or getattr(config, "num_decoder_layers", None) or layers
    head_size = getattr(config, "head_dim", None) or getattr(config, "hidden_size", 0) // max(heads, 1)
    width = (getattr(config, "num_key_value_heads", None) or heads) + heads * config.is_encoder_decoder
    return int(2 * layers * width * head_size * _LENGTH_BUCKETS[-1] * dtype.itemsize + _WORKING_BYTES)


def _bucket(size: int, buckets: Sequence[int]) -> int:
    return next((bucket for bucket in buckets if bucket >= size), 0)


def _laid_over(numbers: Tensor, visible: Tensor) -> PassInput:
    """All of a pass's integers in one vector, which goes to the card in one copy."""
    _, rows, slots = visible.shape
    tokens, positions, lanes, own_slots, slot_positions, slot_tokens = numbers.split([rows] * 4 + [slots] * 2)
    return PassInput(tokens, positions, lanes, own_slots, None, visible, slot_positions[None], slot_tokens[None])


class _Buffers:
    """What one graph reads. Its keys and values are views of `shared`, which serves all graphs."""

    def __init__(self, shared: Cache, rows: int, slots: int, source_tokens: int) -> None:
        self._on_host = torch.zeros(4 * rows + 2 * slots, dtype=torch.long), torch.zeros(1, rows, slots).bool()
        self._on_card = [part.to(shared.own.device, copy=True) for part in self._on_host]
        self._padded, self.fed = _laid_over(*self._on_host), _laid_over(*self._on_card)
        self.cache = Cache(shared.own[:, :, :, :slots])
        if shared.source is not None and shared.source_bias is not None:
            self.cache.source = shared.source[:, :, :, :source_tokens]
            self.cache.source_bias = shared.source_bias[..., :source_tokens]

    def load(self, fed: PassInput) -> None:
        _, rows, width = fed.visible.shape
        padded = self._padded
        padded.tokens[:rows] = fed.tokens
        padded.positions[:rows] = fed.positions
        padded.slots.fill_(padded.visible.shape[2] - 1)[:rows] = fed.slots  # padding rows write to the spare last slot
        padded.visible.zero_()[:, :rows, :width] = fed.visible
        padded.slot_positions[:, :width] = fed.slot_positions
        for target, part in zip(self._on_card, self._on_host, strict=True):
            target.copy_(part, non_blocking=True)


def _largest_like(cache: Cache) -> Cache:
    def largest(tensor: Tensor) -> Tensor:
        return tensor.new_zeros(*tensor.shape[:3], _LENGTH_BUCKETS[-1], tensor.shape[4])

    if cache.source is None:
        return Cache(largest(cache.own))
    return Cache(largest(cache.own), largest(cache.source), cache.own.new_zeros(1, 1, 1, _LENGTH_BUCKETS[-1]))


def _copy_in(cache: Cache, shared: Cache) -> None:
    width = min(cache.own.shape[3], _LENGTH_BUCKETS[-1])
    shared.own[:, :, :, :width] = cache.own[:, :, :, :width]
    if cache.source is not None and shared.source is not None and (bias := shared.source_bias) is not None:
        length = cache.source.shape[3]
        shared.source[:, :, :, :length] = cache.source
        bias.copy_(hiding_bias(torch.arange(bias.shape[3], device=bias.device) < length, bias.dtype))
        if cache.source_bias is not None:
            bias[..., :length] = cache.source_bias


class GraphedNetwork:
    """A lean network whose single-sentence steps are replayed. Larger steps run eagerly."""

    def __init__(self, network: LeanNetwork, capture: Callable[[Replay], Replay] | None = None) -> None:
        self.eager, self.device, self._capture = network, network.device, capture or CudaCapture(network.device)
        self.takes_drafts = True
        self._shared: Cache | None = None
        self._loaded: weakref.ref[Cache] | None = None  # the sentence that `_shared` holds as it stands
        self.graphs: dict[tuple[int, int, int], tuple[_Buffers, Replay]] = {}
        self.trusted = True

    def start(self, sources: Sequence[Sequence[int]]) -> Cache:
        return self.eager.start(sources)

    def logits(self, states: Tensor) -> Tensor:
        return self.eager.logits(states)

    def best(self, states: Tensor, suppressed: Sequence[int]) -> list[int]:
        return self.eager.best(states, suppressed)

    def feed(self, fed: PassInput, cache: Cache) -> Tensor:
        lanes, rows, width = fed.visible.shape
        source_tokens = 0 if cache.source is None else cache.source.shape[3]
        shape = (
            _bucket(rows, _ROW_BUCKETS),
            _bucket(width + 1, _LENGTH_BUCKETS),
            _bucket(source_tokens, _LENGTH_BUCKETS),
        )
        is_loaded, self._loaded = self._loaded is not None and self._loaded() is cache, None
        if lanes > 1 or not all(shape) or not self.trusted:
            return self.eager.feed(fed, cache)
        shared = self._shared = self._shared or _largest_like(cache)
        if shape not in self.graphs:
            return self._record(shape, fed, cache, shared)
        buffers, replay = self.graphs[shape]
        if not is_loaded:
            _copy_in(cache, shared)
        buffers.load(fed)
        states = replay()[:rows].clone()
        cache.own[:, :, :, :width] = buffers.cache.own[:, :, :, :width]
        self._loaded = weakref.ref(cache)
        return states

    def _record(self, shape: tuple[int, int, int], fed: PassInput, cache: Cache, shared: Cache) -> Tensor:
        """Run the step eagerly, and keep a graph of it only if that gives the same states."""
        buffers = _Buffers(shared, *shape)
        try:
            # Captured on zeros and checked on real input, so a graph that froze its input fails the check.
            replay = self._capture(lambda: self.eager.decoder(buffers.fed, buffers.cache))
            _copy_in(cache, shared)
            buffers.load(fed)
            replayed = replay()[: len(fed.tokens)].float()
        except RuntimeError as error:
            self._distrust(f"could not be captured ({error})")
            return self.eager.feed(fed, cache)
        states = self.eager.feed(fed, cache)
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
