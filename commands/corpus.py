"""`translab corpus`"""

from pathlib import Path
from typing import Annotated

import typer

from .output import Json, Yes, print_json, print_table, say

app = typer.Typer()


@app.command("import")
def import_corpus(
    name: str,
    source_lang: Annotated[str, typer.Option(help="A language tag, such as en.")],
    target_lang: Annotated[str, typer.Option(help="A language tag, such as de or pt-BR.")],
    file: Annotated[
        Path | None, typer.Argument(help="A table with a source column, a reference column and one per system.")
    ] = None,
    source: Annotated[Path | None, typer.Option(help="Source sentences, one a line.")] = None,
    human: Annotated[list[Path] | None, typer.Option(help="A human translation; may be repeated.")] = None,
    system: Annotated[list[Path] | None, typer.Option(help="A system's output; may be repeated.")] = None,
    documents: Annotated[
        Path | None, typer.Option(help="Each line's document, or its domain, a tab and its document.")
    ] = None,
    human_column: Annotated[
        list[str] | None, typer.Option(help="A column of the table that holds a human translation.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Import a table or aligned text files.

    \b
    translab corpus import ted --source-lang en --target-lang de ted.csv
    translab corpus import news --source-lang en --target-lang es --source en.txt --human ref.txt --system mt.txt
    """
    from engine.corpus.files import File
    from workflows import corpora

    table, sources, labels = (File.read(path) if path else None for path in (file, source, documents))
    upload = corpora.Upload(
        table,
        human_column or (),
        sources,
        list(map(File.read, human or ())),
        list(map(File.read, system or ())),
        labels,
    )
    corpus = corpora.import_corpus(name, source_lang, target_lang, upload)
    humans, systems = ([one.name for one in corpora.systems(corpus.id) if one.human == role] for role in (True, False))
    if as_json:
        print_json({"name": corpus.name, "entries": corpus.size, "human": humans, "systems": systems})
    else:
        say(
            f"Imported {corpus.size:,} entries as {corpus.name}. Human: {', '.join(humans) or 'none'}. Systems: "
            f"{', '.join(systems) or 'none'}."
        )


@app.command("list")
def list_corpora(as_json: Json = False) -> None:
    """List the corpora."""
    from workflows import corpora

    print_table(
        [
            {"name": one.name, "source_lang": one.source_lang, "target_lang": one.target_lang, "entries": one.size}
            for one in corpora.all_corpora()
        ],
        as_json,
    )


@app.command()
def export(name: str, as_json: Json = True) -> None:
    """Print every entry with its translations and perplexities, as JSON."""
    from workflows import corpora

    print_json(corpora.export(corpora.get(name)))


@app.command()
def delete(name: str, yes: Yes = False) -> None:
    """Delete a corpus that no study uses."""
    from workflows import corpora

    corpus = corpora.get(name)
    if yes or typer.confirm(f"Delete {corpus.name} and its scores?", abort=True):
        corpora.delete(corpus)
