"""Work that released versions have left in a browser opens whole."""

import pytest
from playwright.sync_api import expect

from tests.browser.scripted import Editor
from translab.db.connection import rows


@pytest.fixture
def editor(visitor, server):
    return Editor(visitor(f"{server.url}/_stcore/health"))


def names(editor):
    editor.press("My texts")
    return sorted(editor.page.locator(".shelf .link").all_inner_texts())


def as_in_0_1(mode="type", source="The bridge is old.", **fixed):
    finished = [
        {"source": "Thank you.", "translation": "Danke."},
        {"source": "It rains. We stay\nat home.", "translation": "Bei Regen bleiben wir daheim."},
        {"source": "Thank you.", "translation": "Vielen Dank."},
        {"source": "", "translation": "Ohne Quelle."},
    ]
    fixed = {"prefix": "", "segments": [], "complete": False, "finish": False} | fixed
    return {"work": {"source": source, "mode": mode, "fixed": fixed, "finished": finished}}


ACCEPTED_IN_0_1 = [
    ["Thank you.", "Danke."],
    ["It rains. We stay at home.", "Bei Regen bleiben wir daheim."],
    ["Thank you.", "Vielen Dank."],
    ["…", "Ohne Quelle."],
]


def test_work_from_0_1_opens_whole_and_once(editor):
    assert editor.open(as_in_0_1(prefix="Die Brü"), guest_key="guest").rows() == [["An example.", ""]]
    for _ in range(2):
        assert editor.open().rows() == [*ACCEPTED_IN_0_1, ["The bridge is old.", "Die Brü"]]
        expect(editor.input).to_have_value("Die Brü")
    assert names(editor) == ["Earlier text"]


def test_segments_from_0_1_keep_their_gaps(editor):
    editor.open(as_in_0_1("words", prefix="Die", segments=["ist sehr", "alt."], complete=True, finish=True)).settled()
    (asked,) = editor.asked
    assert (asked["prefix"], asked["segments"], asked["finish"]) == ("Die", ["ist sehr", "alt."], True)


def test_work_from_0_1_joins_a_text_that_is_there(editor):
    editor.open(as_in_0_1(source="") | {":en:de:text": "Thank you. Goodbye."})
    assert editor.rows() == [["Thank you.", ""], ["Goodbye.", ""], *ACCEPTED_IN_0_1]


def work(key, text, accepted=True, **more):
    counts = {"keystrokes": 2, "mouse_actions": 1, "word_strokes": 1, "words": 2, "characters": len(text)}
    blank = {"rejected": None, "words": None, "finish": False, "struck": [], "accepted": None, "unreported": None}
    done = {"accepted": text, "mouse": 1, "counts": counts} if accepted else {"mouse": 0}
    return blank | {"key": key * 32, "typed": text, "keys": 2} | done | more


UNSENT = {"model": "m", "source_lang": "en", "target_lang": "de", "counts": {"protocol": "segment"}}
AS_IN_0_2 = {
    ":en:de:text": "Thank you. Thank you.\n\nOn 3. May.",
    ":en:de:place": 1,
    ":en:de:place:ted:1": 0,
    ":en:de:memory": [["a" * 32, "Danke."], ["c" * 32, "Aus dem Korpus."]],
    ":en:de:sentence:1:Thank you.": work("a", "Danke."),
    ":en:de:sentence:2:Thank you.": work("b", "Vie", accepted=False),
    ":en:de:sentence:1:From a corpus: one.": work("c", "Aus dem Korpus.", unreported=UNSENT),
    ":en:fr:sentence:1:An example.": work("d", "Un exemple."),
    "Old-Link_1:en:de:text": "Mine.",
    "Old-Link_1:en:de:sentence:1:Mine.": work("e", "Meins."),
    "preference:shade": False,
}


def test_work_from_0_2_opens_whole(editor):
    page = editor.open(AS_IN_0_2).page
    assert names(editor) == ["Earlier text", "Other earlier sentences", "Other earlier sentences"]
    editor.press("Earlier text")
    assert editor.rows() == [["Thank you.", "Danke."], ["Thank you.", "Vie"], ["On 3.", ""], ["May.", ""]]
    expect(editor.input).to_have_value("Vie")
    expect(page.locator('[data-counter="Keystrokes"] b')).to_have_text("4")
    expect(page.get_by_label("Shade doubtful words")).not_to_be_checked()
    editor.settled()
    assert editor.asked[-1]["memory"] == ["Danke.", "Aus dem Korpus."]
    assert editor.exported().decode().startswith("Danke. [[unfinished: Vie]]\n\n[[untranslated: On 3.]] [[")
    assert [one["sentence_key"] for one in rows("SELECT * FROM editor_efforts WHERE model = 'm'")] == ["c" * 32]
    editor.press("My texts")
    page.get_by_role("group").filter(has_text="English to French").locator(".link").click()
    assert editor.rows() == [["An example.", "Un exemple."]]
    assert editor.open(guest_key="a new link").rows() == [["Mine.", "Meins."]]


@pytest.mark.parametrize("refused", [":sentence:", "own:text:", "own:sentence:"])
@pytest.mark.parametrize(
    "stored",
    [
        as_in_0_1(source=""),
        {key: value for key, value in AS_IN_0_2.items() if key.startswith(":en:de:") and "corpus" not in key},
    ],
    ids=["0.1", "0.2"],
)
def test_work_outlasts_a_full_storage(editor, stored, refused):
    page, address = editor.page, editor.page.url
    page.on("dialog", lambda dialog: dialog.accept())
    for key, value in stored.items():
        page.evaluate(
            "([key, value]) => localStorage.setItem(key, JSON.stringify(value))", [f"translab:editor:{key}", value]
        )
    page.add_init_script(
        f"""const setItem = Storage.prototype.setItem;
        Storage.prototype.setItem = function (key, value) {{
            if (location.search && key.includes({refused!r})) throw new DOMException("", "QuotaExceededError");
            setItem.call(this, key, value);
        }}"""
    )
    page.goto(f"{address}?full")
    assert editor.open().rows()[0] == ["Thank you.", "Danke."]
    first = editor.rows()
    editor.input.press_sequentially("xy")
    expect(page.get_by_text("This browser cannot store your work")).to_be_visible()
    page.goto(address)
    assert [row[0] for row in editor.open().rows()] == [row[0] for row in first]
    assert editor.rows()[0] == ["Thank you.", "Danke."]
    assert names(editor) == ["Earlier text"]
