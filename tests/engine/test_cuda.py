"""A real card against the CPU, for every family."""

import pytest
import torch

from tests.engine.test_graphs import suggestions, typed_together
from tests.engine.tiny import ENGLISH, FAMILIES, GERMAN
from translab.engine import Scorer, Translator

pytestmark = [
    pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA card"),
    pytest.mark.filterwarnings("error:A CUDA graph"),
]


@pytest.mark.parametrize("family", FAMILIES)
def test_float32_gives_the_same_results(load, folder, family):
    on_card = Translator.load(folder(family), "en", "de", device="cuda", precision="float32")
    assert suggestions(on_card) == suggestions(load(family))
    assert on_card.translate(ENGLISH * 4) == load(family).translate(ENGLISH * 4)
    assert typed_together(on_card) == typed_together(load(family))
    for_card, for_cpu = (one.open(ENGLISH[0]).alternatives("Die n") for one in (on_card, load(family)))
    assert [option.word for option in for_card] == [option.word for option in for_cpu]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_default_precision_scores_closely_and_keeps_constraints(folder, family):
    pairs = list(zip(ENGLISH, GERMAN, strict=True))
    on_card, on_cpu = (
        [score.perplexity for score in Scorer.load(folder(family), "en", "de", device=device).score(pairs)]
        for device in ("cuda", "cpu")
    )
    assert on_card == pytest.approx(on_cpu, rel=0.1)
    found = Translator.load(folder(family), "en", "de").open(ENGLISH[0]).suggest("Die Brü", ["Jahr"], confidence=True)
    assert found.text.startswith("Die Brü")
    assert "Jahr" in found.text
