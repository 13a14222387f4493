"""Which models are on this computer already, fetching one, and why that failed. Needs no torch."""

import json
from contextlib import suppress
from pathlib import Path

from ..errors import ModelError

_WEIGHTS = ("model.safetensors", "pytorch_model.bin")  # the preferred format first
_SETTINGS = (".json", ".jinja", ".model", ".spm", ".txt", ".tiktoken", ".codes")


def _cache(name: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, "models--" + name.replace("/", "--"))


def _parts(folder: Path, weights: str) -> list[str]:
    index = folder / f"{weights}.index.json"
    return sorted(set(json.loads(index.read_bytes())["weight_map"].values())) if index.exists() else [weights]


def _has_tokenizer(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in ("*token*", "*.model", "vocab.*"))


def on_disk(name: str) -> Path | None:
    """The folder with this name, or the hub model's if all of it has been downloaded. Its weights come last."""
    with suppress(OSError, ValueError, RuntimeError):
        if (folder := Path(name).expanduser()).is_dir():
            return folder
        folder = _cache(name) / "snapshots" / (_cache(name) / "refs/main").read_text().strip()
        for weights in _WEIGHTS:
            needed = ("config.json", *_parts(folder, weights))
            if all((folder / part).exists() for part in needed) and _has_tokenizer(folder):
                return folder
    return None


def fetch(name: str) -> Path:
    """Download a hub model's settings, tokenizer and one copy of its weights.

    Left to transformers, a file that the hub refuses counts as absent, so that a rate limit can cost a model its
    tokenizer or chat template unnoticed. It also fetches older weights twice, or asks a service to convert them.
    """
    from huggingface_hub import hf_hub_download, list_repo_files

    folder = Path(hf_hub_download(name, "config.json")).parent
    files = [file for file in list_repo_files(name, revision=folder.name) if "/" not in file]
    weights = next((one for one in _WEIGHTS if one in files or f"{one}.index.json" in files), None)
    if weights is None:
        raise ModelError(f"{name} has no weights in a format that Translab reads: {' or '.join(_WEIGHTS)}.")
    for file in files:
        if file.endswith(_SETTINGS) and (not file.endswith(".index.json") or file.startswith(weights)):
            hf_hub_download(name, file, revision=folder.name)
    for part in _parts(folder, weights):
        hf_hub_download(name, part, revision=folder.name)
    return folder


def check_exists(name: str) -> None:
    """Without fetching its weights."""
    from huggingface_hub import hf_hub_download

    try:
        if not on_disk(name):
            hf_hub_download(name, "config.json")
    except Exception as error:  # the hub's client has no one type of error
        raise ModelError(explained(name, error)) from error


def downloaded_bytes(name: str) -> int:
    with suppress(OSError, ValueError):
        return sum(path.stat().st_size for path in (_cache(name) / "blobs").iterdir())
    return 0


def explained(name: str, error: BaseException) -> str:
    """transformers and the hub's client wrap the server's answer in errors that blame the name or the connection."""
    cause: BaseException | None = error
    while cause:
        if type(cause).__name__ == "GatedRepoError":
            return (
                f"{name} is a gated model. Accept its licence at https://huggingface.co/{name}, "
                "and sign in on this computer with `hf auth login` or HF_TOKEN."
            )
        if getattr(getattr(cause, "response", None), "status_code", None) == 429:
            return (
                f"Hugging Face is limiting this computer's requests, so {name} could not be downloaded. "
                "Try again in a few minutes, or sign in with `hf auth login` for a higher limit."
            )
        cause = cause.__cause__ or cause.__context__
    reason = str(error).strip().splitlines()[0] if str(error).strip() else type(error).__name__
    return f"Could not load {name}. Check the hub name or folder, and the connection. ({reason})"
