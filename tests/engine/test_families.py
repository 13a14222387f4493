"""Every family against transformers: on real weights where they can be had, and on tiny models of the real classes."""

import pytest
import torch

from engine import InputError, Scorer, Translator
from engine.imt.constraints import Constraint
from engine.imt.hypothesis import Writer
from engine.imt.search import Search
from engine.models.families import prompter
from engine.models.generic import GenericNetwork
from engine.models.tree import Forest, Need

from .oracle import Oracle
from .tiny import ENGLISH, FAMILIES, GERMAN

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


def test_bart_on_real_weights():
    name = "facebook/bart-large-cnn"
    translator, oracle = Translator.load(name, "en", "en", device="cpu", precision="float32"), Oracle(name)
    score = Scorer(translator.model, translator.prompt).score([(ENGLISH[1], ENGLISH[0])])[0]
    assert score.perplexity == pytest.approx(oracle.ppl_nmt(ENGLISH[1], ENGLISH[0]), rel=1e-4)
    for beams in (1, 3):
        assert searched_tokens(translator, ENGLISH[1], beams, 8) == oracle.generate(ENGLISH[1], 8, beams=beams)


@pytest.mark.parametrize(
    ("family", "language", "tag"),
    [
        ("nllb", "gl", "glg_Latn"), ("nllb", "sw", "swh_Latn"), ("nllb", "pt-BR", "por_Latn"),
        ("nllb", "ar", "arb_Arab"), ("nllb", "zh", "zho_Hans"), ("nllb", "zh-TW", "zho_Hant"),
        ("nllb", "ko", "kor_Hang"), ("nllb", "ja", "jpn_Jpan"), ("nllb", "no", "nob_Latn"),
        ("nllb", "fa", "pes_Arab"), ("nllb", "DE", "deu_Latn"), ("nllb", "arz", "arz_Arab"),
        ("m2m", "gl", "__gl__"), ("m2m", "pt-BR", "__pt__"), ("m2m", "zh-CN", "__zh__"),
        ("m2m", "nb", "__no__"), ("mbart", "gl", "gl_ES"), ("mbart", "sw", "sw_KE"),
        ("mbart", "pt-BR", "pt_XX"), ("mbart", "ar", "ar_AR"), ("madlad", "zh-TW", "<2zh_Hant>"),
        ("madlad", "pt-BR", "<2pt>"), ("marian_multi", "sw", ">>swh<<"),
    ],
)  # fmt: skip
def test_language_tags(load, family, language, tag):
    model = load(family).model
    prompt = prompter(model, "en", language)("Dog")
    assert model.vocabulary.ids[tag] in (*prompt.source[:2], prompt.start[-1])


@pytest.mark.parametrize(
    ("family", "source", "target", "reason"),
    [
        ("marian", "en", "fr", "writes only German"),
        ("marian", "de", "de", "reads only English"),
        ("marian_multi", "en", "es", "no tag for Spanish"),
        ("mbart", "en", "ca", "no tag for Catalan"),
        ("mbart", "en", "zh-Hant", "no tag for Traditional Chinese"),
        ("nllb", "la", "de", "no tag for Latin"),
        ("flan", "en", "ar", "lacks the script of Arabic"),
        ("nllb", "en", "German!", "not a language tag"),
    ],
)
def test_pairs_that_a_model_lacks_are_refused(load, family, source, target, reason):
    with pytest.raises(InputError, match=reason):
        Translator(load(family).model, source, target)


def test_original_t5_does_not_answer_in_german_when_asked_for_spanish(t5):
    with pytest.raises(InputError, match="knows only English to German, English to French"):
        Translator(t5.model, "en", "es")
    assert Translator(t5.model, "en-GB", "fr").open("Thank you.").suggest().text == "Je vous remercie."
