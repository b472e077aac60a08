"""A plot as a figure, and its data as CSV."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from quale_core.errors import QualeError, suggestion
from quale_core.files.text import replacing
from quale_core.runs.history import write_numbers
from quale_core.runs.store.reader import RunReader
from quale_gui.figures import Draw, save_figure
from quale_gui.models.history import History
from quale_gui.plots.charts import NAMES, chart_for
from quale_gui.plots.plot import Plot
from quale_gui.theme import Theme


def plot_drawing(name: str, history: History, like: Plot | None = None) -> Draw:
    """Draws a fresh plot, with the overlay, the span and the lines of `like`."""

    def draw(painter: QPainter, area: QRectF, theme: Theme) -> None:
        plot = Plot(
            name, history, like.overlay if like else None, theme, pen_width=1.5 * painter.device().devicePixelRatioF()
        )
        if like:
            plot.span = like.span
            plot.hide_lines(tuple(column for column, curve in like.lines.items() if not curve.isVisible()))
        for column, curve in plot.lines.items():
            if not curve.isVisible():
                plot.legend.removeItem(plot.chart.lines[column])
        plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        plot.setFixedSize(area.size().toSize())
        plot.show()
        plot.redraw()
        plot.grab()  # lays the axes out
        for item in plot.scene().items():
            if hasattr(item, "setExportMode"):
                item.setExportMode(True, {"antialias": True})
        plot.scene().render(painter, area, plot.mapToScene(plot.viewport().rect()).boundingRect())
        plot.close()

    return draw


def save_run_plot(run: RunReader, name: str, path: Path) -> None:
    if name.lower() not in NAMES:
        raise QualeError(f"--chart {name} is not a plot. {suggestion(name, NAMES)}")
    save_figure(plot_drawing(name.lower(), History.of_run(run)), path)


def save_plot_data(name: str, history: History, path: Path) -> None:
    chart = chart_for(name, history.world)
    if chart.stacked:
        columns, rows = ["generation", "species", "size"], history.species.T.astype(float)
    else:
        columns = ["generation", *chart.lines, *chart.band]
        rows = np.column_stack([history[column] for column in columns])
    with replacing(path) as file:
        write_numbers(file, columns, [rows])
