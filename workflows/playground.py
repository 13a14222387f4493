"""The playground's model, in one child process that is restarted when it dies."""

import asyncio
import json
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, Field

from . import children

Reply = dict[str, Any]


class Request(BaseModel):
    model: str = Field(min_length=1, max_length=500)
    source_lang: str = Field(max_length=35)
    target_lang: str = Field(max_length=35)
    action: Literal["load", "suggest", "alternatives"]
    source: str = ""
    prefix: str = ""
    segments: list[str] = []
    complete: bool = False
    finish: bool = False
    beams: int = 1


class ModelProcess:
    """Requests take turns. Each holds its whole constraint, so a new process can carry on from any of them."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()

    async def ask(self, request: Request) -> Reply:
        # Shielded, because a reply left unread would be taken for the next request's.
        return await asyncio.shield(self._ask(request))

    async def _ask(self, request: Request) -> Reply:
        async with self._turn:
            for _ in range(2):
                if self._process is None:
                    pipe = asyncio.subprocess.PIPE
                    self._process = await asyncio.create_subprocess_exec(
                        *children.command("internal", "model"), stdin=pipe, stdout=pipe, limit=2**24
                    )
                assert self._process.stdin
                assert self._process.stdout
                with suppress(ConnectionError):
                    self._process.stdin.write(json.dumps(request.model_dump()).encode() + b"\n")
                    await self._process.stdin.drain()
                    if (line := await self._process.stdout.readline()).endswith(b"\n"):
                        return json.loads(line)
                await self.stop()
        return {
            "error": (
                "The model's process stopped twice, perhaps for lack of memory. Your text is kept; try a smaller model."
            )
        }

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
