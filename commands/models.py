"""Commands that run or recommend a model."""

from dataclasses import asdict
from typing import Annotated

import typer

from translab.commands.jobs import run_job
from translab.commands.output import Figures, Json, Report, Yes, print_json, print_table, publish, say
from translab.commands.prompts import Context, ExampleCount, Examples, PromptFile, read_prompt

app = typer.Typer()

Model = Annotated[str, typer.Option(help="A Hugging Face name, a local folder or SERVER:MODEL.")]
Limit = Annotated[int | None, typer.Option(min=1, help="Only the first N entries.")]
Device = Annotated[str | None, typer.Option(help="cpu, cuda or cuda:N. Default: CUDA where there is one.")]
Precision = Annotated[
    str | None, typer.Option(help="float32, compact, int8 or bfloat16. Default: float32 on a CPU, bfloat16 on a GPU.")
]


Reference = Annotated[str | None, typer.Option(help="The translation to aim for. Default: the first human one.")]


@app.command()
def translate(
    corpus: str,
    model: Model,
    name: Annotated[str | None, typer.Option(help="The new system's name. Default: the model's.")] = None,
    beams: Annotated[int, typer.Option(help="The beam width; 1 is greedy.")] = 1,
    limit: Limit = None,
    device: Device = None,
    precision: Precision = None,
    prompt: PromptFile = None,
    context: Context = 0,
    examples: Examples = None,
    example_count: ExampleCount = 3,
    as_json: Json = False,
) -> None:
    """Translate a corpus, adding the output as a system. Run it again to go on after a stop."""
    from translab.workflows.jobs.settings import TranslateSettings

    settings = TranslateSettings(
        model=model,
        name=name,
        beams=beams,
        limit=limit,
        device=device,
        precision=precision,
        prompt=read_prompt(corpus, prompt, context, examples, example_count),
    )
    run_job(corpus, settings, as_json)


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
    prompt: PromptFile = None,
    examples: Examples = None,
    example_count: ExampleCount = 3,
    as_json: Json = False,
) -> None:
    """Compute the perplexity of each translation. Run it again to go on after a stop."""
    from translab.workflows.jobs.settings import ScoreSettings

    settings = ScoreSettings(
        model=model,
        kind=kind,
        limit=limit,
        device=device,
        precision=precision,
        prompt=read_prompt(corpus, prompt, 0, examples, example_count),
    )
    run_job(corpus, settings, as_json)


@app.command()
def simulate(
    corpus: str,
    model: Model,
    protocol: Annotated[str, typer.Option(help="prefix, segment or character.")] = "prefix",
    assist: Annotated[
        bool | None,
        typer.Option(help="Complete words from the source and earlier sentences. Default: on for character, if local."),
    ] = None,
    beams: Annotated[int, typer.Option(help="The beam width; 1 is greedy.")] = 1,
    gap_rule: Annotated[str, typer.Option(help="first-token or best-mean, for the segment protocol.")] = "first-token",
    reference: Reference = None,
    skip: Annotated[int, typer.Option(min=0, help="Start after the first N entries.")] = 0,
    limit: Limit = None,
    device: Device = None,
    precision: Precision = None,
    prompt: PromptFile = None,
    context: Context = 0,
    examples: Examples = None,
    example_count: ExampleCount = 3,
    as_json: Json = False,
) -> None:
    """Measure the effort of a simulated user who wants the reference. Run it again to go on after a stop.

    \b
    translab simulate ted --model google-t5/t5-small --protocol character --limit 100
    """
    from translab.workflows.jobs.settings import SimulateSettings

    settings = SimulateSettings(
        model=model,
        protocol=protocol,
        assist=assist,
        beams=beams,
        gap_rule=gap_rule,
        reference=reference,
        skip=skip,
        limit=limit,
        prompt=read_prompt(corpus, prompt, context, examples, example_count),
        device=device,
        precision=precision,
    )
    outcome = run_job(corpus, settings, as_json)
    if not as_json:
        say(outcome["signature"])


@app.command()
def fine_tune(
    corpus: str,
    model: Model,
    name: Annotated[str, typer.Option(help="The new model's name, which then works wherever a model is asked for.")],
    lora: Annotated[
        int, typer.Option(help="Train a LoRA adapter of this rank, such as 16. 0 trains every weight.")
    ] = 0,
    epochs: int = 3,
    learning_rate: Annotated[float | None, typer.Option(help="Default: 2e-5, or 5e-4 with LoRA.")] = None,
    batch_size: Annotated[int, typer.Option(help="Pairs in a step, over all processes.")] = 32,
    max_tokens: Annotated[int, typer.Option(help="Longer pairs are left out.")] = 128,
    validation: Annotated[float, typer.Option(help="The share of pairs held out, up to 1,000 of them.")] = 0.1,
    reference: Reference = None,
    limit: Limit = None,
    device: Annotated[str | None, typer.Option(help="cpu or cuda. Default: CUDA where there is one.")] = None,
    as_json: Json = False,
) -> None:
    """Train a model further on a corpus. Run it again to go on from its last checkpoint.

    \b
    translab fine-tune news --model google/flan-t5-small --name galician --lora 16
    """
    from translab.workflows.jobs.settings import FineTuneSettings

    settings = FineTuneSettings(
        model=model,
        name=name,
        lora=lora,
        epochs=epochs,
        learning_rate=learning_rate,
        batch_size=batch_size,
        max_tokens=max_tokens,
        validation=validation,
        reference=reference,
        limit=limit,
        device=device,
    )
    run_job(corpus, settings, as_json)


@app.command("tuned")
def list_tuned(
    delete: Annotated[str | None, typer.Option(help="Delete this model.")] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """List the fine-tuned models."""
    from translab.workflows.models import tuned

    if delete and (yes or typer.confirm(f"Delete {delete} and its weights?", abort=True)):
        tuned.delete(tuned.get(delete))
    print_table([tuned.summary(model) for model in tuned.everything().values()], as_json)


@app.command()
def models(
    source_lang: Annotated[str, typer.Option()], target_lang: Annotated[str, typer.Option()], as_json: Json = False
) -> None:
    """Recommend translation models for a language pair, best choice first."""
    from translab.workflows.models.recommendations import recommend

    print_table([asdict(model) for model in recommend(source_lang, target_lang)], as_json)


@app.command()
def gpu_check(
    size: Annotated[str, typer.Option(help="nllb-600m, opus-mt, t5-base or tiny.")] = "nllb-600m", device: str = "cuda"
) -> None:
    """Check CUDA against the CPU and time it beside generate, with random weights and no network."""
    from translab.engine.models.gpu_check import check_device

    report = check_device(size, device)
    print_json(asdict(report))
    raise typer.Exit(not report.passed)


@app.command()
def simulations(
    corpus: Annotated[list[str] | None, typer.Argument(help="One or more. Default: all.")] = None,
    report: Report = None,
    figures: Figures = None,
) -> None:
    """Compare the stored simulations across language pairs and directions, in one table."""
    from translab.reports.publishing import Document
    from translab.workflows import corpora
    from translab.workflows.jobs.simulations import across_pairs

    screen = across_pairs(list(dict.fromkeys(map(corpora.get, corpus))) if corpus else corpora.all_corpora())
    publish(Document("Simulations", [("All language pairs", screen)]), report, figures)
