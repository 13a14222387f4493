"""People translating in Chromium, and what their logs then give."""

import json
import random

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.actions import PHONE, advance_to, at_step, fill_step, open_page, open_tab, press, submit
from tests.browser.test_participant import serious_findings
from tests.participants import data_of, launch
from tests.server import until
from translab import api
from translab.corpus.sheets import Texts
from translab.engine.team import Team
from translab.workflows import demo, jobs, studies
from translab.workflows.corpora import imports
from translab.workflows.studies import summaries

THINGS = ("bridge", "school", "market", "museum", "library", "station", "theatre", "church", "harbour", "factory")
SOURCES = [f"The new {thing} opens next year." for thing in THINGS]
PIECES = ("الجسر ", "جديد", "aa", "a", " ", "😀", "é", "橋")


@pytest.fixture(scope="module", autouse=True)
def corpora(server):
    for language, word in (("ar", "جسر"), ("de", "Maschine")):
        columns = [
            {name: [f"{mark} {line} {word}" for line in range(10)]} for name, mark in (("ref", "REF"), ("mt", "MT"))
        ]
        imports.store(language, "en", language, Texts(SOURCES, *columns))


def started(visitor, corpus, modes, systems=(), sentences=2, **options):
    """A study, and a page at the first sentence of someone whose modes come in this order."""
    sizes = {"modes": modes, "blocks_per_mode": 1, "sentences_per_block": sentences, "warm_up_sentences": 1}
    settings = {"participants": 2, "systems": systems, "translate": sizes}
    for seed in range(20):
        _, design = studies.draft_design(studies.spec_of(study := launch("translate", corpus, **settings, seed=seed)))
        if design.places[0]["tasks"][0]["treatment"] == modes[0]:
            break
    for needed in jobs.needed_by(study):
        jobs.run_here(studies.corpus_of(study), needed, Team(), lambda done, total: None)
    page = visitor(None, permissions=["clipboard-read", "clipboard-write"], **options)
    page.received = []
    page.on("response", lambda response: page.received.append(response))
    page.goto(studies.link(study))
    advance_to(page, "item-1")
    return study, page


def box(page):
    return page.get_by_label("Translation", exact=True)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def accept(page, number, of):
    """Slowly enough not to be taken for a double click."""
    expect(page.get_by_text(f"Sentence {number} of {of}")).to_be_visible()
    expect(page.locator(".slot [aria-busy]")).to_have_attribute("aria-busy", "false")
    until(lambda: click(page, "Accept") or not page.get_by_text(f"Sentence {number} of {of}").count())


def finish(page):
    step = page.locator("[data-step]").get_attribute("data-step")
    until(lambda: click(page, "Finish this text") or page.locator("[data-step]").get_attribute("data-step") != step)


def rate(page, step):
    at_step(page, step)
    fill_step(page)
    submit(page)


def sentences(study, count):
    def whole():
        frame = data_of(study).judgments
        return len(frame) == count and frame["seconds"].notna().all() and frame.to_dict("records")

    return until(whole)


def mess_about(page, rng):
    keyboard, devtools = page.keyboard, page.context.new_cdp_session(page)
    for _ in range(25):
        match rng.choice(["type", "type", "key", "key", "select", "paste", "compose", "undo"]):
            case "type":
                keyboard.type(rng.choice(PIECES))
            case "key":
                keyboard.press(rng.choice(["Backspace", "Delete", "ArrowLeft", "Home", "End", "Control+Backspace"]))
            case "select":
                keyboard.press(rng.choice(["Control+Shift+ArrowLeft", "Shift+ArrowRight", "Control+a"]))
                keyboard.press(rng.choice(["a", "Control+x", "Control+v"]))
            case "paste":
                page.evaluate("(text) => navigator.clipboard.writeText(text)", rng.choice(PIECES) + "\r\n😁")
                keyboard.press("Control+v")
            case "compose":
                for text in ("k", "か", "かな"):
                    devtools.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
                devtools.send("Input.insertText", {"text": "仮名"})
            case "undo":
                for key in rng.choice([["Control+z"], ["Control+z", "Control+z", "Control+Shift+z"]]):
                    keyboard.press(key)
    keyboard.type("ب ")
    return box(page).input_value().strip()


def test_replaying_the_log_gives_the_final_text_after_undo_paste_input_methods_and_reloads(visitor):
    study, page = started(visitor, "ar", ["scratch", "post-edit"], ["mt"])
    rng, written = random.Random(19), []
    assert box(page).evaluate("(box) => getComputedStyle(box).direction") == "rtl"
    for mode, first in (("scratch", 2), ("post-edit", 5)):
        at_step(page, f"item-{first - 1}")
        page.keyboard.type("x")
        accept(page, 1, 1)
        finish(page)
        at_step(page, f"item-{first}")
        if mode == "scratch":
            said = "".join(response.text() for response in page.received if "/modules/" not in response.url)
            assert SOURCES[0] in said
            assert not any(text in said for text in ("MT ", "REF ", json.dumps("جسر")[1:-1], "جسر"))
        for number in (1, 2):
            mess_about(page, rng)
            before = box(page).input_value()
            page.reload()
            expect(box(page)).to_have_value(before)
            written.append(mess_about(page, rng))
            accept(page, number, 2)
        page.locator(".row").first.click()
        written[-2] = mess_about(page, rng)
        click(page, "Finish this text")
        expect(page.get_by_text("Sentence 1 is not accepted yet.")).to_be_visible()
        accept(page, 1, 2)
        finish(page)
        rate(page, f"after-{mode}")
    rate(page, "preference")
    at_step(page, "done")

    rows = sentences(study, 4)
    assert [row["text"] for row in rows] == written
    assert [row["visits"] for row in rows] == [3, 2, 3, 2]
    for row in rows:
        assert summaries.replay(study, row["participant"], row["position"]).moments[-1].text == row["text"]
        assert row["typed"] + row["pasted"] + row["from_machine"] == len(row["text"])
    assert set(api.events(study.name)["cause"]) >= {"key", "paste", "cut", "undo", "redo", "composition"}


# Notes its own times, and leaves the tab and comes back.
TYPIST = """async (box) => {
    const times = [], wait = (ms) => new Promise((go) => setTimeout(go, ms));
    const turn = (hidden) => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        times.push(performance.now());
        document.dispatchEvent(new Event("visibilitychange"));
    };
    const root = box.getRootNode();
    const press = (button) => (times.push(performance.now()), button.click());
    press(root.querySelector(".row"));
    for (const gap of [400, 60, 500, 1200, null, 60]) {
        if (gap) await wait(gap);
        else turn(true), await wait(700), turn(false), await wait(60);
        times.push(performance.now());
        document.execCommand("insertText", false, "a");
    }
    await wait(250);
    press(root.querySelector(".primary"));
    return times.map((time) => time / 1000);
}"""


def test_times_agree_with_a_scripted_typist_s_on_a_phone(visitor):
    study, page = started(visitor, "de", ["scratch", "post-edit"], ["mt"], **PHONE)
    assert not serious_findings(page)
    page.keyboard.type("x")
    accept(page, 1, 1)
    finish(page)
    at_step(page, "item-2")
    opened, *keys, hidden, shown, fifth, sixth, accepted = box(page).evaluate(TYPIST)
    click(page, "Take a break")
    expect(page.get_by_text(SOURCES[1])).to_be_hidden()
    click(page, "Go on")
    page.keyboard.type("b")
    accept(page, 1, 2)
    assert page.evaluate("document.querySelector('#survey').scrollWidth") <= 390
    finish(page)

    first, second = sentences(study, 2)
    assert second["seconds"] == pytest.approx(accepted - opened - (shown - hidden), abs=0.02)
    assert second["away_seconds"] == pytest.approx(shown - hidden, abs=0.02)
    gaps = [*(later - one for one, later in zip(keys, keys[1:], strict=False)), sixth - fifth]  # noqa: RUF007
    gaps.append(fifth - keys[-1] - (shown - hidden))
    for name, least in (("300ms", 0.3), ("1s", 1)):
        long = [gap for gap in gaps if gap >= least]
        assert second[f"pauses_{name}"] == len(long) > 0
        assert second[f"pause_seconds_{name}"] == pytest.approx(sum(long), abs=0.02)
    assert (second["keystrokes"], second["text"], first["visits"]) == (6, "aaaaaa", 3)


def test_working_with_the_model_through_a_second_tab_a_lost_connection_and_its_death(visitor, server):
    study, page = started(visitor, "de", ["prefix", "segment"])
    ghost = page.locator(".ghost")
    expect(ghost).to_contain_text("Die neue")
    page.keyboard.type("Im ")
    expect(ghost).to_contain_text("Jahr")
    accept(page, 1, 1)
    finish(page)

    at_step(page, "item-2")
    page.keyboard.press("Tab")
    page.keyboard.type("alte ")
    other = page.context.new_page()
    other.goto(page.url)
    at_step(page, "elsewhere")
    expect(box(other)).to_have_value("Die alte ")
    other.keyboard.type("B")
    click(page, "Go on here")
    at_step(other, "elsewhere")
    expect(box(page)).to_have_value("Die alte B")
    for child in psutil.Process(server.process.pid).children():
        child.kill()
    page.keyboard.type("rücke wurde ")
    expect(page.get_by_text("You can go on without them")).to_be_visible()
    expect(ghost).to_contain_text("Jahr")
    expect(page.locator(".typing")).to_have_attribute("aria-busy", "false")
    with_model = box(page).input_value() + ghost.inner_text()
    accept(page, 1, 2)
    server.kill()
    try:
        page.keyboard.type("Ohne Modell.")
        expect(page.get_by_text("You can go on without them")).to_be_visible()
        page.keyboard.press("Enter")
        finish(page)
    finally:
        server.start()
    rate(page, "after-prefix")

    def correct(wrong, right):
        page.locator(".words").get_by_role("button", name=wrong, exact=True).click()
        page.keyboard.type(f"{right}\n")
        expect(page.locator(".words")).to_have_attribute("aria-busy", "false")

    at_step(page, "item-4")
    correct("neue", "alte")
    accept(page, 1, 1)
    finish(page)
    at_step(page, "item-5")
    assert not serious_findings(page)
    page.locator(".words").get_by_role("button", name="Jahr", exact=True).click()
    before = page.locator(".words").inner_text()
    correct("neue", "falsche")
    page.keyboard.press("Control+z")
    expect(page.locator(".words")).to_have_text(before)
    correct("neue", "große")
    page.reload()
    expect(page.locator(".words")).to_have_attribute("aria-busy", "false")
    segmented = page.locator(".words").inner_text()
    accept(page, 1, 2)
    accept(page, 2, 2)
    finish(page)

    rows = sentences(study, 4)
    assert [row["text"] for row in rows] == [with_model, "Ohne Modell.", segmented, rows[3]["machine"]]
    assert [row["typed"] for row in rows] == [len("alte Brücke wurde "), 12, len(" große"), 0]
    assert "late suggestion" in rows[0]["sentence_flags"]
    assert "no suggestion" in rows[1]["sentence_flags"]
    assert (rows[3]["sentence_flags"], rows[3]["hter"], rows[3]["waits"]) == ("", 0, 0)


def test_from_the_dashboard_to_a_study_that_judges_the_translations(researcher):
    *_, study = demo.add()
    open_page(researcher, "Results")
    researcher.goto(f"{researcher.url.partition('?')[0]}?study={study.name}")
    expect(researcher.get_by_text("Compared with translating from scratch")).to_be_visible()
    for tab in ("People", "Effort", "Origin", "Opinions", "Flags", "Simulated user", "Export", "Replay"):
        open_tab(researcher, tab)
    expect(researcher.locator(".written")).to_have_text(data_of(study).judgments["text"][0])
    researcher.get_by_label("Active seconds", exact=True).fill("0")
    expect(researcher.locator(".written .typed")).to_have_count(0)
    open_tab(researcher, "Quality")
    press(researcher, "Make the translations a corpus")
    press(researcher, "Start a best-worst study")
    expect(researcher.get_by_text("translations best-worst” is open")).to_be_visible()
