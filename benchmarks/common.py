"""What the benchmarks share: their corpus arguments, a fair stopwatch and a table."""

import argparse
import os
import platform
import time
from collections.abc import Callable
from pathlib import Path

from rich.console import Console
from rich.table import Table


def corpus_arguments(description: str | None, sentences: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("source", type=Path, help="English text, one sentence a line")
    parser.add_argument("reference", type=Path, help="its German translation")
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--sentences", type=int, default=sentences)
    parser.add_argument("--skip", type=int, default=500, help="lines to pass over; profiling used NTREX's first 500")
    return parser


def read_pairs(options: argparse.Namespace) -> list[tuple[str, str]]:
    """Sentences spread evenly over the corpus, so that no one document decides the result."""
    sides = (path.read_text(encoding="utf-8").splitlines() for path in (options.source, options.reference))
    pairs = list(zip(*sides, strict=True))[options.skip :]
    return pairs[:: max(1, len(pairs) // options.sentences)][: options.sentences]


def settle() -> None:
    """Let the last contender's threads stop spinning, so that they do not slow the next one."""
    time.sleep(0.25)


def timed[T](work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    started = time.perf_counter()
    result = work(*arguments)
    return result, time.perf_counter() - started


def show(title: str, columns: list[str], rows: list[list[str]]) -> None:
    table = Table(*columns, title=f"{title} ({platform.machine()}, {os.cpu_count()} cores)")
    for row in rows:
        table.add_row(*row)
    Console(width=140).print(table)
