"""From a hub name or a folder to a network on a device."""

import ctypes
import gc
import hashlib
import json
import platform
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

from ..errors import InputError, ModelError, OutOfMemory, TooLong
from .chat import closing_token
from .devices import PRECISIONS, choose_device, choose_precision, free_bytes, memory_errors
from .downloads import explained, fetch, on_disk
from .generic import GenericNetwork
from .graphs import GraphedNetwork, buffer_bytes
from .network import Network
from .parts import parts_for
from .shapes import lean_network
from .vocabulary import Vocabulary

MAX_TOKENS = 4096
MAX_CHARACTERS = 100_000


@dataclass
class Model:
    name: str
    revision: str
    precision: str
    config: Any
    generation: Any
    vocabulary: Vocabulary
    network: Network
    max_tokens: int

    @property
    def start_token(self) -> int:
        names = (
            ("decoder_start_token_id", "bos_token_id")
            if self.config.is_encoder_decoder
            else ("bos_token_id", "eos_token_id")
        )
        holders = (
            (self.generation, self.config)
            if self.config.is_encoder_decoder
            else (self.vocabulary.tokenizer, self.config)
        )
        for name in names:
            for holder in holders:
                if isinstance(token := getattr(holder, name, None), int):
                    return token
        raise ModelError(f"{self.name} names no start token.")

    @property
    def suppressed(self) -> list[int]:
        """Tokens that the model's own settings forbid, such as Marian's padding."""
        banned = [word[0] for word in self.generation.bad_words_ids or () if len(word) == 1]
        return sorted({*banned, *(self.generation.suppress_tokens or ())} - self.vocabulary.ends)

    def check_text(self, text: str, what: str) -> None:
        if not isinstance(text, str):
            raise InputError(f"{what} must be text, not {type(text).__name__}.")
        if len(text) > MAX_CHARACTERS:
            raise TooLong(
                f"{what} is too long: {len(text):,} characters, where {self.name} takes {self.max_tokens:,} tokens."
            )
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"{what} holds half of a character at position {error.start + 1}.") from None

    def check_length(self, tokens: int, what: str) -> None:
        if tokens > self.max_tokens:
            raise TooLong(
                f"{what} is too long: {tokens:,} tokens, where {self.name} takes {self.max_tokens:,}. Split it."
            )


def build_network(model: Any, device: torch.device, precision: str, max_tokens: int) -> Network:
    if precision == "int8":
        for vector in (one for one in model.parameters() if one.ndim < 2):
            vector.data = vector.data.float()
    lean = lean_network(model, parts_for(device, precision, max_tokens))
    if lean is None:
        if precision == "int8":
            raise InputError(f"The precision int8 does not cover models of type {model.config.model_type}.")
        return GenericNetwork(model, device)
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)  # the copies made on the way can be as large as the weights that are kept
    return GraphedNetwork(lean) if device.type == "cuda" else lean


def _model_class(config: Any) -> Any:
    return transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM


def _check_memory(name: str, config: Any, device: torch.device, dtype: torch.dtype) -> None:
    """Refuse before downloading: running out later gets the process killed without a message."""
    with torch.device("meta"):
        needed = _model_class(config).from_config(config, trust_remote_code=False).num_parameters() * dtype.itemsize
    needed += buffer_bytes(config, dtype, device) if device.type == "cuda" else 0
    if needed > (free := free_bytes(device)):
        raise OutOfMemory(
            f"There is not enough memory for {name}: it needs {needed / 1e9:.1f} GB on {device}, "
            f"and {free / 1e9:.1f} GB is free. Choose a smaller model."
            + " The precision int8 needs a quarter of that."
            * (dtype == torch.float32 and device.type == "cpu")
        )


def _revision(name: str, folder: Path) -> str:
    """The hub's commit, or a mark that changes with a folder's files, so that old results are not reused."""
    if not Path(name).expanduser().is_dir():
        return folder.name
    files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in folder.iterdir() if path.is_file()]
    return "local-" + hashlib.sha256(repr(sorted(files)).encode()).hexdigest()[:16]


@dataclass
class Pretrained:
    """A model as transformers loaded it."""

    name: str
    revision: str
    module: Any
    tokenizer: Any

    @property
    def max_tokens(self) -> int:
        config = self.module.config
        config = config if config.is_encoder_decoder else config.get_text_config()
        stated = getattr(config, "max_position_embeddings", None) or getattr(config, "n_positions", None)
        return int(min(stated or self.tokenizer.model_max_length, MAX_TOKENS))

    def with_network(self, network: Network, precision: str) -> Model:
        generation, size = self.module.generation_config, self.module.get_output_embeddings().weight.shape[0]
        ends = generation.eos_token_id if generation.eos_token_id is not None else self.tokenizer.eos_token_id
        config = self.module.config
        closing = None if config.is_encoder_decoder else closing_token(self.tokenizer)
        vocabulary = Vocabulary(self.tokenizer, size, frozenset(ends if isinstance(ends, list) else [ends]), closing)
        return Model(self.name, self.revision, precision, config, generation, vocabulary, network, self.max_tokens)


def _mend_unigram(tokenizer: Any) -> None:
    """transformers' T5 tokenizer takes token 2 for the unknown one. In MADLAD-400 that is the end of the text."""
    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend and type(backend.model).__name__ == "Unigram" and tokenizer.unk_token_id not in (None, 2):
        state = json.loads(backend.to_str())["model"]
        if state["unk_id"] != tokenizer.unk_token_id:
            has_bytes = backend.token_to_id("<0x00>") is not None
            backend.model = type(backend.model)(list(map(tuple, state["vocab"])), tokenizer.unk_token_id, has_bytes)


def load_pretrained(name: str, place: torch.device, dtype: torch.dtype) -> Pretrained:
    """`place` is where it must fit; it is still on the CPU. For `torch.int8` it stays as its mapped file has it."""
    folder = on_disk(name)  # a model that is here needs no word with the hub
    transformers.logging.disable_progress_bar()
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # its advice is for a model's authors; what matters is checked below
    try:
        config = transformers.AutoConfig.from_pretrained(str(folder or name), trust_remote_code=False)
        _check_memory(name, config, place, dtype)
        folder = folder or fetch(name)
        location, revision = str(folder), _revision(name, folder)
        tokenizer = transformers.AutoTokenizer.from_pretrained(location, trust_remote_code=False)
        module, report = _model_class(config).from_pretrained(
            location,
            dtype="auto" if dtype == torch.int8 else dtype,
            trust_remote_code=False,
            weights_only=True,
            output_loading_info=True,
        )
    except (ModelError, MemoryError):
        raise
    except Exception as error:  # the hub, transformers and the weight readers share no error type
        raise ModelError(explained(name, error)) from error
    finally:
        transformers.logging.set_verbosity(verbosity)
    if missing := sorted(report["missing_keys"]):
        raise ModelError(f"{name} lacks weights that a translator or language model needs, such as {missing[0]}.")
    if not config.is_encoder_decoder and "ForMaskedLM" in str(config.architectures):
        raise ModelError(f"{name} is a masked language model. Use a translation model or a causal one.")
    _mend_unigram(tokenizer)
    return Pretrained(name, revision, module, tokenizer)


def load_model(name: str, device: str | None = None, precision: str | None = None, *, on_cpu: str = "float32") -> Model:
    """`on_cpu` is the precision to use on a CPU when none is named."""
    place = choose_device(device)
    precision = choose_precision(precision, place, on_cpu)
    with memory_errors(name):
        loaded = load_pretrained(name, place, torch.int8 if precision == "int8" else PRECISIONS[precision])
        network = build_network(loaded.module.eval().requires_grad_(False), place, precision, loaded.max_tokens)
        model = loaded.with_network(network, precision)
    del loaded
    gc.collect()  # transformers' modules refer to each other, and hold a second copy of the weights
    return model
