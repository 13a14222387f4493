"""Starting the app, signing in and the demo."""

from typing import Annotated

import typer

from .output import say

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8501,
) -> None:
    """Start the app and print a one-time sign-in link."""
    from streamlit.web import cli

    from db.connection import connect
    from workflows import access, children

    connect()  # a database or an address that cannot be used is reported here, without a traceback
    access.public_url()
    cli.main(
        ["run", str(children.ROOT / "streamlit_app.py"), f"--server.address={host}", f"--server.port={port}"],
        prog_name="streamlit",
    )


@app.command()
def signin() -> None:
    """Print a new one-time sign-in link for the researcher."""
    from workflows import access

    say(access.sign_in_link())


@app.command()
def demo(remove: Annotated[bool, typer.Option("--remove", help="Delete the demo and its studies.")] = False) -> None:
    """Add the demo: a model-written corpus and two studies with simulated answers."""
    from workflows import demo, studies

    if remove:
        demo.remove()
        say("The demo is removed.")
    else:
        for study in demo.add():
            say(f"{study.name}: {studies.link(study)}")
