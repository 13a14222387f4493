"""The websocket between the editor and the model's process."""

from contextlib import suppress

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from workflows import access
from workflows.playground import ModelProcess, Request

model = ModelProcess()


async def talk(socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        async for message in socket.iter_text():
            # Asked each time, so that signing out also ends an open socket.
            if not await run_in_threadpool(access.is_researcher, socket.cookies.get(access.cookie_name())):
                await socket.close(1008)
                return
            try:
                reply = await model.ask(Request.model_validate_json(message))
            except ValidationError as error:
                reply = {"error": f"That request is not valid: {error.errors()[0]['msg']}."}
            await socket.send_json(reply)


routes = [WebSocketRoute("/api/editor", talk)]
