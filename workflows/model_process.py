"""The child's side of the playground: one JSON request a line in, one reply a line out."""

import gc
import json
import sys
import time
from functools import lru_cache
from typing import TYPE_CHECKING

import engine
from engine.words import WORD

from .playground import Reply, Request

if TYPE_CHECKING:
    from engine.imt.translator import Sentence, Translator


class Desk:
    """Holds one model at a time."""

    def __init__(self) -> None:
        self._choice: tuple[str, str, str] | None = None
        self._translator: Translator | None = None
        self._open = lru_cache(maxsize=64)(self._open_anew)

    def _open_anew(self, source: str) -> "Sentence":
        assert self._translator
        return self._translator.open(source)

    def _load(self, choice: tuple[str, str, str]) -> "Translator":
        if choice != self._choice or self._translator is None:
            self._translator = None
            self._open.cache_clear()
            gc.collect()  # frees the last model before the next one needs the memory
            self._translator, self._choice = engine.Translator.load(*choice), choice
        return self._translator

    def answer(self, request: Request) -> Reply:
        translator = self._load((request.model, request.source_lang, request.target_lang))
        reply: Reply = {"device": translator.device, "precision": translator.precision}
        started = time.perf_counter()
        if request.action == "alternatives":
            reply["alternatives"] = [
                option._asdict()
                for option in self._open(request.source).alternatives(request.prefix, complete=request.complete)
            ]
        elif request.action == "suggest":
            found = self._open(request.source).suggest(
                request.prefix, request.segments, complete=request.complete, finish=request.finish, beams=request.beams
            )
            reply |= {
                "text": found.text,
                "cut_off": found.cut_off,
                "words": _words(found.text, [(0, len(request.prefix)), *found.segments]),
            }
        return reply | {"milliseconds": round(1000 * (time.perf_counter() - started))}


def _words(text: str, fixed: list[tuple[int, int]]) -> list[Reply]:
    """Each word with the space before it, and which of the user's stretches holds it; 0 is the prefix."""
    words, at = [], 0
    for word in WORD.finditer(text):
        stretch = next(
            (index for index, (start, end) in enumerate(fixed) if start <= word.start() and word.end() <= end), None
        )
        words.append({"space": text[at : word.start()], "text": word[0], "stretch": stretch})
        at = word.end()
    return words


def serve() -> None:
    desk, replies = Desk(), sys.stdout
    sys.stdout = sys.stderr  # a library that prints must not corrupt the replies
    for line in sys.stdin:
        try:
            reply = desk.answer(Request(**json.loads(line)))
        except engine.TranslabError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), file=replies, flush=True)
