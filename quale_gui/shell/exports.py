"""Exporting views as figures, and plots' data as CSV."""

from collections.abc import Callable

from quale_gui.figures import Draw, save_figure
from quale_gui.models.evolution import Evolution
from quale_gui.plots.figure import save_plot_data
from quale_gui.shell.dialogs import Dialogs

_FIGURES = ["SVG drawings (*.svg)", "PDF documents (*.pdf)", "PNG images (*.png)"]


def export_figure(dialogs: Dialogs, name: str, drawing: Callable[[], Draw]) -> None:
    size = dialogs.figure_size()
    if size and (path := dialogs.file_to_save("Export Figure", _FIGURES, name)):
        dialogs.attempt(lambda: save_figure(drawing(), path, size))


def export_data(dialogs: Dialogs, name: str, evolution: Evolution) -> None:
    if path := dialogs.file_to_save("Export Data", ["CSV tables (*.csv)"], f"{name}.csv"):
        dialogs.attempt(lambda: save_plot_data(name, evolution.history, path))
