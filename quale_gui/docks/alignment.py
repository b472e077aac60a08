"""The selected genome beside one of its parents or a kept genome, aligned by innovation number."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QWidget

from quale_core.analysis.comparison import Comparison, compare
from quale_core.analysis.family import ancestry, family
from quale_core.errors import QualeError, located
from quale_core.genome.file import load_genome
from quale_core.genome.genome import Connection
from quale_core.jit.threads import Crew
from quale_gui.docks.rows import RowList
from quale_gui.labels import plain_label
from quale_gui.models.inquiry import Inquiry, Question
from quale_gui.models.workbench import Workbench
from quale_gui.widgets import having, row, stack

_RELATIVES = ("its parent", "its parent's mate")


class Alignment(NamedTuple):
    comparison: Comparison
    givers: dict[int, str]  # by innovation number; empty unless it is an unedited child


class AlignmentView(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.inquiry: Inquiry[Alignment] = Inquiry(bench.add_job("Aligning the genes", quiet=True), self._question)
        self.other = having(QComboBox(), toolTip="The genome to compare the selected one with")
        self.other.setFixedWidth(150)
        self.summary = plain_label(wrap=True)
        self.table = RowList(["No.", "Link", "This", "Other", "Kind", "From"], wide=1)
        stack(self, row(self.other, self.summary), self.table, growing=self.table)
        for signal in (self.other.currentIndexChanged, bench.player.simulated, bench.evolution.replaced):
            signal.connect(lambda *_: self.inquiry.refresh())
        bench.shelf.changed.connect(self._offer)
        self.inquiry.changed.connect(self._show)
        self._offer()

    def choose(self, path: Path) -> None:
        self._offer()
        self.other.setCurrentIndex(max(self.other.findData(str(path)), 0))

    def _offer(self) -> None:
        chosen = self.other.currentText()
        self.other.clear()
        self.other.addItems(_RELATIVES)
        for path in self._bench.shelf.paths():
            self.other.addItem(path.stem, str(path))
        self.other.setCurrentText(chosen)
        self.other.view().setMinimumWidth(self.other.view().sizeHintForColumn(0) + 32)

    def _question(self) -> Question[Alignment] | str:
        subject, path, kept = self._bench.selection.subject, self._bench.evolution.path, self.other.currentData()
        genome, neat, wants_mate = subject.genome, subject.stage.neat, self.other.currentIndex() == 1
        if not self._bench.player.outcome:
            return "The engine is loading."

        def with_kept(_: Crew) -> Alignment:
            other = load_genome(Path(kept)).genome
            with located(Path(kept).stem):
                return Alignment(compare(genome, other, neat), {})

        if kept:
            return Question((genome, kept), with_kept)
        if not path or (id := subject.id) is None or (generation := subject.generation) is None:
            return "Only a genome of the open run has known parents. Any can be compared with one on the shelf."

        def with_relative(crew: Crew) -> Alignment:
            with self._bench.run_through(path, generation, crew) as run:
                kin = family(run, ancestry(run, id, generation, crew)[-1], crew)
            if (other := kin.mate if wants_mate else kin.parent) is None:
                raise QualeError("It has one parent only." if kin.parent else "It was not bred, so it has no parents.")
            unedited = genome.connections == kin.child.connections
            return Alignment(compare(genome, other, neat, related=unedited), kin.givers if unedited else {})

        return Question((genome, path, id, wants_mate), with_relative)

    def _show(self) -> None:
        if not self.inquiry.result:
            self.summary.clear()
            self.table.show_rows([], self.inquiry.excuse)
            return
        (pairs, distance), givers = self.inquiry.result
        kinds = Counter(pair.kind for pair in pairs)
        counts = ", ".join(f"{kinds[kind]:,} {kind}" for kind in ("matching", "disjoint", "excess"))
        self.summary.setText(f"Distance {distance:.3g}\n{counts}")
        self.table.setColumnHidden(5, not givers)
        self.table.show_rows(
            (None, (number, label, _weight(one), _weight(other), kind, givers.get(number, "")))
            for number, label, kind, one, other in pairs
        )


def _weight(link: Connection | None) -> str:
    return "" if link is None else f"{link.weight:.2f}" if link.enabled else "off"
