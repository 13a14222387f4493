"""Target text as tokens, and tokens as bytes. Bytes, because byte-level pieces split characters."""

import re
import threading
from bisect import bisect_left
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers.pre_tokenizers import ByteLevel
from torch import Tensor

from ..words import MARK, continues_word

_NO_LETTER = "\U000f0000"  # of private use, so that no vocabulary has it
_BYTE_PIECE = re.compile(r"<0x([0-9A-F]{2})>")
# Language tags that some tokenizers keep as ordinary pieces.
_TAG_PIECE = re.compile(r">>\w+<<|<2\w+>|__[a-z]{2,3}__")


def _byte_level_table() -> dict[int, int]:
    """Byte-level pieces write printable bytes as themselves and the others, in order, from U+0100 on."""
    alphabet = sorted(map(ord, ByteLevel.alphabet()))
    unprintable = [byte for byte in range(256) if byte not in alphabet]
    return dict(zip((code for code in alphabet if code > 255), unprintable, strict=True))


class Branches(NamedTuple):
    """The tokens that start with some bytes, as places in `Vocabulary.by_spelling`."""

    exact: range  # those that write nothing more
    stop: int  # the others run from `exact.stop` to here
    next_bytes: np.ndarray
    starts: np.ndarray  # where each next byte's tokens begin, counted from `exact.stop`


class Vocabulary:
    def __init__(self, tokenizer: Any, size: int, ends: frozenset[int], closing: int | None = None) -> None:
        """`ends` are the model's end tokens, and `closing` is the one that its chat template writes."""
        self.tokenizer, self.size, self.ends = tokenizer, size, ends if closing is None else ends | {closing}
        usual = tokenizer.eos_token_id if tokenizer.eos_token_id in ends else min(ends)
        self.end: int = usual if closing is None else closing  # of a translation
        self._choosing_side = threading.Lock()
        self._orders: dict[torch.device, Tensor] = {}
        self._backend = getattr(tokenizer, "backend_tokenizer", None)
        if self._backend:
            self._backend.no_truncation()
            self._backend.no_padding()
        ids = getattr(tokenizer, "target_encoder", None) or tokenizer.get_vocab()
        self.ids: dict[str, int] = {**ids, **getattr(tokenizer, "lang_token_to_id", {})}
        special = {*tokenizer.all_special_tokens, *filter(_TAG_PIECE.fullmatch, self.ids)}
        special |= {token.content for token in tokenizer.added_tokens_decoder.values() if token.special}
        special |= {piece for piece, token in self.ids.items() if token == closing}
        self._special_text = re.compile("|".join(map(re.escape, sorted(special, key=len, reverse=True))) or "(?!)")
        # GPT-2 calls its end token "unknown", but can spell everything.
        self.unknown: int | None = None if tokenizer.unk_token_id in ends else tokenizer.unk_token_id

        decoder = self._backend and self._backend.decoder
        table = _byte_level_table() if decoder and b"ByteLevel" in decoder.__getstate__() else None
        added = set(tokenizer.added_tokens_decoder)
        self.pieces = [b""] * size  # special tokens write nothing
        for piece, token in self.ids.items():
            if token >= size or piece in special:
                continue
            if table and token not in added:
                self.pieces[token] = piece.translate(table).encode("latin-1")
            elif byte := _BYTE_PIECE.fullmatch(piece):
                self.pieces[token] = bytes.fromhex(byte[1])
            else:
                self.pieces[token] = piece.replace("▁", " ").encode()
        self.branches = lru_cache(maxsize=50_000)(self._branches)

    def literal(self, text: str) -> str:
        """Break up anything that the tokenizer would read as a control token, such as `</s>`."""
        return self._special_text.sub(lambda match: f"{match[0][0]} {match[0][1:]}", text)

    def encode_source(self, text: str) -> list[int]:
        return self._tokenized("text", text)

    def _tokenized(self, side: str, text: str) -> list[int]:
        with self._choosing_side:  # which a tokenizer keeps as its state
            return list(self.tokenizer(**{side: text}, add_special_tokens=False, verbose=False)["input_ids"])

    def encode(self, text: str) -> list[int]:
        """The mark for a letter that the model lacks is its unknown token again."""
        if MARK in text and self.unknown in self._encode(_NO_LETTER):
            text = text.replace(MARK, _NO_LETTER)
        return self._encode(self.literal(text))

    def _encode(self, text: str) -> list[int]:
        if self._backend:
            return list(self._backend.encode(text, add_special_tokens=False).ids)
        # Only Marian has pieces of its own for the target, and M2M-100 fails when asked for them.
        return self._tokenized("text_target" if hasattr(self.tokenizer, "spm_target") else "text", text)

    def encode_after(self, before: str, text: str) -> list[int] | None:
        """The tokens of `text` when it follows `before`, unless a token would span both."""
        head, whole = self.encode(before), self.encode(before + text)
        return whole[len(head) :] if whole[: len(head)] == head else None

    def starts_word(self, token: int) -> bool:
        """Whether the token leaves a word before it as it is."""
        first = self.pieces[token].decode(errors="replace")[:1]
        return token in self.ends or (first not in ("", "\ufffd") and not continues_word(first))

    @cached_property
    def word_starts(self) -> Tensor:
        return torch.tensor([self.starts_word(token) for token in range(self.size)])

    @cached_property
    def space_starts(self) -> Tensor:
        return torch.tensor([piece.startswith(b" ") or token in self.ends for token, piece in enumerate(self.pieces)])

    @cached_property
    def _sorted(self) -> tuple[list[bytes], Tensor]:
        order = sorted(range(self.size), key=self.pieces.__getitem__)
        return [self.pieces[token] for token in order], torch.tensor(order)

    @property
    def by_spelling(self) -> Tensor:
        """All tokens, sorted by their bytes."""
        return self._sorted[1]

    def _branches(self, start: bytes) -> Branches:
        pieces = self._sorted[0]
        exact = range(bisect_left(pieces, start), bisect_left(pieces, start + b"\0"))
        stop, place, found = bisect_left(pieces, start + b"\xff\xff"), exact.stop, {}
        while place < stop:
            found[pieces[place][len(start)]] = place - exact.stop
            place = bisect_left(pieces, pieces[place][: len(start) + 1] + b"\xff\xff", place + 1)
        return Branches(exact, stop, np.fromiter(found, int), np.fromiter(found.values(), int))

    def spelling_order(self, device: torch.device) -> Tensor:
        """All tokens by their spelling, then the end tokens, then any unknown one."""
        if device not in self._orders:
            others = [*self.ends, *([] if self.unknown is None else [self.unknown])]
            self._orders[device] = torch.cat([self.by_spelling, torch.tensor(others)]).to(device)
        return self._orders[device]

    def prepare(self) -> None:
        """Build the search's tables now, not during the user's first correction."""
        _ = self.word_starts, self.space_starts, self._sorted

    def spelling(self, typed: bytes) -> Tensor:
        """A mask of the tokens that write `typed` and perhaps more, or a start of it that others can finish."""
        pieces, order = self._sorted

        def between(low: bytes, high: bytes) -> Tensor:
            return order[bisect_left(pieces, low) : bisect_left(pieces, high)]

        options: dict[int, Tensor] = {}
        for start in reversed(range(len(typed))):
            parts = [typed[start:end] for end in range(start + 1, len(typed)) if len(options[end])]
            found = [between(part, part + b"\0") for part in parts]
            options[start] = torch.cat([*found, between(typed[start:], typed[start:] + b"\xff\xff")])
        return torch.zeros(self.size, dtype=torch.bool).index_fill_(0, options[0], True)
