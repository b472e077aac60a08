"""The `quale` command: the core's commands, and opening the window."""

from collections.abc import Sequence
from typing import Annotated

import typer

from quale_core.cli.app import build_app, run_app

app = build_app()


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    """A workbench for neuroevolution. With no command, it opens its window."""
    if context.invoked_subcommand is None:
        open_window(None)


@app.command("open")
def open_window(
    source: Annotated[str | None, typer.Argument(metavar="FILE", help="A run, experiment, genome or preset.")] = None,
) -> None:
    """Open the window on a file or a preset."""
    from quale_gui.display import check_display

    check_display()
    from quale_gui.application import show_window

    raise typer.Exit(show_window(source))


def main(arguments: Sequence[str] | None = None) -> None:
    run_app(app, arguments)
