"""The options that say how a file is to be read, and which of them settles a doubt."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from translab.corpus.reading import Topic

Encoding = Annotated[str | None, typer.Option(help="Of files that are not Unicode, such as Windows-1252.")]
SheetName = Annotated[str | None, typer.Option(help="A workbook's sheet or a document's table, by name or number.")]
Member = Annotated[str | None, typer.Option(help="The file to take from a ZIP archive.")]
NoHeader = Annotated[bool, typer.Option("--no-header", help="Every row is an entry. Give the columns by number.")]
HeaderRow = Annotated[int | None, typer.Option(min=1, help="The row that holds the columns' names.")]
Quotes = Annotated[
    bool | None, typer.Option("--quotes/--no-quotes", help="Whether quotation marks enclose a text file's cells.")
]

_COLUMNS = "--source-column, --human-column, --system-column or --ignore-column"
ADVICE: dict[Topic, str] = {
    "file": "Choose one with --member.",
    "encoding": "Name another encoding with --encoding, or save the file as UTF-8.",
    "sheet": "Choose one with --sheet.",
    "header": "If it has one, name the columns with --source-column and --human-column. "
    "If not, give --no-header and the columns' numbers.",
    "quotes": "Give --quotes if they enclose cells, or --no-quotes if they belong to the texts.",
    "source": "Name it with --source-column.",
    "roles": f"Say which with {_COLUMNS}.",
}


def answers(
    encoding: str | None, sheet: str | None, member: str | None, quotes: bool | None, header: int | None = None
) -> dict[Topic, str]:
    given: dict[Topic, object] = {"encoding": encoding, "sheet": sheet, "file": member, "header": header}
    given["quotes"] = {True: "yes", False: "no", None: None}[quotes]
    return {topic: str(answer) for topic, answer in given.items() if answer is not None}
