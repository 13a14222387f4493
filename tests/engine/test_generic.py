"""The path for architectures without a lean form. The family tests compare it with transformers."""

from dataclasses import replace

import pytest
import torch

from tests.engine.oracle import Oracle
from tests.engine.test_graphs import suggestions
from tests.engine.tiny import ENGLISH
from translab.engine import Translator
from translab.engine.models.generic import GenericNetwork

GENERIC = ["unknown_causal", "unknown_seq2seq", "unknown_windowed"]


@pytest.fixture
def counted(load, monkeypatch):
    """A translator, and the number of tokens in each of its passes."""

    def count(family):
        translator, fed = load(family), []
        translator.open("Dog").suggest()  # the first request also finds out what the model can do
        forward = translator.model.network._forward
        monkeypatch.setattr(
            translator.model.network,
            "_forward",
            lambda tokens, *rest: fed.append(len(tokens)) or forward(tokens, *rest),
        )
        return translator, fed

    return count


@pytest.mark.parametrize("family", GENERIC)
def test_each_token_is_fed_once(counted, family):
    translator, fed = counted(family)
    sentence = translator.open(ENGLISH[0])
    sentence.suggest()
    assert fed[0] == len(sentence.prompt.start)
    assert len(fed) > 10
    assert set(fed[1:]) == {1}


@pytest.mark.parametrize("family", GENERIC)
def test_a_correction_does_not_start_afresh(counted, family):
    translator, fed = counted(family)
    sentence, typed = translator.open(ENGLISH[0]), "Die neue Brücke wird nächstes "
    sentence.suggest(typed)
    fed.clear()
    sentence.suggest(typed + "Jahr ")
    assert 0 < max(fed) <= len(translator.model.vocabulary.encode(" Jahr"))


@pytest.mark.parametrize("family", ["marian", "qwen3", pytest.param("gemma3", marks=pytest.mark.long)])
def test_it_gives_the_lean_networks_text(folder, load, family):
    network = GenericNetwork(Oracle(folder(family)).model, torch.device("cpu"))
    generic = Translator(replace(load(family).model, network=network), "en", "de")
    assert suggestions(generic) == suggestions(load(family))
    assert network._keeps_cache


def test_a_cache_that_changes_the_result_is_not_used(folder, load):
    model = Oracle(folder("unknown_causal")).model
    model.register_forward_pre_hook(lambda _, args, named: (args, named | {"cache": None}), with_kwargs=True)
    forgetful = Translator(
        replace(load("unknown_causal").model, network=GenericNetwork(model, torch.device("cpu"))), "en", "de"
    )
    assert forgetful.open("Dog").suggest() == load("unknown_causal").open("Dog").suggest()
