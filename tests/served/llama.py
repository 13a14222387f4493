"""A real llama-server on loopback, with SmolLM2."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests
from filelock import FileLock
from platformdirs import user_cache_path

from tests.programs import missing

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT = 1024


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def write_gguf(path, model):
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    config, tokenizer, settings = (
        json.loads(Path(hf_hub_download(model, f"{name}.json")).read_text())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])

    names, small = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]), "Q8_0"
    for name, tensor in load_file(hf_hub_download(model, "model.safetensors")).items():
        rows, kind = tensor.float().numpy(), gguf.GGMLQuantizationType[small if tensor.dim() == 2 else "F32"]
        if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbouring rows, transformers halves
            rows = rows.reshape(count, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
        writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(rows, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def cached_gguf(model):
    path = user_cache_path("translab-tests", ensure_exists=True) / f"{model.split('/')[-1].lower()}-q8_0.gguf"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            write_gguf(path.with_suffix(".part"), model)
            path.with_suffix(".part").rename(path)
    return path


@pytest.fixture(scope="session")
def llama_server(tmp_path_factory):
    if shutil.which("llama-server") is None:
        missing("llama-server is not on the PATH")
    with running(MODEL, tmp_path_factory.mktemp("llama") / "log.txt", threads=1, parallel=2) as server:
        yield server


@contextmanager
def running(model, log, threads, parallel):
    port = free_port()
    options = {"model": cached_gguf(model), "alias": "smollm2", "host": "127.0.0.1", "port": port, "threads": threads}
    options |= {"parallel": parallel, "ctx-size": parallel * CONTEXT}
    command = ["llama-server", *(str(part) for name, value in options.items() for part in (f"--{name}", value))]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            for _ in range(1200):
                assert process.poll() is None, log.read_text()
                with suppress(requests.ConnectionError):
                    if requests.get(f"http://127.0.0.1:{port}/health", timeout=30).ok:
                        break
                time.sleep(0.1)
            yield SimpleNamespace(url=f"http://127.0.0.1:{port}/v1", model="smollm2")
        finally:
            process.kill()
