"""The command line. Each command imports its workflow when it runs, so that `--help` is quick."""

import atexit
import gc
import io
import sys

import typer

from translab.commands import analyze, corpus, guests, internal, jobs, models, server, servers, study
from translab.commands.files import ADVICE
from translab.commands.output import printable

app = typer.Typer(
    help="Translation studies, live dashboards and interactive translation. TRANSLAB_DB names the database.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.add_typer(server.app)
app.add_typer(models.app)
app.add_typer(jobs.app)
app.add_typer(corpus.app, name="corpus", help="Import, mend, measure, export and delete corpora.", no_args_is_help=True)
app.add_typer(study.app, name="study", help="Create and run studies, and get their results.", no_args_is_help=True)
app.add_typer(analyze.app, name="analyze", help="Analyse a file of judgments.", no_args_is_help=True)
app.add_typer(guests.app, name="guests", help="Share the playground by link.", no_args_is_help=True)
app.add_typer(servers.app, name="servers", help="Use models that run on a server.", no_args_is_help=True)
app.add_typer(internal.app, name="internal", hidden=True)


def run() -> None:
    # Importing torch and transformers makes a million lasting objects, and walking them takes a quarter of a start.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack a name's letters
    try:
        app(prog_name="translab")
    except Exception as error:
        from translab.corpus.reading import Doubt
        from translab.workflows.errors import USER_ERRORS

        if not isinstance(error, USER_ERRORS):
            raise
        sys.exit(printable(f"Error: {error} {ADVICE[error.topic]}" if isinstance(error, Doubt) else f"Error: {error}"))
    finally:
        if "translab.db.connection" in sys.modules:
            from translab.workflows.server import leftovers

            leftovers.finish_interrupted()
