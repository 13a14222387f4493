"""A model of NLLB-600M's size and vocabulary, for timing a card where real weights cannot be had.

Random weights never end a sentence or a word, so it first learns the corpus by heart. It also writes references that
differ from what it learnt in one word of eight, which is about as often as a real model is corrected.
"""

import json
import random
import string
from pathlib import Path
from typing import Any

import torch
import transformers
from torch.nn.attention import SDPBackend, sdpa_kernel

from benchmarks.common import corpus_arguments, read_pairs
from translab.engine.models.gpu_check import SIZES, random_model

_WRONG_WORDS = 1 / 8


def tokenizer_for(lines: list[str], size: int, chance: random.Random) -> Any:
    """Pieces learnt from the corpus, and made-up ones up to `size`."""
    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    empty = transformers.NllbTokenizer({piece: at for at, piece in enumerate(specials)}, [])
    learnt = empty.train_new_from_iterator(lines, 4000, show_progress=False).backend_tokenizer.model.__getstate__()
    model = json.loads(learnt)
    pieces = dict.fromkeys(specials + [piece for piece in model["vocab"] if piece not in empty.get_vocab()])
    while len(pieces) < size - len(empty) + len(specials):
        pieces["▁" * chance.randint(0, 1) + "".join(chance.choices(string.ascii_lowercase, k=7))] = None
    return transformers.NllbTokenizer(
        {piece: at for at, piece in enumerate(pieces)}, list(map(tuple, model["merges"])), tgt_lang="deu_Latn"
    )


def main() -> None:
    parser = corpus_arguments(__doc__, sentences=500)
    parser.add_argument("folder", type=Path, help="gets the model, and the references as reference.txt")
    parser.add_argument("--size", choices=SIZES, default="nllb-600m")
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--device", default="cuda")
    options, chance = parser.parse_args(), random.Random(0)
    pairs, model = read_pairs(options), random_model(options.size).to(options.device).requires_grad_()
    tokenizer = tokenizer_for([text for pair in pairs for text in pair], model.config.vocab_size, chance)
    optimiser = torch.optim.AdamW(model.parameters(), 3e-4, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, options.steps // 10, options.steps)
    words = [word for _, text in pairs for word in text.split()]

    def altered(text: str) -> str:
        return " ".join(chance.choice(words) if chance.random() < _WRONG_WORDS else word for word in text.split())

    for _ in range(options.steps):
        sources, texts = map(list, zip(*chance.sample(pairs, min(64, len(pairs))), strict=True))
        batch = tokenizer(sources, text_target=texts, padding=True, pad_to_multiple_of=32, return_tensors="pt")
        labels = batch.pop("labels")
        # It reads wrong words, so that it learns to go on after a correction.
        fed = labels.where(torch.rand(labels.shape) > _WRONG_WORDS, torch.randint(4, 3000, labels.shape)).roll(1, 1)
        fed[:, 0], labels[labels == tokenizer.pad_token_id] = model.config.decoder_start_token_id, -100
        batch.update(labels=labels, decoder_input_ids=fed)
        with torch.autocast(options.device, torch.bfloat16), sdpa_kernel(SDPBackend.MATH):
            loss = model(**batch.to(options.device), use_cache=False).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    print(f"Loss {loss.item():.2f}")
    for part in (model, tokenizer):
        part.save_pretrained(options.folder)
    lines = options.reference.read_text(encoding="utf-8").splitlines()
    (options.folder / "reference.txt").write_text("".join(f"{altered(line)}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    main()
