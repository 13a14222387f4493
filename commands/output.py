"""What commands share: options, JSON, tables, files and progress."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from translab.engine import InputError

if TYPE_CHECKING:
    from translab.reports.parts import Screen
    from translab.reports.publishing import Document
    from translab.workflows.corpora import Corpus

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Report = Annotated[Path | None, typer.Option(help="Write an HTML report.")]
Figures = Annotated[Path | None, typer.Option(help="Write a ZIP of LaTeX tables, SVG and PDF figures, and a main.tex.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]

_CONTROLS = dict.fromkeys((*range(10), *range(11, 32), *range(127, 160)), "�")


def print_json(document: object) -> None:
    print(json.dumps(document, allow_nan=False))


def printable(text: str) -> str:
    """Users' text reaches the terminal without its control characters."""
    return text.translate(_CONTROLS)


def say(text: str, *, aside: bool = False) -> None:
    print(printable(text), file=sys.stderr if aside else sys.stdout, flush=True)


def _cell(value: object) -> str:
    return (
        ""
        if value is None
        else (f"{value:.4g}" if isinstance(value, float) and abs(value) < 1000 else str(value)).translate(_CONTROLS)
    )


def print_table(rows: Sequence[Mapping[str, object]], as_json: bool = False) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Column, Table

    if as_json:
        print_json(rows)
    elif rows:
        table = Table(*(Column(name.translate(_CONTROLS), overflow="fold") for name in rows[0]), box=SIMPLE_HEAD)
        for row in rows:
            table.add_row(*map(_cell, row.values()))
        Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 200).print(table)


def print_screen(screen: Screen) -> None:
    from translab.reports.parts import Table

    for line in (screen.finding, *screen.cautions):
        say(line)
    for part in screen.parts:
        if isinstance(part, Table):
            say(f"\n{part.title}. {screen.note_of(part)}")
            print_table(part.rows)


def publish(document: Document, report: Path | None, figures: Path | None) -> None:
    """To the files that are named, or else to the terminal."""
    if report:
        write_file(report, document.html())
    if figures:
        write_file(figures, document.latex_zip())
    for name, screen in () if report or figures else document.sections:
        say(f"\n{name.upper()}")
        print_screen(screen)


def print_corpus(corpus: Corpus, done: str, as_json: bool, notes: Sequence[str] = ()) -> None:
    from translab.workflows import corpora

    humans, systems = corpora.names(corpus)
    if as_json:
        print_json({"name": corpus.name, "entries": corpus.size, "human": humans, "systems": systems})
    else:
        say(f"{done} Human: {', '.join(humans) or 'none'}. Systems: {', '.join(systems) or 'none'}.")
    for note in notes:
        say(note, aside=as_json)


def write_file(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    say(f"Wrote {path}.", aside=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), refresh_per_second=2
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
