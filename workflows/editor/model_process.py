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
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TextIO
from weakref import WeakValueDictionary

from translab import engine
from translab.engine.prompts import Instructions
from translab.workflows.editor.answers import LOCAL, SERVED
from translab.workflows.editor.loaded_models import LoadedModels
from translab.workflows.editor.messages import ModelRequest, Reply, failure
from translab.workflows.errors import USER_ERRORS
from translab.workflows.models import servers
from translab.workflows.server import children

if TYPE_CHECKING:
    from translab.engine.imt.sentence import Sentence
    from translab.engine.served import ServedSentence

_PROGRESS_SECONDS = 0.5
_PAUSE_SECONDS = 0.12  # extras wait this long, in which a typist's next key usually comes


@dataclass
class _Pending:
    request: ModelRequest
    due: float
    urgent: bool = True
    is_sent: bool = False  # to a server, by a thread of its own
    sentence: Sentence | ServedSentence | None = None
    replies: Iterator[Reply] | None = None


class RequestScheduler:
    """Holds each client's newest request, and decides whose next reply is computed."""

    def __init__(self, output: TextIO) -> None:
        self._output, self._pending = output, dict[int, _Pending]()
        # A sentence lives as long as its translator keeps the work done on it.
        self._latest: WeakValueDictionary[int, Sentence] = WeakValueDictionary()
        self._changed = threading.Condition()
        self._models = LoadedModels(self._wake)
        self._senders: dict[object, ThreadPoolExecutor] = {}  # by server
        self._printing = threading.Lock()

    def receive(self, client: int, request: ModelRequest | None) -> None:
        with self._changed:
            old = self._pending.pop(client, None)
            if old and old.sentence:
                old.sentence.cancel()
            if request:
                self._pending[client] = _Pending(request, time.monotonic())
            self._changed.notify()

    def _wake(self) -> None:
        with self._changed:
            for pending in self._pending.values():
                pending.due = min(pending.due, time.monotonic())
            self._changed.notify()

    def _next(self) -> tuple[int, _Pending]:
        with self._changed:
            while True:
                now = time.monotonic()
                waiting = [item for item in self._pending.items() if not item[1].is_sent]
                if due := [item for item in waiting if item[1].due <= now]:
                    return min(due, key=lambda item: (not item[1].urgent, item[1].due))
                self._changed.wait(min((pending.due - now for _, pending in waiting), default=None))

    def work(self) -> None:
        while True:
            client, pending = self._next()
            self._answer(client, pending, partial(self._advance, client, pending))

    def _answer(self, client: int, pending: _Pending, step: Callable[[], Reply | None]) -> None:
        """Whatever goes wrong ends this request only."""
        try:
            reply = step()
        except engine.Superseded:
            return
        except Exception as error:
            if not isinstance(error, USER_ERRORS):
                traceback.print_exc()
                error = engine.ModelError(f"This request failed: {type(error).__name__}: {error}")
            reply = failure(error)
        if reply:
            with self._changed:
                if reply.get("done") and self._pending.get(client) is pending:
                    del self._pending[client]
            self._tell(client, pending.request, reply)

    def _tell(self, client: int, request: ModelRequest, reply: Reply) -> None:
        with self._printing:
            print(json.dumps([client, reply | {"id": request.id}]), file=self._output, flush=True)

    def _send(self, client: int, pending: _Pending) -> None:
        """A server's delays hold up only those who use it."""
        stored = servers.get(pending.request.model.partition(":")[0])
        if (key := (stored.id, stored.concurrency)) not in self._senders:
            self._senders[key] = ThreadPoolExecutor(stored.concurrency)
        pending.is_sent = True
        self._senders[key].submit(self._answer, client, pending, partial(self._ask_server, client, pending))

    def _ask_server(self, client: int, pending: _Pending) -> Reply | None:
        from translab.engine.served import ServedTranslator

        request, tell = pending.request, partial(self._tell, client, pending.request)
        served = servers.served(request.model)
        if reason := served.abilities.refusal("continue"):
            raise engine.InputError(f"{request.model} cannot work in the editor. {reason}")
        translator = ServedTranslator(
            *served, request.source_lang, request.target_lang, Instructions.of(request.prompt)
        )
        tell({"device": translator.device, "precision": translator.precision})
        if request.action != "load":
            pending.sentence = translator.open(request.source, request.context)
            replies = SERVED[request.action](pending.sentence, request, tell)
            while self._pending.get(client) is pending and (reply := next(replies, None)):
                tell(reply)
        return {"done": True}

    def _advance(self, client: int, pending: _Pending) -> Reply | None:
        request, about = pending.request, Reply()
        if pending.replies is None:
            if servers.is_served(request.model):
                self._send(client, pending)
                return None
            translator = self._models.translator(request)
            if translator is None:
                pending.due = time.monotonic() + _PROGRESS_SECONDS
                return {"loading": self._models.progress(request.model)}
            about = {"device": translator.device, "precision": translator.precision}
            if request.action == "load":
                return about | {"done": True}
            last = self._latest.get(client)
            same = last and (last.translator, last.source, last.context) == (
                translator,
                request.source,
                tuple(request.context),
            )
            pending.sentence = self._latest[client] = (
                last if last and same else translator.open(request.source, request.context)
            )
            pending.replies = LOCAL[request.action](pending.sentence, request, partial(self._tell, client, request))
        reply = next(pending.replies, Reply(done=True))
        pending.urgent, pending.due = False, time.monotonic() + (_PAUSE_SECONDS if "parts" in reply else 0)
        return reply | about


def serve() -> None:
    children.lower_priority(5)
    scheduler = RequestScheduler(sys.stdout)
    sys.stdout = sys.stderr  # a library that prints must not corrupt the replies

    def listen() -> None:
        for line in sys.stdin:
            client, request = json.loads(line)
            scheduler.receive(client, request and ModelRequest(**request))
        os._exit(0)  # the server has gone

    threading.Thread(target=listen, daemon=True).start()
    try:
        scheduler.work()
    except BrokenPipeError:
        os._exit(0)  # the server went in the middle of a reply
    except Exception:
        traceback.print_exc()
        os._exit(1)  # at once: a thread that is still downloading would keep the process alive and deaf
