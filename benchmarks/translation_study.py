"""A translation study: what logging adds to a key, a class at work through server kills, and a large dashboard."""

import asyncio
import json
import os
import random
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from statistics import median, quantiles
from typing import Any

import aiohttp
from playwright.sync_api import expect, sync_playwright

from benchmarks.classroom import Typist
from benchmarks.common import corpus_arguments, read_pairs, show, timed
from tests.browser.actions import advance_to, launch_chromium, open_tab, sign_in
from tests.crowd import new_session
from tests.participants import Person, launch
from tests.server import Server, command
from translab import api
from translab.corpus.sheets import Texts
from translab.db.connection import tuples
from translab.engine.team import Team
from translab.workflows import jobs, studies
from translab.workflows.corpora import imports
from translab.workflows.demo.simulated import simulate_participants
from translab.workflows.server import access
from translab.workflows.studies import summaries

Rows = list[list[str]]

# The mean milliseconds of a key: with the log and the draft, with the draft alone, and with neither, in turns.
_TYPE = """async (box) => {
    const { form } = document.body.translabSurvey;
    const parts = [[form.view.editor.recorder, "changeTo"], [form.view.store, "save"]];
    const [own, totals] = [parts.map(([owner, name]) => owner[name]), [0, 0, 0]];
    for (let count = 0; count < 1800; count++) {
        const way = Math.floor(count / 100) % 3;
        parts.forEach(([owner, name], index) => (owner[name] = index < way ? () => {} : own[index]));
        if (count % 100 === 0) box.select();
        await new Promise(requestAnimationFrame);
        const started = performance.now();
        document.execCommand("insertText", false, "abcdef "[count % 7]);
        totals[way] += (performance.now() - started) / 600;
    }
    return totals;
}"""


def _without_model(people: int, **sizes: int) -> studies.Study:
    return launch(
        "translate", participants=people, systems=["mt"], translate={"modes": ["scratch", "post-edit"], **sizes}
    )


def key_cost(page: Any) -> Rows:
    page.goto(studies.link(_without_model(2)))
    advance_to(page, "item-1")
    logged, saved, plain = page.get_by_label("Translation", exact=True).evaluate(_TYPE)
    return [["A key; the draft adds; the log adds", f"{plain:.2f} ms; {saved - plain:.2f}; {logged - saved:.2f}"]]


class LoggingTypist(Typist):
    """It works through its own interactive sentences, and sends its keys every two seconds until they are confirmed."""

    def __init__(self, study: studies.Study, waits: dict[str, list[float]]) -> None:
        super().__init__(None, "", waits)
        self.person, self.outbox, self.logged = Person(study), list[dict[str, Any]](), 0
        reply = self.person.join()
        while (steps := [one for one in reply["steps"] if one["id"] not in reply["answered"]])[0]["mode"] != "prefix":
            reply = self.person.send(*[(step["id"], self.person.respond(step)) for step in steps])
        self.steps = {step["source"]: step for step in steps if "source" in step}

    async def ask(self, action: str, source: str, prefix: str = "") -> int:
        number = next(self.ids)
        with suppress(aiohttp.ClientError, AttributeError):
            asked = {"action": action, "step": self.steps[source]["id"], "prefix": prefix, "memory": self.memory}
            await self.line.send_json(asked | {"id": number})
        return number

    def first(self, source: str) -> str:
        return str(self.steps[source]["machine"])

    def pressed(self, source: str, typed: str) -> None:
        content = {"type": "edit", "at": len(typed), "deleted": "", "inserted": "x", "cause": "key"}
        about = {"step": self.steps[source]["id"], "stream": "s", "sequence": self.logged, "time": 1000 * time.time()}
        self.outbox.append(about | {"content": content})
        self.logged += 1

    async def stay_connected(self, session: Any, url: str) -> None:
        while True:
            with suppress(aiohttp.ClientError):
                self.line = await session.ws_connect(
                    f"{url}/api/survey/model", params={"visit": json.dumps(self.person.identity)}
                )
                await self.listen()
            await asyncio.sleep(1)

    async def keep_sending(self, session: Any, url: str) -> None:
        while True:
            await asyncio.sleep(random.uniform(1.9, 2.1))
            batch = self.outbox[:500]
            with suppress(aiohttp.ClientError):
                async with session.post(
                    f"{url}/api/survey", json=self.person.identity | {"events": batch, "known_steps": 1000}
                ) as reply:
                    del self.outbox[: len(batch) * reply.ok]


async def class_at_work(server: Server, study: studies.Study, references: dict[str, str], options: Any) -> Rows:
    waits = defaultdict[str, list[float]](list)
    typists = [LoggingTypist(study, waits) for _ in range(options.people)]
    async with new_session() as session:
        lines = [
            asyncio.create_task(job(session, server.url))
            for one in typists
            for job in (one.stay_connected, one.keep_sending)
        ]
        await asyncio.sleep(20)  # the model loads
        work = []
        for number, one in enumerate(typists):
            pairs = [(source, references[source]) for source in one.steps]
            work.append(asyncio.create_task(one.type((pairs[number:] + pairs[:number]) * 9, asks_ahead=False)))
        await asyncio.sleep(10)
        waits.clear()
        await asyncio.sleep(options.seconds)
        found = {name: list(waits[name]) for name in ("Next words", "Whole sentence")}
        for _ in range(options.kills):
            server.kill()
            await asyncio.to_thread(server.start)
            await asyncio.sleep(random.uniform(0.5, 3))
        for task in work:
            task.cancel()
        while any(one.outbox for one in typists):
            await asyncio.sleep(0.5)
        for task in lines:
            task.cancel()
    stored, logged = len(api.events(study.name)), sum(one.logged for one in typists)
    times = [
        [
            f"{options.people} people: {name.lower()}",
            f"median {1e3 * median(own):.0f} ms, p95 {1e3 * quantiles(own, n=20)[-1]:.0f} ms",
        ]
        for name, own in found.items()
    ]
    return [*times, [f"Events through {options.kills} kills", f"{stored:,} stored of {logged:,}"]]


def large_dashboard(page: Any, server: Server, events: int) -> Rows:
    server.kill()  # or it would work the summaries out meanwhile
    study = _without_model(400, blocks_per_mode=8)
    simulate_participants(study, 2, 1)
    each = tuples("SELECT count(*) FROM events WHERE stream = 'simulated'")[0][0] / 2
    simulate_participants(study, int(events / each) + 1, 1)
    count = tuples("SELECT count(*) FROM events WHERE stream = 'simulated'")[0][0]
    found, seconds = timed(summaries.catch_up, study)
    rows = [[f"Summarising {len(found):,} sentences with {count:,} events", f"{seconds:.1f} s"]]
    server.start()
    sign_in(page, access.sign_in_link())
    server.kill()
    server.start()
    time.sleep(5)  # it imports its libraries

    def load() -> None:
        page.goto(f"{server.url}/results?study={study.name}")
        expect(page.get_by_text("Speed by mode")).to_be_visible(timeout=120_000)

    rows.append(
        ["Its dashboard, nothing cached, and again", "{:.1f} s and {:.1f} s".format(*(timed(load)[1] for _ in "12"))]
    )
    tabs = ("People", "Effort", "Origin", "Opinions", "Flags", "Replay")
    rows.append(["Its other screens, s", ", ".join(f"{tab} {timed(open_tab, page, tab)[1]:.1f}" for tab in tabs)])
    rows.append(["`study results`", f"{timed(command, 'study', 'results', study.name)[1]:.1f} s"])
    rows.append(["`api.results`", f"{timed(api.results, study.name)[1]:.1f} s"])
    file = server.database.with_name("events.csv")
    return [
        *rows,
        ["`study export --events`", f"{timed(command, 'study', 'export', study.name, file, '--events')[1]:.1f} s"],
    ]


def main() -> None:
    parser = corpus_arguments(__doc__, sentences=500)
    parser.add_argument("--people", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--events", type=int, default=1_000_000)
    options = parser.parse_args()
    pairs, rows = read_pairs(options), Rows()
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        os.environ["TRANSLAB_DB"] = str(server.database)
        sources, references = zip(*pairs, strict=True)
        shortened = [" ".join(text.split()[::2]) for text in references]
        corpus = imports.store("corpus", "en", "de", Texts(sources, {"reference": references}, {"mt": shortened}))
        if options.people:
            sizes = {"model": options.model, "modes": ["scratch", "prefix"], "blocks_per_mode": 8}
            study = launch("translate", participants=options.people, translate=sizes)
            for needed in jobs.needed_by(study):
                jobs.run_here(corpus, needed, Team(), lambda done, total: None)
            rows += asyncio.run(class_at_work(server, study, dict(pairs), options))
        with sync_playwright() as playwright:
            page = launch_chromium(playwright).new_page()
            rows += key_cost(page)
            rows += large_dashboard(page, server, options.events) if options.events else []
    show("A translation study", ["", ""], rows)


if __name__ == "__main__":
    main()
