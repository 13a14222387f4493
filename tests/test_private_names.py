"""What Translab uses of its libraries beyond their documented interfaces.

Run this file before raising an upper bound in pyproject.toml. A failure names the library and what relies on it.
"""

import ast
import inspect
import io
import json
import platform
import re
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.source import ROOT, declared, imported_names, modules

# The libraries' names that begin with an underscore. Each group belongs to one module.
UNDERSCORED = [
    {"_cell_styles", "_get_source", "_number_formats", "_reader", "_shared_strings"},  # openpyxl
    {"_get_langpair_allowed_refs", "_get_langpair_path", "_rawdir"},  # sacrebleu's test sets
    {
        "_is_mkldnn_bf16_supported",
        "_linear_pointwise",
        "_make_per_channel_quantized_tensor",
        "_reorder_linear_weight",
    },  # torch
]
DOCUMENTED = {"_asdict", "_exit", "_field_defaults", "_fields", "_make", "_replace"}  # by Python itself
# Streamlit's inner modules have ordinary names.
INSIDE_STREAMLIT = [{"proto"}, {"runtime"}, {"web"}]
BOUNDED = ("openpyxl", "python-docx", "sacrebleu", "streamlit", "tokenizers", "torch", "transformers")


@contextmanager
def relied_on(library, user):
    try:
        yield
    except Exception as error:
        pytest.fail(
            f"{library} {version(library)} has changed something private that {user} relies on: {error!r}. "
            "Mend that code, or lower the library's upper bound in pyproject.toml."
        )


def foreign_underscored(tree):
    """Those that the module neither defines nor reaches through `self`."""
    imported = (name for name in imported_names(tree) if not name.startswith("translab."))
    own, used = set(), {part for name in imported for part in name.split(".")}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            own.add(node.name)
        elif isinstance(node, ast.Attribute):
            (own if ast.unparse(node.value) in ("self", "cls") else used).add(node.attr)
    return {name for name in used - own - DOCUMENTED if re.match(r"_[^_]", name)}


def inside_streamlit(tree):
    return set(re.findall(r"\bstreamlit\.(?!typing\b|errors\b)(\w+)", " ".join(imported_names(tree))))


@pytest.mark.parametrize(("find", "listed"), [(foreign_underscored, UNDERSCORED), (inside_streamlit, INSIDE_STREAMLIT)])
def test_each_private_name_is_listed_and_stays_in_one_module(find, listed):
    found = {path: names for path, tree in modules().items() if (names := find(tree))}
    assert sorted(map(sorted, found.values())) == sorted(map(sorted, listed)), (
        f"Use a public name, or else list the private one here and give it a test. In use: {found}"
    )


@pytest.mark.parametrize("library", BOUNDED)
def test_the_library_has_an_upper_bound(library):
    assert "<" in {clause.operator for clause in declared()[library].specifier}


def test_openpyxl_s_parser():
    with relied_on("openpyxl", "the Excel reader"):
        import openpyxl

        from translab.corpus.files import File
        from translab.corpus.tables import xlsx

        book, saved = openpyxl.Workbook(), io.BytesIO()
        book.active.append(["text", 1.5, "=B1*2"])
        book.active["B1"].number_format = "0.000"
        book.active.merge_cells("A1:A2")
        book.save(saved)
        (grid,) = xlsx.grids(File("book.xlsx", saved.getvalue()), exact=False)
        assert list(grid.rows()) == [(1, ["text", "1.500", "=B1*2"]), (2, ["text"])]
        assert list(grid.faults) == [2]


def test_python_docx_s_elements():
    with relied_on("python-docx", "the Word reader"):
        import docx

        document = docx.Document()
        table = document.add_table(2, 2)
        table.cell(0, 0).merge(table.cell(1, 1)).text = "a\tb"
        row = document.element.xpath(".//w:tr")[1]
        (cell,) = row.xpath("w:tc")
        assert (row.grid_before, cell.grid_span, cell.vMerge) == (0, 2, "continue")
        assert [run.text for run in document.element.xpath(".//w:r")] == ["a\tb"]


def test_sacrebleu_s_raw_files():
    with relied_on("sacrebleu", "fetching a public test set"):
        from sacrebleu.dataset import DATASETS

        xml, sgml = DATASETS["wmt22"], DATASETS["wmt19"]
        assert (type(xml).__name__, type(sgml).__name__) == ("WMTXMLDataset", "FakeSGMLDataset")
        assert Path(xml._get_langpair_path("en-de")).is_relative_to(xml._rawdir)
        assert xml._get_langpair_allowed_refs("en-de") == ["ref:A"]
        assert [Path(sgml._rawdir, path).suffix for path in sgml.langpairs["en-de"]] == [".sgm", ".sgm"]


def test_streamlit_s_command():
    with relied_on("streamlit", "`translab serve`"):
        from streamlit.web import cli

        options = {name for parameter in cli.main.commands["run"].params for name in parameter.opts}
        assert {"--server.address", "--server.port"} <= options


def test_streamlit_s_messages():
    with relied_on("streamlit", "the filter on a participant's connection"):
        from translab.pages.routes import stream

        request = stream.BackMsg()
        assert set(stream._NEEDED) <= {field.name for field in request.DESCRIPTOR.oneofs_by_name["type"].fields}
        assert set(stream._NEEDED_OPERATIONS) <= set(request.backend_operation_request.DESCRIPTOR.fields_by_name)
        greeting = stream.ForwardMsg()
        greeting.new_session.main_script_path = greeting.new_session.initialize.environment_info.server_os = "secret"
        assert b"secret" not in stream._without_the_machine(greeting.SerializeToString())


def test_streamlit_s_addresses():
    """A route that moved would be left unguarded, with no error."""
    with relied_on("streamlit", "the guard on the researcher's routes"):
        from streamlit.web.server.starlette import starlette_routes, starlette_websocket

        from translab.pages.routes import guard

        own = starlette_routes.BASE_ROUTE_MEDIA, starlette_routes.ROUTE_METRICS, starlette_routes.BASE_ROUTE_UPLOAD_FILE
        assert {f"/{route}" for route in own} <= set(guard._RESEARCHER_ONLY)
        assert [route.path for route in starlette_websocket.create_websocket_routes(None, "")] == ["/_stcore/stream"]


def test_streamlit_s_sweep_of_downloads():
    with relied_on("streamlit", "the download button"):
        from streamlit import runtime
        from streamlit.runtime.scriptrunner import script_runner

        from translab.pages.widgets import downloads

        assert callable(downloads.MediaFileManager.remove_orphaned_files)
        assert isinstance(runtime.Runtime.media_file_mgr, property)
        assert "get_instance().media_file_mgr.remove_orphaned_files()" in inspect.getsource(script_runner)


def test_streamlit_s_marks_on_its_elements():
    with relied_on("streamlit", "a CSS selector of the pages"):
        import streamlit

        ours = (path for path in (ROOT / "pages").rglob("*") if path.suffix in (".css", ".js", ".py"))
        marks = {mark for path in ours for mark in re.findall(rb'data-testid="(st[A-Za-z]+)', path.read_bytes())}
        assert marks
        for script in Path(streamlit.__file__).with_name("static").rglob("*.js"):
            text = script.read_bytes()
            marks = {mark for mark in marks if not (mark in text and re.search(mark + rb"\b", text))}
        assert not marks


def test_torch_s_kernels():
    """Without one the engine still computes, on a slower kernel, so no other test would tell."""
    import torch

    from translab.engine.models import linear

    if platform.machine() not in ("x86_64", "AMD64") or torch.backends.cpu.get_cpu_capability() == "DEFAULT":
        pytest.skip("the prepacked kernels are used only on x86 with AVX2")
    with relied_on("torch", "the engine's linear layer"):
        weight, rows = torch.arange(64.0 * 64).view(64, 64) % 7, torch.arange(8.0 * 64).view(8, 64) % 5
        for kernel in (linear._onednn, linear._onednn_unpacked, linear._half_storage):
            assert torch.equal(kernel(weight, torch.ones(64))(rows), rows @ weight.T + 1), kernel.__name__
        integers = linear._onednn_integers(weight.to(torch.int8), torch.ones(64))
        assert torch.equal(integers((rows + 128).to(torch.uint8)), rows @ weight.T)
        rounding = linear.make_rounding_linear(weight.to(torch.int8), torch.ones(64), 127)
        assert torch.equal(rounding(rows - 2.2), (rows - 2) @ weight.T)
        assert isinstance(torch.ops.mkldnn._is_mkldnn_bf16_supported(), bool)


@pytest.mark.parametrize("family", ["flan", "marian", "m2m", "mbart", "tower", "qwen3", "gemma3"])
def test_transformers_layers(family, tmp_path):
    with relied_on("transformers", "the lean step"):
        from tests.engine import tiny
        from translab.engine import load_model
        from translab.engine.models.network import LeanNetwork

        assert isinstance(load_model(tiny.save(family, tmp_path), "cpu", "float32").network, LeanNetwork)


@pytest.mark.parametrize(
    ("family", "names"),
    [("marian", ["separate_vocabs", "spm_target"]), ("m2m", ["lang_token_to_id"]), ("flan", ["backend_tokenizer"])],
)
def test_transformers_tokenizers(family, names, tmp_path):
    """The engine tells tokenizers apart by these, so it would take a missing one for another kind of tokenizer."""
    with relied_on("transformers", "the engine's vocabulary"):
        import transformers

        from tests.engine import tiny

        tokenizer = transformers.AutoTokenizer.from_pretrained(tiny.save(family, tmp_path))
        assert [name for name in names if not hasattr(tokenizer, name)] == []
        assert family != "marian" or "self.target_encoder" in inspect.getsource(type(tokenizer))


def test_the_trainer_s_device(tmp_path, monkeypatch):
    with relied_on("transformers", "fine-tuning"):
        import torch
        import transformers

        from translab.engine.models.training import _Arguments

        arguments = _Arguments(str(tmp_path), per_device_train_batch_size=4, use_cpu=True, report_to="none")
        assert arguments.distributed_state.device == arguments.device == torch.device("cpu")
        monkeypatch.setattr(transformers.TrainingArguments, "n_gpu", 8)
        assert (arguments.n_gpu, arguments.train_batch_size) == (1, 4)
        assert not re.search(r"\._n_gpu\b(?! = )", inspect.getsource(transformers.Trainer))


def test_the_state_of_tokenizers():
    with relied_on("tokenizers", "the engine's vocabulary"):
        from tokenizers import Tokenizer, decoders, models

        assert b"ByteLevel" in decoders.Sequence([decoders.ByteLevel()]).__getstate__()
        assert b"ByteLevel" not in decoders.Metaspace().__getstate__()
        state = json.loads(Tokenizer(models.Unigram([("a", -1.0), ("<unk>", 0.0)], 1, False)).to_str())["model"]
        assert (state["type"], state["vocab"], state["unk_id"]) == ("Unigram", [["a", -1.0], ["<unk>", 0.0]], 1)


def test_ctranslate2_s_converters():
    with relied_on("ctranslate2", "the benchmark of one step"):
        from ctranslate2.converters.transformers import _MODEL_LOADERS

        assert callable(_MODEL_LOADERS["MarianConfig"].get_model_spec)
