"""Commands that run or recommend a model."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from .output import Json, print_json, print_table, progress_bar, say

app = typer.Typer()

Model = Annotated[str, typer.Option(help="A Hugging Face name or a local folder.")]
Limit = Annotated[int | None, typer.Option(min=1, help="Only the first N entries.")]
Device = Annotated[str | None, typer.Option(help="cpu, cuda or cuda:N. Default: CUDA where there is one.")]
Precision = Annotated[
    str | None, typer.Option(help="float32, compact or bfloat16. Default: float32 on a CPU, bfloat16 on a GPU.")
]


def _run(kind: str, corpus: str, as_json: bool, settings: dict[str, Any]) -> None:
    from workflows import corpora, jobs

    found = corpora.get(corpus)
    with progress_bar(kind.capitalize()) as progress:
        message = jobs.RUNS[kind](found, progress, **settings)
    if as_json:
        print_json({"message": message})
    else:
        say(message)


@app.command()
def translate(
    corpus: str,
    model: Model,
    name: Annotated[str | None, typer.Option(help="The new system's name. Default: the model's.")] = None,
    beams: Annotated[int, typer.Option(help="The beam width; 1 is greedy.")] = 1,
    limit: Limit = None,
    device: Device = None,
    precision: Precision = None,
    as_json: Json = False,
) -> None:
    """Translate a corpus, adding the output as a system. Run it again to go on after a stop."""
    _run(
        "translate",
        corpus,
        as_json,
        {"model": model, "name": name, "beams": beams, "limit": limit, "device": device, "precision": precision},
    )


@app.command()
def score(
    corpus: str,
    model: Model,
    kind: Annotated[
        str | None, typer.Option(help="ppl_nmt or ppl_llm. Default: ppl_llm for a decoder-only model.")
    ] = None,
    limit: Limit = None,
    device: Device = None,
    precision: Precision = None,
    as_json: Json = False,
) -> None:
    """Compute the perplexity of each translation. Run it again to go on after a stop."""
    _run(
        "score",
        corpus,
        as_json,
        {"model": model, "kind": kind, "limit": limit, "device": device, "precision": precision},
    )


@app.command()
def models(
    source_lang: Annotated[str, typer.Option()], target_lang: Annotated[str, typer.Option()], as_json: Json = False
) -> None:
    """Recommend translation models for a language pair, best choice first."""
    from engine.models.catalogue import recommend

    print_table([asdict(model) for model in recommend(source_lang, target_lang)], as_json)


@app.command()
def gpu_check(
    size: Annotated[str, typer.Option(help="nllb-600m, opus-mt, t5-base or tiny.")] = "nllb-600m", device: str = "cuda"
) -> None:
    """Check CUDA against the CPU and time it beside generate, with random weights and no network."""
    from engine.models.gpu_check import check_device

    report = check_device(size, device)
    print_json(asdict(report))
    raise typer.Exit(not report.passed)
