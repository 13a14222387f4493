"""The playground's loaded models. Loading runs in a thread, so that it holds up only those who wait for that model."""

import gc
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from translab import engine
from translab.engine.errors import OutOfMemory
from translab.engine.models.downloads import downloaded_bytes
from translab.engine.prompts import Instructions
from translab.workflows.editor.messages import Loading, ModelRequest
from translab.workflows.models.names import locate

if TYPE_CHECKING:
    from translab.engine import Translator
    from translab.engine.models.loading import Model

_KEPT_MODELS = 3
_KEPT_TRANSLATORS = 12

_Name = tuple[str, str | None]  # of a model, with its precision unless that is the usual one


class LoadedModels:
    def __init__(self, on_loaded: Callable[[], None]) -> None:
        self._on_loaded, self._loader = on_loaded, ThreadPoolExecutor(1)
        self._models: OrderedDict[_Name, Future[Model]] = OrderedDict()
        self._translators: dict[tuple[_Name, str, str, Instructions | None], Translator] = {}
        self._began: dict[str, tuple[float, int]] = {}

    def translator(self, choice: ModelRequest) -> Translator | None:
        """None while its model loads."""
        name = choice.model, choice.precision
        key = (name, choice.source_lang, choice.target_lang, Instructions.of(choice.prompt))
        if name not in self._models:
            self._keep(_KEPT_MODELS - 1)
            self._began[choice.model] = time.monotonic(), downloaded_bytes(choice.model)
            self._models[name] = self._loader.submit(_load, *name)
            self._models[name].add_done_callback(lambda _: self._on_loaded())
        self._models.move_to_end(name)
        if not self._models[name].done():
            return None
        if error := self._models[name].exception():
            del self._models[name]
            if isinstance(error, OutOfMemory) and self._keep(0):
                return self.translator(choice)
            raise error
        translator = self._translators.pop(key, None) or engine.Translator(self._models[name].result(), *key[1:])
        # Each edit of a prompt makes another, with its own cached sentences.
        self._translators = dict([*self._translators.items(), (key, translator)][-_KEPT_TRANSLATORS:])
        return translator

    def _keep(self, count: int) -> bool:
        """Let go of all but the latest loaded models. Whether there were any."""
        loaded = [name for name, model in self._models.items() if model.done()]
        for name in (surplus := loaded[: max(0, len(loaded) - count)]):
            del self._models[name]
            self._translators = {key: one for key, one in self._translators.items() if key[0] != name}
            gc.unfreeze()
            gc.collect()
        return bool(surplus)

    def progress(self, name: str) -> Loading:
        began, had = self._began[name]
        return {"seconds": round(time.monotonic() - began), "megabytes": (downloaded_bytes(name) - had) // 10**6}


def _load(name: str, precision: str | None) -> Model:
    model = engine.load_model(locate(name), "cpu" if precision else None, precision, on_cpu="compact")
    model.name = name
    model.vocabulary.prepare()
    gc.freeze()  # a collection that walks all of torch and transformers would hold up a keystroke
    return model
