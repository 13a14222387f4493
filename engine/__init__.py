"""Everything that computes. Knows neither Streamlit nor SQL."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, ModelError, Superseded, TranslabError

if TYPE_CHECKING:
    from .imt.simulation import simulate
    from .imt.translator import Translator
    from .models.loading import load_model
    from .models.ranks import Ranks
    from .models.scoring import Scorer
    from .models.training import fine_tune

__all__ = [
    "InputError",
    "ModelError",
    "Ranks",
    "Scorer",
    "Superseded",
    "TranslabError",
    "Translator",
    "fine_tune",
    "load_model",
    "simulate",
]

# These load torch, which the web process must never do.
_LOADED_ON_USE = {
    "Translator": ".imt.translator",
    "Scorer": ".models.scoring",
    "Ranks": ".models.ranks",
    "fine_tune": ".models.training",
    "load_model": ".models.loading",
    "simulate": ".imt.simulation",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LOADED_ON_USE[name], __name__), name)
