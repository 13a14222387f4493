"""The static-shape step that CUDA replays, run on the CPU."""

from dataclasses import replace

import pytest

from engine import Translator
from engine.models.gpu_check import check_device
from engine.models.graphs import GraphedNetwork

from .tiny import ENGLISH, GERMAN

REQUESTS = [{}, {"prefix": "Ein kleiner "}, {"prefix": " ".join(GERMAN)}, {"segments": ["Hund"], "beams": 3}]


def with_graphs(translator, capture):
    network = GraphedNetwork(translator.model.network, capture)
    return Translator(replace(translator.model, network=network), "en", "de"), network


def suggestions(translator):
    sentences = [translator.open(source) for source in ENGLISH[:2]]
    return [sentence.suggest(**request) for request in REQUESTS for sentence in sentences]


@pytest.mark.parametrize("family", ["flan", "marian", "nllb", "tower"])
def test_static_shapes_give_the_same_text(load, family):
    translator, network = with_graphs(load(family), lambda run: run)
    assert suggestions(translator) == suggestions(load(family))
    assert network.trusted
    assert len(network.graphs) > 1


def frozen(run):
    output = run()
    return lambda: output


def failing(run):
    raise RuntimeError("operation not permitted when stream is capturing")


@pytest.mark.parametrize("capture", [frozen, failing])
def test_a_bad_graph_is_never_trusted(load, capture):
    translator, network = with_graphs(load("nllb"), capture)
    with pytest.warns(RuntimeWarning, match="continues without graphs"):
        assert translator.open(ENGLISH[0]).suggest() == load("nllb").open(ENGLISH[0]).suggest()
    assert not network.trusted


def test_the_gpu_check_runs_on_a_cpu():
    report = check_device("tiny", "cpu", steps=8)
    assert report.passed
    assert report.float32_error < 1e-4
