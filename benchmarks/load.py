"""Many participants at once on loopback, each with the survey's own requests."""

import argparse
import asyncio
import gc
import math
import os
import random
import resource
import tempfile
import time
from collections.abc import Awaitable, Callable
from statistics import median, quantiles
from typing import Any

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.common import show
from tests.browser.actions import launch_chromium, sign_in
from tests.crowd import Browser, check_stored_exactly_once, new_session
from tests.participants import launch, make_corpus
from tests.server import Server
from translab.engine.models.catalogue import DEFAULT_MODEL
from translab.workflows import corpora, jobs, studies
from translab.workflows.editor import guests
from translab.workflows.jobs.settings import ScoreSettings
from translab.workflows.server import access

INTERVAL = 5
SOURCE = "The committee said on Monday that the new bridge would open next year."
WANTED = "Wie das Gremium zu Wochenbeginn mitteilte, soll der Neubau im kommenden Jahr freigegeben werden."


def watch_dashboard(server: Server, study: studies.Study, over: Callable[[], bool]) -> None:
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        sign_in(page, access.sign_in_link())
        page.goto(f"{server.url}/results?study={study.name}")
        while not over():
            page.wait_for_timeout(1000)
        print("The dashboard shows:", page.locator(".tl.finding").first.inner_text())


async def typist(session: Any, link: str, number: int, delays: list[float]) -> None:
    """Five keys a second, of which those that disagree with the suggestion go to the model."""
    request = {"action": "suggest", "model": DEFAULT_MODEL, "source_lang": "en", "target_lang": "de", "assist": True}
    async with session.ws_connect(link.replace("/guest", "/api/editor")) as line:
        for sentence in range(10**6):
            source, shown = f"{number + sentence} people heard: {SOURCE}", None
            for end in range(len(WANTED)):
                await asyncio.sleep(0.2)
                if shown is None or not shown.startswith(WANTED[:end]):
                    started, key = time.perf_counter(), 1000 * sentence + end
                    await line.send_json(request | {"id": key, "source": source, "prefix": WANTED[:end]})
                    while "parts" not in (reply := await line.receive_json()) or reply["id"] != key:
                        assert "error" not in reply, reply
                    shown = "".join(reply["parts"])
                    delays.append(time.perf_counter() - started)


async def measure(server: Server, study: studies.Study, options: argparse.Namespace) -> list[list[str]]:
    process, rows = psutil.Process(server.process.pid), list[list[str]]()

    async def phase(name: str, work: Callable[[Browser, list[float]], Awaitable[None]], people: list[Browser]) -> None:
        delays: list[float] = []
        started, peak = time.perf_counter(), 0
        working = asyncio.gather(*(work(browser, delays) for browser in people))
        while not working.done():
            peak = max(peak, process.memory_info().rss)
            await asyncio.wait([working], timeout=0.2)
        await working
        rate, stored = len(delays) / (time.perf_counter() - started), sum(len(one.acknowledged) for one in crowd)
        times = (f"{1e3 * value:.0f}" for value in (median(delays), quantiles(delays, n=20)[-1], max(delays)))
        rows.append([name, f"{rate:.0f}", *times, f"{peak / 1e6:.0f}", f"{stored:,}"])
        print(*rows[-1], sep=" | ", flush=True)

    async def arrive(browser: Browser, delays: list[float]) -> None:
        await asyncio.sleep(random.uniform(0, len(crowd) / 30))
        await browser.open_page()
        await browser.exchange()
        await browser.answer()
        delays.append(await browser.answer())  # the example, which takes the place

    async def steadily(browser: Browser, delays: list[float]) -> None:
        first = time.perf_counter() + random.uniform(0, INTERVAL)
        for turn in range(math.ceil(options.seconds / INTERVAL)):
            await asyncio.sleep(first + turn * INTERVAL - time.perf_counter())
            delays.append(await browser.answer())

    async with new_session() as session:
        crowd = [Browser(session, server.url, study) for _ in range(options.people)]
        await phase("Arriving, 30 a second", arrive, crowd)
        await phase("Answering every 5 s", steadily, crowd)

        corpus = corpora.get("corpus")
        jobs.start(corpus, ScoreSettings(model=DEFAULT_MODEL))
        while not jobs.of_corpus(corpus)[0].done:
            await asyncio.sleep(0.5)
        await phase("With a scoring job", steadily, crowd)
        jobs.cancel(jobs.of_corpus(corpus)[0])

        link, waits = guests.invite(guests.Terms([DEFAULT_MODEL], "en", "de", per_minute=100_000), 1), list[float]()
        typists = asyncio.gather(*(typist(session, link, 10 * number, waits) for number in range(10)))
        while len(waits) < 10:
            await asyncio.sleep(0.5)
        waits.clear()
        await phase("With 10 people typing", steadily, crowd)
        typists.cancel()
        await asyncio.gather(typists, return_exceptions=True)
        print(f"The typists waited {1e3 * median(waits):.0f} ms for a suggestion, in the median.")

        turns, in_flight = options.answers // (4 * len(crowd)), asyncio.Semaphore(50)

        async def flat_out(browser: Browser, delays: list[float]) -> None:
            for _ in range(turns):
                async with in_flight:
                    delays.append(await browser.answer())

        for quarter in range(4 if turns else 0):
            await phase(f"Flat out, 50 at once, part {quarter + 1}", flat_out, crowd)
    print(f"{check_stored_exactly_once(server.database, crowd):,} acknowledged answers are each stored exactly once.")
    return rows


async def run(server: Server, study: studies.Study, options: argparse.Namespace) -> list[list[str]]:
    measuring = asyncio.create_task(measure(server, study, options))
    await asyncio.to_thread(watch_dashboard, server, study, measuring.done)
    return await measuring


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=30, help="of each steady phase")
    parser.add_argument("--answers", type=int, default=100_000, help="to give flat out at the end")
    options = parser.parse_args()
    gc.disable()  # this process's own pauses would count as the server's
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
        os.environ["TRANSLAB_DB"] = str(server.database)
        make_corpus(size=5000, scored=True)
        each = options.answers // options.people + 3 * math.ceil(options.seconds / INTERVAL)
        study = launch(participants=options.people, identify={"own_entries": each, "reuse_entries": True})
        rows = asyncio.run(run(server, study, options))
    show(
        f"{options.people:,} participants and an open dashboard",
        ["", "a second", "median ms", "p95 ms", "worst ms", "MB", "stored"],
        rows,
    )


if __name__ == "__main__":
    main()
