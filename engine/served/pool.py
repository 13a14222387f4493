"""Many requests, a few at a time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from threading import Event, Thread

from ..errors import InputError
from .client import Client
from .server import ServerError

_REPORT_SECONDS = 1


def each[Item, T](
    client: Client, items: Sequence[Item], work: Callable[[Client, Item], T]
) -> list[T | str | ServerError]:
    """For each item its result, the reason why it has none, or the error after which no more were begun."""
    client = replace(client, stop=Event())
    waiting, results, failures = iter(range(len(items))), dict[int, T | str](), list[Exception]()

    def run() -> None:
        while not client.stop.is_set() and (index := next(waiting, None)) is not None:
            try:
                results[index] = work(client, items[index])
            except InputError as error:
                results[index] = str(error)
            except Exception as error:
                failures.append(error)
                client.stop.set()

    # Daemons, unlike an executor's threads, let an interrupted command end without waiting for a slow server.
    threads = [Thread(target=run, daemon=True) for _ in range(min(len(items), client.connection.server.concurrency))]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                thread.join(_REPORT_SECONDS)
                client.report(len(results))
    finally:
        client.stop.set()
    client.report(len(results))  # the threads may have ended before they were waited for
    if not failures:
        return [results[index] for index in range(len(items))]
    if not isinstance(failure := failures[0], ServerError):
        raise failure
    return [results.get(index, failure) for index in range(len(items))]
