"""Everything that computes. Knows neither Streamlit nor SQL."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, ModelError, Superseded, TranslabError

if TYPE_CHECKING:
    from .imt.translator import Translator
    from .models.scoring import Scorer

__all__ = ["InputError", "ModelError", "Scorer", "Superseded", "TranslabError", "Translator"]

# These load torch, which the web process must never do.
_LOADED_ON_USE = {"Translator": ".imt.translator", "Scorer": ".models.scoring"}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LOADED_ON_USE[name], __name__), name)
