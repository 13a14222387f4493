"""The child's side of the playground: JSON requests in and replies out, a line each.

Requests share the model's passes. Everyone's next words go before anyone's whole sentence, and that before the extras.
"""

import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TextIO
from weakref import WeakValueDictionary

from translab import engine
from translab.engine.prompts import Instructions
from translab.workflows.editor.answers import LOCAL, SERVED, Asked, Replies
from translab.workflows.editor.cores import Cores
from translab.workflows.editor.loaded_models import LoadedModels
from translab.workflows.editor.messages import ModelRequest, Reply, failure
from translab.workflows.errors import USER_ERRORS
from translab.workflows.models import servers
from translab.workflows.server import children

if TYPE_CHECKING:
    from translab.engine import Translator
    from translab.engine.imt.sentence import Sentence, Wait
    from translab.engine.served import ServedSentence

_PROGRESS_SECONDS = 0.5
_PAUSE_SECONDS = 0.12  # extras wait this long, in which a typist's next key usually comes
_MOST_IN_A_PASS = 32


class _Stage(float, Enum):
    """What a request is at, as the seconds for which it gives way to the stages before."""

    NEXT_WORDS = 0
    SENTENCE = 1
    EXTRAS = 10
    AHEAD = 15


_FIRST_STAGE = {"alternatives": _Stage.EXTRAS, "ahead": _Stage.AHEAD}


@dataclass(eq=False)
class _Pending:
    client: int  # negative for what it asks ahead
    asked: Asked
    stage: _Stage
    since: float
    due: float = 0
    translator: Translator | None = None
    replies: Replies | None = None
    served: ServedSentence | None = None
    is_sent: bool = False  # to a server, by a thread of its own
    is_over: bool = False

    def reach(self, stage: _Stage) -> None:
        if stage > self.stage:
            self.stage, self.since = stage, time.monotonic()

    def end(self) -> None:
        self.is_over = True
        if self.served:
            self.served.cancel()
        if self.replies:
            self.replies.close()


class RequestScheduler:
    """Holds each client's newest request, and decides which of them go through the model next."""

    def __init__(self, output: TextIO) -> None:
        self._output, self._pending, self._clients = output, dict[int, _Pending](), set[int]()
        self._arrivals = SimpleQueue[tuple[int, ModelRequest | None] | None]()  # None when a model has loaded
        # A sentence lives as long as its translator keeps the work done on it.
        self._sentences: WeakValueDictionary[object, Sentence] = WeakValueDictionary()
        self._models = LoadedModels(lambda: self._arrivals.put(None))
        self._senders: dict[object, ThreadPoolExecutor] = {}  # by server
        self._printing = threading.Lock()

    def receive(self, client: int, request: ModelRequest | None) -> None:
        """From any thread. None says that the client has left."""
        self._arrivals.put((client, request))

    def _admit(self, client: int, request: ModelRequest | None) -> None:
        old = self._pending.get(client)
        if old and not old.is_over and request and old.asked.takes_over(request):
            if reply := old.asked.next_words():
                self._tell(old, reply)
            elif old.stage != _Stage.NEXT_WORDS:
                old.stage, old.since = _Stage.NEXT_WORDS, time.monotonic()
            return
        is_unanswered = old and not old.is_over and old.stage == _Stage.NEXT_WORDS
        if old:
            self._pending.pop(client).end()
        if not request:
            self._clients.discard(client)
            return
        if client >= 0 and (ahead := self._pending.get(~client)) and ahead.asked.request.source == request.source:
            self._tell(ahead, {"done": True})
            ahead.end()
        since = old.since if old and is_unanswered else time.monotonic()  # typing on does not lose one's turn
        self._pending[client] = _Pending(
            client, Asked(request), _FIRST_STAGE.get(request.action, _Stage.NEXT_WORDS), since
        )
        self._clients.add(client)

    def _next(self) -> list[_Pending]:
        """Those that have given way for long enough, or else those at the earliest stage."""
        while True:
            self._pending = {client: one for client, one in self._pending.items() if not one.is_over}
            now, waiting = time.monotonic(), [one for one in self._pending.values() if not one.is_sent]
            due = sorted((one for one in waiting if one.due <= now), key=lambda one: one.since + one.stage)
            if due and self._arrivals.empty():
                first = min(one.stage for one in due)
                return [one for one in due if one.stage == first or one.since + one.stage <= now][:_MOST_IN_A_PASS]
            try:
                arrival = self._arrivals.get(timeout=min((max(0, one.due - now) for one in waiting), default=None))
            except Empty:
                continue
            if arrival:
                self._admit(*arrival)
            for one in () if arrival else waiting:
                one.due = 0

    def work(self) -> None:
        cores = Cores()
        while True:
            by_translator: dict[Translator, list[_Pending]] = {}
            for pending in self._next():
                if not pending.translator:
                    with self._answering(pending):
                        self._begin(pending)
                if pending.translator:
                    by_translator.setdefault(pending.translator, []).append(pending)
            for translator, group in by_translator.items():
                cores.share(translator.model, len(self._pending))
                with self._answering(*group), translator.running():
                    if waits := [wait for pending in group if (wait := self._advance(pending))]:
                        translator.serve(waits)

    @contextmanager
    def _answering(self, *group: _Pending) -> Iterator[None]:
        """Whatever goes wrong ends these requests only."""
        try:
            yield
        except engine.Superseded:
            pass
        except Exception as error:
            if not isinstance(error, USER_ERRORS):
                traceback.print_exc()
                error = engine.ModelError(f"This request failed: {type(error).__name__}: {error}")
            for pending in group:
                self._tell(pending, failure(error))
                pending.end()

    def _tell(self, pending: _Pending, reply: Reply) -> None:
        if pending.is_over:
            return
        pending.is_over = bool(reply.get("done"))
        if "start" in reply:
            pending.reach(_Stage.SENTENCE)
        if translator := pending.translator:
            reply = reply | {"device": translator.device, "precision": translator.precision}
        with self._printing:
            line = json.dumps([pending.client, reply | {"id": pending.asked.request.id}])
            print(line, file=self._output, flush=True)

    def _send(self, pending: _Pending) -> None:
        """A server's delays hold up only those who use it."""
        stored = servers.get(pending.asked.request.model.partition(":")[0])
        if (key := (stored.id, stored.concurrency)) not in self._senders:
            self._senders[key] = ThreadPoolExecutor(stored.concurrency)
        pending.is_sent = True
        self._senders[key].submit(self._answering(pending)(self._ask_server), pending)

    def _ask_server(self, pending: _Pending) -> None:
        from translab.engine.served import ServedTranslator

        request, tell = pending.asked.request, partial(self._tell, pending)
        served = servers.served(request.model)
        if reason := served.abilities.refusal("continue"):
            raise engine.InputError(f"{request.model} cannot work in the editor. {reason}")
        translator = ServedTranslator(
            *served, request.source_lang, request.target_lang, Instructions.of(request.prompt)
        )
        tell({"device": translator.device, "precision": translator.precision})
        if request.action != "load":
            pending.served = translator.open(request.source, request.context)
            replies = SERVED[request.action](pending.served, pending.asked, tell)
            while not pending.is_over and isinstance(reply := next(replies, None), dict):
                tell(reply)
        tell({"done": True})

    def _begin(self, pending: _Pending) -> None:
        request = pending.asked.request
        if servers.is_served(request.model):
            self._send(pending)
        elif (translator := self._models.translator(request)) is None:
            pending.due = time.monotonic() + _PROGRESS_SECONDS
            self._tell(pending, {"loading": self._models.progress(request.model)})
        elif request.revision and request.revision != translator.identity["revision"]:
            raise engine.ModelError(f"{request.model} has changed since the study was launched. Clone the study.")
        else:
            translator.kept_sentences, pending.translator = 2 * len(self._clients), translator
            if request.action != "load":
                key = max(pending.client, ~pending.client), id(translator), request.source, *request.context
                sentence = self._sentences[key] = self._sentences.get(key) or translator.open(
                    request.source, request.context
                )
                pending.replies = LOCAL[request.action](sentence, pending.asked, partial(self._tell, pending))

    def _advance(self, pending: _Pending) -> Wait | None:
        """Up to its next reply, or to what it needs of the model."""
        with self._answering(pending):
            step = next(pending.replies, None) if pending.replies else None
            if isinstance(step, tuple):
                return step
            self._tell(pending, step or {"done": True})
            pending.since = time.monotonic()
            pending.reach(_Stage.EXTRAS)
            pending.due = pending.since + (_PAUSE_SECONDS if step and "parts" in step else 0)
        return None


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
