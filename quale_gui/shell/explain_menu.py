"""The Explain menu."""

from PySide6.QtWidgets import QMainWindow, QMenu

from quale_core.analysis.fork import Fork
from quale_gui.docks.audit import AUDIT_TIP
from quale_gui.docks.knockouts import PAINT_TIP, SIMPLIFY_TIP
from quale_gui.editor.dialogs import ask_for_clamp
from quale_gui.models.workbench import Workbench
from quale_gui.shell.actions import ActionMaker
from quale_gui.shell.docking import Docks


class ExplainMenu(QMenu):
    def __init__(self, window: QMainWindow, bench: Workbench, docks: Docks) -> None:
        super().__init__("E&xplain", window, toolTipsVisible=True)
        self._window, self._bench, self._selection = window, bench, bench.selection
        make = ActionMaker(window)
        score = make("&Score", "See how the fitness adds up, and try other weights", docks.raising("score"))
        audit = make("&Audit the Experiment", AUDIT_TIP, docks.raising("audit", docks.audit.audit), "F8")
        self.paint = make.switch("Paint &Knockouts", PAINT_TIP, bench.knockouts.set_painted, "Ctrl+K", "content-cut")
        simplify = make("Si&mplify", SIMPLIFY_TIP, docks.raising("knockouts", docks.knockouts.simplify))
        self.why = make(
            "&Why This Action?", "See what each link and sensor does in this tick", docks.raising("why"), "F7"
        )
        tip = "Fork: let edits take effect only from this tick, beside a ghost of the genome as it is now"
        self.fork = make.switch("&Fork Here", tip, self._fork, "Ctrl+Shift+F", "source-fork")
        self.clamp = make("&Clamp Node…", "Fork, and hold the chosen node at a value", self._clamp, "Ctrl+Shift+C")
        lineage = make("&Lineage", "See the genome's ancestors, and compare its genes", docks.raising("lineage"))
        for group in ([score, audit], [self.paint, simplify, self.why], [self.fork, self.clamp], [lineage]):
            self.addActions(group)
            self.addSeparator()
        for signal in (self._selection.gene_changed, bench.knockouts.changed, bench.player.simulated):
            signal.connect(self._refresh)
        self._refresh()

    def _fork(self, forked: bool) -> None:
        self._bench.player.pause()
        self._selection.set_fork(Fork(self._selection.genome, self._bench.player.tick) if forked else None)

    def _is_clamped(self) -> bool:
        return bool(self._selection.fork and self._selection.gene in self._selection.fork.clamps)

    def _clamp(self) -> None:
        self._bench.player.pause()
        if self._is_clamped() and isinstance(id := self._selection.gene, int):
            self._selection.clamp(id, None, self._bench.player.tick)
        elif frame := self._bench.player.frame:
            ask_for_clamp(self._window, self._selection, frame)

    def _refresh(self) -> None:
        self.paint.setChecked(self._bench.knockouts.painted)
        self.fork.setChecked(self._selection.fork is not None)
        self.clamp.setText("Release the &Clamp" if self._is_clamped() else "&Clamp Node…")
        self.fork.setEnabled(has_ticks := self._selection.subject.stage.world.has_ticks)
        self.clamp.setEnabled(
            has_ticks and isinstance(self._selection.gene, int) and self._bench.player.frame is not None
        )
