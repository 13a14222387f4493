"""Every family against transformers: on real weights where they can be had, and on tiny models of the real classes."""

from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from tests.engine.oracle import Oracle
from tests.engine.tiny import CHINESE, ENGLISH, FAMILIES, GERMAN, WINDOW
from translab.engine import InputError, Scorer, Translator
from translab.engine.imt.constraints import Constraint
from translab.engine.imt.hypothesis import Writer
from translab.engine.imt.search import Search
from translab.engine.models.generic import GenericNetwork
from translab.engine.models.tree import Forest, Need
from translab.engine.words import MARK

REAL = ["google-t5/t5-small", "google/flan-t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct"]


@pytest.fixture(scope="module", params=[*FAMILIES, *REAL])
def pair(request, folder, load):
    name = request.param
    if name in REAL:
        return Translator.load(name, "en", "de", device="cpu", precision="float32"), Oracle(name)
    translator = load(name)
    assert isinstance(translator.model.network, GenericNetwork) == name.startswith("unknown")
    return translator, Oracle(folder(name), name)


@torch.inference_mode()
def searched_tokens(translator, source, beams, limit):
    forest = Forest(translator.model.network, [translator.prompt(source)], translator.model.suppressed)
    tree, writer = forest.trees[0], Writer(translator.model.vocabulary)
    steps = Search(writer, None, beams, 200, limit).run(writer.begin(tree.start, "", False), Constraint())
    try:
        while True:
            forest.serve({tree: next(steps)})
    except StopIteration as done:
        return [step.node.token for step in done.value.history()][-2::-1]


@pytest.mark.parametrize("stepwise", [False, True])
@torch.inference_mode()
def test_logits(pair, stepwise):
    translator, oracle = pair
    target = oracle.tokens(GERMAN[1])
    assert translator.model.vocabulary.encode(GERMAN[1]) == target
    forest = Forest(translator.model.network, [translator.prompt(ENGLISH[1])])
    tree = forest.trees[0]
    nodes = [tree.start.descend(target[:length]) for length in range(len(target) + 1)]
    rows = []
    for part in [[node] for node in nodes] if stepwise else [nodes]:
        forest.serve({tree: Need(part, logits=True)})
        rows += [node.logits for node in part]
    torch.testing.assert_close(torch.stack(rows), oracle.logits(ENGLISH[1], target), atol=1e-3, rtol=1e-4)


@torch.inference_mode()
def test_sentences_with_their_own_caches_share_a_pass(pair):
    translator, oracle = pair
    forests = [Forest(translator.model.network, [translator.prompt(source)]) for source in ENGLISH[:3]]
    targets = [oracle.tokens(text)[:size] for text, size in zip(GERMAN, (1, 5, 3), strict=False)]
    paths = [forest.trees[0].start.path(target) for forest, target in zip(forests, targets, strict=True)]
    for length in (2, 9):
        Forest.serve_together(
            {one: {one.trees[0]: Need(path[:length], logits=True)} for one, path in zip(forests, paths, strict=True)}
        )
    for source, target, path in zip(ENGLISH, targets, paths, strict=False):
        found = torch.stack([node.logits for node in path])
        torch.testing.assert_close(found, oracle.logits(source, target), atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize("beams", [1, 4])
def test_search(pair, beams):
    translator, oracle = pair
    for source in ENGLISH[:2]:
        assert searched_tokens(translator, source, beams, 20) == oracle.generate(source, 20, beams=beams)


def test_batch_translation_equals_one_by_one(pair):
    translator, _ = pair
    sources = (
        [" ".join(ENGLISH[1].split()[:words]) for words in range(1, 11)]
        if translator.model.name not in REAL[1:]
        else ENGLISH[:2]
    )
    assert translator.translate(sources) == [translator.open(source).suggest() for source in sources]


def test_perplexity_whatever_the_batch(pair):
    translator, oracle = pair
    scorer = Scorer(translator.model, translator.prompt)
    pairs = [
        *zip(ENGLISH, GERMAN, strict=True),
        (ENGLISH[0], "Die neue Brücke"),
        (ENGLISH[0], GERMAN[0]),
        (ENGLISH[0], "Ja"),
    ]
    expected = pytest.approx([oracle.ppl_nmt(*pair) for pair in pairs], rel=1e-4)
    assert [score.perplexity for score in scorer.score(pairs)] == expected
    assert [scorer.score([pair])[0].perplexity for pair in pairs] == expected
    if not oracle.seq2seq:
        scores = Scorer(translator.model, None).score(pairs)
        assert [score.perplexity for score in scores] == pytest.approx(
            [oracle.ppl_llm(text) for _, text in pairs], rel=1e-4
        )


def test_gpt2_perplexity():
    scorer, oracle = Scorer.load("openai-community/gpt2", "en", "de", device="cpu"), Oracle("openai-community/gpt2")
    texts = [*GERMAN, "Ja", "桥 👩‍👩‍👧"]
    scores = scorer.score([("ignored", text) for text in [*texts, "Wort " * 2000, " "]])
    assert scorer.kind == "ppl_llm"
    assert [score.perplexity for score in scores[:5]] == pytest.approx(
        [oracle.ppl_llm(text) for text in texts], rel=1e-4
    )
    assert (scores[0].words, "".join(scores[0].pieces)) == (8, GERMAN[0])
    assert [score.perplexity for score in scores[5:]] == [None, None]
    assert "too long" in scores[5].unscored
    assert "empty" in scores[6].unscored


def test_unknown_tokens_are_counted(t5):
    assert Scorer(t5.model, t5.prompt).score([("Year.", "El año")])[0].unknown_tokens == 1


@pytest.mark.long
def test_bart_on_real_weights():
    name = "facebook/bart-large-cnn"
    translator, oracle = Translator.load(name, "en", "en", device="cpu", precision="float32"), Oracle(name)
    score = Scorer(translator.model, translator.prompt).score([(ENGLISH[1], ENGLISH[0])])[0]
    assert score.perplexity == pytest.approx(oracle.ppl_nmt(ENGLISH[1], ENGLISH[0]), rel=1e-4)
    for beams in (1, 3):
        assert searched_tokens(translator, ENGLISH[1], beams, 8) == oracle.generate(ENGLISH[1], 8, beams=beams)


def test_original_t5_does_not_answer_in_german_when_asked_for_spanish(t5):
    with pytest.raises(InputError, match="knows only English to German, English to French"):
        Translator(t5.model, "en", "es")
    assert Translator(t5.model, "en-GB", "fr").open("Thank you.").suggest().text == "Je vous remercie."


def pieces(translator, tokens):
    names = {token: piece for piece, token in translator.model.vocabulary.ids.items()}
    return [names[token] for token in tokens]


@pytest.mark.parametrize("family", ["m2m", "nllb"])
def test_a_tokenizer_that_names_no_target_language(load, family):
    translator = load(family)
    assert translator.model.vocabulary.tokenizer.tgt_lang is None
    assert translator.open(ENGLISH[0]).suggest("Die neue Brü", ["Jahr"]).text.startswith("Die neue Brü")


def test_madlad_keeps_its_two_tables_apart(folder, load):
    """The reference is built from the file, since transformers itself has loaded it wrongly."""
    stored, oracle = load_file(Path(folder("madlad"), "model.safetensors")), Oracle(folder("madlad"), "madlad")
    assert not {"shared.weight", "encoder.embed_tokens.weight"} & set(stored)
    for side in (oracle.model.encoder, oracle.model.decoder):
        side.embed_tokens.weight = torch.nn.Parameter(stored["decoder.embed_tokens.weight"])
    oracle.model.lm_head.weight = torch.nn.Parameter(stored["lm_head.weight"])
    (score,) = Scorer(load("madlad").model, load("madlad").prompt).score([(ENGLISH[0], GERMAN[0])])
    assert score.perplexity == pytest.approx(oracle.ppl_nmt(ENGLISH[0], GERMAN[0]), rel=1e-4)


def test_madlad_does_not_read_an_unknown_letter_as_the_end(load):
    translator = load("madlad")
    source = pieces(translator, translator.prompt("A 桥 dog").source)
    assert (source.count("<unk>"), source.count("</s>")) == (1, 1)
    scores = Scorer(translator.model, translator.prompt).score([("Dog", "Ein 桥 Hund"), ("Dog", f"Ein {MARK} Hund")])
    assert [score.unknown_tokens for score in scores] == [1, 1]


@pytest.mark.parametrize(
    ("family", "languages", "source", "start"),
    [
        ("mbart", ("fr", "de"), ["fr_XX", "</s>"], ["</s>", "de_DE"]),
        ("mbart_many_to_one", ("fr", "en"), ["fr_XX", "</s>"], ["</s>", "en_XX"]),
        ("mbart25", ("fr", "de"), ["</s>", "fr_XX"], ["de_DE"]),
        ("mbart_en_ro", ("en", "ro"), ["</s>", "en_XX"], ["ro_RO"]),
    ],
)
def test_each_mbart_has_its_tags_where_it_learnt_them(folder, family, languages, source, start):
    translator = Translator.load(folder(family), *languages, "cpu")
    prompt, text = translator.prompt("Hund"), pieces(translator, translator.model.vocabulary.encode("Hund"))
    expected = [*text, *source] if source[0] == "</s>" else [source[0], *text, source[1]]
    assert (pieces(translator, prompt.source), pieces(translator, prompt.start)) == (expected, start)


def test_opus_mt_has_room_for_a_source_in_a_script_that_its_target_lacks(folder):
    translator = Translator.load(folder("marian_chinese"), "zh", "en", "cpu")
    source = CHINESE[1] * 2
    assert len(translator.model.vocabulary.encode(source)) < 10
    sentence = translator.open(source)
    suggestion = sentence.suggest()  # random weights never end, so this is all the room there is
    assert suggestion.cut_off
    assert len(suggestion.text) >= 3 * len(translator.model.vocabulary.encode_source(source)) > 100


def test_opus_mt_never_writes_its_padding(load):
    model = load("marian").model
    assert model.suppressed == [model.vocabulary.ids["<pad>"]]


@pytest.mark.parametrize("family", ["gemma3", "translategemma"])
def test_gemmas_window_hides_what_is_beyond_it(load, family):
    """`test_logits` checks the window only if opening it changes the result."""
    translator = load(family)
    network = translator.model.network
    assert [layer.is_local for layer in network.decoder.layers] == [True] * 5 + [False]
    wider = replace(translator.model, network=replace(network, decoder=replace(network.decoder, window=WINDOW + 1)))
    own, other = (
        Scorer(model, translator.prompt).score([(ENGLISH[0], GERMAN[0])])[0] for model in (translator.model, wider)
    )
    assert own.perplexity != pytest.approx(other.perplexity, rel=1e-3)


def test_multimodal_gemma_translates_and_scores_as_a_chat_model(folder):
    location = folder("gemma3_multimodal")
    translator, oracle = Translator.load(location, "en", "de", "cpu", "float32"), Oracle(location)
    assert not isinstance(translator.model.network, GenericNetwork)
    assert searched_tokens(translator, ENGLISH[0], 1, 20) == oracle.generate(ENGLISH[0], 20)
    (score,) = Scorer.load(location, "en", "de", kind="ppl_nmt", device="cpu").score([(ENGLISH[0], GERMAN[0])])
    assert score.perplexity == pytest.approx(oracle.ppl_nmt(ENGLISH[0], GERMAN[0]), rel=1e-4)
