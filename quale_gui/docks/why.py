"""Why this action: what each link gives to a node in the tick on show, and how it would answer to each sensor."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QWidget

from quale_core.analysis.explain import Explanation, Response, explain
from quale_core.genome.genome import Genome
from quale_gui.drawing import NO_PEN, RIGHT, Drawing, Scale, polyline, stroke, write
from quale_gui.labels import plain_label
from quale_gui.models.inquiry import Inquiry, Question
from quale_gui.models.workbench import Workbench
from quale_gui.theme import Theme, see_through
from quale_gui.widgets import having, row, scrolling, stack

_MOST_LINKS = 24
_CHOSEN_ACTION = "the action taken"
Answer = tuple[Genome, Explanation]


class WhyDock(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._player, self._selection = bench.player, bench.selection
        self._offered: list[str] = []
        self.inquiry: Inquiry[Answer] = Inquiry(bench.add_job("Explaining", quiet=True), self._question)
        self.set_on_show = self.inquiry.set_wanted
        self.output = having(QComboBox(), toolTip="The output to explain. A node chosen in the graph takes its place")
        self.output.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.output.setMaximumWidth(150)
        self.summary = plain_label(wrap=True)
        self.chart = WhyChart(self.inquiry)
        area = scrolling(self.chart)
        stack(self, row(self.output, self.summary), area, growing=area)
        self.output.activated.connect(lambda: self._selection.choose_gene(None))
        self._selection.changed.connect(self._offer_outputs)
        for signal in (self._player.ticked, self._selection.gene_changed):
            signal.connect(self.inquiry.refresh)
        self.inquiry.changed.connect(self._show)
        self._offer_outputs()

    def _offer_outputs(self) -> None:
        world = self._selection.subject.stage.world
        if (names := [_CHOSEN_ACTION] * world.is_arena + list(world.ports.outputs)) != self._offered:
            self._offered = names
            self.output.clear()
            self.output.addItems(names)

    def _question(self) -> Question[Answer] | str:
        outcome, frame, gene = self._player.outcome, self._player.frame, self._selection.gene
        if outcome and not outcome.recording.world.has_ticks:
            return "This world is one function, so it has no ticks to explain."
        if not (outcome and frame and frame.values):
            return "Step to a tick in which the network acts."
        recording = outcome.recording
        genome, outputs = recording.genome_at(frame.tick), recording.output_ids
        if isinstance(gene, int) and gene in genome.node and genome.node[gene].kind != "input":
            id = gene
        else:
            index = min(self.output.currentIndex() - recording.world.is_arena, len(outputs) - 1)
            id = outputs[index] if index >= 0 else max(outputs, key=lambda output: frame.values[output])
        remembers = any(link.delayed for link in genome.connections)
        before = recording.frame(frame.tick - 1).values if remembers else {}

        def work(_: object) -> Answer:
            spans = {sensor: np.nan_to_num(recording.node_samples(sensor)) for sensor in recording.sensor_ids}
            ranges = {sensor: (min(span.min(), 0), max(span.max(), 1)) for sensor, span in spans.items()}
            return genome, explain(genome, id, frame.values, before, ranges)

        return Question((recording, frame.tick, id), work)

    def _show(self) -> None:
        if not self.inquiry.result:
            self.summary.setText(self.inquiry.excuse)
            return
        node, _, input, value, _ = self.inquiry.result[1]
        self.summary.setText(f"{node.label} = {node.activation}({input:.4g}) = {value:.4g}")


class WhyChart(Drawing):
    """Bars for the links on the left, and a curve for each sensor on the right."""

    def __init__(self, inquiry: Inquiry[Answer]) -> None:
        super().__init__()
        self._inquiry = inquiry
        inquiry.changed.connect(self._resize)

    def draw(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        if not self._inquiry.result:
            return
        (genome, explanation), line = self._inquiry.result, painter.fontMetrics().height() + 2
        bars, width = _bars(genome, explanation), area.width() / 2 - 12
        height = min((area.height() - line - 2) / max(len(bars), len(explanation.responses)), 2 * line)
        left, right = (
            QRectF(x, area.top() + line + 2, width, height) for x in (area.left() + 6, area.center().x() + 8)
        )
        write(painter, "adds to its input", left.left(), area.top() + line / 2 + 1, theme.muted)
        write(painter, "its value if one sensor changed", right.left(), area.top() + line / 2 + 1, theme.muted)
        stroke(painter, theme.faint, area.center().x(), area.top() + 4, area.center().x(), area.bottom() - 4)
        largest = max(abs(share) for _, share in bars) or 1.0
        for index, (label, share) in enumerate(bars):
            _draw_bar(painter, left.translated(0, index * height), theme, label, share, largest)
        values = np.concatenate([[explanation.value], *(each.values for each in explanation.responses)])
        values = np.nan_to_num(values).clip(-1e100, 1e100)
        for index, response in enumerate(explanation.responses):
            cell = right.translated(0, index * height)
            _name(painter, cell, theme, genome.node[response.sensor].label)
            y = Scale(min(values.min(), -1), max(values.max(), 1), cell.bottom() - 2, cell.top() + 2)
            _draw_curve(painter, cell, theme, response, y, float(values[0]))

    def _resize(self) -> None:
        if self._inquiry.result:
            rows = max(len(_bars(*self._inquiry.result)), len(self._inquiry.result[1].responses))
            self.setMinimumHeight((rows + 1) * (self.fontMetrics().height() + 2) + 2)
        self.update()


def _bars(genome: Genome, explanation: Explanation) -> list[tuple[str, float]]:
    bars = [
        (genome.node[ends[0]].label + " (delayed)" * genome.connection[ends].delayed, share)
        for ends, share in explanation.contributions.items()
    ]
    bars = sorted([*bars, ("its own bias", explanation.node.bias)], key=lambda bar: -abs(bar[1]))
    if rest := bars[_MOST_LINKS:]:
        bars[_MOST_LINKS:] = [(f"{len(rest):,} more", sum(share for _, share in rest))]
    return [(label, float(np.nan_to_num(share))) for label, share in bars]


def _name(painter: QPainter, cell: QRectF, theme: Theme, label: str) -> None:
    shown = painter.fontMetrics().elidedText(
        label, Qt.TextElideMode.ElideRight, int(_plot(cell).left() - cell.left()) - 2
    )
    write(painter, shown, cell.left(), cell.center().y(), theme.ink)


def _plot(cell: QRectF) -> QRectF:
    return cell.adjusted(min(cell.width() * 0.55, 124), 1, 0, -1)


def _draw_bar(painter: QPainter, cell: QRectF, theme: Theme, label: str, share: float, largest: float) -> None:
    _name(painter, cell, theme, label)
    plot = _plot(cell).adjusted(0, 0, -painter.fontMetrics().horizontalAdvance("−0.000"), 0)
    middle, reach = plot.center(), share / largest * plot.width() / 2
    painter.fillRect(QRectF(middle.x(), middle.y() - 5, reach, 10), theme.negative if share < 0 else theme.positive)
    stroke(painter, theme.muted, middle.x(), cell.top(), middle.x(), cell.bottom())
    text = f"{share + 0.0:.2f}" if abs(share) < 100 else f"{share:.0e}"
    write(painter, text.replace("-", "−"), cell.right(), middle.y(), theme.muted, RIGHT)


def _draw_curve(painter: QPainter, cell: QRectF, theme: Theme, response: Response, y: Scale, value: float) -> None:
    plot = _plot(cell)
    x = Scale(response.readings[0], response.readings[-1], plot.left() + 3, plot.right() - 3)
    painter.fillRect(plot, see_through(theme.faint, 0.35))
    painter.setPen(theme.positive)
    painter.drawPolyline(polyline(x.of_all(response.readings), y.of_all(response.values)))
    painter.setPen(NO_PEN)
    painter.setBrush(theme.accent)
    painter.drawEllipse(QPointF(x(response.now), y(value)), 2.5, 2.5)
