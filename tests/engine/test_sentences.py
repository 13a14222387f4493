"""Paragraphs, a sentence at a time. The texts are model-written."""

import random
from itertools import zip_longest

import pytest

from translab.engine import InputError
from translab.engine.sentences import split


@pytest.mark.parametrize(
    ("language", "gap", "sentences"),
    [
        ("en", " ", ["Dr. Smith met Mrs. Jones.", "They talked, e.g. about the U.S. economy.", "It cost $3.50."]),
        ("de-AT", " ", ["Am 3. Mai kam z. B. Dr. Weiß.", "Er ging."]),
        (
            "de",
            " ",
            ["Am 3. Oktober in der 2. Halle.", "Er wurde 2.", "Das war im 19. Jahrhundert.", "Um 1890.", "Ja."],
        ),
        ("cs", " ", ["Hrajeme 3. října ve 2. hale.", "Přijďte."]),
        ("zh-Hant", "", ["𠮷田來了。", "我們在家😀看書！", "你呢？"]),
        ("hi", " ", ["यह घर है।", "वह बड़ा है।"]),
        ("en", " ", ["😀😀 Hello there.", "𠮷 is a sign.", "I like 🍎!", "Do you?"]),
        ("en", "\r\n", ["1. Open it.", "2. Close it.", "A title"]),
        ("en", " ", ["It was late.", "(It rained.", "Dr. Lee did not come.)", "We walked."]),
        ("en", " ", ["😀 She said: “I was tired.", "I went home.”", "Tom nodded."]),
        ("qqq", " ", ["One is here.", "Two are there."]),
        ("en", "", ["  Only one, with its spaces. "]),
        ("en", "", [""]),
    ],
)
def test_where_a_paragraph_is_split(language, gap, sentences):
    assert split(gap.join(sentences), language) == (sentences, [gap] * (len(sentences) - 1))


def test_splitting_loses_no_character():
    pieces = [*'.!?。।"“”()…\n\r\t\u00a0\u2028😀𠮷İß雨', "e\u0301", ". ", ". ", " ", " ", "Dr.", "3", "The", "cat"]
    chance, splits = random.Random(1), 0
    for _ in range(3000):
        text = "".join(chance.choices(pieces, k=chance.randrange(30)))
        sentences, gaps = split(text, chance.choice(["en", "de", "zh", "ja", "hi", "ar"]))
        assert "".join(one + gap for one, gap in zip_longest(sentences, gaps, fillvalue="")).strip() == text.strip()
        assert len(gaps) == len(sentences) - 1
        assert not "".join(gaps).strip()
        assert not gaps or all(sentence.strip() for sentence in sentences)
        splits += bool(gaps)
    assert splits > 1000


def test_the_translations_script_decides_on_spaces():
    assert split("下雨了。我们回家。", "zh").joined(["It rains.", "We go home."]) == "It rains. We go home."
    english = split("He agreed. It rains.\nWe go home.", "en")
    assert english.joined(["他说“好。”", "下雨了。", "我们回家。"]) == "他说“好。”下雨了。\n我们回家。"


def test_a_paragraph_loses_no_sentence(t5):
    sentences = ["The museum closes at six.", "Thank you.", "My brother has a dog.", "Is it cold?", "We sell tickets."]
    alone = [one.text for one in t5.translate(sentences)]
    (whole,) = t5.translate([" ".join(sentences)])
    assert whole.text == " ".join(alone)
    assert all(word in whole.text for word in ("Museum", "Dank", "Hund", "kalt", "verkaufen"))
    assert not whole.cut_off


def test_a_long_quotation_loses_no_sentence(t5):
    source = (
        '"We did not expect the river to rise so quickly. Nobody in the village had seen anything like it. Thank you. '
        'The school will stay closed until the bridge has been repaired," the mayor said.'
    )
    text = t5.translate([source])[0].text
    assert all(word in text for word in ("Fluss", "Dorf", "Dank", "Schule", "Bürgermeister"))


def test_line_breaks_stay(t5):
    lines = ["Good morning", "The house is big.", "The garden is small."]
    first, second, third = (one.text for one in t5.translate(lines))
    assert t5.translate(["{}\n\n{}\r\n{}".format(*lines)])[0].text == f"{first}\n\n{second}\r\n{third}"


def test_without_splitting_the_result_is_the_editors(t5):
    text = "The house is big. Thank you. The garden is small."
    assert t5.translate([text], split=False)[0].text == t5.open(text).suggest().text


def test_an_overlong_entry_gives_a_reason_and_spares_the_others(t5):
    endless, good = "house " * (t5.model.max_tokens + 1), ["The house is big.", "It is cold. We stay here."]
    first, reason, last = t5.translate_each([(good[0], ()), (endless, ()), (good[1], ())])
    assert [first, last] == t5.translate(good)
    assert str(t5.model.max_tokens) in reason.replace(",", "")
    with pytest.raises(InputError) as refusal:
        t5.translate([endless])
    assert str(refusal.value) == reason
