"""Running a job in the terminal, and `translab jobs`."""

from typing import TYPE_CHECKING, Annotated

import typer

from translab.commands.output import Json, print_json, print_table, progress_bar, say

if TYPE_CHECKING:
    from translab.workflows.jobs.outcomes import Outcome
    from translab.workflows.jobs.settings import JobSettings

app = typer.Typer()


def run_job[EndsWith: Outcome](corpus: str, settings: JobSettings[EndsWith], as_json: bool) -> EndsWith:
    from translab.workflows import corpora, jobs

    team = jobs.join_team()
    if team is None:
        raise typer.Exit
    with team, progress_bar(settings.doing) as progress:
        outcome = jobs.run_here(corpora.get(corpus), settings, team, progress)
    if as_json:
        print_json(outcome)
    else:
        say(outcome["message"])
    return outcome


@app.command("jobs")
def list_jobs(
    cancel: Annotated[int | None, typer.Option(help="Stop this job.")] = None,
    resume: Annotated[int | None, typer.Option(help="Go on with this job, in the background.")] = None,
    as_json: Json = False,
) -> None:
    """List the jobs of pages and commands, with their settings and progress."""
    from translab.workflows import corpora, jobs

    if cancel:
        jobs.cancel(jobs.get(cancel))
    if resume:
        jobs.resume(jobs.get(resume))
    shown = ("kind", "state", "done", "total", "seconds_left", "settings", "model_revision", "message")
    rows = [
        {"id": job.id, "corpus": corpus.name, **{name: getattr(job, name) for name in shown}}
        for corpus in corpora.all_corpora()
        for job in jobs.of_corpus(corpus)
    ]
    print_table(rows, as_json)
