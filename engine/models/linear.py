"""Linear layers on the fastest kernel that this machine has.

A decoder step reads every weight once for a handful of rows, so its speed is the speed of reading memory.
All direct use of torch's prepacked kernels is kept here.
"""

from collections.abc import Callable
from functools import cache
from timeit import repeat

import torch
import torch.nn.functional as F
from torch import Tensor

Linear = Callable[[Tensor], Tensor]
Kernel = Callable[[Tensor, Tensor | None], Linear]

_TYPICAL_ROWS = 8


def _plain(weight: Tensor, bias: Tensor | None) -> Linear:
    return lambda x: F.linear(x, weight, bias)


def _onednn(weight: Tensor, bias: Tensor | None) -> Linear:
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)
    run = torch.ops.mkldnn._linear_pointwise.default
    return lambda x: run(x, packed, bias, "none", [], "")


def _half_storage(weight: Tensor, bias: Tensor | None) -> Linear:
    """FBGEMM: weights are stored in 16 bits; inputs, products and sums stay float32."""
    packed = torch.ops.quantized.linear_prepack_fp16(weight, bias)
    run = torch.ops.quantized.linear_dynamic_fp16.default
    return lambda x: run(x, packed)


@cache
def _is_usable(kernel: Kernel, dtype: torch.dtype) -> bool:
    weight, x = torch.ones(1024, 1024, dtype=dtype), torch.ones(_TYPICAL_ROWS, 1024, dtype=dtype)

    def seconds(linear: Linear) -> float:
        return min(repeat(lambda: linear(x), number=1, repeat=10))

    try:
        # The margin keeps timing noise from changing the kernel between runs.
        return seconds(kernel(weight, None)) < 1.5 * seconds(_plain(weight, None))
    except (AttributeError, RuntimeError):  # this build or processor lacks the kernel
        return False


def fits_half(weight: Tensor, rounding_allowed: bool) -> bool:
    """Whether float16 holds `weight` as exactly as float32 arithmetic can tell, or at all if it may be rounded.

    Checkpoints trained in 16 bits fit exactly even when they ship as float32, as the original T5 does.
    """
    tolerance = 2.0**-10 if rounding_allowed else 2.0**-24
    return all(bool((part.half().float() - part).norm() <= tolerance * part.norm()) for part in weight.split(512))


def make_linear(weight: Tensor, bias: Tensor | None = None, *, rounding_allowed: bool = False) -> Linear:
    """`x @ weight.T + bias` for `x` of shape [rows, inputs]. A packed kernel keeps no reference to `weight`."""
    weight = weight.contiguous()
    if weight.device.type == "cpu":
        if (
            weight.dtype == torch.float32
            and _is_usable(_half_storage, weight.dtype)
            and fits_half(weight, rounding_allowed)
        ):
            return _half_storage(weight, bias)
        if _is_usable(_onednn, weight.dtype):
            return _onednn(weight, bias)
    return _plain(weight, bias)
