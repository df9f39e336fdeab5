"""The command that opens the workbench."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command("open")
def open_(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A store, a folder of texts, or the name for a new folder.")
    ] = Path("poems"),
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on. By default, any free one.")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Work in the browser: add texts, correct them, search, audit and run a case."""
    from versestore.workbench.serving import open_workbench

    open_workbench(path, port=port, browser=not no_browser)
