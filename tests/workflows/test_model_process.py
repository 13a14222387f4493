"""The model's process, as the web process talks to it."""

import json
import threading
from collections import defaultdict
from queue import Queue
from types import SimpleNamespace

import pytest

from tests.engine.tiny import ENGLISH
from tests.served.stand_in import StandIn
from translab.engine import Translator
from translab.engine.imt.assist import Assist
from translab.workflows.editor import answers as editor_answers
from translab.workflows.editor.messages import ModelRequest
from translab.workflows.editor.model_process import RequestScheduler
from translab.workflows.models import servers

T5 = "google-t5/t5-small"


@pytest.fixture
def scheduler(database):
    lines = Queue()
    own = RequestScheduler(
        SimpleNamespace(write=lambda text: text.strip() and lines.put(json.loads(text)), flush=lambda: None)
    )
    worker, heard = threading.Thread(target=own.work, daemon=True), defaultdict(dict)

    def ask(client, model, **more):
        fields = {"id": 1, "action": "suggest", "source_lang": "en", "target_lang": "de", "source": "The house."}
        own.receive(client, ModelRequest(model=str(model), **fields | more))

    def replies(client, request=1):
        while not heard[client, request].get("done"):
            who, reply = lines.get(timeout=120)
            heard[who, reply["id"]] |= reply
        return heard.pop((client, request))

    worker.start()

    return SimpleNamespace(ask=ask, replies=replies)


def test_an_unexpected_error_ends_only_its_request(scheduler, tiny_model, monkeypatch):
    monkeypatch.setitem(editor_answers.LOCAL, "alternatives", lambda *_: {}["odd"])
    scheduler.ask(1, tiny_model, action="alternatives")
    reply = scheduler.replies(1)
    assert (reply["error"], reply["private"]) == ("This request failed: KeyError: 'odd'", True)
    scheduler.ask(2, tiny_model, prefix="Das")
    assert scheduler.replies(2)["parts"][0] == "Das"


def test_a_silent_server_holds_up_only_its_own_users(scheduler):
    with StandIn() as silent, StandIn() as quick:
        for name, server in (("silent", silent), ("quick", quick)):
            servers.add(name, server.url)
        silent.hang(1)
        scheduler.ask(1, f"silent:{silent.model}")
        assert silent.waiting.wait(60)
        scheduler.ask(2, f"quick:{quick.model}", prefix="Eht e")
        assert scheduler.replies(2)["parts"] == ["Eht e", "suoh."]
        scheduler.ask(1, f"silent:{silent.model}", id=2, prefix="Eht")
        assert scheduler.replies(1, 2)["parts"] == ["Eht", " esuoh."]
        servers.remove(servers.get("quick"))
        scheduler.ask(2, f"quick:{quick.model}")
        assert "no server named quick" in scheduler.replies(2)["error"]


def test_typists_share_passes_and_each_gets_their_own_text(scheduler, monkeypatch):
    scheduler.ask(0, T5, action="load")
    scheduler.replies(0)
    serve, sizes = Translator.serve, []
    monkeypatch.setattr(Translator, "serve", lambda self, waits: sizes.append(len(waits)) or serve(self, waits))
    for client, source in enumerate(ENGLISH):
        scheduler.ask(client, T5, source=source, prefix="D", assist=True)
    found = ["".join(scheduler.replies(client)["parts"]) for client in range(len(ENGLISH))]
    assert max(sizes) > 1
    alone = Translator.load(T5, "en", "de", device="cpu")
    assert found == [alone.open(source).autocomplete("D").text for source in ENGLISH]


@pytest.mark.parametrize(("typed", "searches"), [("Die neue B", 1), ("Der neue S", 2)])
def test_a_key_takes_over_the_suggestion_that_it_agrees_with(scheduler, monkeypatch, typed, searches):
    extend, begun = Assist.extend, []
    request = {"source": "The new bridge opens next year.", "assist": True}

    def extend_while_typing(self, prefix):
        if not begun:
            scheduler.ask(1, T5, id=2, prefix=typed, **request)
        begun.append(prefix)
        return extend(self, prefix)

    monkeypatch.setattr(Assist, "extend", extend_while_typing)
    scheduler.ask(1, T5, prefix="D", **request)
    reply = scheduler.replies(1, 2)
    assert (reply["parts"][0], len(set(begun))) == (typed, searches)
    assert reply["start"].startswith(typed)
    assert "".join(reply["parts"]).startswith(reply["start"])


def test_a_failed_pass_ends_its_requests_and_spoils_no_later_one(scheduler, tiny_model, monkeypatch):
    scheduler.ask(1, tiny_model, prefix="Das")
    wanted = scheduler.replies(1)["parts"]
    with monkeypatch.context() as broken:
        broken.setattr("translab.engine.models.network.LeanNetwork.feed", lambda *_: 1 / 0)
        scheduler.ask(2, tiny_model, prefix="Das")
        assert "ZeroDivisionError" in scheduler.replies(2)["error"]
    scheduler.ask(2, tiny_model, prefix="Das")
    assert scheduler.replies(2)["parts"] == wanted


def test_a_request_may_choose_int8(scheduler, tiny_model):
    for client, precision in enumerate([None, "int8"]):
        scheduler.ask(client, tiny_model, precision=precision)
    assert [scheduler.replies(client)["precision"] for client in (0, 1)] == ["compact", "int8"]
