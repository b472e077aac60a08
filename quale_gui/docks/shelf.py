"""The kept genomes, each scored under the rules that the selected one is watched under."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from quale_core.errors import QualeError
from quale_core.genome.file import load_genome
from quale_core.genome.genome import Genome
from quale_core.jit.threads import Crew
from quale_core.runs.scoring import evaluate
from quale_gui.docks.rows import RowList
from quale_gui.editor import commands
from quale_gui.models.inquiry import Inquiry, Question
from quale_gui.models.workbench import Workbench
from quale_gui.shell.actions import ActionMaker
from quale_gui.shell.dialogs import Button, Dialogs
from quale_gui.widgets import ask_for, button, finish_typing, row, stack

KEEP_TIP = "Keep a copy of the selected genome on the shelf"


class Kept(NamedTuple):
    genome: Genome | None  # None if it cannot be read, or is of another world
    cells: tuple[object, ...]


class ShelfDock(QWidget):
    open_wanted = Signal(Path)
    comparison_wanted = Signal(Path)

    def __init__(self, bench: Workbench, dialogs: Dialogs) -> None:
        super().__init__()
        self._selection, self._player, self._shelf, self._dialogs = bench.selection, bench.player, bench.shelf, dialogs
        self._inquiry: Inquiry[dict[Path, Kept]] = Inquiry(
            bench.add_job("Reading the shelf", quiet=True), self._question
        )
        self.set_on_show = self._inquiry.set_wanted
        self._newest: Path | None = None  # to be marked once it is listed
        self.table = RowList(["Kept genome", "Fitness", "Hidden", "Links"])
        self.keep_button = button("Keep", KEEP_TIP, self.keep)
        self.open_button = button("Open", "Select the marked genome", self._open)
        self.compare_button = button("Compare", "Align the marked genome with the selected one", self._compare)
        self.cross_button = button(
            "Cross", "Give the selected genome about half of the marked one's genes", self._cross
        )
        buttons = row(self.keep_button, None, self.open_button, self.compare_button, self.cross_button)
        stack(self, self.table, buttons, growing=self.table)
        make = ActionMaker(self.table)
        self._own_actions = make("Rename…", "Rename it", self._rename), make("Remove…", "Delete it", self._remove)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.opened.connect(self._open)
        self.table.chosen.connect(self._enable)
        for signal in (self._shelf.changed, self._player.simulated):
            signal.connect(self._inquiry.refresh)
        self._inquiry.changed.connect(self._show)
        self._enable()

    def keep(self) -> None:
        finish_typing()
        subject = self._selection.subject
        title = subject.path.stem if subject.path else f"{subject.experiment.general.name}, {subject.title.lower()}"
        name = title + " edited" * self._selection.unsaved

        def save() -> None:
            self._newest = self._shelf.keep(self._selection.saved(), name)

        if self._dialogs.attempt(save) and not subject.path:
            self._selection.undo_stack.setClean()

    def _question(self) -> Question[dict[Path, Kept]] | str:
        paths, outcome = self._shelf.paths(), self._player.outcome
        if not (paths and outcome):
            return "Keep a genome here to come back to it, compare it or cross it."
        stage, seed = outcome.subject.stage, outcome.subject.experiment.general.seed

        def read(path: Path, crew: Crew) -> Kept:
            sizes: tuple[int, ...] = ()
            try:
                genome = load_genome(path).genome
                sizes = len(genome.of_kind("hidden")), len(genome.connections)
                return Kept(genome, (evaluate(genome, stage, seed, crew).fitness, *sizes))
            except QualeError:
                return Kept(None, ("other world" if sizes else "unreadable", *sizes))

        versions = [(path, path.stat().st_mtime_ns) for path in paths if path.exists()]
        return Question((versions, stage, seed), lambda crew: {path: read(path, crew) for path in paths})

    def _show(self) -> None:
        kept = self._inquiry.result or {}
        self.table.show_rows(((path, (path.stem, *each.cells)) for path, each in kept.items()), self._inquiry.excuse)
        if self._newest in kept:
            self.table.mark(self._newest)
            self._newest = None
        self._enable()

    def _marked_genome(self) -> Genome | None:
        kept = (self._inquiry.result or {}).get(self.table.thing)
        return kept.genome if kept else None

    def _enable(self) -> None:
        for each in (self.open_button, *self._own_actions):
            each.setEnabled(self.table.thing is not None)
        for each in (self.compare_button, self.cross_button):
            each.setEnabled(self._marked_genome() is not None)

    def _open(self) -> None:
        if self.table.thing:
            self.open_wanted.emit(self.table.thing)

    def _compare(self) -> None:
        self.comparison_wanted.emit(self.table.thing)

    def _cross(self) -> None:
        if mate := self._marked_genome():
            commands.cross(self._selection, mate)

    def _rename(self) -> None:
        path, name = self.table.thing, QLineEdit(self.table.thing.stem)
        name.selectAll()
        if ask_for(self, "Rename", {"&Name": name}):
            self._dialogs.attempt(lambda: self._shelf.rename(path, name.text()))

    def _remove(self) -> None:
        path = self.table.thing
        if self._dialogs.ask(f"Delete {path.stem} from the shelf for good?", Button.Yes | Button.No) == Button.Yes:
            self._dialogs.attempt(lambda: self._shelf.remove(path))
