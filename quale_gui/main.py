"""The `quale` command: the core's commands, and opening the window."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quale_core.cli.app import build_app, run_app

if TYPE_CHECKING:
    from quale_core.runs.store.reader import RunReader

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
    from quale_gui.display import start_qt

    start_qt()
    from quale_gui.application import show_window

    raise typer.Exit(show_window(source))


def _draw_plot(run: "RunReader", chart: str, path: Path) -> None:
    from quale_gui.display import start_qt

    start_qt(offscreen=True)
    from quale_gui.plots.figure import save_run_plot

    save_run_plot(run, chart, path)


def main(arguments: Sequence[str] | None = None) -> None:
    run_app(app, arguments, _draw_plot)
