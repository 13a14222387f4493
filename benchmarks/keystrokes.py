"""From a key press to the painted suggestion, in real Chromium, while someone types the reference."""

import os
import tempfile
from argparse import Namespace
from collections import defaultdict
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from benchmarks.common import corpus_arguments, read_pairs, show
from tests.browser.actions import launch_chromium, new_text
from tests.server import Server
from translab.workflows.editor import guests

# `painted` resolves to the delays until the key's next words, and the whole suggestion, are on the screen.
WATCH = """(input) => {
  const [box, ghost] = [input.parentElement, input.parentElement.querySelector(".ghost")];
  let pressed;
  input.addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  input.addEventListener("input", (event) => {
    const since = pressed ?? event.timeStamp;
    pressed = null;
    const shown = (ready) => new Promise((done) => {
      const check = () => ready() && (observer.disconnect(), requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => done(performance.now() - since);
        channel.port2.postMessage(0);
      }));
      const observer = new MutationObserver(check);
      observer.observe(box, { attributes: true });
      check();
    });
    const whole = () => box.ariaBusy === "false";
    window.painted = Promise.all([shown(() => ghost.textContent || whole()), shown(whole)])
      .then((delays) => [...delays, ghost.textContent]);
  });
}"""
GO_ON = """(input) => new Promise((done) => {
  const since = performance.now();
  input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  const check = () => requestAnimationFrame(() => input.parentElement.ariaBusy === "true" ? check()
    : setTimeout(() => done(performance.now() - since)));
  check();
})"""


def main() -> None:
    parser = corpus_arguments(__doc__, sentences=12)
    parser.add_argument("--no-assist", action="store_true")
    options = parser.parse_args()
    pairs = read_pairs(options)
    delays: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        os.environ["TRANSLAB_DB"] = str(server.database)
        page = launch_chromium(playwright).new_page()
        page.goto(guests.invite(guests.Terms([options.model], "en", "de", characters=5000, per_minute=100_000), 1))
        page.get_by_label("Assist").set_checked(not options.no_assist)
        typed, ghost = page.get_by_label("Translation", exact=True), page.locator(".ghost")
        typed.evaluate(WATCH)
        for source, reference in pairs:
            new_text(page, source)
            page.wait_for_selector(".typing[aria-busy=false]", timeout=180_000)
            ahead, written = ghost.text_content() or "", 0
            for key in reference[:-1]:
                agrees, written = ahead.startswith(key), written + 1
                page.wait_for_timeout(40 if agrees and written % 5 else 150)
                page.keyboard.type(key)
                start, whole, ahead = page.evaluate("painted")
                for name, delay in ({"Agrees": whole} if agrees else {"Next words": start, "Whole": whole}).items():
                    delays[name].append(delay)
            typed.press("Control+Enter")
        new_text(page, "\n".join(source for source, _ in read_pairs(Namespace(**vars(options) | {"skip": 0}))))
        for _ in pairs[1:]:
            page.wait_for_timeout(3000)  # for reading
            delays["The next sentence"].append(typed.evaluate(GO_ON))
    rows = [
        [name, str(len(found)), f"{median(found):.0f}", f"{quantiles(found, n=20)[-1]:.0f}"]
        for name, found in delays.items()
    ]
    show(f"{options.model}, key to paint", ["", "keys", "median ms", "p95 ms"], rows)


if __name__ == "__main__":
    main()
