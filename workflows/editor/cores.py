"""How many threads the editor's model gets."""

import os
import time
from typing import TYPE_CHECKING

import psutil

if TYPE_CHECKING:
    from translab.engine.models.loading import Model

_SMALL_WIDTH = 512
_MANY_REQUESTS = 3
_FEW_CORES_BUSY = 0.3
_LOOK_SECONDS = 1
_CORES = int(os.environ.get("OMP_NUM_THREADS") or psutil.cpu_count(logical=False) or 1)


class Cores:
    """A small model's threads wait for each other many times a step, so one that shares a core holds all up.

    So it leaves a core free, unless many people are waiting and no other program wants it.
    """

    def __init__(self) -> None:
        self._count, self._is_quiet = os.cpu_count() or 1, False
        self._last = self._times()

    def _times(self) -> tuple[float, float]:
        """Now, and the seconds so far that no other process has taken."""
        return time.monotonic(), psutil.cpu_times().idle + time.process_time()

    def share(self, model: Model, requests: int) -> None:
        import torch

        if time.monotonic() > self._last[0] + _LOOK_SECONDS:
            (then, before), (now, free) = self._last, self._times()
            self._is_quiet, self._last = self._count - (free - before) / (now - then) < _FEW_CORES_BUSY, (now, free)
        is_small = getattr(model.config.get_text_config(), "hidden_size", 0) <= _SMALL_WIDTH
        spare = is_small and not (self._is_quiet and requests >= _MANY_REQUESTS)
        if torch.get_num_threads() != (threads := max(1, min(_CORES, self._count - spare))):
            torch.set_num_threads(threads)
