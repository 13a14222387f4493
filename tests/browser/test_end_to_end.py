"""From an empty database to results and a finished sentence, all through the pages."""

import json
import re

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    advance_to,
    choose,
    enter,
    jobs_ended,
    load_model,
    open_page,
    open_tab,
    press,
    settled,
    sign_in,
)
from translab.corpus.spreadsheets import to_json_lines
from translab.workflows import demo

SLOW = 180_000


def corpus_file(optional_data, folder):
    if optional_data:
        return optional_data / "ted-en-de/ted.csv"
    snapshot = json.loads(demo.SNAPSHOT.read_text(encoding="utf-8"))
    header = ["source", *("reference" if system["human"] else system["name"] for system in snapshot["systems"])]
    (folder / "demo.jsonl").write_bytes(
        to_json_lines(
            header, zip(snapshot["sources"], *(system["texts"] for system in snapshot["systems"]), strict=True)
        )
    )
    return folder / "demo.jsonl"


def launch_and_get_link(page):
    press(page, "Launch the study")
    return page.locator("code", has_text="?study=").inner_text().strip()


@pytest.mark.long
def test_the_main_job(server, visitor, optional_data, tmp_path):
    page = sign_in(visitor(None), server.sign_in_link)
    page.get_by_role("link", name="Import a corpus").click()
    enter(page, "Name", "talks")
    page.locator("input[type=file]").set_input_files(corpus_file(optional_data, tmp_path))
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text(re.compile(r"Imported (529|66) entries as talks"))).to_be_visible()

    open_tab(page, "Perplexity")
    enter(page, "Entries to score", 4)
    for kind in ("PPL_NMT", "PPL_LLM"):
        press(page, f"Score {kind}")
        expect(page.get_by_role("progressbar")).to_be_visible()
        jobs_ended(page)
        expect(page.get_by_text(re.compile(f"Scored \\d+ new texts with .* as {kind}"))).to_be_visible()
    expect(page.get_by_text(re.compile("The median perplexity is .* under PPL_LLM"))).to_be_visible()

    press(page, "Create a study")
    for label, value in (("Participants", 3), ("Own entries", 1), ("Shared entries", 2)):
        enter(page, label, value)
    identify = launch_and_get_link(page)
    open_page(page, "New study")
    page.get_by_text("Which is best, and which worst?").click()
    settled(page)
    enter(page, "Sets", 2)
    best_worst = launch_and_get_link(page)

    open_page(page, "Results")
    expect(page.get_by_text("There are no answers to show yet.")).to_be_visible()
    advance_to(visitor(best_worst), "done")
    expect(page.get_by_text("n = 2 judgments by 1 participant.").first).to_be_visible()
    choose(page, "Study", "talks identify")
    for people in (1, 2, 3):
        participant = visitor(identify)
        advance_to(participant, "done")
        participant.close()
        expect(
            page.get_by_text(re.compile(f"picked the human translation in \\d+% of {3 * people} judgments"))
        ).to_be_visible()
    jobs_ended(page)
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(page.get_by_text("has scores for")).to_have_count(0)
    for tab, text in (
        ("Perplexity", "The median perplexity"),
        ("Bins", "n = 9 judgments in 9 bins"),
        ("Agreement", "6 judgments of 2 shared items"),
    ):
        open_tab(page, tab)
        expect(page.get_by_text(text).first).to_be_visible()

    open_page(page, "Playground")
    load_model(page)
    expect(page.locator(".ghost")).to_contain_text("Brücke", timeout=SLOW)
    assert not any("libtorch" in mapping.path for mapping in psutil.Process(server.process.pid).memory_maps())
