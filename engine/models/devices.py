"""Where a model runs, in which precision, and whether it fits."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import psutil
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..errors import InputError, ModelError, OutOfMemory
from .linear import has_fbgemm

# "compact" rounds the weights to 16 bits and computes in float32. "int8" rounds both sides of each product.
PRECISIONS = {"float32": torch.float32, "compact": torch.float32, "int8": torch.float32, "bfloat16": torch.bfloat16}
# Not cuDNN's, which Hopper cards prefer: it builds a plan for every new shape, and shapes change at every step.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def choose_device(name: str | None) -> torch.device:
    if name in (None, "auto"):
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name)
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise InputError(f"Unknown device {name!r}. Use cpu, cuda or cuda:N.")
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise ModelError(f"Device {name} was asked for, but torch finds no such CUDA card here.")
    return device


def choose_precision(name: str | None, device: torch.device, on_cpu: str) -> str:
    if name in (None, "auto"):
        if device.type == "cpu":
            return on_cpu
        return "bfloat16" if torch.cuda.get_device_capability(device)[0] >= 8 else "float32"
    if name not in PRECISIONS:
        raise InputError(f"Unknown precision {name!r}. Use {', '.join(PRECISIONS)}.")
    if name == "int8" and not (device.type == "cpu" and has_fbgemm()):
        raise InputError(
            "The precision int8 runs only on an Intel or AMD processor with AVX2. Use compact or bfloat16."
        )
    return name


@cache
def batch_scale(device: torch.device) -> int:
    """How many times a CPU's batch a device takes: one for each 10 GB of a card. Past four, Python sets the pace."""
    if device.type == "cpu":
        return 1
    return max(1, min(4, int(torch.cuda.get_device_properties(device).total_memory / 10e9)))


@contextmanager
def memory_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "allocate memory" in str(error):
            raise OutOfMemory(
                f"There is not enough memory to run {name}. Free some, or choose a smaller model."
            ) from error
        raise


@contextmanager
def computing(device: torch.device, name: str) -> Iterator[None]:
    """Around all work with a model. Streams and graphs belong to the current card, so this one becomes that."""
    with ExitStack() as stack, torch.inference_mode(), memory_errors(name):
        if device.type == "cuda":
            stack.enter_context(torch.cuda.device(device))
            stack.enter_context(sdpa_kernel(_ATTENTION))
        yield


def free_bytes(device: torch.device) -> int:
    if device.type == "cpu":
        return int(psutil.virtual_memory().available)
    torch.cuda.empty_cache()  # the card counts torch's cached blocks as used, also those of a model that was let go
    return torch.cuda.mem_get_info(device)[0]
