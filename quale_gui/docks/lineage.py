"""The selected genome's ancestors, each with how it was made."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from quale_core.analysis.family import ancestry, family
from quale_core.jit.records import Rows
from quale_core.jit.threads import Crew
from quale_core.neat.population import Origin
from quale_gui.docks.alignment import AlignmentView
from quale_gui.docks.rows import RowList
from quale_gui.models import subjects
from quale_gui.models.inquiry import Inquiry, Question
from quale_gui.models.selection import Subject
from quale_gui.models.workbench import Workbench


class LineageDock(QTabWidget):
    genome_picked = Signal(Subject)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(documentMode=True)
        self._bench = bench
        self._on_show = False
        self._line: Inquiry[Rows[Origin]] = Inquiry(bench.add_job("Tracing the ancestry", quiet=True), self._question)
        self._fetch = bench.add_job("Replaying the ancestor's generation")
        self.ancestors = RowList(["Born", "Genome", "Made by (double-click to watch it)"], wide=2)
        self.alignment = AlignmentView(bench)
        self.addTab(self.ancestors, "Ancestry")
        self.addTab(self.alignment, "Genes compared")
        self.currentChanged.connect(lambda: self.set_on_show(self._on_show))
        self.ancestors.opened.connect(self._watch)
        self._line.changed.connect(self._show)
        for signal in (bench.selection.replaced, bench.evolution.replaced):
            signal.connect(self._line.refresh)
            signal.connect(self._fetch.cancel)

    def set_on_show(self, on_show: bool) -> None:
        self._on_show = on_show
        self._line.set_wanted(on_show and self.currentWidget() is self.ancestors)
        self.alignment.inquiry.set_wanted(on_show and self.currentWidget() is self.alignment)

    def compare_with(self, path: Path) -> None:
        self.alignment.choose(path)
        self.setCurrentWidget(self.alignment)

    def _question(self) -> Question[Rows[Origin]] | str:
        subject, path = self._bench.selection.subject, self._bench.evolution.path
        if not path or (id := subject.id) is None or (generation := subject.generation) is None:
            return "Only a genome of the open run has a known ancestry."

        def work(crew: Crew) -> Rows[Origin]:
            with self._bench.run_through(path, generation, crew) as run:
                return ancestry(run, id, generation, crew)

        return Question((path, id), work)

    def _show(self) -> None:
        line = () if self._line.result is None else self._line.result[::-1]
        rows = ((int(each.id), (each.born, each.id, subjects.making_of(each))) for each in line)
        self.ancestors.show_rows(rows, self._line.excuse)

    def _watch(self, id: int | None) -> None:
        line, path = self._line.result, self._bench.evolution.path
        if line is None or id is None or not path:
            return
        origin = line[line["id"] == id][0]

        def work(crew: Crew) -> Subject:
            with self._bench.run_through(path, origin.born, crew) as run:
                return subjects.ancestor(family(run, origin, crew).child, origin, run.experiment_at(origin.born))

        self._fetch.start(work, self.genome_picked.emit)
