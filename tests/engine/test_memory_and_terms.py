"""Translation memories and glossaries. The texts are model-written."""

import random

import pytest

from tests.engine.tiny import ENGLISH
from translab.engine import InputError
from translab.engine.imt.matches import closest, differences, similarity

OLD = ("The file could not be opened.", "Datei ließ sich leider nicht öffnen.")
TERMS = [
    ("bridge", "Überführung"),
    ("year", "Saison"),
    ("committee", "Gremium"),
    ("report", "桥"),
    ("May", "Wonne Mond"),
]


def test_only_the_same_text_is_a_full_match():
    assert similarity("Save the  file.", "Save the file.") == 100
    assert similarity("Save the file.", "save the file.") == 99
    assert similarity("a b c d", "a b c e") == 80  # 3 of 4 words, 6 of 7 characters


def test_the_closest_and_latest_match_is_first():
    sources = ["Save the file.", "Rain.", "Save the files.", "Save the file.", "Save the file."]
    found = closest("Save the file.", sources, ["old", "far", "near", "new", " "])
    assert [match.translation for match in found] == ["new", "old", "near", "far"]


def test_differences_hold_both_texts():
    assert differences("Open the old file.", "Open the new file.") in (
        [("same", "Open the "), ("added", "new "), ("removed", "old "), ("same", "file.")],
        [("same", "Open the "), ("removed", "old "), ("added", "new "), ("same", "file.")],
    )
    chance = random.Random(1)
    for _ in range(300):
        old, new = (" ".join(chance.choices(["a", "b", "桥", "😀", "c,"], k=chance.randrange(1, 8))) for _ in "12")
        found = differences(old, new)
        assert "".join(text for kind, text in found if kind != "removed") == new
        assert "".join(text for kind, text in found if kind != "added").replace(" ", "") == old.replace(" ", "")


def test_an_exact_match_is_the_suggestion_until_the_user_leaves_it(t5):
    sentence = t5.open(OLD[0])
    assert [sentence.autocomplete(typed, matches=[OLD]).text for typed in ("", "Datei li")] == [OLD[1]] * 2
    assert sentence.autocomplete("Man kann", matches=[OLD]).text.startswith("Man kann")


def test_a_close_match_leads_and_the_model_repairs_what_differs(t5):
    old = ("The user has no permission to delete this picture.", "Dem Nutzer fehlt das Recht, dieses Bild zu löschen.")
    sentence = t5.open("The user has no permission to delete this document.")
    assert "fehlt" not in sentence.autocomplete().text
    assert sentence.autocomplete("Dem", matches=[old]).text == old[1].replace("Bild", "Dokument")


def test_a_term_replaces_the_models_word_in_the_targets_order(t5):
    sentence = t5.open("Yesterday the committee published the report.")
    for ask in (sentence.suggest, sentence.autocomplete):
        text = ask(terms=[("published", "herausgegeben"), ("report", "Gutachten")]).text
        assert "Bericht" not in text
        assert 0 < text.index("Gutachten") < text.index("herausgegeben")


def test_a_term_that_the_user_typed_past_stays_out(t5):
    sentence, terms = t5.open("The new bridge opens next year."), TERMS[:1]
    for ask in (sentence.suggest, sentence.autocomplete):
        assert ask("Die neue Üb", terms=terms).text.startswith("Die neue Überführung ")
    assert "Überführung" not in sentence.suggest("Die neue Brücke wird ", terms=terms).text


@pytest.mark.parametrize("family", ["flan", "marian", "qwen3"])
def test_terms_leave_the_users_text_whole(load, family):
    chance = random.Random(2)
    for _ in range(6):
        terms, segments = chance.sample(TERMS, 2), chance.sample(["Haus", "ist klein", "桥"], chance.randrange(3))
        prefix = chance.choice(["", "Da", "Das "])
        found = load(family).open(chance.choice(ENGLISH)).suggest(prefix, segments, terms=terms)
        assert found.text.startswith(prefix)
        assert [found.text[start:end] for start, end in found.segments] == segments
        assert prefix or all(term in found.text for _, term in terms)


@pytest.mark.parametrize("given", [{"a": "b"}, ["ab"], [("a", " ")], [("a", "b", "c")], [("a", "b")] * 51])
def test_bad_terms_are_refused(t5, given):
    with pytest.raises(InputError, match="terms"):
        t5.open("a").suggest(terms=given)
