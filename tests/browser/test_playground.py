import re

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    PHONE,
    choose,
    download,
    enter,
    jobs_ended,
    load_model,
    new_text,
    open_page,
    open_tab,
    press,
    record_frames,
    unfold,
)
from tests.server import until
from translab.corpus.sheets import Texts
from translab.db.connection import rows
from translab.workflows.corpora import imports
from translab.workflows.editor import guests

SLOW = 180_000
MODEL = "google-t5/t5-small"
BRIDGE = "The new bridge opens next year."


def counter(page, name):
    return page.locator(f'[data-counter="{name}"] b')


def word(page, text):
    return page.locator(".words").get_by_role("button", name=text, exact=True)


@pytest.fixture
def editor(researcher):
    open_page(researcher, "Playground")
    load_model(researcher)
    new_text(researcher, f"{BRIDGE} Dr. Smith is <b>here</b>.")
    expect(researcher.locator(".ghost")).to_have_text("Die neue Brücke öffnet im nächsten Jahr.", timeout=SLOW)
    return researcher


def test_typing(editor, server):
    typed, ghost = editor.get_by_label("Translation", exact=True), editor.locator(".ghost")
    expect(editor.locator(".row")).to_have_count(2)
    typed.press("Tab")
    expect(typed).to_have_value("Die ")
    typed.press("Control+z")
    expect(typed).to_have_value("")
    typed.press("Tab")
    typed.press("Escape")
    expect(ghost).to_have_text(re.compile(r"^(?!neue\b)\w.*Jahr"))
    editor.evaluate(
        """(ghost) => new MutationObserver(() => (window.seen ??= [])
               .push(ghost.parentElement.textContent))
             .observe(ghost, {childList: true})""",
        ghost.element_handle(),
    )
    typed.press_sequentially("neue Brücke wi")
    expect(typed).to_have_value("Die neue Brücke wi")
    expect(ghost).to_have_text(re.compile("^rd .*Jahr"))
    assert not any("wiö" in text or "wöffnet" in text for text in editor.evaluate("seen"))

    (model,) = psutil.Process(server.process.pid).children()
    model.kill()
    typed.press_sequentially("rd ba")
    expect(ghost).to_have_text(re.compile("^ld "), timeout=SLOW)
    editor.reload()
    expect(typed).to_have_value("Die neue Brücke wird ba")
    expect(ghost).to_have_text(re.compile("^ld "))
    ghost.click(position={"x": 17, "y": 10})
    expect(typed).to_have_value(re.compile(r"bald ?$"))
    editor.locator(".option").first.click()
    expect(counter(editor, "Mouse actions")).to_have_text("2")
    expect(ghost).not_to_have_text("")
    typed.press("Enter")
    expect(editor.locator(".source")).to_have_text("Dr. Smith is <b>here</b>.")
    accepted = editor.locator(".result").first.inner_text()
    assert accepted.startswith("Die neue Brücke wird bald ")

    assert (
        download(editor, "Export as Text").path().read_text()
        == f"{accepted} [[untranslated: Dr. Smith is <b>here</b>.]]\n"
    )
    until(lambda: rows("SELECT * FROM editor_efforts"))
    (effort,) = rows("SELECT * FROM editor_efforts WHERE protocol = 'character + assist'")
    assert (effort["keystrokes"], effort["mouse_actions"], effort["characters"]) == (23, 3, len(accepted))


def test_input_methods_and_pasting(editor):
    typed, session = editor.get_by_label("Translation", exact=True), editor.context.new_cdp_session(editor)
    typed.focus()
    for draft in ("q", "qi", "qiao"):
        session.send(
            "Input.imeSetComposition", {"text": draft, "selectionStart": len(draft), "selectionEnd": len(draft)}
        )
    session.send("Input.insertText", {"text": "桥"})
    editor.keyboard.insert_text(" 👩‍👩‍👧 Die neue Brü")
    expect(typed).to_have_value("桥 👩‍👩‍👧 Die neue Brü")
    expect(editor.locator(".ghost")).to_have_text(re.compile("^cke"))


def test_segments(editor):
    editor.get_by_role("button", name="Keep segments").click()
    words = editor.locator(".words")
    expect(words).to_have_attribute("aria-busy", "false")
    word(editor, "nächsten").drag_to(word(editor, "Jahr"))
    expect(words.locator(".word.kept")).to_have_text(["nächsten", "Jahr"])
    word(editor, "neue").click()
    editor.keyboard.type("große\n")
    expect(words.locator(".word.typed")).to_have_text(["große"])
    expect(words).to_have_attribute("aria-busy", "false")
    expect(counter(editor, "Mouse actions")).to_have_text("3")
    editor.get_by_role("button", name="Merge “große” and “nächsten”").click()
    expect(words).to_contain_text("große nächsten Jahr")
    editor.get_by_role("button", name="Undo").click()
    expect(words).to_have_attribute("aria-busy", "false")
    word(editor, "Brücke").click()
    editor.get_by_role("button", name="Not this word").click()
    expect(words.locator(".selected")).not_to_have_text("Brücke")
    expect(words).to_have_attribute("aria-busy", "false")
    editor.get_by_role("button", name="End after").click()
    expect(words).to_have_attribute("aria-busy", "false")
    editor.get_by_role("button", name="Accept", exact=True).click()
    editor.reload()
    expect(editor.locator(".result").first).to_have_text(re.compile(r"^Die große .*nächsten Jahr$"))


def test_watching_simulating_and_replaying(editor):
    editor.get_by_role("button", name="Watch it work").click()
    editor.get_by_role("button", name="Watch", exact=True).click()
    expect(editor.locator(".run.over")).to_have_count(3, timeout=SLOW)
    for turn in editor.locator(".turn").all():
        expect(turn).to_have_text(editor.get_by_label("What the user wants").input_value())

    imports.store("two", "en", "de", Texts([BRIDGE, "Thank you."], {"ref": ["Die Brücke kommt bald.", "Danke."]}, {}))
    editor.reload()
    editor.get_by_role("button", name="New text").click()
    editor.get_by_label("Or take a corpus").select_option(label="two")
    editor.get_by_role("button", name="Use this text").click()
    expect(editor.get_by_text("Sentence 1 of 2")).to_be_visible()
    open_page(editor, "Simulation")
    for protocol in ("Keeping segments", "with the assist"):
        editor.get_by_role("button", name=protocol).click()
    press(editor, "Simulate")
    jobs_ended(editor)
    expect(editor.get_by_role("columnheader", name="WSR")).to_be_visible()
    open_tab(editor, "Replay")
    expect(editor.locator(".action")).to_have_text("Types Brücke")
    enter(editor, "Entry", 2)
    expect(editor.locator(".turn")).to_contain_text("Dank")


def test_guests_are_limited_and_apart(editor, visitor):
    editor.get_by_text("Share with guests").click()
    enter(editor, "Characters a sentence", 80)
    press(editor, "Make a guest link")
    link = editor.locator("code", has_text="?key=").inner_text().strip()
    first, second = visitor(link, **PHONE), visitor(link)
    traffic = []
    record_frames(second, traffic)
    second.reload()
    new_text(first, "My secret is safe.")
    expect(first.locator(".ghost")).to_contain_text("Geheimnis", timeout=SLOW)
    expect(second.locator(".ghost")).to_contain_text("Brücke")
    assert not any("Geheimnis" in frame or "secret" in frame for frame in map(str, traffic))
    assert first.evaluate("document.documentElement.scrollWidth <= innerWidth")
    new_text(second, "word " * 20)
    expect(second.locator("[role=alert]:not(:empty)")).to_contain_text("allows 80 characters")
    press(editor, "Revoke")
    press(editor, "Revoke the link")
    first.get_by_label("Translation", exact=True).press_sequentially("Qq")
    expect(first.get_by_text("Your access has ended")).to_be_visible()
    first.get_by_role("button", name="Accept", exact=True).click()
    for address in (None, link, guests.invite(guests.Terms([MODEL], "en", "de"), 1)):
        if address:
            first.goto(address)
        assert download(first, "Export as Text").path().read_text() == "Qq\n"
    stranger = visitor(link)
    expect(stranger.get_by_text("This link does not work")).to_be_visible()
    expect(stranger.get_by_role("button", name="My texts")).to_be_hidden()


def test_right_to_left_text_and_a_refused_pair(visitor):
    page = visitor(guests.invite(guests.Terms([MODEL], "en", "ar"), 1))
    typed = page.get_by_label("Translation", exact=True)
    expect(page.locator("[role=alert]:not(:empty)")).to_contain_text("cannot translate English to Arabic", timeout=SLOW)
    expect(typed).to_have_css("direction", "rtl")
    typed.fill("iPhone جسر")
    typed.press("Control+Enter")
    expect(page.locator(".result").first).to_have_text("iPhone جسر")


def test_the_model_loads_when_the_page_opens_on_an_accepted_sentence(editor):
    new_text(editor, "Thank you.")
    expect(editor.locator(".ghost")).to_contain_text("Dank")
    editor.get_by_role("button", name="Accept", exact=True).click()
    editor.reload()
    expect(counter(editor, "Device")).to_contain_text(re.compile("CPU|CUDA"))
    expect(editor.get_by_label("Loading the model")).to_be_hidden()


def test_a_memory_and_a_term_lead_and_outlast_another_page(editor):
    sources = ["Delete this file now", "Thank you."]
    imports.store(
        "memory", "en", "de", Texts(sources, {"ref": ["Entfernen Sie diese Datei sofort", "Besten Dank auch."]}, {})
    )
    editor.reload()
    unfold(editor, "Model and translation memory")
    choose(editor, "Translation memory", "memory")
    new_text(editor, f"Thank you. Delete this image now\n{BRIDGE}", To="Austrian German")
    typed, ghost = editor.get_by_label("Translation", exact=True), editor.locator(".ghost")
    open_page(editor, "Overview")
    open_page(editor, "Playground")
    expect(ghost).to_have_text("Besten Dank auch.")
    expect(editor.locator(".match")).to_contain_text("100% match")
    assert ghost.bounding_box()["y"] < 500
    typed.press("Enter")
    expect(editor.locator(".match del")).to_have_text("file")
    expect(editor.locator(".match ins")).to_have_text("image")
    expect(ghost).to_have_text("Entfernen Sie dieses Bild sofort")
    expect(counter(editor, "Keystrokes")).to_have_text("0")

    editor.locator(".row").last.click()
    editor.locator(".source").dblclick(position={"x": 95, "y": 12})
    editor.get_by_role("button", name="Terms").click()
    expect(editor.get_by_label("Term", exact=True)).to_have_value("bridge")
    editor.keyboard.type("Überführung\n")
    expect(ghost).to_contain_text("neue Überführung")
    typed.press_sequentially("Der neue Steg ")
    expect(editor.locator(".typing")).to_have_attribute("aria-busy", "false")
    expect(ghost).not_to_contain_text("Überführung")
