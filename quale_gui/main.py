"""The `quale` command: the core's commands, and opening the window."""

from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from quale_core.cli.app import build_app, run_app
from quale_core.cli.terminal import Pictures
lazy from quale_gui.application import show_window
lazy from quale_gui.display import start_qt
lazy from quale_gui.editor.figure import save_genome_figure
lazy from quale_gui.plots.figure import save_run_plot
lazy from quale_gui.studies.figure import save_curves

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


def _offscreen(load: Callable[[], Callable[..., None]]) -> Callable[..., None]:
    """Naming a lazy import loads it, so `load` puts that off until Qt has started."""

    def draw(*arguments: object) -> None:
        start_qt(offscreen=True)
        load()(*arguments)

    return draw


def main(arguments: Sequence[str] | None = None) -> None:
    pictures = Pictures(
        plot=_offscreen(lambda: save_run_plot),
        genome=_offscreen(lambda: save_genome_figure),
        curves=_offscreen(lambda: save_curves),
    )
    run_app(app, arguments, pictures)
