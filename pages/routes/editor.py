"""The websocket between the editor and the model's process, for the researcher and for guests."""

import asyncio
import re
from contextlib import suppress
from itertools import count

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from translab.workflows.editor import errands, guests, playground
from translab.workflows.editor.messages import MAX_MESSAGE_CHARACTERS, MESSAGE, ModelRequest, Reply, failure
from translab.workflows.errors import USER_ERRORS
from translab.workflows.server import access

_LAST_ID = re.compile(r'"id":(\d+)}$')
_REFUSED, _FULL = 1008, 1013
_FOR_GUESTS = "That did not work. Please tell the person who sent you this link."

model = playground.ModelProcess()
_clients = count()


def _identify(socket: WebSocket) -> tuple[bool, guests.Link | None]:
    """Whether it may talk, and its guest link if it has one."""
    if "key" in socket.query_params:
        link = guests.find(socket.query_params["key"])
        return link is not None, link
    return access.is_researcher(socket.cookies.get(access.cookie_name())), None


async def _handle(
    text: str, client: int, link: guests.Link | None, seat: guests.Seat | None, replies: asyncio.Queue[Reply]
) -> Reply | None:
    # So that a request which cannot be read still gets its answer.
    named: Reply = {"id": int(found[1])} if (found := _LAST_ID.search(text[-30:])) else {}
    if len(text) > (MAX_MESSAGE_CHARACTERS if link else 20 * MAX_MESSAGE_CHARACTERS):
        return named | {"error": "That request is too large."}
    try:
        message = MESSAGE.validate_json(text)
    except ValidationError as error:
        return named | {"error": f"That request is not valid: {error.errors()[0]['msg']}."}
    reply: Reply = {"id": message.id, "done": True}
    try:
        if link and seat:
            if wait := link.seconds_to_wait(seat):
                return reply | {"wait": wait}
            link.check(message)
        if not isinstance(message, ModelRequest):
            return reply | await run_in_threadpool(errands.run, message, link is not None)
    except USER_ERRORS as error:
        return reply | failure(error)
    model.ask(client, message, replies.put_nowait)
    return None


async def talk(socket: WebSocket) -> None:
    allowed, link = await run_in_threadpool(_identify, socket)
    await socket.accept()  # also to refuse, since a browser is not told why a handshake failed
    if not allowed:
        await socket.close(_REFUSED)
        return
    if not (seat := link.take_seat() if link else None) and link:
        await socket.close(_FULL)
        return
    client, replies = next(_clients), asyncio.Queue[Reply]()

    async def pass_on() -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while reply := await replies.get():
                if reply.pop("private", False) and link:
                    reply["error"] = _FOR_GUESTS
                await socket.send_json(reply)

    sender = asyncio.create_task(pass_on())
    try:
        async for text in socket.iter_text():
            # Asked each time, so that signing out or revoking a link also ends an open socket.
            if not _identify(socket)[0] or replies.qsize() > 10_000:
                await socket.close(_REFUSED)
                break
            if reply := await _handle(text, client, link, seat, replies):
                replies.put_nowait(reply)
    finally:
        sender.cancel()
        model.leave(client)
        if seat:
            guests.leave(seat)


routes = [WebSocketRoute("/api/editor", talk)]
