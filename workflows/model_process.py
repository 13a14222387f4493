"""The child's side of the playground: JSON requests in and replies out, a line each.

A request is answered in parts, and everyone's suggestion goes before anyone's shading and alternatives.
"""

import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TextIO
from weakref import WeakValueDictionary

import engine
from engine.imt.constraints import Constraint, Suggestion
from engine.imt.effort import Turn
from engine.imt.user import USERS, most_turns

from . import children
from .editor_messages import Reply, Request, failure
from .errors import USER_ERRORS
from .model_shelf import Shelf

if TYPE_CHECKING:
    from engine.imt.translator import Sentence

Tell = Callable[[Reply], None]  # sends a reply without giving up the turn

_PROGRESS_SECONDS = 0.5
_PAUSE_SECONDS = 0.12  # extras wait this long, in which a typist's next key usually comes


def _suggest(sentence: "Sentence", request: Request, tell: Tell) -> Iterator[Reply]:
    if request.assist and not (request.segments or request.reject or request.complete or request.finish):
        ask = partial(sentence.autocomplete, request.prefix, request.memory, beams=request.beams)
        found = ask(on_start=lambda text: tell({"start": text}))
    else:
        fixed = request.model_dump(include={"prefix", "segments", "complete", "finish", "reject", "beams"})
        ask = partial(sentence.suggest, **fixed)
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


def _alternatives(sentence: "Sentence", request: Request, tell: Tell) -> Iterator[Reply]:
    options = sentence.alternatives(request.prefix, 5 + min(len(request.reject), 20), complete=request.complete)
    yield {"alternatives": [option._asdict() for option in options if option.word not in request.reject][:5]}


def _watch(sentence: "Sentence", request: Request, tell: Tell) -> Iterator[Reply]:
    """One turn of each protocol at a time, with whole suggestions."""
    if not request.reference.strip():
        raise engine.InputError("Give the translation that the simulated user should aim for.")
    sentence.check(Constraint(request.reference))
    users = {name: (user(request.reference), Constraint()) for name, user in USERS.items()}
    for _ in range(most_turns(request.reference)):
        for name, (user, constraint) in list(users.items()):
            found = sentence.suggest(**vars(constraint), beams=request.beams)
            turn = Turn(constraint, found, user.correct(found.text))
            yield {"protocol": name, "turn": turn.for_replay()}
            if turn.correction:
                users[name] = user, turn.correction.constraint
            else:
                del users[name]


_ANSWERS = {"suggest": _suggest, "alternatives": _alternatives, "watch": _watch}


@dataclass
class _Task:
    request: Request
    due: float
    urgent: bool = True
    sentence: "Sentence | None" = None
    replies: Iterator[Reply] | None = None


class Desk:
    def __init__(self, output: TextIO) -> None:
        self._output, self._tasks = output, dict[int, _Task]()
        # A sentence lives as long as its translator keeps the work done on it.
        self._latest: WeakValueDictionary[int, Sentence] = WeakValueDictionary()
        self._changed = threading.Condition()
        self._shelf = Shelf(self._wake)

    def receive(self, client: int, request: Request | None) -> None:
        with self._changed:
            old = self._tasks.pop(client, None)
            if old and old.sentence:
                old.sentence.cancel()
            if request:
                self._tasks[client] = _Task(request, time.monotonic())
            self._changed.notify()

    def _wake(self) -> None:
        with self._changed:
            for task in self._tasks.values():
                task.due = min(task.due, time.monotonic())
            self._changed.notify()

    def _next(self) -> tuple[int, _Task]:
        with self._changed:
            while True:
                now = time.monotonic()
                if due := [item for item in self._tasks.items() if item[1].due <= now]:
                    return min(due, key=lambda item: (not item[1].urgent, item[1].due))
                self._changed.wait(min((task.due - now for task in self._tasks.values()), default=None))

    def work(self) -> None:
        while True:
            client, task = self._next()
            try:
                reply = self._advance(client, task)
            except engine.Superseded:
                continue
            except USER_ERRORS as error:
                reply = failure(error)
            with self._changed:
                if reply.get("done") and self._tasks.get(client) is task:
                    del self._tasks[client]
            self._tell(client, task.request, reply)

    def _tell(self, client: int, request: Request, reply: Reply) -> None:
        print(json.dumps([client, reply | {"id": request.id}]), file=self._output, flush=True)

    def _advance(self, client: int, task: _Task) -> Reply:
        request, about = task.request, {}
        if task.replies is None:
            translator = self._shelf.translator(request)
            if translator is None:
                task.due = time.monotonic() + _PROGRESS_SECONDS
                return {"loading": self._shelf.progress(request.model)}
            about = {"device": translator.device, "precision": translator.precision}
            if request.action == "load":
                return about | {"done": True}
            last = self._latest.get(client)
            same = last and (last.translator, last.source) == (translator, request.source)
            task.sentence = self._latest[client] = last if last and same else translator.open(request.source)
            task.replies = _ANSWERS[request.action](task.sentence, request, partial(self._tell, client, request))
        reply = next(task.replies, {"done": True})
        task.urgent, task.due = False, time.monotonic() + (_PAUSE_SECONDS if "parts" in reply else 0)
        return reply | about


def serve() -> None:
    children.give_way(5)
    desk = Desk(sys.stdout)
    sys.stdout = sys.stderr  # a library that prints must not corrupt the replies

    def listen() -> None:
        for line in sys.stdin:
            client, request = json.loads(line)
            desk.receive(client, request and Request(**request))
        os._exit(0)  # the server has gone

    threading.Thread(target=listen, daemon=True).start()
    try:
        desk.work()
    except Exception:
        traceback.print_exc()
        os._exit(1)  # at once: a thread that is still downloading would keep the process alive and deaf
