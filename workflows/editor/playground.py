"""The web process's side of the playground's models. They are in one child process, which is restarted when it dies."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from translab.workflows.editor.messages import ModelRequest, Reply
from translab.workflows.server import children

_STOPPED = "The model's process stopped twice. Your text is kept."
_KILLED = (
    "The system ended the model's process twice, perhaps for lack of memory. Your text is kept; try a smaller model."
)
_SIGKILL = 9


@dataclass
class _Open:
    request: ModelRequest
    deliver: Callable[[Reply], None]
    crashes: int = 0


class ModelProcess:
    """Each client has one open request, and under its complement one that is asked ahead. A newer one replaces it."""

    def __init__(self) -> None:
        self._open: dict[int, _Open] = {}
        self._input: asyncio.StreamWriter | None = None
        self._supervisor: asyncio.Task[None] | None = None

    def ask(self, client: int, request: ModelRequest, deliver: Callable[[Reply], None]) -> None:
        """`deliver` gets each reply. The last is marked `done`."""
        client = ~client if request.action == "ahead" else client
        self._open[client] = _Open(request, deliver)
        self._send(client, request)
        if self._supervisor is None or self._supervisor.done():
            self._supervisor = asyncio.create_task(self._supervise())

    def leave(self, client: int) -> None:
        for own in (client, ~client):
            self._open.pop(own, None)
            self._send(own, None)

    def _send(self, client: int, request: ModelRequest | None) -> None:
        if self._input and not self._input.is_closing():
            self._input.write(json.dumps([client, request and request.model_dump()]).encode() + b"\n")

    async def _supervise(self) -> None:
        while self._open:
            cause = _KILLED if await self._run_process() == -_SIGKILL else _STOPPED
            for client, waiting in list(self._open.items()):
                waiting.crashes += 1
                if waiting.crashes > 1:
                    self._open.pop(client).deliver({"id": waiting.request.id, "error": cause, "done": True})

    async def _run_process(self) -> int:
        """Until it ends. Its exit status."""
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            *children.command("internal", "model"), stdin=pipe, stdout=pipe, limit=2**24
        )
        assert process.stdout
        self._input = process.stdin
        try:
            for client, one in self._open.items():
                self._send(client, one.request)
            while (line := await process.stdout.readline()).endswith(b"\n"):
                client, reply = json.loads(line)
                if (waiting := self._open.get(client)) and waiting.request.id == reply["id"]:
                    if reply.get("done"):
                        del self._open[client]
                    waiting.deliver(reply)
            with suppress(TimeoutError):
                return await asyncio.wait_for(process.wait(), 2)
            return 0
        finally:
            self._input = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    async def stop(self) -> None:
        if self._supervisor:
            self._supervisor.cancel()
            with suppress(asyncio.CancelledError):
                await self._supervisor
