"""Saving genomes, experiments and runs, and asking about unsaved work before it is lost."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from quale_core.files.text import replacing
from quale_core.genome.file import save_genome
from quale_core.jit.threads import Crew
from quale_core.runs.branch import branch
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import format_experiment
from quale_core.runs.store.reader import RunReader
from quale_gui.docks.settings import SettingsDock
from quale_gui.models.workbench import Workbench
from quale_gui.shell.dialogs import Button, Dialogs
from quale_gui.shell.memory import Memory
from quale_gui.widgets import finish_typing

GENOMES, EXPERIMENTS, RUNS = "Genomes (*.json)", "Experiments (*.toml)", "Runs (*.quale)"


class Saving(QObject):
    said = Signal(str)

    def __init__(self, bench: Workbench, dialogs: Dialogs, memory: Memory, form: SettingsDock) -> None:
        super().__init__(bench)
        self._bench, self._dialogs, self._memory, self._form = bench, dialogs, memory, form
        self._writing = bench.add_job("Copying the run")

    def save_genome(self, ask: bool = False) -> bool:
        finish_typing()
        selection = self._bench.selection
        saved, path = selection.saved(), selection.subject.path
        if ask or not path:
            selection.stop_following()
            path = self._dialogs.file_to_save("Save Genome", [GENOMES], path.name if path else "genome.json")
        if not (path and self._write(path, lambda: save_genome(saved, path))):
            return False
        selection.mark_saved(path)
        return True

    def save_experiment(self) -> bool:
        def write(path: Path) -> None:
            with replacing(path) as file:
                file.write(format_experiment(self._bench.evolution.experiment))

        path = self.apply_form() and self._dialogs.file_to_save("Save Experiment", [EXPERIMENTS], "experiment.toml")
        if not (path and self._write(path, lambda: write(path))):
            return False
        self._bench.mark_settings_saved()
        return True

    def save_run_copy(self) -> None:
        source = self._bench.evolution.path
        path = source and self._dialogs.file_to_save("Save a Copy of the Run", [RUNS], source.name)
        if not (source and path) or path.resolve() == source.resolve():
            return

        def copy(crew: Crew) -> str:
            with RunReader(source) as run:
                return f"Saved generations 0 to {branch(run, run.generations() - 1, path, crew)} in {path}"

        self._writing.start(copy, self.said.emit)

    def apply_form(self) -> bool:
        applied = self._form.apply()
        if not applied:
            self._dialogs.complain(f"Mend the settings first, or revert them: {self._form.message.text()}")
        return applied

    def apply_weights(self, experiment: Experiment) -> None:
        if self._form.pending:
            self._dialogs.complain("The Settings form has changes of its own. Apply or revert those first.")
        else:
            self._bench.change_experiment(experiment)

    def may_drop_genome(self) -> bool:
        finish_typing()
        return not self._bench.selection.unsaved or self._may_drop("The genome has unsaved edits.", self.save_genome)

    def may_drop_everything(self) -> bool:
        unsaved = self._form.pending or self._bench.unsaved_settings
        return self.may_drop_genome() and (
            not unsaved or self._may_drop("The experiment has unsaved settings.", self.save_experiment)
        )

    def _may_drop(self, warning: str, save: Callable[[], bool]) -> bool:
        answer = self._dialogs.ask(f"{warning} Save them?", Button.Save | Button.Discard | Button.Cancel)
        return answer == Button.Discard or (answer == Button.Save and save())

    def _write(self, path: Path, write: Callable[[], None]) -> bool:
        if not self._dialogs.attempt(write):
            return False
        self._memory.note_file(path)
        self.said.emit(f"Saved {path}")
        return True
