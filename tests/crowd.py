"""Participants who speak the browser's protocol to a real server, for tests and benchmarks."""

import asyncio
import json
import random
import sqlite3
import time
from contextlib import closing, suppress

import aiohttp

from tests.participants import Person
from translab.workflows import studies
from translab.workflows.server.access import token_hash


class Browser:
    """Sends one answer at a time, and again until it is acknowledged."""

    def __init__(self, session, url, study):
        self.session, self.url, self.study, self.person = session, url, study, Person(study)
        self.steps, self.acknowledged, self.status = [], {}, "active"

    async def open_page(self):
        async with self.session.get(studies.link(self.study)) as page:
            assert self.study.link_key in await page.text()

    async def exchange(self, *answers):
        visit = self.person.identity | {"answers": answers, "known_steps": len(self.steps)}
        for attempt in range(3000):
            with suppress(aiohttp.ClientError):
                async with self.session.post(f"{self.url}/api/survey", json=visit) as response:
                    if response.ok:
                        reply = await response.json()
                        self.steps += reply["steps"]
                        self.status = reply["status"]
                        return reply
            await asyncio.sleep(0.1 if attempt else 0)
        raise TimeoutError

    async def answer(self):
        """Seconds until the next answer was acknowledged."""
        step = self.steps[len(self.acknowledged)]
        response, started = self.person.respond(step), time.perf_counter()
        reply = await self.exchange({"step": step["id"], "response": response, "milliseconds": 5000})
        assert step["id"] in reply["answered"]
        self.acknowledged[step["id"]] = response
        return time.perf_counter() - started


def new_session():
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))


def check_stored_exactly_once(database, crowd):
    """Returns how many answers were acknowledged."""
    with closing(sqlite3.connect(database)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        sql = "SELECT token_hash, step, response FROM answers JOIN participants ON id = participant_id"
        stored = [(who, step, json.loads(response).get("choice")) for who, step, response in connection.execute(sql)]
    expected = [
        (token_hash(browser.person.identity["token"]), step, response.get("choice"))
        for browser in crowd
        for step, response in browser.acknowledged.items()
    ]
    assert sorted(stored) == sorted(expected)
    return len(expected)


async def answer_through_kills(server, study, people, kills):
    """Everyone answers while the server is killed at random moments, and then goes on to the end."""
    rng, calm = random.Random(0), asyncio.Event()

    async def take_part(browser):
        await browser.exchange()
        while browser.status == "active":
            await browser.answer()
            await asyncio.sleep(0 if calm.is_set() else rng.uniform(0, 0.2))
        assert browser.status == "done"

    async with new_session() as session:
        crowd = [Browser(session, server.url, study) for _ in range(people)]
        answering = asyncio.gather(*map(take_part, crowd))
        for _ in range(kills):
            await asyncio.sleep(rng.uniform(0.1, 0.6))
            assert not answering.done(), "the study is too short for so many kills"
            server.kill()
            await asyncio.to_thread(server.start)
        calm.set()
        await answering
    return crowd
