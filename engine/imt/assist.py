"""Completion that saves keys: the next words byte by byte, from the model, the source and earlier translations."""

import codecs
from collections.abc import Callable

from ..models.tree import Node
from .letters import Speller
from .recall import END, Recall
from .search import Search, Steps

_WORDS = 3  # without a close match, more saved no keys
_MOST_BYTES = 60


class Assist:
    def __init__(
        self, search: Search, start: Node, recall: Recall, on_start: Callable[[str], None] | None = None
    ) -> None:
        self._on_start, self.follower = on_start, recall.follower
        self._most_bytes = 3 * search.max_free if self.follower.is_close else _MOST_BYTES
        self._speller, self._recall, self._enough = Speller(search, start), recall, search.enough
        if search.drafter and self.follower.is_close:
            search.drafter.hint(search.writer.vocabulary.encode(self.follower.matches[0].translation))

    def extend(self, prefix: str) -> Steps[tuple[str, bool]]:
        """`prefix` and its next few words, or all with a close match, and whether the translation ends there."""
        point, spaces = (yield from self._speller.begin(prefix)), 0
        for _ in range(self._most_bytes):
            if self._enough and self._enough(point.text.decode(errors="ignore")):
                break
            ranked = self._recall.ranked(point.text, point.chances, point.surprisal)
            byte = next((byte for byte in ranked if _may_follow(point.text, byte)), None)
            if byte == END:
                return point.text.decode(), True
            # Plain search can restore a letter that the model lacks, unless the source or the memory has it here.
            if byte is None or (byte < 128 and point.unknown > 0.5):
                break
            if byte == ord(" ") and (spaces := spaces + 1) == _WORDS:
                if self._on_start:
                    self._on_start(point.text.decode())
                if not self.follower.is_close:
                    return point.text.decode() + " ", False
            point = yield from self._speller.advance(point, byte)
        return point.text.decode(errors="ignore"), False


def _may_follow(text: bytes, byte: int) -> bool:
    if byte in (END, ord(" ")) and text[-1:] in (b"", b" "):
        return False
    try:
        codecs.utf_8_decode(text if byte == END else text + bytes([byte]), "strict", byte == END)
    except UnicodeDecodeError:
        return False
    return True
