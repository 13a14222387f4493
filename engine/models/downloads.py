"""Which models are on this computer already. Needs neither torch nor the network."""

import json
from contextlib import suppress
from pathlib import Path


def _cache(name: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, "models--" + name.replace("/", "--"))


def on_disk(name: str) -> Path | None:
    """The folder with this name, or the hub model's if all of it has been downloaded. Its weights come last."""
    with suppress(OSError, ValueError, RuntimeError):
        if (folder := Path(name).expanduser()).is_dir():
            return folder
        folder = _cache(name) / "snapshots" / (_cache(name) / "refs/main").read_text().strip()
        for weights in ("model.safetensors", "pytorch_model.bin"):
            index = folder / f"{weights}.index.json"
            parts = set(json.loads(index.read_bytes())["weight_map"].values()) if index.exists() else {weights}
            if all((folder / part).exists() for part in ("config.json", *parts)) and any(folder.glob("*token*")):
                return folder
    return None


def downloaded_bytes(name: str) -> int:
    with suppress(OSError, ValueError):
        return sum(path.stat().st_size for path in (_cache(name) / "blobs").iterdir())
    return 0
