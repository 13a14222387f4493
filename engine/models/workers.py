"""Batches side by side on a CPU.

The threads of one product wait for each other many times a step, and all wait while Python runs or while another
program has one of their cores. Workers with batches of their own never do.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch

from .devices import computing
from .loading import Model
from .network import LeanNetwork

_MOST_WORKERS = 4  # more would only wait for Python


def in_batches[Item, Result](
    model: Model,
    items: Sequence[Item],
    batches: Callable[[Sequence[Item]], Iterable[list[Item]]],
    run: Callable[[list[Item]], Iterable[Result]],
    fewest: int,
) -> list[Result]:
    """All results, in no order. `items` are dealt out in turn, so sort them by size.

    Each worker reads all weights for itself, which pays only if it gets at least `fewest` items.
    """
    threads, stopping = torch.get_num_threads(), threading.Event()
    can_share = isinstance(model.network, LeanNetwork) and model.network.device.type == "cpu"
    most = min(_MOST_WORKERS, len(items) // fewest) if can_share else 1
    workers = max(count for count in range(1, max(most, 1) + 1) if threads % count == 0)

    def work(own: Sequence[Item]) -> list[Result]:
        with computing(model.network.device, model.name):
            return [result for batch in batches(own) if not stopping.is_set() for result in run(batch)]

    if workers == 1:
        return work(items)
    with ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(threads // workers,)) as pool:
        try:
            return [one for part in pool.map(work, (items[at::workers] for at in range(workers))) for one in part]
        finally:
            stopping.set()
            torch.set_num_threads(threads)  # which is also the default of threads to come
