"""`translab analyze`"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from translab.commands.files import ADVICE, Encoding, Member, Quotes, SheetName, answers
from translab.commands.output import Json, print_json, print_screen, say, write_file

if TYPE_CHECKING:
    from translab.corpus.reading import Topic
    from translab.studies.data import Filter
    from translab.workflows.studies.exports import Subject

Report = Annotated[Path | None, typer.Option(help="Also write an HTML report.")]
Figures = Annotated[Path | None, typer.Option(help="Also write a ZIP of LaTeX tables and SVG and PDF figures.")]
WithoutSets = Annotated[list[str] | None, typer.Option("--without-set", help="Leave a set out; may be repeated.")]


def show_results(subject: Subject, chosen: Filter, as_json: bool, report: Path | None, figures: Path | None) -> None:
    from translab.workflows.studies import results

    subject.data.check(chosen)
    if report:
        write_file(report, subject.report(chosen))
    if figures:
        write_file(figures, subject.figures(chosen))
    for notice in subject.notices:
        say(notice, aside=True)
    if as_json:
        print_json(results.analysis(subject.data, chosen))
    elif not (report or figures):
        for name, screen in subject.sections(chosen):
            say(f"\n{name.upper()}")
            print_screen(screen)


def _subject(kind: str, path: Path, said: Mapping[Topic, str]) -> Subject:
    from translab.corpus.files import File
    from translab.corpus.reading import Reading
    from translab.workflows.studies.exports import Subject

    reading = Reading(answers=said)
    subject = Subject.of_file(kind, File.read(path), reading)
    for note in reading.encodings:
        say(f"{note} {ADVICE['encoding']}", aside=True)
    return subject


def _add_command(commands: typer.Typer, kind: str, columns: str) -> None:
    @commands.command(kind, help=f"Analyse a table with the columns {columns.replace('*', '')}.")
    def analyze(
        file: Path,
        as_json: Json = False,
        report: Report = None,
        figures: Figures = None,
        without_set: WithoutSets = None,
        encoding: Encoding = None,
        sheet: SheetName = None,
        member: Member = None,
        quotes: Quotes = None,
    ) -> None:
        from translab.studies.data import Filter

        subject = _subject(kind, file, answers(encoding, sheet, member, quotes))
        show_results(subject, Filter(without_sets=tuple(without_set or ())), as_json, report, figures)


class _CommandForEachKind(TyperGroup):
    """They are made on use, so that other commands need not load the kinds."""

    def _load(self) -> None:
        from translab.studies.kinds import file_formats

        commands = typer.Typer(rich_markup_mode=None)
        for kind, file_format in file_formats().items():
            _add_command(commands, kind, file_format.columns)
        self.commands = typer.main.get_group(commands).commands

    def list_commands(self, ctx: Any) -> list[str]:
        self._load()
        return super().list_commands(ctx)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        self._load()
        return super().get_command(ctx, cmd_name)


app = typer.Typer(cls=_CommandForEachKind)
