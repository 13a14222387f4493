"""The options that give a chat model its prompt."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from translab.engine import InputError

if TYPE_CHECKING:
    from translab.engine.prompts import Instructions

PromptFile = Annotated[Path | None, typer.Option("--prompt", help="A UTF-8 file with a chat model's prompt.")]
Context = Annotated[int, typer.Option(help="How many earlier sentences of the document fill {context}.")]
Examples = Annotated[str | None, typer.Option(help="Another corpus, whose first translations fill {examples}.")]
ExampleCount = Annotated[int, typer.Option(help="How many of them.")]

_MOST_BYTES = 1_000_000


def read_prompt(corpus: str, path: Path | None, context: int, examples: str | None, count: int) -> Instructions | None:
    from translab.corpus.files import File
    from translab.workflows import corpora
    from translab.workflows.models import prompts

    if path is None:
        if context or examples:
            raise InputError("--context and --examples fill the places of a prompt. Give its file with --prompt.")
        return None
    try:
        text = File.read(path).head(_MOST_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path.name} is not UTF-8 text. Save it as that.") from error
    own = corpora.get(corpus)
    pairs = prompts.examples(corpora.get(examples), count, (own.source_lang, own.target_lang), own) if examples else ()
    return prompts.written(text, context, pairs)
