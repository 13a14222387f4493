"""`translab guests`"""

from datetime import datetime
from typing import Annotated

import typer

from translab.commands.output import Json, print_table, say

app = typer.Typer()


@app.command()
def invite(
    model: Annotated[list[str], typer.Option(help="A model that guests may use; may be repeated.")],
    source_lang: Annotated[str, typer.Option()],
    target_lang: Annotated[str, typer.Option()],
    label: Annotated[str, typer.Option(help="A reminder of who has the link.")] = "",
    characters: Annotated[int, typer.Option(help="The longest sentence.")] = 500,
    per_minute: Annotated[int, typer.Option(help="Requests a minute, for each person.")] = 1200,
    people: Annotated[int, typer.Option(help="How many may have it open at once.")] = 60,
    days: Annotated[int, typer.Option(help="How long the link works.")] = 7,
) -> None:
    """Print a link that opens the playground, and nothing else."""
    from translab.workflows.editor import guests

    say(guests.invite(guests.Terms(model, source_lang, target_lang, label, characters, per_minute, people), days))


@app.command("list")
def list_links(as_json: Json = False) -> None:
    """List the links that still work."""
    from translab.workflows.editor import guests

    print_table(
        [
            {"id": link.id, **vars(link.terms), "until": f"{datetime.fromtimestamp(link.expires_at):%Y-%m-%d %H:%M}"}
            for link in guests.links()
        ],
        as_json,
    )


@app.command()
def revoke(link_id: int) -> None:
    """Make a link stop working, also for guests who have it open."""
    from translab.workflows.editor import guests

    guests.revoke(link_id)
