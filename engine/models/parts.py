"""The pieces of a lean network, made from transformers' modules."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from . import int8
from .devices import PRECISIONS
from .linear import Linear, fits_half, make_linear, make_shared_linear
from .network import Transform
from .output import OutputLayer

# transformers' modules are read by attribute, which its types do not describe.
Module = Any


@dataclass
class Parts:
    """Copies weights out of transformers' modules, so that the model and its mapped file can be let go."""

    device: torch.device
    precision: str
    max_tokens: int

    def __post_init__(self) -> None:
        self.dtype, self.rounding_allowed = PRECISIONS[self.precision], self.precision == "compact"
        self._tables: dict[int, Tensor] = {}

    def tensor(self, weight: Tensor) -> Tensor:
        return weight.detach().to(self.device, copy=True)

    def affine(self, weight: Tensor, bias: Tensor | None) -> Linear:
        bias = None if bias is None else self.tensor(bias)
        return make_linear(weight.detach().to(self.device), bias, rounding_allowed=self.rounding_allowed)

    def linear(self, *modules: Module) -> Linear:
        """The modules side by side, as one layer."""
        if len(modules) == 1:
            return self.affine(modules[0].weight, modules[0].bias)
        bias = None if modules[0].bias is None else torch.cat([module.bias for module in modules])
        return self.affine(torch.cat([module.weight for module in modules]), bias)

    def _table(self, weight: Tensor) -> Tensor:
        """One copy of a matrix that is read by row, however many modules share it."""
        if weight.data_ptr() not in self._tables:
            halve = self._in_float32_on_cpu(weight) and fits_half(weight, self.rounding_allowed)
            dtype = torch.float16 if halve else weight.dtype
            self._tables[weight.data_ptr()] = weight.detach().to(self.device, dtype, copy=True)
        return self._tables[weight.data_ptr()]

    def _in_float32_on_cpu(self, weight: Tensor) -> bool:
        return self.device.type == "cpu" and weight.dtype == torch.float32

    def embedding(self, module: Module, scale: float = 1.0) -> Transform:
        table, dtype = self._table(module.weight), module.weight.dtype
        return lambda tokens: table.index_select(0, tokens).to(dtype).mul_(scale)

    def output(self, weight: Tensor, bias: Tensor | None = None) -> OutputLayer:
        rows, bias = self._table(weight), self.tensor(bias) if bias is not None and bias.any() else None
        return OutputLayer(make_shared_linear(rows, bias), rows, bias, bounded=self._in_float32_on_cpu(weight))

    def layer_norm(self, module: Module) -> Transform:
        weight, bias, eps, shape = self.tensor(module.weight), self.tensor(module.bias), module.eps, module.weight.shape
        return lambda x: torch.layer_norm(x, shape, weight, bias, eps)

    def rms_norm(self, module: Module, scale: float = 1.0) -> Transform:
        weight, eps = _norm_of(module)
        weight, shape = self.tensor(weight).mul_(scale), weight.shape
        if weight.dtype != module.weight.dtype:
            return lambda x: torch.rms_norm(x.float(), shape, weight, eps).to(x.dtype)
        if not self._in_float32_on_cpu(weight):
            return lambda x: torch.rms_norm(x, shape, weight, eps)
        # On a CPU torch.rms_norm is a chain of nine operations; this is the same in four.
        weight, floor = weight * len(weight) ** 0.5, torch.tensor(len(weight) * eps).sqrt()
        return lambda x: x.div(torch.linalg.vector_norm(x, 2, 1, True).hypot_(floor)).mul_(weight)

    def head_norm(self, attention: Module, heads: int, kv_heads: int) -> Transform:
        """The norms of the queries and of the keys, as one."""
        (of_queries, eps), (of_keys, _) = _norm_of(attention.q_norm), _norm_of(attention.k_norm)
        weight = self.tensor(torch.cat([of_queries.expand(heads, -1), of_keys.expand(kv_heads, -1)]))
        return lambda x: torch.rms_norm(x.to(weight.dtype), weight.shape[1:], None, eps).mul_(weight)


class Int8Parts(Parts):
    """It takes matrices in whichever type they were stored, so that a model need not fit in memory in float32."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._lookups: dict[int, Transform] = {}

    def tensor(self, weight: Tensor) -> Tensor:
        return weight.detach().to(self.dtype, copy=True)

    def affine(self, weight: Tensor, bias: Tensor | None) -> Linear:
        return int8.linear(weight.detach(), None if bias is None else self.tensor(bias))

    def embedding(self, module: Module, scale: float = 1.0) -> Transform:
        if (key := module.weight.data_ptr()) not in self._lookups:
            self._lookups[key] = int8.table(module.weight.detach())
        lookup = self._lookups[key]
        return lambda tokens: lookup(tokens).mul_(scale)

    def output(self, weight: Tensor, bias: Tensor | None = None) -> OutputLayer:
        bias = self.tensor(bias) if bias is not None and bias.any() else None
        return OutputLayer(int8.output_linear(weight.detach(), bias), weight, bias, bounded=False)


def parts_for(device: torch.device, precision: str, max_tokens: int) -> Parts:
    return (Int8Parts if precision == "int8" else Parts)(device, precision, max_tokens)


def _norm_of(module: Module) -> tuple[Tensor, float]:
    """Gemma stores a norm's weight less one, and applies it in float32."""
    if hasattr(module, "variance_epsilon"):
        return module.weight, module.variance_epsilon
    return 1 + module.weight.float(), module.eps
