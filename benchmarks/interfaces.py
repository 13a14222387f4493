"""A corpus translated with t5-small from Python, by command and on the page, and scored by the first two."""

import os
import tempfile

from playwright.sync_api import Page, sync_playwright

from benchmarks.app import command
from benchmarks.common import corpus_arguments, read_pairs, show, timed
from benchmarks.peers import CTranslate2, converted
from tests.browser.actions import jobs_ended, launch_chromium, open_tab, press, sign_in
from tests.server import Server
from translab.corpus.sheets import Texts
from translab.engine import Translator
from translab.engine.models.catalogue import DEFAULT_MODEL
from translab.workflows.corpora import imports


def translate_on_page(page: Page) -> None:
    press(page, "Translate")
    jobs_ended(page)


def peer_from_its_start(ours: Translator, folder: str, sources: list[str]) -> None:
    CTranslate2(ours, folder, "float32", 1, os.cpu_count() or 1).translate(sources, 48)


def main() -> None:
    parser = corpus_arguments(__doc__, sentences=192)
    options = parser.parse_args()
    if options.model != DEFAULT_MODEL:
        parser.error(f"the page is timed with its default model, {DEFAULT_MODEL}")
    everything, rows = read_pairs(options), []
    ours = Translator.load(DEFAULT_MODEL, "en", "de", "cpu", "float32")
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        sync_playwright() as playwright,
        converted(ours) as peer_folder,
    ):
        os.environ["TRANSLAB_DB"] = str(server.database)
        page = sign_in(launch_chromium(playwright).new_page(), server.sign_in_link)
        for pairs in (everything[:4], everything):
            name, (sources, references) = str(len(pairs)), map(list, zip(*pairs, strict=True))
            imports.store(name, "en", "de", Texts(sources, {"reference": references}, {}))
            in_python = f"{timed(ours.score, pairs)[1]:.2f} s"
            rows.append([f"Score {name}", in_python, command("score", name, "--model", DEFAULT_MODEL), "", ""])
            page.goto(f"{server.url}/corpora?corpus={name}")
            open_tab(page, "Add systems")
            rows.append(
                [
                    f"Translate {name}",
                    f"{timed(ours.translate, sources)[1]:.2f} s",
                    command("translate", name, "--model", DEFAULT_MODEL, "--name", "by command"),
                    f"{timed(translate_on_page, page)[1]:.2f} s",
                    f"{timed(peer_from_its_start, ours, peer_folder, sources)[1]:.2f} s",
                ]
            )
    show(DEFAULT_MODEL, ["", "Python, model loaded", "Command", "Page", "CTranslate2, from its start"], rows)


if __name__ == "__main__":
    main()
