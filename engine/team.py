"""The processes that share a job. This one works alone; `Ranks` does the same over several GPUs or hosts."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any


class Team:
    size = 1
    loaded_model: Any = None  # this process's translator or scorer

    def __enter__(self) -> "Team":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        pass

    def everywhere[T](self, works: Sequence[Callable[["Team"], T]]) -> list[T]:
        """Each process does one of `works`. All but the first must survive pickling."""
        return [works[0](self)]

    def load[T](self, loader: Callable[[], T]) -> T:
        self.everywhere([partial(_keep, loader)] * self.size)
        return self.loaded_model

    def share[T, Item](self, work: Callable[[Any, Sequence[Item]], list[T]], items: Sequence[Item]) -> list[T]:
        """`work(loaded_model, items)`, with each process taking a part of them."""
        step = -(-len(items) // self.size)
        parts = [partial(_apply, work, items[rank * step : (rank + 1) * step]) for rank in range(self.size)]
        return [result for results in self.everywhere(parts) for result in results]


def _keep(loader: Callable[[], object], team: Team) -> None:
    team.loaded_model = loader()


def _apply[Item, T](work: Callable[[Any, Sequence[Item]], list[T]], items: Sequence[Item], team: Team) -> list[T]:
    return work(team.loaded_model, items)
