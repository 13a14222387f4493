"""Check a device against the CPU and time it beside `generate`, with random weights and no network.

Without the rest of Translab installed, run `python -m engine.models.gpu_check`.
"""

import argparse
import copy
import json
import random
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from statistics import median
from typing import Any

import torch
import transformers

from ..errors import InputError
from .devices import PRECISIONS, choose_device, choose_precision, computing
from .graphs import GraphedNetwork
from .network import Network, pad_sources
from .parts import parts_for
from .shapes import lean_network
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
_BATCH = 48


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
    batch_error: float  # of a batch's logits in float32
    batch_job_seconds: float
    generate_batch_job_seconds: float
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


def random_sources(count: int, seed: int) -> list[list[int]]:
    """Their lengths differ, as in real work, where a kernel that plans for each shape keeps planning."""
    chance = random.Random(seed)
    return [chance.choices(range(10, 400), k=chance.randint(8, 70)) for _ in range(count)]


def decode(
    network: Network, start: int, sources: list[list[int]], lengths: list[int], forced: list[int] | None = None
) -> list[torch.Tensor]:
    """One token a pass with no drafts. With `forced` tokens it returns the first sentence's logits at each step."""
    forest = Forest(network, [(source, [start]) for source in sources])
    first, nodes, rows = forest.trees[0], {tree: tree.start for tree in forest.trees}, []
    last = dict(zip(forest.trees, lengths, strict=True))
    while nodes:
        forest.serve({tree: Need([node], logits=forced is not None) for tree, node in nodes.items()})
        for tree, node in list(nodes.items()):
            if forced and tree is first and node.logits is not None:
                rows.append(node.logits)
            nodes[tree] = node.child(forced[node.depth] if forced else node.best or 0)
            if node.depth + 1 == last[tree]:
                del nodes[tree]
                forest.drop(tree)
    return rows


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()  # each contender reads its tokens back, which waits for the device
    return time.perf_counter() - started


def _generate(model: Any, sources: list[list[int]], steps: int) -> None:
    tokens, real = pad_sources(sources, model.device)
    model.generate(tokens, attention_mask=real.long(), min_new_tokens=steps, max_new_tokens=steps, num_beams=1).tolist()


def check_device(size: str = "nllb-600m", device: str = "cuda", steps: int = 48, job: int = 4 * _BATCH) -> Report:
    """`job` is the number of sentences in the batch job, each translated into as many tokens as it has."""
    place = choose_device(device)
    precision, model = choose_precision(None, place, "float32"), random_model(size)
    start, forced = model.config.decoder_start_token_id, list(range(50, 50 + steps))
    checked = sorted(random_sources(6, 0), key=len)  # the first is compared, and so should have the most padding
    expected = model(input_ids=torch.tensor(checked[:1]), decoder_input_ids=torch.tensor([[start, *forced[:-1]]]))

    def error(network: Network, count: int) -> float:
        lengths = [max(1, steps - 5 * index) for index in range(count)]
        logits = torch.stack(decode(network, start, checked[:count], lengths, forced)).cpu()
        return float((logits - expected.logits[0]).norm() / expected.logits[0].norm())

    errors, trusted = {}, True
    with computing(place, size):
        for name in dict.fromkeys(("float32", precision)):
            converted = copy.deepcopy(model).to(PRECISIONS[name])
            lean = lean_network(converted, parts_for(place, name, 512))
            assert lean
            network = GraphedNetwork(lean, None if place.type == "cuda" else lambda run: run)
            errors[name] = error(network, 1), error(network, len(checked))
            trusted &= network.trusted

        converted, singles, texts = converted.to(place), random_sources(7, 1), sorted(random_sources(job, 2), key=len)
        batches = [texts[first : first + _BATCH] for first in range(0, job, _BATCH)]
        ours = median(_seconds(partial(decode, network, start, [one], [steps])) for one in singles) / steps
        theirs = median(_seconds(partial(_generate, converted, [one], steps)) for one in singles) / steps
        our_job = sum(_seconds(partial(decode, network, start, batch, list(map(len, batch)))) for batch in batches)
        their_job = sum(_seconds(partial(_generate, converted, batch, len(batch[-1]))) for batch in batches)
    trusted &= network.trusted
    return Report(
        device=torch.cuda.get_device_name(place) if place.type == "cuda" else "cpu",
        size=size,
        precision=precision,
        graphs_trusted=trusted,
        float32_error=errors["float32"][0],
        default_precision_error=errors[precision][0],
        step_ms=1e3 * ours,
        generate_step_ms=1e3 * theirs,
        speed_up=theirs / ours,
        batch_error=errors["float32"][1],
        batch_job_seconds=our_job,
        generate_batch_job_seconds=their_job,
        passed=trusted and max(errors["float32"]) < 1e-3 and max(errors[precision]) < 5e-2,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, default="nllb-600m")
    parser.add_argument("--device", default="cuda")
    report = check_device(**vars(parser.parse_args()))
    print(json.dumps(asdict(report), indent=2))
    raise SystemExit(not report.passed)
