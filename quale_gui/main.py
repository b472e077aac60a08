"""The `quale` command: the core's commands, and opening the window."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Annotated

import typer

from quale_core.cli.app import build_app, run_app
from quale_core.cli.terminal import Pictures
lazy from quale_gui.application import show_window
lazy from quale_gui.display import start_qt

app = build_app()


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    """A workbench for neuroevolution. With no command, it opens its window."""
    if context.invoked_subcommand is None:
        open_window(None)


@app.command("open")
def open_window(
    source: Annotated[
        str | None, typer.Argument(metavar="FILE", help="A run, experiment, study, genome or preset.")
    ] = None,
) -> None:
    """Open the window on a file or a preset."""
    start_qt()
    raise typer.Exit(show_window(source))


def _offscreen(module: str, function: str) -> Callable[..., None]:
    def draw(*arguments: object) -> None:
        start_qt(offscreen=True)
        getattr(import_module(f"quale_gui.{module}"), function)(*arguments)

    return draw


def main(arguments: Sequence[str] | None = None) -> None:
    pictures = Pictures(
        plot=_offscreen("plots.figure", "save_run_plot"),
        genome=_offscreen("editor.figure", "save_genome_figure"),
        curves=_offscreen("studies.figure", "save_curves"),
    )
    run_app(app, arguments, pictures)
