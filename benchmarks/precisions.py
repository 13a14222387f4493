"""A step's time and the weights' memory in each precision of the CPU, with random weights at real sizes."""

import argparse
import gc
from statistics import median
from typing import Any

import psutil
import torch
import transformers

from benchmarks.common import show, timed
from translab.engine.models.devices import computing
from translab.engine.models.gpu_check import decode, random_model
from translab.engine.models.loading import build_network

SHORT, LONG = 2, 14
QWEN3 = {"hidden_size": 2048, "intermediate_size": 6144, "num_hidden_layers": 28, "head_dim": 128}
QWEN3 |= {"num_attention_heads": 16, "num_key_value_heads": 8, "vocab_size": 151_936, "tie_word_embeddings": True}


def measure(model: Any, precision: str) -> str:
    cpu, process = torch.device("cpu"), psutil.Process()
    gc.collect()
    before = process.memory_info().rss
    network = build_network(model, cpu, precision, 512)
    held = process.memory_info().rss - before
    with computing(cpu, precision):
        times = [[timed(decode, network, 2, [range(10, 40)], [steps])[1] for steps in (SHORT, LONG)] for _ in range(3)]
    return f"{1e3 * median(long - short for short, long in times) / (LONG - SHORT):.0f} ms, {held / 1e9:.2f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=["nllb-600m", "qwen3-1.7b"])
    parser.add_argument("precision", choices=["float32", "compact", "int8"])  # one a process, for memory's sake
    options = parser.parse_args()
    if options.size == "nllb-600m":
        model = random_model(options.size)
    else:
        model = transformers.Qwen3ForCausalLM(transformers.Qwen3Config(**QWEN3)).eval().requires_grad_(False)
    show(options.size, [options.precision], [[measure(model, options.precision)]])


if __name__ == "__main__":
    main()
