"""A class types through one guest link with the default limits, each as the editor would ask for them.

A wait runs from a key that leaves a typist without grey text until they have some again.
"""

import asyncio
import os
import random
import tempfile
import time
from collections import defaultdict
from itertools import count
from statistics import median, quantiles
from typing import Any

import aiohttp

from benchmarks.common import corpus_arguments, read_pairs, show
from tests.server import Server
from translab.workflows.editor import guests


class Typist:
    def __init__(self, line: Any, model: str, waits: dict[str, list[float]]) -> None:
        self.line, self.waits, self.ids, self.memory = line, waits, count(1), list[str]()
        self.request = {"model": model, "source_lang": "en", "target_lang": "de", "assist": True}
        self.question, self.ahead, self.shown, self.prepared = 0, 0, "", ""
        self.since: dict[str, float] = {}

    async def ask(self, action: str, source: str, prefix: str = "") -> int:
        number = next(self.ids)
        await self.line.send_json(
            self.request | {"action": action, "source": source, "prefix": prefix, "memory": self.memory, "id": number}
        )
        return number

    def first(self, source: str) -> str:
        """The suggestion that is there when a sentence opens."""
        return self.prepared

    def pressed(self, source: str, typed: str) -> None:
        pass

    async def listen(self) -> None:
        async for message in self.line:
            reply = message.json()
            assert "error" not in reply, reply
            text = reply.get("start") or "".join(reply.get("parts", ()))
            if "wait" in reply:
                self.waits["Refused"].append(reply["wait"])
            if reply["id"] == self.ahead and "parts" in reply:
                self.prepared = text
            if reply["id"] == self.question and text:
                self.shown = text
                for name in [name for name in self.since if name != "Whole sentence" or "parts" in reply]:
                    self.waits[name].append(time.perf_counter() - self.since.pop(name))

    async def type(self, pairs: list[tuple[str, str]], asks_ahead: bool) -> None:
        chance = random.Random(pairs[0][0])
        await asyncio.sleep(chance.uniform(0, 10))
        for (source, reference), (following, _) in zip(pairs, pairs[1:], strict=False):  # noqa: RUF007
            self.shown, self.prepared, self.question = self.first(source), "", 0
            self.since.clear()
            self.waits["A new sentence"] += [0.0] * bool(self.shown)
            for end in range(len(reference)):
                self.pressed(source, reference[:end])
                if not (self.shown and self.shown.startswith(reference[:end])):
                    for name in ("Next words", "Whole sentence") if end else ("A new sentence",):
                        self.since.setdefault(name, time.perf_counter())
                    self.shown, self.question = "", await self.ask("suggest", source, reference[:end])
                if asks_ahead and not end:
                    self.ahead = await self.ask("ahead", following)
                await asyncio.sleep(chance.uniform(0.1, 0.3))
            for name, since in self.since.items():  # it never came
                self.waits[name].append(time.perf_counter() - since)
            self.memory.append(reference)


async def measure(link: str, options: Any, size: int) -> dict[str, list[float]]:
    pairs, waits = read_pairs(options), defaultdict[str, list[float]](list)
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        lines = [await session.ws_connect(link.replace("/guest", "/api/editor")) for _ in range(size)]
        typists = [Typist(line, options.model, waits) for line in lines]
        await typists[0].ask("load", "")
        while not (await lines[0].receive_json()).get("done"):
            pass
        work = [
            asyncio.create_task(job)
            for number, typist in enumerate(typists)
            for job in (typist.listen(), typist.type(pairs[number::size], not options.no_ahead))
        ]
        await asyncio.sleep(10)
        waits.clear()
        ended, _ = await asyncio.wait(work, timeout=options.seconds, return_when=asyncio.FIRST_EXCEPTION)
        for task in ended:
            task.result()
        for task in work:
            task.cancel()
        for typist in typists:
            for name, since in typist.since.items():
                waits[name].append(time.perf_counter() - since)
    return waits


def main() -> None:
    parser = corpus_arguments(__doc__, sentences=480)
    parser.add_argument("--typists", type=int, nargs="+", default=[10, 20, 30])
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--no-ahead", action="store_true", help="do not ask for the next sentence in advance")
    options, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        os.environ["TRANSLAB_DB"] = str(server.database)
        for size in options.typists:
            waits = asyncio.run(measure(guests.invite(guests.Terms([options.model], "en", "de"), 1), options, size))
            found = [waits[name] for name in ("Next words", "Whole sentence", "A new sentence")]
            times = [
                f"{1e3 * median(own):.0f}, {1e3 * quantiles(own, n=20)[-1]:.0f}" if own[1:] else "" for own in found
            ]
            rows.append([str(size), str(len(found[0])), *times, str(len(waits["Refused"]))])
    columns = ["Typists", "Waits", "Next words, ms: median, p95", "Whole sentence", "A new sentence", "Refused"]
    show(options.model, columns, rows)


if __name__ == "__main__":
    main()
