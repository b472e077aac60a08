"""Exporting views as figures, plots' data as CSV, and the genome as a program."""

from collections.abc import Callable

from quale_core.exchange.texts import save_as_text
from quale_gui.figures import Draw, save_figure
from quale_gui.models.evolution import Evolution
from quale_gui.models.selection import Selection
from quale_gui.plots.figure import save_plot_data
from quale_gui.shell.dialogs import Dialogs

_FIGURES = ["SVG drawings (*.svg)", "PDF documents (*.pdf)", "PNG images (*.png)"]


def export_figure(dialogs: Dialogs, name: str, drawing: Callable[[], Draw]) -> None:
    size = dialogs.figure_size()
    if size and (path := dialogs.file_to_save("Export Figure", _FIGURES, name)):
        dialogs.attempt(lambda: save_figure(drawing(), path, size))


def export_genome(dialogs: Dialogs, selection: Selection) -> None:
    genome = selection.genome
    if path := dialogs.file_to_save("Export Genome", ["Python programs (*.py)", "Graphviz graphs (*.dot)"], "policy"):
        dialogs.attempt(lambda: save_as_text(genome, path))


def export_data(dialogs: Dialogs, name: str, evolution: Evolution) -> None:
    if path := dialogs.file_to_save("Export Data", ["CSV tables (*.csv)"], f"{name}.csv"):
        dialogs.attempt(lambda: save_plot_data(name, evolution.history, path))
