"""The websockets between an editor and the model's process: the researcher's and guests', and participants'."""

import asyncio
import logging
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from translab.workflows.editor import allowances, errands, guests, playground
from translab.workflows.editor.messages import MAX_MESSAGE_CHARACTERS, MESSAGE, Message, ModelRequest, Reply, failure
from translab.workflows.errors import USER_ERRORS
from translab.workflows.server import access
from translab.workflows.studies import model_access
from translab.workflows.studies.visits import Visit

_LAST_ID = re.compile(r'"id":(\d+)}$')
_REFUSED, _FULL = 1008, 1013
_FOR_GUESTS = "That did not work. Please tell the person who sent you this link."

model = playground.ModelProcess()
_clients = count()


@dataclass(frozen=True)
class _Caller:
    allowance: allowances.Allowance | None = None  # only the researcher needs none
    admit: Callable[[Any], Message] = lambda message: message
    parse: Callable[[str], Any] = MESSAGE.validate_json
    opening: ModelRequest | None = None  # is asked for them at once
    is_checked_on_admitting: bool = False


def _in_the_playground(socket: WebSocket) -> _Caller | None:
    if "key" in socket.query_params:
        link = guests.find(socket.query_params["key"])
        return _Caller(link.allowance, link.checked) if link else None
    return _Caller() if access.is_researcher(socket.cookies.get(access.cookie_name())) else None


def _in_a_study(socket: WebSocket) -> _Caller | None:
    with suppress(ValidationError):
        visit = Visit.model_validate_json(socket.query_params.get("visit", ""))
        if found := model_access.admission(visit):
            admit = partial(model_access.request_for, visit)
            return _Caller(found[0], admit, model_access.Question.model_validate_json, found[1], True)
    return None


async def _handle(
    text: str, client: int, caller: _Caller, seat: allowances.Seat | None, replies: asyncio.Queue[Reply]
) -> Reply | None:
    # So that a request which cannot be read still gets its answer.
    named: Reply = {"id": int(found[1])} if (found := _LAST_ID.search(text[-30:])) else {}
    if len(text) > (MAX_MESSAGE_CHARACTERS if seat else 20 * MAX_MESSAGE_CHARACTERS):
        return named | {"error": "That request is too large."}
    try:
        message = caller.parse(text)
    except ValidationError as error:
        return named | {"error": f"That request is not valid: {error.errors()[0]['msg']}."}
    reply: Reply = {"id": message.id, "done": True}
    try:
        if caller.allowance and seat and (wait := caller.allowance.seconds_to_wait(seat)):
            return reply | {"wait": wait}
        if not isinstance(message := caller.admit(message), ModelRequest):
            return reply | await run_in_threadpool(errands.run, message, seat is not None)
    except USER_ERRORS as error:
        return reply | failure(error)
    model.ask(client, message, replies.put_nowait)
    return None


async def _talk(identify: Callable[[WebSocket], _Caller | None], socket: WebSocket) -> None:
    caller = await run_in_threadpool(identify, socket)
    await socket.accept()  # also to refuse, since a browser is not told why a handshake failed
    if not caller:
        await socket.close(_REFUSED)
        return
    if not (seat := caller.allowance.take_seat() if caller.allowance else None) and caller.allowance:
        await socket.close(_FULL)
        return
    client, replies = next(_clients), asyncio.Queue[Reply]()

    async def pass_on() -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while reply := await replies.get():
                if reply.pop("private", False) and seat:
                    logging.getLogger("translab").warning("A request to the model failed: %s", reply["error"])
                    reply["error"] = _FOR_GUESTS
                await socket.send_json(reply)

    sender = asyncio.create_task(pass_on())
    try:
        if caller.opening:
            model.ask(client, caller.opening, lambda _: None)
        async for text in socket.iter_text():
            # Asked each time, so that signing out or revoking a link also ends an open socket.
            if not (caller.is_checked_on_admitting or identify(socket)) or replies.qsize() > 10_000:
                await socket.close(_REFUSED)
                break
            if reply := await _handle(text, client, caller, seat, replies):
                replies.put_nowait(reply)
    finally:
        sender.cancel()
        model.leave(client)
        if seat:
            allowances.leave(seat)


routes = [
    WebSocketRoute("/api/editor", partial(_talk, _in_the_playground)),
    WebSocketRoute("/api/survey/model", partial(_talk, _in_a_study)),
]
