"""Giving a model the letters that its vocabulary lacks."""

import json
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
import transformers

from .loading import Pretrained
from .vocabulary import Vocabulary

_MOST_LETTERS = 20_000


def missing_letters(vocabulary: Vocabulary, texts: Iterable[str]) -> list[str]:
    """The commonest first, and as the tokenizer sees them after normalising."""
    seen: Counter[str] = Counter()
    for text in texts:
        seen.update(unicodedata.normalize("NFKC", text))
    letters = [letter for letter, _ in seen.most_common() if letter.isprintable() and not letter.isspace()]
    return [letter for letter in letters if vocabulary.unknown in vocabulary.encode(letter)][:_MOST_LETTERS]


def add_letters(loaded: Pretrained, vocabulary: Vocabulary, letters: list[str]) -> list[int]:
    """The new tokens. They join the tokenizer's own pieces, since an "added token" would put spaces inside words."""
    if not letters or hasattr(loaded.tokenizer, "lang_token_to_id"):  # M2M-100 numbers its tags after its pieces
        return []
    first = max(vocabulary.ids.values()) + 1
    tokens = {letter: first + index for index, letter in enumerate(letters)}
    with tempfile.TemporaryDirectory() as folder:
        loaded.tokenizer.save_pretrained(folder)
        if (path := Path(folder, "tokenizer.json")).exists():
            stored = json.loads(path.read_text(encoding="utf-8"))
            _extend(stored["model"], vocabulary.ids | tokens)
        else:
            path = Path(
                folder, "target_vocab.json" if getattr(loaded.tokenizer, "separate_vocabs", False) else "vocab.json"
            )
            stored = json.loads(path.read_text(encoding="utf-8")) | tokens
        path.write_text(json.dumps(stored), encoding="utf-8")
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if any(tokenizer.convert_tokens_to_ids(piece) != token for piece, token in tokens.items()):
        return []
    loaded.tokenizer = tokenizer
    _add_rows(loaded.module, {token: _relative(letter, vocabulary) for letter, token in tokens.items()})
    return list(tokens.values())


def _extend(model: dict[str, Any], ids: dict[str, int]) -> None:
    if isinstance(model["vocab"], dict):
        model["vocab"] = ids
    else:
        rarest, by_token = min(score for _, score in model["vocab"]), sorted(ids, key=ids.__getitem__)
        model["vocab"] += [[piece, rarest] for piece in by_token[len(model["vocab"]) :]]


def _relative(letter: str, vocabulary: Vocabulary) -> int:
    """A token to start from: `i` for `í`, and otherwise the unknown token, which stood in for the letter so far."""
    plain = unicodedata.normalize("NFD", letter)[0]
    return vocabulary.ids.get(plain, vocabulary.ids.get(plain.lower(), vocabulary.unknown or 0))


def token_tables(module: Any) -> list[Any]:
    """The distinct weights that have a row for each target token."""
    size = module.get_output_embeddings().weight.shape[0]
    embeddings = [one for one in module.modules() if isinstance(one, torch.nn.Embedding) and len(one.weight) == size]
    return list({id(one.weight): one.weight for one in (*embeddings, module.get_output_embeddings())}.values())


@torch.no_grad()
def _add_rows(module: Any, relatives: dict[int, int]) -> None:
    """By hand, since `resize_token_embeddings` would tie Flan-T5's separate output layer to its input."""
    old, noise = module.get_output_embeddings().weight.shape[0], torch.Generator().manual_seed(0)
    order = torch.arange(max(old, max(relatives) + 1))
    order[list(relatives)] = torch.tensor(list(relatives.values()))
    for weight in token_tables(module):
        rows = weight.data[order]
        jitter = torch.randn(len(relatives), rows.shape[1], generator=noise)
        rows[list(relatives)] += 0.1 * weight.std() * jitter
        weight.data = rows
    if hasattr(module, "final_logits_bias"):
        module.final_logits_bias = module.final_logits_bias[:, order]
    for name in ("vocab_size", "decoder_vocab_size"):
        if getattr(module.config, name, None) == old:
            setattr(module.config, name, len(order))
