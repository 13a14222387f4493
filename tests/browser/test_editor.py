"""The editor's costs and words are those of the simulated users."""

import random

import pytest
from playwright.sync_api import expect

from tests.browser.scripted import Editor, by_table
from translab.engine.imt.constraints import Constraint
from translab.engine.imt.effort import Effort
from translab.engine.imt.user import USERS
from translab.engine.words import WORD, browser_word, shared_start, split_words

ENTER, ONLY_TYPED, ACCEPT, MERGE = ("key", "Enter"), ("key", "Control+Enter"), ("accept",), ("press", "Merge")

# The wanted text, the model's answer to each prefix, what a person does, and the word strokes, mouse actions and keys.
CASES = {
    "character": [
        ("Das Haus.", {"": "Das Haus."}, [ENTER], (0, 1, 0)),
        ("Ein Haus", {"": "Das Haus", "E": "Ein Haus"}, [("type", "E"), ENTER], (1, 1, 1)),
        (
            "Ein Haus",
            {"": "Ein Heim", "Ein Ha": "Ein Hand", "Ein Hau": "Ein Haus"},
            [("point", 5), ("type", "au"), ENTER],
            (1, 2, 2),
        ),
        (
            "Ein Haus",
            {"": "Eine Hütte", "Ein ": "Ein Bau", "Ein H": "Ein Haus"},
            [("point", 3), ("type", " H"), ENTER],
            (1, 2, 2),
        ),
        ("Ja, gut", {"": "Je", "Ja": "Ja!", "Ja,": "Ja, gut"}, [("point", 1), ("type", "a,"), ENTER], (2, 2, 2)),
        ("Danke", {"": "Danke sehr"}, [("point", 5), ONLY_TYPED], (0, 2, 0)),
        ("Ja", {"": "Je", "Ja": "Ja gut"}, [("point", 1), ("type", "a"), ONLY_TYPED], (1, 3, 1)),
        ("Ja", {"": "Je", "Ja": "Ja"}, [("point", 1), ("type", "a"), ONLY_TYPED], (1, 2, 1)),
        ("😀 น้ำ", {"": "gut", "😀": "😀 น้ำ"}, [("type", "😀"), ENTER], (1, 1, 1)),
    ],
    "segment": [
        (
            "Die große Brücke steht",
            {"": "Die neue Brücke steht"},
            [("keep", "Die"), ("keep", "Brücke", "steht"), ("correct", "neue", "große\n"), ACCEPT],
            (1, 5, 5),
        ),
        ("Die Brücke", {"": "Die alte Brücke"}, [("keep", "Die"), ("keep", "Brücke"), MERGE, ACCEPT], (0, 4, 0)),
        ("Die Brücke", {"": "Die sehr alte Brücke"}, [("keep", "Die"), ("keep", "Brücke"), MERGE, ACCEPT], (0, 5, 0)),
        ("Brücke", {"": "Die alte Brücke"}, [("keep", "Brücke"), ("press", "Start at “Brücke”"), ACCEPT], (0, 4, 0)),
        (
            "Die alte Brücke",
            {"": "Die alte Brücke steht noch"},
            [("keep", "Die", "Brücke"), ("press", "End after “Brücke”"), ACCEPT],
            (0, 4, 0),
        ),
        (
            "Die alte große",
            {"": "Die alte neue"},
            [("keep", "Die", "neue"), ("correct", "neue", "große\n"), ACCEPT],
            (1, 4, 5),
        ),
        (
            "Die alte große",
            {"": "Die alte neue"},
            [("keep", "Die", "neue"), ("correct", "neue", "große"), ACCEPT],
            (1, 4, 5),
        ),
        (
            "Die alte Brücke",
            {"": "Die alte Brücke steht"},
            [("keep", "Die"), ("extend", "Brücke"), ("press", "End after"), ACCEPT],
            (0, 4, 0),
        ),
        (
            "Ein Gebäude steht",
            {"": "Ein Haus steht"},
            [("keep", "Ein"), ("correct", "Haus", "Gebäude"), ("keep", "steht"), ACCEPT],
            (1, 4, 7),
        ),
    ],
}
TEXTS = [
    "Das ist's: 3,5 km – Donau\u00addampfer, cafe\u0301!",
    "新しい橋はデータ ﾃﾞｰﾀ 한국어 문장",
    "น้ำดื่มทำงาน ນ້ຳດື່ມ",
    "မြန်မာစာ ကောင်းပါတယ် သတ္တု",
    "ភាសាខ្មែរ ស្រី བོད་སྐད་",
    "क्षत्रिय می\u200cخواهم \u0600١٢",
    "👩‍👩‍👧 🇩🇪🇫🇷 👍🏽 1️⃣ ❤️‍🔥 🐶‍🐱",
    "a\ufeffb \u200b\u0301 c\x85d -\u00ad e\u00a0f",
]


@pytest.fixture
def page(visitor, server):
    return visitor(f"{server.url}/_stcore/health")


@pytest.mark.parametrize(
    ("protocol", "wanted", "answers", "actions", "costs"),
    [(protocol, *case) for protocol, cases in CASES.items() for case in cases],
)
def test_a_person_and_the_simulated_user_pay_the_same(page, protocol, wanted, answers, actions, costs):
    user, fixed, corrections = USERS[protocol](wanted), Constraint(), []
    while correction := user.correct(fixed.prefix if fixed.finish else answers.get(fixed.prefix, fixed.prefix)):
        corrections.append(correction)
        fixed = correction.constraint
    simulated = Effort.of(wanted, corrections)
    assert simulated[:3] == costs

    editor = Editor(page, by_table(answers))
    editor.mount(mode="segment" if protocol == "segment" else "prefix")
    for action in actions:
        editor.act(*action)
    counts = page.evaluate("counts")
    assert counts.pop("protocol").startswith(protocol)
    assert (page.evaluate("accepted"), Effort(**counts)) == (wanted, simulated)


def test_words_are_the_engines(page):
    found = page.evaluate(
        "([word, texts]) => texts.map((text) => text.match(RegExp(word, 'gv')))", [browser_word(), TEXTS]
    )
    assert found == [split_words(text) for text in TEXTS]


SCRIPTS = {
    "de": ["Die", "Brücke", "Brot", "wird", "wir", "früh", "gebaut", "3", "Öl"],
    "ar": ["الجسر", "الجديد", "سيفتح", "في", "العام", "القادم"],
    "zh": ["新", "桥", "明年", "开放", "。"],
}


def babbling(language):
    """A model whose suggestion is random, but the same for the same prefix."""
    words, space = SCRIPTS[language], "" if language == "zh" else " "

    def suggestion(prefix):
        rng, begun = random.Random(prefix), prefix.rpartition(" ")[2]
        rest = [word[len(begun) :] for word in words if word.startswith(begun)] or [""]
        return prefix + rng.choice(rest) + "".join(space + word for word in rng.choices(words, k=rng.randint(0, 3)))

    return suggestion


def opened_in(page, language, suggestion):
    editor = Editor(page, lambda prefix, **_: [prefix, suggestion(prefix)[len(prefix) :]])
    text = {
        "id": "t",
        "name": "t",
        "source_lang": "en",
        "target_lang": language,
        "sentences": [{"id": "a" * 32, "source": "A."}],
    }
    editor.open({"own:text:t": text})
    expect(editor.input).to_have_css("direction", "rtl" if language == "ar" else "ltr")
    return editor


def stored(page):
    return page.evaluate(f"JSON.parse(localStorage['translab:editor:own:sentence:{'a' * 32}'])")


def compose(page, characters, keys):
    """As an input method writes: each key changes a draft, and one more turns it into characters."""
    session = page.context.new_cdp_session(page)
    for size in range(1, keys + 1):
        session.send("Input.imeSetComposition", {"text": "q" * size, "selectionStart": size, "selectionEnd": size})
    session.send("Input.insertText", {"text": characters})


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.long) for seed in (0, 2))])
@pytest.mark.parametrize("language", SCRIPTS)
def test_random_edits_give_pythons_text_and_counts(page, language, seed):
    rng, suggest, letters = random.Random(seed), babbling(language), "".join(SCRIPTS[language]) + "   ,"
    editor, typed, shown = opened_in(page, language, suggest), "", suggest("")
    keys, mouse, struck = 0, 0, set()
    is_spaced = False  # by a taken word
    for _ in range(30):
        editor.settled()
        expect(page.locator(".ghost")).to_have_text(shown[len(typed) :])
        ahead = next((word for word in WORD.finditer(shown) if word.end() > len(typed)), None)
        action, written = (
            rng.choice(["key", "key", "agree", "delete", "paste", "compose", "tab", "point", "reload"]),
            "",
        )
        editor.input.focus()
        before = typed
        if action in ("key", "agree"):
            page.keyboard.type(
                written := shown[len(typed) :][:1] if action == "agree" and ahead else rng.choice(letters)
            )
            keys += 1
        elif action == "paste":
            page.keyboard.insert_text(written := rng.choice(SCRIPTS[language]))
            keys += 1
        elif action == "compose" and ahead:
            compose(page, written := rng.choice([shown[len(typed) : ahead.end()], *SCRIPTS[language][:2]]), 2)
            keys += 3
        elif action == "delete" and typed:
            page.keyboard.press("Backspace")
            typed, keys = typed[:-1], keys + 1
        elif action == "tab" and ahead:
            page.keyboard.press("Tab")
            typed, keys = shown[: ahead.end() + (shown[ahead.end() :][:1] == " ")], keys + 1
        elif action == "point" and ahead and ahead.end() - 1 > len(typed) and shown[len(typed) :].isalpha():
            editor.act("point", ahead.end() - 1 - len(typed))
            typed, mouse = shown[: ahead.end() - 1], mouse + 1
        elif action == "reload":
            editor.open()
            editor.input.press("End")
            shown = suggest(typed)
        typed = (typed[:-1] if is_spaced and written in (" ", ",", ".") else typed) + written
        if action == "reload" or typed != before or written:
            is_spaced = action in ("tab", "point") and typed.endswith(" ")
        if written and not shown.startswith(typed):
            struck.add(next((word.start() for word in WORD.finditer(typed) if word.end() == len(typed)), len(typed)))
        if not shown.startswith(typed) or (action == "compose" and written):
            shown = suggest(typed)
        expect(editor.input).to_have_value(typed)
    editor.act("accept")
    final = shown.strip()
    assert stored(page)["accepted"] == final
    assert Effort(**stored(page)["counts"]) == (len(struck), mouse + 1, keys, len(split_words(final)), len(final))


@pytest.mark.parametrize("seed", range(4))
def test_the_simulated_users_own_keys_cost_the_same_in_the_editor(page, seed):
    rng, suggest = random.Random(seed), babbling("de")
    wanted = " ".join(rng.choices(SCRIPTS["de"], k=5))
    editor, user, typed, corrections = opened_in(page, "de", suggest), USERS["character"](wanted), "", []
    while (correction := user.correct(shown := suggest(typed))) and correction.typed:
        if (right := shared_start(shown, wanted)) > len(typed):
            editor.act("point", right - len(typed)) if right < len(shown) else editor.act("point at the end")
        editor.act("type", correction.typed)
        typed = correction.constraint.prefix
        corrections.append(correction)
    if correction and len(typed) < len(wanted):
        editor.act("point", len(wanted) - len(typed))
    editor.act(*(ONLY_TYPED if correction else ENTER))
    assert stored(page)["accepted"] == wanted
    assert Effort(**stored(page)["counts"]) == Effort.of(wanted, [*corrections, *filter(None, [correction])])
