"""`translab analyze`"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from translab.commands.files import ADVICE, Encoding, Member, Quotes, SheetName, answers
from translab.commands.output import Figures, Json, Report, print_json, publish, say

if TYPE_CHECKING:
    from translab.corpus.reading import Topic
    from translab.studies.data import Filter
    from translab.workflows.studies.exports import Subject

Condition = Annotated[str | None, typer.Option(help="Only this condition.")]
Expert = Annotated[bool | None, typer.Option("--experts/--non-experts", help="Only these participants.")]
Systems = Annotated[list[str] | None, typer.Option("--system", help="Only judgments of this one; may be repeated.")]
WithoutSets = Annotated[list[str] | None, typer.Option("--without-set", help="Leave a set out; may be repeated.")]
FinishedOnly = Annotated[bool, typer.Option("--finished-only", help="Leave out unfinished participants.")]
Everyone = Annotated[bool, typer.Option("--everyone", help="Keep excluded and replaced participants.")]
By = Annotated[
    str | None, typer.Option(help="Split by domain, document, part, condition, expertise or a question's id.")
]
Groups = Annotated[list[str] | None, typer.Option("--group", help="Set this group of a split apart; may be repeated.")]


def show_results(subject: Subject, chosen: Filter, as_json: bool, report: Path | None, figures: Path | None) -> None:
    from translab.workflows.studies import results

    chosen = subject.checked(chosen)
    for notice in subject.notices:
        say(notice, aside=True)
    if report or figures or not as_json:
        publish(subject.document(chosen), report, figures)
    if as_json:
        print_json(results.analysis(subject.data, chosen))


def _subject(kind: str | None, path: Path, said: Mapping[Topic, str]) -> Subject:
    from translab.corpus.files import File
    from translab.corpus.reading import Reading
    from translab.workflows.studies.exports import Subject

    reading = Reading(answers=said)
    subject = Subject.of_file(kind, File.read(path), reading)
    for note in reading.encodings:
        say(f"{note} {ADVICE['encoding']}", aside=True)
    return subject


def _add_command(commands: typer.Typer, kind: str | None, description: str) -> None:
    @commands.command(kind or "package", help=description)
    def analyze(
        file: Path,
        as_json: Json = False,
        report: Report = None,
        figures: Figures = None,
        by: By = None,
        group: Groups = None,
        condition: Condition = None,
        expert: Expert = None,
        system: Systems = None,
        without_set: WithoutSets = None,
        finished_only: FinishedOnly = False,
        everyone: Everyone = False,
        encoding: Encoding = None,
        sheet: SheetName = None,
        member: Member = None,
        quotes: Quotes = None,
    ) -> None:
        from translab.studies.data import Filter

        chosen = Filter.of(condition, expert, system, without_set, everyone, finished_only, by, group)
        show_results(_subject(kind, file, answers(encoding, sheet, member, quotes)), chosen, as_json, report, figures)


class _CommandForEachKind(TyperGroup):
    """They are made on use, so that other commands need not load the kinds."""

    def _load(self) -> None:
        from translab.studies.kinds import file_formats

        commands = typer.Typer(rich_markup_mode=None)
        for kind, file_format in file_formats().items():
            _add_command(commands, kind, f"Analyse a table with the columns {file_format.columns.replace('*', '')}.")
        _add_command(commands, None, "Analyse the ZIP file that `translab study package` wrote.")
        self.commands = typer.main.get_group(commands).commands

    def list_commands(self, ctx: Any) -> list[str]:
        self._load()
        return super().list_commands(ctx)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        self._load()
        return super().get_command(ctx, cmd_name)


app = typer.Typer(cls=_CommandForEachKind)
