"""Check a device against the CPU and time it beside `generate`, with random weights and no network.

Without the rest of Translab installed, run `python -m engine.models.gpu_check`.
"""

import argparse
import copy
import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from statistics import median
from typing import Any

import torch
import transformers

from ..errors import InputError
from .graphs import GraphedNetwork, capture_cuda_graph
from .loading import PRECISIONS, choose_device, choose_precision
from .network import Network
from .shapes import Parts, lean_network
from .tree import Forest, Need


def _bart_sizes(vocabulary: int, width: int, layers: int, heads: int, inner: int) -> dict[str, Any]:
    sides = {
        f"{side}_{name}": value
        for side in ("encoder", "decoder")
        for name, value in (("layers", layers), ("attention_heads", heads), ("ffn_dim", inner))
    }
    return {"vocab_size": vocabulary, "d_model": width, "scale_embedding": True, **sides}


SIZES: dict[str, tuple[str, dict[str, Any]]] = {
    "nllb-600m": ("m2m_100", _bart_sizes(256206, 1024, 12, 16, 4096)),
    "opus-mt": (
        "marian",
        _bart_sizes(58101, 512, 6, 8, 2048) | {"activation_function": "swish", "max_position_embeddings": 512},
    ),
    "t5-base": ("t5", {"d_model": 768, "d_ff": 3072, "num_layers": 12, "num_heads": 12, "decoder_start_token_id": 0}),
    "tiny": ("m2m_100", _bart_sizes(500, 32, 2, 4, 64)),
}
SOURCE = list(range(10, 40))


@dataclass(frozen=True)
class Report:
    device: str
    size: str
    precision: str
    graphs_trusted: bool
    float32_error: float  # of the logits, relative to transformers' on the CPU
    default_precision_error: float
    step_ms: float
    generate_step_ms: float
    speed_up: float
    passed: bool


def random_model(size: str) -> Any:
    if size not in SIZES:
        raise InputError(f"Unknown size {size!r}. Use {', '.join(SIZES)}.")
    torch.manual_seed(0)
    kind, settings = SIZES[size]
    return (
        transformers.AutoModelForSeq2SeqLM.from_config(transformers.AutoConfig.for_model(kind, **settings))
        .eval()
        .requires_grad_(False)
    )


@torch.inference_mode()
def decode(network: Network, start: int, steps: int, forced: list[int] | None = None) -> list[torch.Tensor]:
    """One token a pass with no drafts, as in a first suggestion. With `forced` tokens it returns each step's logits."""
    forest = Forest(network, [(SOURCE, [start])])
    tree = forest.trees[0]
    node, rows = tree.start, []
    for index in range(steps):
        forest.serve({tree: Need([node], logits=forced is not None)})
        if forced and node.logits is not None:
            rows.append(node.logits)
        node = node.child(forced[index] if forced else node.best or 0)
    return rows


def _step_ms(work: Callable[[], object], steps: int) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()  # each contender reads its tokens back, which waits for the device
        return time.perf_counter() - started

    return 1e3 * median([once() for _ in range(4)][1:]) / steps


def check_device(size: str = "nllb-600m", device: str = "cuda", steps: int = 48) -> Report:
    place = choose_device(device)
    precision, model = choose_precision(None, place, "float32"), random_model(size)
    start, forced = model.config.decoder_start_token_id, list(range(50, 50 + steps))
    expected = model(input_ids=torch.tensor([SOURCE]), decoder_input_ids=torch.tensor([[start, *forced[:-1]]])).logits[
        0
    ]

    errors, trusted = {}, True
    for name in dict.fromkeys(("float32", precision)):
        converted = copy.deepcopy(model).to(PRECISIONS[name])
        lean = lean_network(converted, Parts(place, False, 512))
        assert lean
        network = GraphedNetwork(lean, capture_cuda_graph if place.type == "cuda" else lambda run: run)
        logits = torch.stack(decode(network, start, steps, forced)).cpu()
        errors[name] = float((logits - expected).norm() / expected.norm())
        trusted &= network.trusted

    converted, source = converted.to(place), torch.tensor([SOURCE], device=place)
    ours = _step_ms(lambda: decode(network, start, steps), steps)
    theirs = _step_ms(
        lambda: converted.generate(source, min_new_tokens=steps, max_new_tokens=steps, num_beams=1).tolist(), steps
    )
    passed = trusted and errors["float32"] < 1e-3 and errors[precision] < 5e-2
    label = torch.cuda.get_device_name(place) if place.type == "cuda" else "cpu"
    return Report(
        label, size, precision, trusted, errors["float32"], errors[precision], ours, theirs, theirs / ours, passed
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, default="nllb-600m")
    parser.add_argument("--device", default="cuda")
    report = check_device(**vars(parser.parse_args()))
    print(json.dumps(asdict(report), indent=2))
    raise SystemExit(not report.passed)
