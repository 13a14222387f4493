"""The app through each interface: a participant's click, the live dashboard and the commands, in real Chromium."""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import httpx
import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright
from scipy import stats

from benchmarks.common import show, timed
from tests.browser.actions import advance_to, choose, fill_step, launch_chromium, settled, sign_in
from tests.participants import Person, launch, make_corpus
from tests.server import Server
from translab.db.connection import writing
from translab.reports.inference import DRAWS, randomisation_p
from translab.workflows import studies
from translab.workflows.server import access, children

Result = tuple[str, str]

# From the click's own time stamp until the frame with the next item has been painted.
WATCH_CLICKS = """() => {
  window.delays = [];
  addEventListener("click", (event) => {
    if (!event.composedPath()[0].matches("button.primary")) return;
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - event.timeStamp)));
  }, true);
}"""
# Playwright's own waits back off to half a second, which would blur these timings.
SHOWS = "text => [...document.querySelectorAll('.tl')].some((line) => line.textContent.includes(text))"
# Until the screen's last line, its button for the rows, has been painted.
OPEN_TAB = """async (tab) => {
  const started = performance.now();
  tab.click();
  const frame = () => new Promise(requestAnimationFrame);
  const panel = () => document.getElementById(tab.getAttribute("aria-controls"));
  const isDrawn = () => [".stDownloadButton", "table"].every((part) => panel()?.querySelector(part));
  const isEmpty = () => panel()?.textContent.includes("No judgment here");
  do await frame(); while (tab.ariaSelected !== "true" || !(isDrawn() || isEmpty()));
  await frame();
  return performance.now() - started;
}"""


def wait_for(page: Page, text: str) -> object:
    return page.wait_for_function(SHOWS, arg=text, polling=10, timeout=120_000)


def clicks(browser: Browser) -> Iterator[Result]:
    for kind in ("identify", "best-worst"):
        page = browser.new_page()
        study = launch(kind, participants=3, identify={"own_entries": 40}, best_worst={"sets": 45})
        _, seconds = timed(lambda: (page.goto(studies.link(study)), page.wait_for_selector("[data-step=consent]")))  # noqa: B023
        yield f"{kind}: first screen, empty cache", f"{seconds:.2f} s"
        advance_to(page, "item-1")
        page.evaluate(WATCH_CLICKS)
        for _ in range(40):
            fill_step(page)
            page.locator("button.primary").click()
            page.wait_for_timeout(100)
        delays = page.evaluate("delays")
        yield (
            f"{kind}: click to next item painted",
            f"median {median(delays):.0f} ms, p95 {quantiles(delays, n=20)[-1]:.0f} ms",
        )
        page.close()


def screens(page: Page) -> str:
    first, *others = page.get_by_role("tab").all_inner_texts()[:-3]  # the last three do not depend on answers
    drawn = []
    for tab in (*others, first):
        settled(page)
        drawn.append(f"{tab} {page.get_by_role('tab', name=tab, exact=True).evaluate(OPEN_TAB) / 1000:.2f}")
    return ", ".join(drawn)


def dashboard(page: Page, url: str, kind: str, judgments: int) -> Iterator[Result]:
    each = 20 if judgments < 10_000 else 100
    sizes = {"identify": {"own_entries": each - 5, "reuse_entries": True}, "best_worst": {"sets": each}}
    study = launch(kind, participants=judgments // each + 9, **sizes)
    with writing():
        for index in range(judgments // each):
            Person(study, role=("expert", "non-expert")[index % 2]).finish()
    label = f"{kind}, {judgments:,} judgments"
    _, seconds = timed(
        lambda: (page.goto(f"{url}/results?study={study.name}"), wait_for(page, f"n = {judgments:,} judgments"))
    )
    yield f"{label}: page load, nothing cached", f"{seconds:.2f} s"
    delays = []
    for count in range(1, 6):
        settled(page)
        page.wait_for_timeout(100 * count)  # the dashboard looks twice a second, so answers arrive at every phase
        newcomer = Person(study)
        step = next(step for step in newcomer.join()["steps"] if step["kind"] == "item")
        newcomer.send((step["id"], newcomer.respond(step)))
        delays.append(timed(wait_for, page, f"n = {judgments + count:,} judgments")[1])
    yield f"{label}: new answer shown", f"median {median(delays):.2f} s, worst {max(delays):.2f} s"
    yield f"{label}: storing an answer meanwhile", answers_while_drawing(url, study)
    page.wait_for_timeout(4000)
    for by in (None, "Domain", "Document"):
        page.get_by_role("tab", name="Entries").click()
        if by:
            choose(page, "Split by", by)
        else:  # so that no screen is left over from before
            Person(study).finish()
            page.wait_for_timeout(6000)
        yield f"{label}: screens by {by or 'nothing'}, s", screens(page)
    yield f"{label}: `study results`", command("study", "results", study.name, "--json")


def answers_while_drawing(url: str, study: studies.Study) -> str:
    """Each of these answers sets the open dashboard to work again."""
    person, delays = Person(study), []
    with httpx.Client(trust_env=False) as client:
        for step in [step for step in person.join()["steps"] if step["kind"] == "item"][:20]:
            answer = {"step": step["id"], "response": person.respond(step), "milliseconds": 5000}
            visit = person.identity | {"answers": [answer], "known_steps": 1000}
            delays.append(1e3 * timed(partial(client.post, f"{url}/api/survey", json=visit))[1])
            time.sleep(0.2)
    return f"median {median(delays):.0f} ms, worst {max(delays):.0f} ms"


def command(*arguments: str) -> str:
    return f"{timed(partial(subprocess.run, children.command(*arguments), check=True, capture_output=True))[1]:.2f} s"


def randomisation() -> Iterator[Result]:
    for size in (500, 10_000):
        gaps = np.random.default_rng(0).choice([-1, -0.5, 0, 0.5, 1], size)
        # One sample of differences, vectorised and batched, is the quickest way to ask scipy for this test.
        test = partial(
            stats.permutation_test, (gaps,), np.sum, permutation_type="samples", vectorized=True, n_resamples=DRAWS
        )
        theirs = min(timed(partial(test, batch=batch))[1] for batch in (100, 1000))
        ours = median(timed(randomisation_p, gaps)[1] for _ in range(5))
        yield f"randomisation, {size:,} pairs", f"{1e3 * ours:.1f} ms; scipy {1e3 * theirs:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judgments", type=int, nargs="*", default=[500, 100_000])
    parser.add_argument("--best-worst-file", type=Path, help="also time `analyze` on this file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        os.environ["TRANSLAB_DB"] = str(server.database)
        make_corpus(size=10_000, scored=True)
        browser = launch_chromium(playwright)
        results = [("`translab --help`", command("--help")), *clicks(browser), *randomisation()]
        page = browser.new_page()
        sign_in(page, access.sign_in_link())
        for judgments in options.judgments:
            for kind in ("identify", "best-worst"):
                results += dashboard(page, server.url, kind, judgments)
        if options.best_worst_file:
            results.append(
                ("`analyze best-worst`", command("analyze", "best-worst", str(options.best_worst_file), "--json"))
            )
    show("The app", ["", "time"], [list(result) for result in results])


if __name__ == "__main__":
    main()
