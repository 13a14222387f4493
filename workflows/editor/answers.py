"""The replies to each of the editor's requests."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from translab.engine import InputError
from translab.engine.imt.constraints import Constraint, Suggestion
from translab.engine.imt.dialogue import Dialogue
from translab.engine.imt.effort import Protocol
from translab.engine.imt.user import USERS
from translab.workflows.editor.messages import ModelRequest, OtherWord, Reply

if TYPE_CHECKING:
    from translab.engine.imt.sentence import Enough, Sentence, Wait, Work
    from translab.engine.served import ServedSentence

Tell = Callable[[Reply], None]  # sends a reply without giving up the turn
type Replies = Generator[Reply | Wait]
type Answer = Callable[[Any, Asked, Tell], Replies]  # from a sentence

_FIXED = {"prefix", "segments", "complete", "finish", "reject", "beams"}


@dataclass
class Asked:
    """A client's newest request. One that only types on can take over a suggestion that is being written."""

    request: ModelRequest
    written: str | None = None  # so far, while one is
    start: str = ""  # its first words, once they are known

    def agrees(self, prefix: str) -> bool:
        return self.written is not None and (self.written.startswith(prefix) or prefix.startswith(self.written))

    def takes_over(self, newer: ModelRequest) -> bool:
        old = self.request
        is_free = not (old.segments or old.reject or old.complete or old.finish)
        is_typed_on = newer.prefix.startswith(old.prefix) and newer == old.model_copy(
            update={"id": newer.id, "prefix": newer.prefix}
        )
        if is_taken := is_free and is_typed_on and self.agrees(newer.prefix):
            self.request = newer
        return is_taken

    def next_words(self) -> Reply | None:
        prefix = self.request.prefix
        return {"start": self.start} if self.start.startswith(prefix) and self.start[len(prefix) :].strip() else None


def _suggesting(
    sentence: Sentence,
    request: ModelRequest,
    confidence: bool,
    enough: Enough = None,
    on_start: Callable[[str], None] | None = None,
) -> Work[Suggestion]:
    rest = request.beams, confidence, request.terms, enough
    if request.assist and not (request.segments or request.reject or request.complete or request.finish):
        return sentence.completing(request.prefix, request.memory, request.matches, *rest, on_start)
    fixed = Constraint(request.prefix, tuple(request.segments), request.complete, request.finish, tuple(request.reject))
    return sentence.suggesting(fixed, *rest)


def _suggest(sentence: Sentence, asked: Asked, tell: Tell) -> Replies:
    def is_left_behind(text: str) -> bool:
        asked.written = text
        return asked.request is not request and not asked.agrees(asked.request.prefix)

    def started(text: str) -> None:
        asked.start = text
        if reply := asked.next_words():
            tell(reply)

    while True:
        request, asked.written, asked.start = asked.request, asked.request.prefix, ""
        found = yield from _suggesting(sentence, request, False, is_left_behind, started)
        if asked.request is request or found.text.startswith(asked.request.prefix):
            break
    asked.written = None
    yield {"parts": found.parts(len(asked.request.prefix)), "cut_off": found.cut_off}
    if not request.shade:
        return
    shaded = yield from _suggesting(sentence, request, True)
    if shaded.text == found.text:
        yield {"doubts": _doubts(shaded)}


def _doubts(found: Suggestion) -> list[tuple[int, float]]:
    """Where each suggested word starts, in the browser's UTF-16 units, and its probability."""
    return [
        (len(found.text[: word.start].encode("utf-16-le")) // 2, word.probability)
        for word in found.words
        if word.probability is not None
    ]


def _alternatives(sentence: Sentence, asked: Asked, tell: Tell) -> Replies:
    request = asked.request
    options = yield from sentence.offering(request.prefix, 5 + min(len(request.reject), 20), request.complete)
    others = [OtherWord(word=word, probability=share, prefix=prefix) for word, share, prefix in options]
    yield {"alternatives": [other for other in others if other["word"] not in request.reject][:5]}


def _watch(sentence: Sentence | ServedSentence, asked: Asked, tell: Tell, without: str = "") -> Replies:
    """One turn of each protocol at a time, with whole suggestions."""
    request = asked.request
    if not request.reference.strip():
        raise InputError("Give the translation that the simulated user should aim for.")
    sentence.check(Constraint(request.reference))
    dialogues = {name: Dialogue(request.reference, Protocol(name)) for name in USERS if name != without}
    while any(dialogue.request() for dialogue in dialogues.values()):
        for name, dialogue in dialogues.items():
            if constraint := dialogue.request():
                turn = dialogue.read(sentence.suggest(**vars(constraint), beams=request.beams))
                yield {"protocol": name, "turn": turn.for_replay()}


def _suggest_served(sentence: ServedSentence, asked: Asked, tell: Tell) -> Replies:
    request = asked.request
    found = sentence.suggest(**request.model_dump(include=_FIXED), on_start=lambda text: tell({"start": text}))
    yield {"parts": found.parts(len(request.prefix)), "cut_off": found.cut_off}


def _no_alternatives(sentence: ServedSentence, asked: Asked, tell: Tell) -> Replies:
    yield {"alternatives": []}


LOCAL: dict[str, Answer] = {"suggest": _suggest, "ahead": _suggest, "alternatives": _alternatives, "watch": _watch}
SERVED: dict[str, Answer] = {
    "suggest": _suggest_served,
    "alternatives": _no_alternatives,
    "ahead": _no_alternatives,  # a server is paid by the request
    "watch": partial(_watch, without="segment"),
}
