"""No ordinary action loses a translator's work."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import new_text
from tests.browser.scripted import Editor, by_table
from translab.corpus.files import File
from translab.corpus.formats import read_sheet
from translab.db.connection import change, rows
from translab.workflows import corpora
from translab.workflows.corpora import imports

MODEL = by_table({"": "Das Haus steht.", "Das": "Das Haus steht."})


@pytest.fixture
def editor(visitor, server):
    change("DELETE FROM editor_efforts")
    return Editor(visitor(f"{server.url}/_stcore/health"), MODEL).open()


def reported(editor, count):
    for _ in range(200):
        if len(rows("SELECT * FROM editor_efforts")) == count:
            return True
        editor.page.wait_for_timeout(25)
    return False


@pytest.mark.parametrize("then", ["Accept", "Type", "My texts", "reload"])
def test_a_word_that_is_being_typed_is_kept(editor, then):
    editor.press("Keep segments")
    editor.act("correct", "Haus", "Gebäude")
    editor.open() if then == "reload" else editor.press(then)
    assert "Gebäude" in editor.open().exported().decode()
    expect(editor.page.locator(".slot")).not_to_contain_text("Haus")


def test_a_correction_stays_at_its_place_and_a_draft_has_no_gap(editor):
    editor.press("Keep segments")
    editor.act("correct", "Haus", "Gebäude")
    editor.page.keyboard.press("Enter")
    editor.settled()
    assert (editor.asked[-1]["prefix"], editor.asked[-1]["segments"]) == ("Das Gebäude", [])
    expect(editor.page.locator(".words .word").first).to_contain_class("suggested")
    assert editor.exported() == "[[unfinished: Das Gebäude]]\n".encode()


@pytest.mark.parametrize(("keys", "wanted"), [(" alte", "Das alte"), (", was", "Das, was"), ("  a", "Das  a")])
def test_the_space_after_a_taken_word_is_typed_over(editor, keys, wanted):
    editor.act("key", "Tab")
    editor.act("type", keys)
    expect(editor.input).to_have_value(wanted)


def test_keeping_words_moves_none(editor):
    editor.press("Keep segments")
    editor.settled()
    before = [word.bounding_box() for word in editor.page.locator(".words .word").all()]
    editor.act("keep", "Das")
    editor.act("keep", "steht")
    assert [word.bounding_box() for word in editor.page.locator(".words .word").all()] == before
    expect(editor.page.locator(".joint")).to_have_text(["Merge “Das” and “steht”", "End after “steht”"])


def test_an_accepted_sentence_stays_until_another_is_accepted(editor):
    page = editor.page
    expect(page.locator(".effort")).to_be_hidden()
    editor.translate("Danke.")
    expect(page.get_by_text("Finished: every sentence is accepted.")).to_be_visible()
    expect(page.locator(".effort summary")).to_contain_text("So far 1 key and 1 click.")
    editor.input.press("x")
    expect(page.get_by_text("Changed. Accept to keep the change.")).to_be_visible()
    assert editor.exported() == b"Danke.\n"
    expect(page.get_by_text("without your later changes: 1 sentence")).to_be_visible()
    editor.input.press("Backspace")
    expect(page.get_by_text("✓ Accepted")).to_be_visible()

    assert reported(editor, 1)
    editor.press("Start over")
    assert (editor.rows(), reported(editor, 0)) == ([["An example.", ""]], True)
    editor.open().press("Undo")
    assert (editor.rows(), reported(editor, 1)) == ([["An example.", "Danke."]], True)
    editor.press("Redo")
    assert editor.rows() == [["An example.", ""]]


def test_texts_are_apart_and_can_be_deleted_and_restored(editor):
    page = editor.page
    new_text(page, "Thank you. Goodbye.", Name="first")
    editor.translate("Danke.")
    new_text(page, "Thank you.", Name="first")
    expect(page.locator(".title")).to_contain_text("first (2)")
    assert editor.rows() == [["Thank you.", ""]]
    expect(page.locator(".match")).to_contain_text("100% match")
    expect(page.locator(".ghost")).to_have_text("Danke.")
    editor.translate("Vielen Dank.")
    editor.press("Clear")
    editor.press("My texts")
    row = page.get_by_role("group", name="first", exact=True)
    expect(row).to_contain_text("English to German. 1 of 2 sentences accepted.")
    row.get_by_role("button", name="Delete").click()
    assert reported(editor, 0)
    page.get_by_text("Deleted texts (1)").click()
    editor.press("Restore")
    assert reported(editor, 1)
    row.get_by_role("button", name="Name and languages").click()
    page.locator(".field", has=page.get_by_text("To", exact=True)).locator("select").select_option(
        label="Austrian German"
    )
    editor.press("Save")
    assert editor.open().rows() == [["Thank you.", "Danke."], ["Goodbye.", ""]]
    expect(editor.input).to_have_attribute("lang", "de-AT")


@pytest.mark.parametrize("how", ["click", "Enter"])
def test_accepting_twice_does_not_accept_the_next_sentence(editor, how):
    new_text(editor.page, "One. Two. Three.")
    editor.settled()
    if how == "click":
        editor.page.get_by_role("button", name="Accept", exact=True).dblclick(delay=60)
    else:
        for _ in range(2):
            editor.input.press("Enter", delay=60)
    assert [text for _, text in editor.rows()] == ["Das Haus steht.", "", ""]


@pytest.mark.parametrize("is_asleep", [False, True], ids=["awake", "asleep"])
def test_an_older_tab_does_not_take_back_what_another_accepted(editor, is_asleep):
    new_text(editor.page, "One. Two.")
    older = Editor(editor.page.context.new_page(), MODEL)
    older.page.goto(editor.page.url)
    if is_asleep:
        older.page.add_init_script("addEventListener('storage', (event) => event.stopImmediatePropagation())")
    older.open().settled()
    editor.translate("Eins.")
    editor.translate("Zwei.")
    if not is_asleep:
        expect(older.page.locator(".result")).to_have_text(["Eins.", "Zwei."])
    older.input.press("x")
    assert older.open().rows() == editor.open().rows() == [["One.", "Eins."], ["Two.", "Zwei."]]
    editor.page.locator(".row").first.click()
    editor.translate("Erstens.")
    expect(older.page.locator(".result").first).to_have_text("Eins." if is_asleep else "Erstens.")
    older.press("Undo")
    expect(older.page.get_by_text("has been changed in another tab")).to_be_visible()
    assert older.open().rows()[0] == ["One.", "Erstens."]


def test_sentences_are_the_engines_and_can_be_joined_and_split(editor):
    page = editor.page
    new_text(page, "Wir spielen am 3. Oktober in der 2. Halle. Kommt alle; es wird schön.", From="German", To="English")
    assert [source for source, _ in editor.rows()] == [
        "Wir spielen am 3. Oktober in der 2. Halle.",
        "Kommt alle; es wird schön.",
    ]
    editor.translate("We play.")
    editor.translate("Come.")
    page.locator(".row").first.click()
    editor.press("Join with the next")
    assert editor.rows() == [
        ["Wir spielen am 3. Oktober in der 2. Halle. Kommt alle; es wird schön.", "We play. Come."]
    ]
    editor.press("Split or edit the source")
    page.get_by_label("The source").fill("Wir spielen.\nKommt alle;\nes wird schön.")
    editor.press("Change the source")
    assert editor.rows() == [["Wir spielen.", "We play. Come."], ["Kommt alle;", ""], ["es wird schön.", ""]]
    assert reported(editor, 0)
    for _ in range(2):
        editor.press("Undo")
    assert ([text for _, text in editor.rows()], reported(editor, 2)) == (["We play.", "Come."], True)


def test_exports_need_no_server_and_import_again(editor):
    page, odd = editor.page, 'a <b> & "c" \x0b😀'
    new_text(page, "One. Two.\n\nThree.\nFour.", Name="mine")
    for text in ("Eins.", odd):
        editor.translate(text)
    editor.input.fill("Dre")
    page.once("dialog", lambda dialog: dialog.accept("saved"))
    editor.press("Save as a corpus")
    expect(page.get_by_text("It is empty for 2 unfinished sentences.")).to_be_visible()
    assert [entry.translations for entry in corpora.entries(corpora.get("saved"))][:3] == [
        {"post-edited": "Eins."},
        {"post-edited": odd},
        {},
    ]

    editor.is_online = False
    assert editor.open().exported().decode() == f"Eins. {odd}\n\n[[unfinished: Dre]]\n[[untranslated: Four.]]\n"
    expect(page.get_by_text("Unfinished, and marked with [[ ]]: 2 sentences.")).to_be_visible()
    for label, name in (("TMX", "a.tmx"), ("XLIFF", "a.xlf")):
        texts = read_sheet(File(name, editor.exported(label)), imports.reading_of("en", "de")).texts()
        pairs = [pair for pair in zip(texts.sources, *texts.humans.values(), strict=True) if pair[1]]
        assert pairs == [("One.", "Eins."), ("Two.", odd)]
    editor.press("New text")
    page.get_by_label("Your text").fill("Typed while offline.")
    editor.press("Use this text")
    editor.open().press("New text")
    expect(page.get_by_label("Your text")).to_have_value("Typed while offline.")


@pytest.mark.parametrize(
    ("model", "keys", "wanted"),
    [({"Das hat": "Das hat ein"}, "ein", "Das hat ein"), ({}, "ein", "Das hat ein"), ({}, ".", "Das hat.")],
)
def test_an_alternative_is_a_whole_word(editor, model, keys, wanted):
    editor.model, editor.options = by_table({"": "Das Haus", **model}), ["hat"]
    editor.open().act("type", "Das")
    editor.press("hat")
    editor.act("type", keys)
    expect(editor.input).to_have_value(wanted)


def test_terms_are_marked_sent_and_refused(editor):
    page = editor.page
    new_text(page, "The Old Town has two bridges and a plane, says the US envoy to us.")
    editor.press("Terms")
    table = "Glossary\n\nEnglish;German\nbridge;Brücke\nold town;Altstadt\ntown;Stadt\nplan;Plan\nUS;USA\nriver;\n"
    page.get_by_label("Glossary file").set_input_files(
        {"name": "g.csv", "mimeType": "text/csv", "buffer": table.encode()}
    )
    expect(page.locator(".news")).to_contain_text("Loaded 5 terms.")
    page.get_by_label("Term", exact=True).fill("envoy")
    page.get_by_label("Its translation").fill("Haus")
    editor.press("Add the term")
    expect(editor.input).to_be_focused()
    expect(editor.open().page.locator(".source mark")).to_have_text(["Old Town", "bridges", "US", "envoy"])
    editor.settled()
    assert editor.asked[-1]["terms"] == [
        ["Old Town", "Altstadt"],
        ["bridges", "Brücke"],
        ["US", "USA"],
        ["envoy", "Haus"],
    ]
    editor.act("key", "Tab")
    editor.act("key", "Escape")
    editor.press("US → USA")
    editor.settled()
    assert [source for source, _ in editor.asked[-1]["terms"]] == ["Old Town", "bridges"]
    expect(page.locator(".term[aria-pressed=false]")).to_have_count(2)


def test_the_next_sentence_is_ready_unless_a_new_match_should_lead(editor):
    new_text(editor.page, "Rain fell. The house is old. The house is new.")
    editor.settled()
    editor.page.wait_for_function("document.body.dataset.ahead == 'The house is old.'")
    editor.asked.clear()
    editor.translate("Es regnete.")
    expect(editor.page.locator(".ghost")).to_have_text("Das Haus steht.")
    editor.page.wait_for_function("document.body.dataset.ahead == 'The house is new.'")
    assert [one["prefix"] for one in editor.asked if "house" in one["source"]] == []
    editor.translate("Das Haus ist alt.")
    expect(editor.page.locator(".match")).to_contain_text("Das Haus ist alt.")
    editor.settled()
    assert editor.asked[-1]["matches"][0] == ["The house is old.", "Das Haus ist alt."]
