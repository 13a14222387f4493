"""A job under torchrun or accelerate. The first process leads, and alone touches the database."""

import atexit
import gc
import os
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

import torch
import torch.distributed as dist

from ..errors import InputError, ModelError, TranslabError
from ..team import Team


def _leave() -> None:
    """The group's threads must end before Python does, or the process aborts."""
    gc.collect()
    dist.destroy_process_group()
    gc.collect()


class Ranks(Team):
    _busy = False

    def __init__(self) -> None:
        if torch.cuda.is_available():
            torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", "0")) % torch.cuda.device_count())
        if not dist.is_initialized():
            backend = "cpu:gloo,cuda:nccl" if torch.cuda.is_available() else "gloo"
            dist.init_process_group(backend, timeout=timedelta(hours=6))
            atexit.register(_leave)
        self.size, self.leads = dist.get_world_size(), dist.get_rank() == 0

    def everywhere[T](self, works: Sequence[Callable[[Team], T]]) -> list[T]:
        self._hand_out([None, *works[1:]])
        self._busy = True
        results = self._do(works[0])
        self._busy = False
        if error := next((result for result in results if isinstance(result, TranslabError)), None):
            raise error
        return results

    def follow(self) -> None:
        while work := self._hand_out(None):
            self._do(work)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if not self._busy:  # or else the others are in the middle of something, and the launcher stops them
            self._hand_out([None] * self.size)

    def _hand_out(self, works: list[Any] | None) -> Any:
        own = [None]
        dist.scatter_object_list(own, works, src=0)
        return own[0]

    def _do(self, work: Callable[[Team], object]) -> list[Any]:
        try:
            result = work(self)
        except (InputError, ModelError) as error:
            result = error
        results: list[Any] = [None] * self.size
        dist.gather_object(result, results if self.leads else None, dst=0)
        return results
