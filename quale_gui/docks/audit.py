"""The audit of the open experiment: its findings, and the policies that they rest on."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QTextBlockFormat, QTextCharFormat
from PySide6.QtWidgets import QComboBox, QSplitter, QTextEdit, QWidget

from quale_core.analysis.audit import Audit, audit
from quale_core.analysis.findings import Finding
from quale_gui.docks.rows import RowList
from quale_gui.models.workbench import Workbench
from quale_gui.theme import theme_of
from quale_gui.widgets import button, having, row, stack

AUDIT_TIP = "Look for loopholes in the fitness, and other reasons for not learning"
_HINT = (
    "An audit sets policies that sense nothing against random genomes and a champion, to find what the fitness "
    "really pays for. With no run, a short trial evolution supplies the champion."
)


class AuditDock(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._job = bench.add_job("Auditing")
        self._waiting = False
        self.result: Audit | None = None
        self.against = having(QComboBox(), toolTip="Whom the trivial policies are measured against")
        self.against.addItems(["against the champion", "against the selected genome"])
        self.audit_button = button("Audit", AUDIT_TIP, self.audit)
        self.findings = having(QTextEdit(readOnly=True), focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.policies = RowList(["Policy", "Fitness"], wide=None)
        parts = QSplitter(Qt.Orientation.Vertical)
        parts.addWidget(self.findings)
        parts.addWidget(self.policies)
        parts.setSizes([300, 220])
        stack(self, row(self.audit_button, self.against, None), parts, growing=parts)
        bench.evolution.experiment_changed.connect(self._forget)
        bench.compiler.finished.connect(lambda: self.audit() if self._waiting else None)
        self._forget()

    def audit(self) -> None:
        experiment, last = self._bench.evolution.experiment, self._bench.evolution.last
        champion = self._bench.selection.genome if self.against.currentIndex() else None
        self._waiting = not self._bench.compiler.prepare(experiment.whole_task.world.kind)
        if not self._waiting:
            self._job.start(lambda crew: audit(experiment, champion, last, crew), self._show)

    def _forget(self) -> None:
        self._job.cancel()
        self.result = None
        self.findings.clear()
        self.findings.textCursor().insertText(_HINT, QTextCharFormat())
        self.policies.show_rows([])

    def _show(self, result: Audit) -> None:
        self.result = result
        self.findings.clear()
        if not any(finding.kind == "loophole" for finding in result.findings):
            self._write("No loophole was found.", None)
        for finding in result.findings:
            self._write(f"{finding.kind.capitalize()}: ", finding)
        self.findings.verticalScrollBar().setValue(0)
        self.findings.moveCursor(self.findings.textCursor().MoveOperation.Start)
        terms = [term for term, weight in self._bench.evolution.experiment.whole_task.fitness.items() if weight]
        self.policies.set_headers(["Policy", "Fitness", *terms])
        policies = [result.champion, *result.random, *result.policies]
        self.policies.show_rows((None, (each.name, each.fitness, *map(each.terms.get, terms))) for each in policies)

    def _write(self, heading: str, finding: Finding | None) -> None:
        cursor, bold, spaced = self.findings.textCursor(), QTextCharFormat(), QTextBlockFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        if finding and finding.kind == "loophole":
            bold.setForeground(theme_of(self).red)
        spaced.setTopMargin(6)
        cursor.movePosition(cursor.MoveOperation.End)
        if not cursor.atStart():
            cursor.insertBlock(spaced)
        cursor.insertText(heading, bold)
        cursor.insertText(finding.message if finding else "", QTextCharFormat())
