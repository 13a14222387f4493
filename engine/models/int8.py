"""Layers whose weights take one byte each, and whose inputs are rounded to one byte a row at a time.

A few very large inputs would leave no bits for the others. So inputs and weights are first turned by the same rotation,
which changes no product and spreads each large value over its neighbours.
"""

import math
from functools import cache

import torch
from torch import Tensor

from .linear import Linear, make_rounding_linear

_MOST_WEIGHT, _MOST_INPUT = 63, 127  # larger products overflow on a processor without VNNI
_NEIGHBOURS = 64
_ROWS_AT_ONCE = 2048


@cache
def _rotation(size: int) -> Tensor:
    """Hadamard's matrix. Its signs are shuffled, so that a row's mean is spread too."""
    matrix = torch.ones(1, 1)
    while len(matrix) < size:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    signs = torch.randint(2, (size, 1), generator=torch.Generator().manual_seed(0)) * 2 - 1
    return signs * matrix / size**0.5


def _rounded(
    weight: Tensor, most: int, rotation: Tensor | None = None, shift: Tensor | float = 0
) -> tuple[Tensor, Tensor]:
    """The integers, and each row's scale. It never holds a large layer in float32."""
    integers, scales = torch.empty(weight.shape, dtype=torch.int8), torch.empty(len(weight))
    for rows, own, scale in zip(*(whole.split(_ROWS_AT_ONCE) for whole in (weight, integers, scales)), strict=True):
        rows = rows.float() - shift
        if rotation is not None:
            rows = (rows.reshape(-1, len(rotation)) @ rotation).view(rows.shape)
        scale.copy_(rows.abs().amax(1) / most + 1e-20)
        own.copy_((rows / scale[:, None]).round_())
    return integers, scales


def linear(weight: Tensor, bias: Tensor | None, shift: Tensor | float = 0) -> Linear:
    """`shift` is taken off every row of `weight`."""
    size = math.gcd(weight.shape[1], _NEIGHBOURS)
    rotation = _rotation(size)
    integers, scales = _rounded(weight, _MOST_WEIGHT, rotation, shift)
    product = make_rounding_linear(integers, scales, _MOST_INPUT)

    def apply(x: Tensor) -> Tensor:
        turned = x.reshape(-1, size).mm(rotation).view(x.shape)
        step = turned.abs().amax(1, True).clamp_min_(1e-20).div_(_MOST_INPUT)
        result = product(turned.div_(step))
        return result.mul_(step) if bias is None else torch.addcmul(bias, result, step, out=result)

    return apply


def output_linear(weight: Tensor, bias: Tensor | None) -> Linear:
    """What all rows have in common moves all logits alike, so it need not take any bits."""
    return linear(weight, bias, sum(rows.float().sum(0) for rows in weight.split(_ROWS_AT_ONCE)) / len(weight))


def table(weight: Tensor) -> Linear:
    """The rows for some tokens."""
    integers, scales = _rounded(weight, 127)
    return lambda tokens: integers.index_select(0, tokens) * scales.index_select(0, tokens).unsqueeze(1)
