import math
import threading

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.tiny import ENGLISH
from translab.engine import InputError, Superseded, Translator
from translab.engine.imt.search import best_allowed
from translab.engine.words import WORD, split_words

SOURCE = "The new bridge opens next year."
LONGER = "The committee said on Monday that it would not publish the report before the elections in May."
BITS = [
    "Die",
    "neue",
    "Brü",
    "Jahr",
    "año",
    "Änderung",
    "جسر",
    "桥",
    "👩‍👩‍👧",
    "…",
    ",",
    ".",
    "(",
    "</s>",
    "<unk>",
    "ﬁ",
    "e\u0301",
    "\u200b",
    "25",
]
SPACES = ["", " ", " ", " ", "  ", "\u00a0", "\n", "\t"]
texts = st.lists(st.tuples(st.sampled_from(BITS), st.sampled_from(SPACES)).map("".join), max_size=3).map("".join)
requests = st.fixed_dictionaries(
    {
        "prefix": texts | st.text(max_size=5),
        "segments": st.lists(texts.filter(str.strip), max_size=3),
        "complete": st.booleans(),
        "finish": st.booleans(),
        "beams": st.sampled_from([1, 1, 3]),
        "gap_rule": st.sampled_from(["first-token", "best-mean"]),
    }
)


def check_constraints(suggestion, request):
    text, prefix = suggestion.text, request["prefix"]
    assert text.startswith(prefix)
    assert [text[start:end] for start, end in suggestion.segments] == request["segments"]
    edges = [len(prefix), *(edge for span in suggestion.segments for edge in span)]
    assert edges == sorted(edges)
    whole = edges if request["complete"] else edges[1:]
    words = [word for word in WORD.finditer(text) if word[0][0].isalnum()]
    assert not any(word.start() < edge < word.end() for word in words for edge in whole)
    assert text.count("<unk>") == "".join([prefix, *request["segments"]]).count("<unk>")
    if request["finish"]:
        assert len(text) == edges[-1]


@pytest.mark.parametrize("family", ["flan", "marian", "nllb", "tower", "qwen", "gemma3"])
@settings(max_examples=12)
@given(history=st.lists(requests, min_size=1, max_size=3))
def test_constraints_hold_and_history_does_not_matter(load, family, history):
    sentence = load(family).open("A dog.")
    for request in history:
        suggestion = sentence.suggest(**request)
        check_constraints(suggestion, request)
    assert suggestion == load(family).open("A dog.").suggest(**request)


@pytest.mark.long
@settings(max_examples=15)
@given(history=st.lists(requests, min_size=1, max_size=3))
def test_the_same_on_real_weights(t5, history):
    sentence = t5.open(SOURCE)
    for request in history:
        suggestion = sentence.suggest(**request)
        check_constraints(suggestion, request)
    assert suggestion == t5.open(SOURCE).suggest(**request)


@pytest.mark.parametrize("beams", [1, pytest.param(4, marks=pytest.mark.long)])
def test_corrections_equal_transformers(t5, t5_oracle, beams):
    spaced = [token for piece, token in t5_oracle.tokenizer.get_vocab().items() if piece[0] == "▁" or piece == "</s>"]
    sentence = t5.open(LONGER)
    for prefix in ["", "Am ", "Am Montag erklärte ", "Am Montag erklärte das Komitee, man ", "Vor ", "Am Montag "]:
        tokens = t5_oracle.tokens(prefix)
        rest = t5_oracle.generate(LONGER, 100, tokens, beams, lambda so_far: spaced if prefix and not so_far else None)  # noqa: B023
        assert sentence.suggest(prefix, beams=beams).text == t5_oracle.decode(tokens + rest)


@pytest.mark.parametrize(
    ("before", "typed", "word"),
    [
        ("Die neue", " Brü", "Brücke"),
        ("", " Im", "Im"),
        ("Die neue Brücke", " wi", "wird"),
        ("Die neue Brücke", " beg", "beginnt"),
    ],
)
def test_an_unfinished_word_takes_its_likeliest_spelling(t5, t5_oracle, before, typed, word):
    pieces = {token: piece.replace("▁", " ") for piece, token in t5_oracle.tokenizer.get_vocab().items()}

    def spellings(tokens, left, score):
        table = t5_oracle.logits(SOURCE, tokens)[-1].log_softmax(0).tolist()
        for token, piece in pieces.items():
            if piece.startswith(left):
                yield score + table[token], [*tokens, token]
            elif left.startswith(piece):
                yield from spellings([*tokens, token], left[len(piece) :], score + table[token])

    _, tokens = max(spellings(t5_oracle.tokens(before), typed, 0))
    text = t5.open(SOURCE).suggest((before + typed).strip()).text
    assert text == t5_oracle.decode(tokens + t5_oracle.generate(SOURCE, 60, tokens))
    assert text.startswith(f"{before} {word} ".lstrip())


def test_segments_equal_the_papers_callback(t5, t5_oracle):
    segment = t5_oracle.tokens("den Bericht keinesfalls")

    def allowed(so_far):
        done = len(so_far) - so_far.index(segment[0]) if segment[0] in so_far else len(segment)
        return segment[done : done + 1]

    expected = t5_oracle.decode(t5_oracle.generate(LONGER, 100, allowed=allowed))
    assert "den Bericht keinesfalls " in expected
    assert t5.open(LONGER).suggest(segments=["den Bericht keinesfalls"]).text == expected


def test_typing_the_suggestion_keeps_it(t5):
    sentence = t5.open(SOURCE)
    text = sentence.suggest().text
    assert {sentence.suggest(text[:end]).text for end in range(len(text) + 1)} == {text}


def test_a_complete_word_is_not_continued(t5):
    sentence = t5.open("It took many years.")
    assert sentence.suggest("Es dauerte viele Jahr").text == "Es dauerte viele Jahre."
    assert split_words(sentence.suggest("Es dauerte viele Jahr", complete=True).text)[3] == "Jahr"


@pytest.mark.parametrize("beams", [1, 4, 12])
def test_a_segment_the_model_would_not_write_lands_mid_sentence(t5, beams):
    text = t5.open(SOURCE).suggest("Die neue ", ["Straße"], beams=beams).text
    assert text.startswith("Die neue Straße ")
    assert text.endswith("Jahr.")


def test_best_mean_rule_is_equation_5(t5, t5_oracle):
    free, first = t5_oracle.generate(SOURCE, 60), t5_oracle.tokens("Monat")[0]
    table = t5_oracle.logits(SOURCE, free[:-1]).log_softmax(1)
    means = [(sum(table[i, free[i]] for i in range(gap)) + table[gap, first]) / (gap + 1) for gap in range(len(free))]
    expected = t5_oracle.decode([*free[: means.index(max(means))], first])
    assert t5.open(SOURCE).suggest(segments=["Monat"], gap_rule="best-mean", finish=True).text == expected


def test_the_constraint_survives_minus_infinity():
    table = torch.tensor([0.0, -math.inf, -math.inf])
    assert [token for token, _ in best_allowed(table, torch.tensor([False, False, True]), 3)] == [2]


def test_a_looping_model_ends_and_says_so(load):
    suggestions = load("m2m").translate(ENGLISH)
    assert any(suggestion.cut_off for suggestion in suggestions)


def test_alternatives_carry_the_models_probabilities(t5, t5_oracle):
    alternatives = t5.open(SOURCE).alternatives("Die neue Brücke ", 5)
    assert len({alternative.word for alternative in alternatives}) == 5
    assert [a.probability for a in alternatives] == sorted((a.probability for a in alternatives), reverse=True)
    given_tokens = len(t5_oracle.tokens("Die neue Brücke"))
    for word, probability, prefix in alternatives:
        assert prefix == f"Die neue Brücke {word}"
        tokens = t5_oracle.tokens(prefix)
        table = t5_oracle.logits(SOURCE, tokens).softmax(1).numpy()
        ends_here = table[-1][t5.model.vocabulary.word_starts.numpy()].sum()
        assert probability == pytest.approx(
            math.prod(table[i, tokens[i]] for i in range(given_tokens, len(tokens))) * ends_here, rel=2e-2
        )
    assert all(a.word.startswith("Br") for a in t5.open(SOURCE).alternatives("Die neue Br"))


@pytest.mark.parametrize("prefix", ["", "Die neue ", "Die neue Br", "Die neue Brücke öffnet im nächsten Jahr "])
@pytest.mark.parametrize("beams", [1, 3])
def test_rejected_words_never_come_next(t5, prefix, beams):
    sentence, rejected = t5.open(SOURCE), []
    for _ in range(4):
        words = split_words(sentence.suggest(prefix, reject=rejected, beams=beams).text)
        word = words[prefix.count(" ")]
        assert word not in rejected
        rejected.append(word)


def test_confidence_is_the_product_of_token_probabilities(t5, t5_oracle):
    suggestion = t5.open(SOURCE).suggest("Die neue ", ["Jahr"], confidence=True)
    assert [word.word for word in suggestion.words] == split_words(suggestion.text)
    assert [word.word for word in suggestion.words if word.probability is None] == ["Die", "neue", "Jahr"]
    tokens, first = t5_oracle.tokens("Die neue Brücke öffnet"), len(t5_oracle.tokens("Die neue Brücke"))
    table = t5_oracle.logits(SOURCE, tokens).softmax(1).numpy()
    assert suggestion.words[3].probability == pytest.approx(
        math.prod(table[i, tokens[i]] for i in range(first, len(tokens))), rel=1e-3
    )


def test_a_newer_request_cancels_an_older_one(t5, monkeypatch):
    sentence, feed = t5.open(LONGER), t5.model.network.feed
    results = []
    newer = threading.Thread(target=lambda: results.append(sentence.suggest("Am ")))

    def feed_and_interrupt(*arguments):
        if newer.ident is None:
            ticket = sentence._newest
            newer.start()
            while sentence._newest == ticket:
                newer.join(0.001)
        return feed(*arguments)

    monkeypatch.setattr(t5.model.network, "feed", feed_and_interrupt)
    with pytest.raises(Superseded):
        sentence.suggest()
    newer.join()
    assert results == [t5.open(LONGER).suggest("Am ")]


def test_drafts_save_passes(t5, monkeypatch):
    sentence, feed, passes = t5.open(LONGER), t5.model.network.feed, []
    first = sentence.suggest().text
    monkeypatch.setattr(t5.model.network, "feed", lambda *arguments: passes.append(1) or feed(*arguments))
    sentence.suggest(first[:20])
    assert not passes
    text = sentence.suggest("Das Komitee ").text
    assert len(passes) < len(t5.model.vocabulary.encode(text)) / 2


def test_open_sentences_are_a_bounded_cache(load):
    translator = Translator(load("marian").model, "en", "de")
    sentences = [translator.open(f"Dog {number}") for number in range(40)]
    first = [sentence.suggest() for sentence in sentences][0]  # noqa: RUF015
    assert len(translator._states) == 16
    assert sentences[0].suggest() == first


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"prefix": "Wort " * 600}, "too long: 601 tokens"),
        ({"prefix": "x" * 10**6}, "too long: 1,000,000 characters"),
        ({"segments": ["Wort"] * 600}, "too long"),
        ({"segments": "Jahr"}, "list of texts"),
        ({"segments": [" "]}, "not blank"),
        ({"prefix": "\ud800"}, "half of a character"),
        ({"prefix": None}, "must be text"),
        ({"beams": 0}, "beam width"),
        ({"gap_rule": "any"}, "Unknown gap rule"),
    ],
)
def test_bad_requests_name_the_cause(t5, arguments, message):
    with pytest.raises(InputError, match=message):
        t5.open(SOURCE).suggest(**arguments)


@pytest.mark.parametrize(("source", "message"), [("word " * 600, "source is too long"), (" ", "source is empty")])
def test_bad_sources_name_the_cause(t5, source, message):
    with pytest.raises(InputError, match=message):
        t5.open(source)
