"""`translab servers`"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from translab.commands.output import Json, print_json, say

if TYPE_CHECKING:
    from translab.workflows.models.servers import StoredServer

app = typer.Typer()

Models = Annotated[list[str] | None, typer.Option("--model", help="A model to try; may be repeated.")]


def _show(found: Iterable[StoredServer], as_json: bool) -> None:
    from translab.workflows.models import servers

    if as_json:
        print_json([vars(one) | {"models": list(one.models), "refusals": servers.refusals(one)} for one in found])
        return
    for one in found:
        say(f"{servers.describe(one)} Texts are sent to {one.url}.")
        for model, reasons in servers.refusals(one).items():
            say(f"\n{one.name}:{model}")
            for work, label in servers.WORKS.items():
                say(f"  {label}: {f'no. {reasons[work]}' if reasons[work] else 'yes'}")
        if untried := [model for model, tried in one.models.items() if not tried]:
            say(f"\nNot tried yet: {', '.join(untried)}")


@app.command()
def add(
    name: str,
    url: Annotated[str, typer.Option(help="Such as http://localhost:8000/v1. Your texts will be sent there.")],
    key_env: Annotated[str, typer.Option(help="The environment variable that holds its key.")] = "",
    concurrency: Annotated[int, typer.Option(help="Requests at once.")] = 4,
    models: Models = None,
    as_json: Json = False,
) -> None:
    """Add an OpenAI-compatible server, and try what its models can do. Each then goes by NAME:MODEL."""
    from translab.workflows.models import servers

    _show([servers.add(name, url, key_env, concurrency, models or ())], as_json)


@app.command("list")
def list_servers(as_json: Json = False) -> None:
    """List the servers, and what each model can do."""
    from translab.workflows.models import servers

    _show(servers.everything().values(), as_json)


@app.command("try")
def try_again(name: str, models: Models = None, as_json: Json = False) -> None:
    """List a server's models afresh, and try them again."""
    from translab.workflows.models import servers

    _show([servers.try_again(servers.get(name), models or ())], as_json)


@app.command()
def remove(name: str) -> None:
    """Forget a server. What its models have made stays."""
    from translab.workflows.models import servers

    servers.remove(servers.get(name))
    say(f"Removed the server {name}.")
