"""One decoder step beside CTranslate2, with random weights at real sizes, or the generic path beside `generate`."""

import argparse
import tempfile
import time
from functools import partial
from statistics import median
from typing import Any

import torch
from ctranslate2.converters.transformers import _MODEL_LOADERS

from benchmarks.common import settle, show, timed
from benchmarks.peer_process import PeerProcess
from translab.engine import Translator
from translab.engine.models.devices import PRECISIONS, computing
from translab.engine.models.generic import GenericNetwork
from translab.engine.models.gpu_check import SIZES, decode, random_model
from translab.engine.models.loading import build_network, load_pretrained
from translab.engine.models.network import Network

SHORT, LONG = 4, 36
COMPARED = {"cpu": ("float32", "compact"), "cuda": ("bfloat16",)}  # the peer gets the first precision

SOURCE = list(range(10, 40))
SENTENCES = [
    "The committee said on Monday that it would not publish the report before the elections in May.",
    "The new bridge opens next year.",
    "A small dog, quite old, sleeps in the kitchen on Sundays.",
]


def convert(model: Any, precision: str, device: str) -> PeerProcess:
    """The converter wants a tokenizer, which random weights lack, so the vocabulary is made up here."""
    spec = _MODEL_LOADERS[type(model.config).__name__].get_model_spec(model)
    size = len(spec.decoder.projection.weight)
    tokens = ["<s>", "<unk>", "</s>", *map(str, range(3, size))]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.validate()
    spec.optimize()
    with tempfile.TemporaryDirectory() as folder:
        spec.save(folder)
        return PeerProcess(folder, precision, torch.get_num_threads(), device)


def compare(size: str, rounds: int, device: str) -> list[str]:
    model, place, precisions = random_model(size), torch.device(device), COMPARED[device]
    peer = convert(model, precisions[0], device)
    networks = [build_network(model.to(PRECISIONS[name]), place, name, 512) for name in precisions]

    def peer_decode(steps: int) -> None:
        peer.call(
            "translate_batch",
            [list(map(str, SOURCE))],
            beam_size=1,
            min_decoding_length=steps,
            max_decoding_length=steps,
        )

    def step_ms(run: Any) -> float:
        settle()
        return 1e3 * (timed(run, LONG)[1] - timed(run, SHORT)[1]) / (LONG - SHORT)  # the encoder cancels out

    def own_decode(network: Network, steps: int) -> None:
        with computing(place, size):
            decode(network, model.config.decoder_start_token_id, [SOURCE], [steps])

    contenders = [*(partial(own_decode, network) for network in networks), peer_decode]
    times = [[step_ms(run) for run in contenders] for _ in range(rounds + 1)][1:]
    *ours, theirs = (median(side) for side in zip(*times, strict=True))
    return [size, *(f"{ms:.2f} ms, {theirs / ms:.2f}x" for ms in ours), f"{theirs:.2f} ms"]


def compare_generic(name: str, rounds: int) -> list[str]:
    """A chat model on the path for unknown architectures. By CPU time, which other programs sway least."""
    torch.set_num_threads(1)
    cpu = torch.device("cpu")
    loaded = load_pretrained(name, cpu, torch.float32)
    module = loaded.module.eval().requires_grad_(False)
    translator = Translator(loaded.with_network(GenericNetwork(module, cpu), "float32"), "en", "de")

    def own(source: str) -> str:
        return translator.open(source).suggest().text

    def theirs(source: str) -> str:
        sentence = translator.open(source)
        prompt = torch.tensor([sentence.prompt.start])
        tokens = module.generate(
            prompt, attention_mask=torch.ones_like(prompt), max_new_tokens=sentence.max_free, do_sample=False
        )
        return str(loaded.tokenizer.decode(tokens[0, prompt.shape[1] :], skip_special_tokens=True))

    def seconds(run: Any) -> float:
        started = time.process_time()
        for source in SENTENCES:
            run(source)
        return time.process_time() - started

    same = sum(own(source).strip() == theirs(source).strip() for source in SENTENCES)  # also warms both up
    ours, others = (
        median(side) for side in zip(*[(seconds(own), seconds(theirs)) for _ in range(rounds)], strict=True)
    )
    return [name, f"{ours:.2f} s, {others / ours:.2f}x", f"{others:.2f} s", f"{same} of {len(SENTENCES)}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=["opus-mt", "nllb-600m"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--device", choices=COMPARED, default="cpu")
    parser.add_argument("--generic", metavar="CHAT_MODEL")
    options = parser.parse_args()
    if options.generic:
        columns = ["", "Translab, generic path", "generate", "Same text"]
        show("CPU time", columns, [compare_generic(options.generic, options.rounds)])
        return
    precisions = COMPARED[options.device]
    show(
        "One step",
        ["", *(f"Translab {name}" for name in precisions), f"CTranslate2 {precisions[0]}"],
        [compare(size, options.rounds, options.device) for size in options.sizes],
    )


if __name__ == "__main__":
    main()
