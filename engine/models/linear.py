"""Linear layers on the fastest kernel that this machine has.

A decoder step reads every weight once for a handful of rows, so its speed is the speed of reading memory.
All direct use of torch's prepacked kernels is kept here. `.op` skips several microseconds of Python dispatch a call.
"""

import platform
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import torch
import torch.nn.functional as F
from torch import Tensor

Linear = Callable[[Tensor], Tensor]
Kernel = Callable[[Tensor, Tensor | None], Linear]

_TYPICAL_ROWS = 8
_CACHED_WEIGHTS = 3_500_000


def _plain(weight: Tensor, bias: Tensor | None) -> Linear:
    return lambda x: F.linear(x, weight, bias)


def _onednn_unpacked(weight: Tensor, bias: Tensor | None) -> Linear:
    run = torch.ops.mkldnn._linear_pointwise.default.op
    return lambda x: run(x, weight, bias, "none", [], "")


def _onednn(weight: Tensor, bias: Tensor | None) -> Linear:
    return _onednn_unpacked(torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS), bias)


def _half_storage(weight: Tensor, bias: Tensor | None) -> Linear:
    """FBGEMM: weights are stored in 16 bits; inputs, products and sums stay float32."""
    # It reads the whole matrix for every dozen rows, so each slice must stay in the processor's cache.
    slices = -(-weight.numel() // _CACHED_WEIGHTS)
    step = -(-len(weight) // (64 * slices)) * 64
    packed = [
        torch.ops.quantized.linear_prepack_fp16(weight[at : at + step], None if bias is None else bias[at : at + step])
        for at in range(0, len(weight), step)
    ]
    run = torch.ops.quantized.linear_dynamic_fp16.default.op
    if len(packed) == 1:
        return lambda x: run(x, packed[0])
    return lambda x: torch.cat([run(x, part) for part in packed], dim=1)


@cache
def _is_usable(kernel: Kernel, dtype: torch.dtype) -> bool:
    """By the processor, never by a stopwatch: one machine must always compute the same way."""
    try:
        kernel(torch.ones(64, 64, dtype=dtype), None)(torch.ones(_TYPICAL_ROWS, 64, dtype=dtype))
        has_type = dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported()
    except (AttributeError, RuntimeError):  # this build or processor lacks the kernel
        return False
    return bool(has_type) and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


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
        if weight.dtype == torch.float32 and fits_half(weight, rounding_allowed):
            if _is_usable(_half_storage, weight.dtype):
                return _half_storage(weight, bias)
            weight = weight.half().float()  # rounded alike on every machine
        if _is_usable(_onednn, weight.dtype):
            return _onednn(weight, bias)
    return _plain(weight, bias)


def make_shared_linear(weight: Tensor, bias: Tensor | None) -> Linear:
    """For a table that is also read by row: it is copied only if it is float16 standing in for float32."""
    if weight.dtype == torch.float16:
        return make_linear(weight.float(), bias)
    usable = weight.device.type == "cpu" and _is_usable(_onednn_unpacked, weight.dtype)
    return (_onednn_unpacked if usable else _plain)(weight, bias)


def _onednn_integers(weight: Tensor, scales: Tensor) -> Linear:
    packed = torch.ops.onednn.qlinear_prepack(weight, [_TYPICAL_ROWS, weight.shape[1]])
    zeros, run = torch.zeros(len(weight), dtype=torch.long), torch.ops.onednn.qlinear_pointwise.default.op
    return lambda x: run(x, 1.0, 128, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], "")


def make_integer_linear(weight: Tensor, scales: Tensor) -> tuple[Linear | None, int]:
    """An exact `x @ weight.T * scales` for int8 `weight`, or None, and the limit of the whole numbers in `x`."""
    with suppress(AttributeError, RuntimeError):
        # Processors without VNNI overflow on the largest products.
        largest = _onednn_integers(torch.full((64, 64), 127, dtype=torch.int8), torch.ones(64))
        exact = bool((largest(torch.full((1, 64), 255, dtype=torch.uint8)) == 64 * 127 * 127).all())
        if exact and platform.machine() in ("x86_64", "AMD64"):
            product = _onednn_integers(weight, scales)
            return lambda x: product(x.add(128).to(torch.uint8)), 127
    return make_rounding_linear(weight, scales, 63) if has_fbgemm() else None, 63


def make_rounding_linear(weight: Tensor, scales: Tensor, most: int) -> Linear:
    """FBGEMM: `round(x) @ weight.T * scales` for int8 `weight`, and float32 `x` within plus and minus `most`.

    It is exact on every processor if `most` or each weight is under 64.
    """
    with warnings.catch_warnings(action="ignore"):  # torch means to drop this type of tensor, which only packing needs
        zeros = torch.zeros(len(weight), dtype=torch.long)
        rounded = torch._make_per_channel_quantized_tensor(weight, scales.double(), zeros, 0)
    packed = torch.ops.quantized.linear_prepack(rounded, None)
    run = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default.op
    return lambda x: run(x, 1.0, most + 1, packed)


def has_fbgemm() -> bool:
    return _is_usable(_half_storage, torch.float32)
