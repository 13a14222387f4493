"""`translab corpus`"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from translab.commands import mending
from translab.commands.files import ADVICE, Encoding, HeaderRow, Member, NoHeader, Quotes, SheetName, answers
from translab.commands.jobs import run_job
from translab.commands.output import (
    Figures,
    Json,
    Report,
    Yes,
    print_corpus,
    print_json,
    print_screen,
    print_table,
    publish,
    say,
    write_file,
)
from translab.engine.phrases import counted

if TYPE_CHECKING:
    from translab.corpus.reading import Reading
    from translab.corpus.sheets import Role, Texts
    from translab.workflows.corpora.imports import Upload

app = typer.Typer()
app.add_typer(mending.app)

SourceLang = Annotated[str, typer.Option(help="A language tag, such as en.")]
TargetLang = Annotated[str, typer.Option(help="A language tag, such as de or pt-BR.")]
OneFile = Annotated[Path | None, typer.Argument(help="A table, a TMX, XLIFF or WMT XML file, or an archive.")]
Source = Annotated[Path | None, typer.Option(help="Source sentences: one a line, or WMT SGML.")]
Humans = Annotated[list[Path] | None, typer.Option(help="A human translation; may be repeated.")]
Systems = Annotated[list[Path] | None, typer.Option(help="A system's output; may be repeated.")]
SourceColumn = Annotated[str | None, typer.Option(help="The column that holds the source, by name or number.")]
HumanColumns = Annotated[list[str] | None, typer.Option(help="A column that holds a human translation.")]
SystemColumns = Annotated[list[str] | None, typer.Option(help="A column that holds a system's output.")]
IgnoredColumns = Annotated[list[str] | None, typer.Option(help="A column to leave out.")]
OriginalOnly = Annotated[
    bool, typer.Option("--original-only", help="Keep only WMT sentences first written in the source language.")
]


def _upload(
    file: Path | None,
    source: Path | None,
    humans: list[Path] | None,
    systems: list[Path] | None,
    documents: Path | None = None,
) -> Upload:
    from translab.corpus.files import File
    from translab.workflows.corpora.imports import Upload

    whole, sources, labels = (File.read(path) if path else None for path in (file, source, documents))
    return Upload(whole, sources, list(map(File.read, humans or ())), list(map(File.read, systems or ())), labels)


def _roles(
    source: str | None, humans: list[str] | None, systems: list[str] | None, ignored: list[str] | None
) -> dict[str, Role]:
    columns: dict[Role, list[str] | None] = {
        "source": [source] if source else None,
        "human": humans,
        "system": systems,
        "ignore": ignored,
    }
    return {name: role for role, names in columns.items() for name in names or ()}


def _notes(reading: Reading, texts: Texts) -> list[str]:
    from translab.workflows.corpora import imports

    encodings = [f"{note} {ADVICE['encoding']}" for note in reading.encodings]
    return [*encodings, *reading.remarks, *imports.gaps(texts), imports.left_out(reading, texts)]


def _imported(name: str, reading: Reading, texts: Texts, as_json: bool) -> None:
    from translab.workflows.corpora import imports

    corpus = imports.store(name, reading.languages[0], reading.languages[1], texts)
    print_corpus(corpus, f"Imported {counted(corpus.size, 'entry')} as {corpus.name}.", as_json, _notes(reading, texts))


@app.command("import")
def import_corpus(
    name: str,
    source_lang: SourceLang,
    target_lang: TargetLang,
    file: OneFile = None,
    source: Source = None,
    human: Humans = None,
    system: Systems = None,
    documents: Annotated[
        Path | None, typer.Option(help="Each line's document, or its domain, a tab and its document.")
    ] = None,
    source_column: SourceColumn = None,
    human_column: HumanColumns = None,
    system_column: SystemColumns = None,
    ignore_column: IgnoredColumns = None,
    encoding: Encoding = None,
    sheet: SheetName = None,
    member: Member = None,
    no_header: NoHeader = False,
    header_row: HeaderRow = None,
    quotes: Quotes = None,
    original_only: OriginalOnly = False,
    as_json: Json = False,
) -> None:
    """Import one file that holds a corpus, or aligned files.

    \b
    translab corpus import ted --source-lang en --target-lang de ted.csv
    translab corpus import news --source-lang en --target-lang es --source en.txt --human ref.txt --system mt.txt
    """
    from translab.workflows.corpora import imports

    roles = _roles(source_column, human_column, system_column, ignore_column)
    said = answers(encoding, sheet, member, quotes, 0 if no_header else header_row)
    reading = imports.reading_of(source_lang, target_lang, said)
    found = _upload(file, source, human, system, documents).read(reading, roles)
    _imported(name, reading, (found.originals(reading) if original_only else found).texts(roles), as_json)


@app.command()
def add(
    name: str,
    file: OneFile = None,
    source: Source = None,
    human: Humans = None,
    system: Systems = None,
    source_column: SourceColumn = None,
    human_column: HumanColumns = None,
    system_column: SystemColumns = None,
    ignore_column: IgnoredColumns = None,
    encoding: Encoding = None,
    sheet: SheetName = None,
    member: Member = None,
    no_header: NoHeader = False,
    header_row: HeaderRow = None,
    quotes: Quotes = None,
    as_json: Json = False,
) -> None:
    """Add systems or human translations to a corpus.

    \b
    translab corpus add news --system other.txt
    """
    from translab.workflows import corpora
    from translab.workflows.corpora import imports

    corpus, roles = corpora.get(name), _roles(source_column, human_column, system_column, ignore_column)
    said = answers(encoding, sheet, member, quotes, 0 if no_header else header_row)
    reading = imports.reading_of(corpus.source_lang, corpus.target_lang, said)
    texts = _upload(file, source, human, system).read_for(corpus, reading, roles).texts(roles)
    texts = imports.add_translations(corpus, texts)
    added = [*texts.humans, *texts.systems]
    print_corpus(corpus, f"Added {', '.join(added)} to {corpus.name}.", as_json, _notes(reading, texts))


@app.command()
def fetch(
    name: str,
    test_sets: Annotated[list[str], typer.Argument(help="sacreBLEU's names, such as wmt24.")],
    source_lang: SourceLang,
    target_lang: TargetLang,
    original_only: OriginalOnly = False,
    as_json: Json = False,
) -> None:
    """Download test sets through sacreBLEU, with the systems' outputs where it has them.

    \b
    translab corpus fetch news wmt12 wmt13 --source-lang en --target-lang es --original-only
    """
    from translab.workflows.corpora import imports

    reading = imports.reading_of(source_lang, target_lang)
    _imported(name, reading, imports.fetch(name, reading, test_sets, original_only), as_json)


@app.command("list")
def list_corpora(as_json: Json = False) -> None:
    """List the corpora."""
    from translab.workflows import corpora

    print_table(
        [
            {"name": one.name, "source_lang": one.source_lang, "target_lang": one.target_lang, "entries": one.size}
            for one in corpora.all_corpora()
        ],
        as_json,
    )


@app.command()
def count(name: str, as_json: Json = False) -> None:
    """Count sentences, tokens, vocabulary, words and characters."""
    from translab.workflows.jobs.settings import CountSettings

    document = run_job(name, CountSettings(), as_json)
    if not as_json:
        from translab.reports.corpus import counts

        print_screen(counts(document))


@app.command()
def evaluate(
    name: str,
    comet: Annotated[
        bool, typer.Option("--comet", help="Run comet-score, from PATH or TRANSLAB_COMET, instead.")
    ] = False,
    comet_model: str = "Unbabel/wmt22-comet-da",
    as_json: Json = False,
    report: Report = None,
    figures: Figures = None,
) -> None:
    """Score each system with BLEU, chrF2 and TER, and test it against the best."""
    from translab.workflows.jobs.settings import CometSettings, EvaluateSettings

    document = run_job(name, CometSettings(model=comet_model) if comet else EvaluateSettings(), as_json)
    if report or figures or not as_json:
        from translab.reports.corpus import quality
        from translab.reports.publishing import Document
        from translab.workflows import corpora

        screen = replace(quality([document], document["empty"]), scope=corpora.scope(corpora.get(name)))
        publish(Document(name, [("Quality", screen)]), report, figures)


@app.command()
def export(
    name: str,
    file: Annotated[Path | None, typer.Argument(help="Ends in .csv, .tsv, .xlsx, .jsonl or .tmx.")] = None,
    as_json: Json = True,
) -> None:
    """Write a corpus to a file, or print it with its perplexities as JSON."""
    from translab.workflows import corpora

    if file:
        write_file(file, corpora.as_file(corpora.get(name), file.suffix.lower().lstrip(".")))
    else:
        print_json(corpora.export(corpora.get(name)))


@app.command()
def delete(name: str, yes: Yes = False) -> None:
    """Delete a corpus that no study uses."""
    from translab.workflows import corpora

    corpus = corpora.get(name)
    if yes or typer.confirm(f"Delete {corpus.name} with its scores and simulations?", abort=True):
        corpora.delete(corpus)
        say(f"Deleted {corpus.name}.", aside=True)
