"""The replies to each of the editor's requests."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from translab.engine import InputError
from translab.engine.imt.constraints import Constraint, Suggestion
from translab.engine.imt.dialogue import Dialogue
from translab.engine.imt.effort import Protocol
from translab.engine.imt.user import USERS
from translab.workflows.editor.messages import ModelRequest, OtherWord, Reply

if TYPE_CHECKING:
    from translab.engine.imt.sentence import Sentence
    from translab.engine.served import ServedSentence

Tell = Callable[[Reply], None]  # sends a reply without giving up the turn
Answer = Callable[..., Iterator[Reply]]  # from a sentence, a request and a `Tell`

_FIXED = {"prefix", "segments", "complete", "finish", "reject", "beams"}


def _suggest(sentence: Sentence, request: ModelRequest, tell: Tell) -> Iterator[Reply]:
    if request.assist and not (request.segments or request.reject or request.complete or request.finish):
        ask = partial(
            sentence.autocomplete,
            request.prefix,
            request.memory,
            beams=request.beams,
            matches=request.matches,
            terms=request.terms,
        )
        found = ask(on_start=lambda text: tell({"start": text}))
    else:
        fixed = request.model_dump(include=_FIXED)
        ask = partial(sentence.suggest, **fixed, terms=request.terms)
        found = ask()
    yield {"parts": found.parts(len(request.prefix)), "cut_off": found.cut_off}
    shaded = ask(confidence=True)
    if shaded.text == found.text:
        yield {"doubts": _doubts(shaded)}


def _doubts(found: Suggestion) -> list[tuple[int, float]]:
    """Where each suggested word starts, in the browser's UTF-16 units, and its probability."""
    return [
        (len(found.text[: word.start].encode("utf-16-le")) // 2, word.probability)
        for word in found.words
        if word.probability is not None
    ]


def _alternatives(sentence: Sentence, request: ModelRequest, tell: Tell) -> Iterator[Reply]:
    options = sentence.alternatives(request.prefix, 5 + min(len(request.reject), 20), complete=request.complete)
    others = [OtherWord(word=word, probability=share, prefix=prefix) for word, share, prefix in options]
    yield {"alternatives": [other for other in others if other["word"] not in request.reject][:5]}


def _watch(
    sentence: Sentence | ServedSentence, request: ModelRequest, tell: Tell, without: str = ""
) -> Iterator[Reply]:
    """One turn of each protocol at a time, with whole suggestions."""
    if not request.reference.strip():
        raise InputError("Give the translation that the simulated user should aim for.")
    sentence.check(Constraint(request.reference))
    dialogues = {name: Dialogue(request.reference, Protocol(name)) for name in USERS if name != without}
    while any(dialogue.request() for dialogue in dialogues.values()):
        for name, dialogue in dialogues.items():
            if constraint := dialogue.request():
                turn = dialogue.read(sentence.suggest(**vars(constraint), beams=request.beams))
                yield {"protocol": name, "turn": turn.for_replay()}


def _suggest_served(sentence: ServedSentence, request: ModelRequest, tell: Tell) -> Iterator[Reply]:
    found = sentence.suggest(**request.model_dump(include=_FIXED), on_start=lambda text: tell({"start": text}))
    yield {"parts": found.parts(len(request.prefix)), "cut_off": found.cut_off}


LOCAL: dict[str, Answer] = {"suggest": _suggest, "alternatives": _alternatives, "watch": _watch}
SERVED: dict[str, Answer] = {
    "suggest": _suggest_served,
    "alternatives": lambda *_: iter([Reply(alternatives=[])]),
    "watch": partial(_watch, without="segment"),
}
