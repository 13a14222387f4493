"""The static-shape step that CUDA replays, run on the CPU."""

from dataclasses import replace

import pytest
import torch

from tests.engine.tiny import ENGLISH, GERMAN
from translab.engine import Translator
from translab.engine.imt.constraints import Constraint
from translab.engine.models.gpu_check import check_device
from translab.engine.models.graphs import _WORKING_BYTES, GraphedNetwork, buffer_bytes

REQUESTS = [{}, {"prefix": "Ein kleiner "}, {"prefix": " ".join(GERMAN)}, {"segments": ["Hund"], "beams": 3}]


def with_graphs(translator, capture, batch_bytes=0):
    network = GraphedNetwork(translator.model.network, capture, batch_bytes)
    return Translator(replace(translator.model, network=network), "en", "de"), network


def suggestions(translator):
    sentences = [translator.open(source) for source in ENGLISH[:2]]
    return [sentence.suggest(**request) for request in REQUESTS for sentence in sentences]


@pytest.mark.parametrize("family", ["flan", "marian", "nllb", "tower", "qwen3", "gemma3"])
def test_static_shapes_give_the_same_text(load, family):
    translator, network = with_graphs(load(family), lambda run: run)
    assert suggestions(translator) == suggestions(load(family))
    assert network.trusted
    assert len(network.graphs) > 1


def typed_together(translator):
    """Sentences of several lengths share their passes, with prefixes that take other numbers of rows."""
    asked = [
        (source, Constraint(text[:end])) for source, text in zip(ENGLISH, GERMAN, strict=True) for end in (0, 9, 40)
    ]
    return translator.together([translator.open(source).suggesting(fixed, 1, False, ()) for source, fixed in asked])


@pytest.mark.parametrize(
    ("family", "batch_bytes"), [("flan", 10**7), ("nllb", 10**7), ("nllb", 10**6), ("gemma3", 10**7)]
)
def test_batches_and_typists_are_replayed_too(load, family, batch_bytes):
    translator, network = with_graphs(load(family), lambda run: run, batch_bytes)
    assert translator.translate(ENGLISH * 2) == load(family).translate(ENGLISH * 2)
    assert typed_together(translator) == typed_together(load(family))
    assert network.trusted
    assert max(shape.lanes for shape in network.graphs) == (32 if batch_bytes == 10**7 else 8)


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


def test_the_gpu_check_runs_a_batch_job_of_changing_shapes_on_a_cpu(monkeypatch):
    started, start = [], GraphedNetwork.start
    monkeypatch.setattr(GraphedNetwork, "start", lambda self, sources: started.append(sources) or start(self, sources))
    report = check_device("tiny", "cpu", steps=8, job=10)
    assert report.passed
    assert max(report.float32_error, report.batch_error) < 1e-4
    assert len({len(sources[0]) for sources in started if len(sources) == 1}) > 5
    assert len(started[-1]) == 10
    assert len(set(map(len, started[-1]))) > 5


def test_the_gpu_check_fails_a_device_that_computes_a_batch_wrongly(monkeypatch):
    start = GraphedNetwork.start
    monkeypatch.setattr(GraphedNetwork, "start", lambda *arguments: replace(start(*arguments), source_bias=None))
    report = check_device("tiny", "cpu", steps=4, job=1)
    assert report.float32_error < 1e-4
    assert not report.passed


@pytest.mark.parametrize("family", ["flan", "nllb", "tower", "qwen3", "translategemma"])
def test_the_memory_check_counts_the_graphs_buffers(load, family):
    translator, network = with_graphs(load(family), lambda run: run)
    translator.open("Dog").suggest()
    counted = buffer_bytes(translator.model.config, torch.float32, network.device)
    assert counted - _WORKING_BYTES == network._shared.nbytes
