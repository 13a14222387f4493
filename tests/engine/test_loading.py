import json
import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
import transformers

from tests.engine.tiny import ENGLISH, to_older_format
from translab.engine import InputError, ModelError, Scorer, Translator
from translab.engine.models import devices, int8, linear


def test_a_model_that_cannot_be_had(tmp_path):
    with pytest.raises(ModelError, match=r"Could not load .*Check the hub name or folder"):
        Translator.load(str(tmp_path / "missing"), "en", "de")


def test_damaged_weights(folder, tmp_path):
    copy = Path(shutil.copytree(folder("flan"), tmp_path / "copy"))
    (copy / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(ModelError, match="Could not load"):
        Translator.load(copy, "en", "de")


def test_missing_weights_are_not_made_up(folder, tmp_path):
    copy = Path(shutil.copytree(folder("flan"), tmp_path / "copy"))
    (copy / "config.json").write_text(json.dumps(json.loads((copy / "config.json").read_text()) | {"num_layers": 3}))
    with pytest.raises(ModelError, match="lacks weights"):
        Translator.load(copy, "en", "de")


def test_weights_in_the_older_format(folder, load, tmp_path):
    copy = Path(shutil.copytree(folder("m2m"), tmp_path / "copy"))
    to_older_format(copy)
    assert (
        Translator.load(copy, "en", "de", "cpu", "float32").open("Dog").suggest() == load("m2m").open("Dog").suggest()
    )


def test_too_little_memory(folder, monkeypatch):
    monkeypatch.setattr(devices.psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(ModelError, match="not enough memory"):
        Translator.load(folder("flan"), "en", "de", device="cpu")
    with pytest.raises(ModelError, match="not enough memory"), devices.memory_errors("model"):
        torch.empty(2**50)


@pytest.mark.parametrize("settings", [{"device": "tpu"}, {"precision": "float16"}])
def test_unknown_settings(folder, settings):
    with pytest.raises(InputError, match="Unknown"):
        Translator.load(folder("flan"), "en", "de", **settings)


def test_a_missing_card_is_not_swapped_for_the_cpu(folder):
    with pytest.raises(ModelError, match="no such CUDA card"):
        Translator.load(folder("flan"), "en", "de", device="cuda:99")


def test_a_translation_model_gives_no_ppl_llm(folder):
    with pytest.raises(InputError, match="needs a source"):
        Scorer.load(folder("flan"), "en", "de", kind="ppl_llm")


@pytest.mark.parametrize("precision", ["compact", "int8", "bfloat16"])
@pytest.mark.parametrize("family", ["flan", "marian", "nllb", "tower", "qwen3", "gemma3"])
def test_lower_precisions_stay_close(folder, load, family, precision):
    def perplexity(translator):
        return Scorer(translator.model, translator.prompt).score([("A dog.", "Ein kleiner Hund.")])[0].perplexity

    translator = Translator.load(folder(family), "en", "de", "cpu", precision)
    assert perplexity(translator) == pytest.approx(
        perplexity(load(family)), rel=0.01 if precision == "compact" else 0.1
    )
    assert translator.open("A dog.").suggest("Ein Hu").text.startswith("Ein Hu")


def test_int8_bears_outliers_and_gives_a_row_the_same_in_any_batch():
    random = torch.Generator().manual_seed(0)
    weight, rows = torch.randn(96, 256, generator=random), torch.randn(9, 256, generator=random)
    rows[:, 3] *= 100
    rows[1], rows[2] = 0, 1e4 * weight[0]  # nothing, and the largest products
    layer, exact = int8.linear(weight.bfloat16(), torch.ones(96)), rows @ weight.T + 1
    assert ((layer(rows) - exact).norm(dim=1) < 0.025 * exact.norm(dim=1)).all()
    torch.testing.assert_close(layer(rows)[4:5], layer(rows[4:5]))


def test_int8_reads_a_model_as_it_is_stored_and_refuses_an_unknown_one(folder, tmp_path):
    stored = Path(shutil.copytree(folder("gemma3"), tmp_path / "half"))
    transformers.AutoModelForCausalLM.from_pretrained(stored, dtype=torch.bfloat16).save_pretrained(stored)
    exact, rounded = (
        Translator.load(stored, "en", "de", "cpu", name).score([("A dog.", "Ein Hund.")])[0].perplexity
        for name in ("float32", "int8")
    )
    assert rounded == pytest.approx(exact, rel=0.1)
    with pytest.raises(InputError, match="int8 does not cover"):
        Translator.load(folder("unknown_causal"), "en", "de", "cpu", "int8")


@pytest.mark.parametrize("family", ["marian", "qwen3"])
def test_workers_side_by_side_give_what_one_gives(load, family, monkeypatch):
    for module in ("imt.translator", "models.scoring"):
        monkeypatch.setattr(f"translab.engine.{module}._WORTH_A_WORKER", 4)
    sources, threads = [f"{number} {text}" for number in range(4) for text in ENGLISH], torch.get_num_threads()
    results = []
    try:
        for count in (1, 2):
            torch.set_num_threads(count)
            scores = load(family).score([(source, source[::-1]) for source in sources])
            results.append((load(family).translate(sources), [score.perplexity for score in scores]))
            assert torch.get_num_threads() == count
    finally:
        torch.set_num_threads(threads)
    assert results[1] == (results[0][0], pytest.approx(results[0][1], rel=1e-4))


def test_float32_weights_are_halved_only_without_loss():
    weight = torch.randn(64, 64, generator=torch.Generator().manual_seed(0))
    assert linear.fits_half(weight.bfloat16().float(), rounding_allowed=False)
    assert not linear.fits_half(weight, rounding_allowed=False)
    assert linear.fits_half(weight, rounding_allowed=True)
    assert not linear.fits_half(weight * 1e5, rounding_allowed=True)


def test_plain_kernels_give_the_same_text(folder, load, monkeypatch):
    monkeypatch.setattr(linear, "_is_usable", lambda *_: False)
    plain = Translator.load(folder("nllb"), "en", "de", "cpu", "float32")
    assert plain.open("Dog").suggest() == load("nllb").open("Dog").suggest()


def test_compact_picks_its_kernel_without_a_clock(monkeypatch):
    weight = torch.randn(64, 64, generator=torch.Generator().manual_seed(0))
    linear._is_usable.cache_clear()
    with monkeypatch.context() as patch:
        for clock in ("time", "monotonic", "perf_counter", "process_time"):
            patch.setattr(time, clock, None)
            patch.setattr(time, f"{clock}_ns", None)
        layer = linear.make_linear(weight, rounding_allowed=True)
    assert torch.equal(layer(torch.eye(64)).T, weight.half().float())


@pytest.mark.parametrize("lacking", [{linear._half_storage}, {linear._half_storage, linear._onednn}])
def test_compact_rounds_alike_whichever_kernels_a_machine_has(monkeypatch, lacking):
    weight, usable = torch.randn(64, 64, generator=torch.Generator().manual_seed(0)), linear._is_usable
    monkeypatch.setattr(linear, "_is_usable", lambda kernel, dtype: kernel not in lacking and usable(kernel, dtype))
    assert torch.equal(linear.make_linear(weight, rounding_allowed=True)(torch.eye(64)).T, weight.half().float())
    assert torch.equal(linear.make_linear(weight)(torch.eye(64)).T, weight)


def test_the_revision_names_the_weights(folder, t5, tmp_path):
    assert len(t5.model.revision) == 40
    copy = Path(shutil.copytree(folder("flan"), tmp_path / "copy"))
    before = Translator.load(copy, "en", "de").model.revision
    assert Translator.load(copy, "en", "de").model.revision == before
    shutil.copyfile(Path(folder("flan"), "model.safetensors"), copy / "model.safetensors")
    assert Translator.load(copy, "en", "de").model.revision != before
