"""The output layer, which is the largest matrix of a translation model.

Greedy search wants only its best token. On a CPU, an 8-bit copy a quarter of the size gives every logit to within a
proven bound, and only the few tokens that could then still be the best are computed in full. The result is the
same as that of the whole layer.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from .linear import Linear, make_integer_linear

_MOST_CANDIDATES = 1 / 64  # of the vocabulary, per row; past this, the whole layer is quicker
_SMALLEST_BOUNDED = 4_000_000  # weights


@lru_cache(16)
def _on_device(tokens: tuple[int, ...], device: torch.device) -> Tensor:
    """Indexing by a list would wait for the card at every step."""
    return torch.tensor(tokens, device=device)


def argmax(logits: Tensor, suppressed: Sequence[int]) -> list[int]:
    """Sets the suppressed logits to minus infinity."""
    if suppressed:
        logits.index_fill_(1, _on_device(tuple(suppressed), logits.device), -torch.inf)
    # NumPy's is several times as fast as torch's on a CPU.
    return (logits.numpy() if logits.device.type == "cpu" else logits).argmax(1).tolist()


class LogitBounds:
    """An 8-bit copy of the layer, which gives the most that each logit can be."""

    def __init__(self, rows: Tensor, bias: Tensor | None) -> None:
        self._rows, self._bias = rows, bias
        # A shift common to all rows moves all logits alike, and a column's size can move into the state.
        # Without both, a few large columns would take all of the 8 bits.
        parts = rows.split(1024)
        centre = torch.stack([part.float().sum(0) for part in parts]).sum(0) / len(rows)
        spread = (torch.stack([(part - centre).square().sum(0) for part in parts]).sum(0) / len(rows)).sqrt() + 1e-20
        integers, scales, norms = torch.empty(rows.shape, dtype=torch.int8), [], []
        self._relative_error = 0.0
        for part, target in zip(parts, integers.split(1024), strict=True):
            even = (part - centre) / spread
            scales.append(even.abs().amax(1, keepdim=True) / 127 + 1e-20)
            rounded = target.copy_((even / scales[-1]).round_()) * scales[-1]
            norms.append(rounded.norm(dim=1) + 1e-20)
            self._relative_error = max(self._relative_error, float(((even - rounded).norm(dim=1) / norms[-1]).max()))
        self._centre, self._spread, self._norms = centre.numpy(), spread.numpy(), torch.cat(norms)
        self.rough, self._most = make_integer_linear(integers, torch.cat(scales)[:, 0])

    def _exact(self, states: Tensor, tokens: Tensor) -> Tensor:
        logits = torch.linalg.vecdot(self._rows.index_select(0, tokens).float(), states)
        return logits if self._bias is None else logits.add_(self._bias.index_select(0, tokens))

    def best(self, states: Tensor, suppressed: Sequence[int]) -> list[int] | None:
        """None where too many tokens are too close to tell."""
        assert self.rough
        x = states.numpy() * self._spread
        scale = np.abs(x).max(1, keepdims=True) / self._most + 1e-20
        x /= scale  # everything below is in units of `scale`
        steps = np.rint(x)
        # By Cauchy and Schwarz, for the rounding of the weights and of the state; 1e-4 covers float32's own.
        slack = np.linalg.norm(x, axis=1) * (self._relative_error + 1e-4) + np.linalg.norm(x - steps, axis=1)
        at_most = self.rough(torch.from_numpy(steps))
        at_most.addcmul_(torch.from_numpy(slack[:, None]), self._norms)
        if self._bias is not None:
            at_most.addcdiv_(self._bias, torch.from_numpy(scale))
        leaders = argmax(at_most, suppressed)

        to_beat = self._exact(states, torch.tensor(leaders)).numpy() - (states.numpy() * self._centre).sum(1)
        close = at_most.numpy() >= to_beat[:, None] / scale
        close[np.arange(len(x)), leaders] = True
        lanes, tokens = np.divmod(np.flatnonzero(close), close.shape[1])
        if len(tokens) > _MOST_CANDIDATES * close.size:
            return None
        if len(tokens) == len(leaders):
            return leaders
        logits = self._exact(states[torch.from_numpy(lanes)], torch.from_numpy(tokens)).numpy()
        ranked = np.lexsort((-logits, lanes))
        return tokens[ranked[np.searchsorted(lanes, np.arange(len(x)))]].tolist()


class OutputLayer:
    def __init__(self, whole: Linear, rows: Tensor, bias: Tensor | None, bounded: bool) -> None:
        """`rows` are the weights that `whole` multiplies by, one row a token."""
        self._whole = whole
        bounds = LogitBounds(rows, bias) if bounded and rows.numel() >= _SMALLEST_BOUNDED else None
        self._bounds = bounds if bounds and bounds.rough else None

    def logits(self, states: Tensor) -> Tensor:
        return self._whole(states).float()

    def best(self, states: Tensor, suppressed: Sequence[int]) -> list[int]:
        return (self._bounds and self._bounds.best(states, suppressed)) or argmax(self.logits(states), suppressed)
