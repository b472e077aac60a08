"""Opening genomes, experiments and runs."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from quale_core.errors import QualeError
from quale_core.exchange.neat_python.importing import is_neat_python
from quale_core.genome.genome import Genome
from quale_core.jit.threads import Crew
from quale_core.runs.branch import branch
from quale_core.runs.evolution import Generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.own_code import reloaded, trust, untrusted_code
from quale_core.runs.presets import preset_names
from quale_core.runs.run import fresh_run_path, runs_folder
from quale_core.runs.store.reader import RunReader
from quale_core.studies.study_file import is_bundled, is_study, results_folder
from quale_core.worlds.world import same_kind
from quale_gui.docks.settings import SettingsDock
from quale_gui.models import subjects
from quale_gui.models.history import History
from quale_gui.models.selection import Subject
from quale_gui.models.workbench import Workbench
from quale_gui.shell.dialogs import Button, Dialogs
from quale_gui.shell.importing import start_import
from quale_gui.shell.memory import Memory
from quale_gui.shell.saving import EXPERIMENTS, GENOMES, RUNS, Saving

_DANGER = "This file names code that can do whatever you can on this machine:"
_PICKLES = (".pkl", ".pickle")
_ANY = "All that Quale reads (*.json *.toml *.quale *.pkl *.pickle)"

OpenRun = tuple[Path, Generation, History]


class Documents(QObject):
    said = Signal(str)
    study_wanted = Signal(object)
    settled = Signal()  # an attempt to open something ended, with or without a change

    def __init__(self, bench: Workbench, dialogs: Dialogs, memory: Memory, form: SettingsDock) -> None:
        super().__init__(bench)
        self._bench, self._dialogs, self._memory, self._form = bench, dialogs, memory, form
        self.saving = Saving(bench, dialogs, memory, form)
        self.saving.said.connect(self.said)
        self._reading, self._writing = bench.add_job("Opening"), bench.add_job("Writing the run")
        self._reading.busy_changed.connect(self.settled)
        self._noted_run: Path | None = None
        bench.evolution.state_changed.connect(self._note_run)

    @property
    def busy(self) -> bool:
        return self._reading.busy

    def choose_and_open(self) -> None:
        if path := self._dialogs.file_to_open("Open", [_ANY, GENOMES, EXPERIMENTS, RUNS, "All files (*)"]):
            self.open(path)

    def choose_and_open_run(self) -> None:
        if path := self._dialogs.file_to_open("Open Kept Run", [RUNS], runs_folder()):
            self.open(path)

    def open(self, source: str | Path) -> None:
        """The file is read whole before anything that is open is touched."""
        path, experiment = Path(source), self._bench.evolution.experiment
        if path.is_file() and (path.suffix.lower() in _PICKLES or is_neat_python(path)):
            start_import(self._reading, self._dialogs, path, partial(self._take_import, path))
        elif path.suffix.lower() == ".json" and not results_folder(path):
            self._reading.start(lambda _: subjects.from_file(path, experiment), self._take_genome)
        elif path.suffix.lower() == ".quale":
            self._reading.start(lambda _: _read_run(path), self._take_run)
        else:
            self._reading.start(partial(_read_experiment, source), partial(self._take_experiment, source))

    def new_genome(self) -> None:
        if self.saving.may_drop_genome():
            self._bench.selection.pick(subjects.blank(self._bench.evolution.experiment))

    def offer_recovery(self) -> None:
        if path := self._memory.take_interrupted_run():
            question = f"Quale did not close properly. Open the run that it had?\n\n{path}"
            if self._dialogs.ask(question, Button.Open | Button.Ignore) == Button.Open:
                self.open(path)

    def reload_world(self) -> None:
        def take(experiment: Experiment) -> None:
            changed = experiment.differences(self._bench.evolution.experiment)
            self._bench.change_experiment(experiment)
            self.said.emit("Reloaded the world." if changed else "The world's file has not changed.")

        if self.saving.apply_form():
            experiment = self._bench.evolution.experiment
            self._reading.start(lambda crew: reloaded(experiment, crew=crew), take)

    def choose_overlay(self) -> None:
        def read(path: Path) -> History:
            with RunReader(path) as run:
                history = History.of_run(run)
            if not same_kind(history.world, self._bench.evolution.history.world):
                raise QualeError(f"{path}: this run is of another world, so its numbers cannot be compared.")
            return history

        if path := self._dialogs.file_to_open("Overlay Run", [RUNS], runs_folder()):
            self._reading.start(lambda _: read(path), self._bench.set_overlay)

    def branch(self) -> None:
        """Start a new run from the selection's generation."""
        evolution, generation = self._bench.evolution, self._bench.selection.subject.generation
        source, experiment = evolution.path, evolution.experiment
        if source is None or generation is None:
            return

        def write(crew: Crew) -> OpenRun:
            path = fresh_run_path(experiment)
            with self._bench.run_through(source, generation, crew) as run:
                branch(run, generation, path, crew)
            return _read_run(path)

        def take(run: OpenRun) -> None:
            self._take_run(run)
            if run[1].number == generation:
                self.said.emit(f"Branched at generation {generation}. Change a setting or the seed to go another way.")
            else:
                self._dialogs.inform(
                    f"This machine or release replays the run differently, so the branch starts from the stored "
                    f"checkpoint at generation {run[1].number}, not from generation {generation}."
                )

        evolution.pause()
        self._writing.start(write, take)

    def _may_run(self, experiment: Experiment) -> bool:
        if programs := untrusted_code(experiment):
            question = f"{_DANGER}\n\n{', '.join(programs):.2000}\n\nRun it?"
            if self._dialogs.ask(question, Button.Yes | Button.No, default=Button.No) != Button.Yes:
                return False
            trust(experiment)
        return True

    def _take_genome(self, subject: Subject) -> None:
        if subject.probe is not None:
            question = f"{subject.path}: {subject.origin:.600}\n\nOpen it with no world, to inspect, edit and probe it?"
            if self._dialogs.ask(question, Button.Open | Button.Cancel) != Button.Open:
                return
        if not self._may_run(subject.experiment):
            return
        # A user's world may have been edited since the genome was saved.
        self._reading.start(partial(subjects.in_its_present_world, subject), self._select_genome)

    def _select_genome(self, subject: Subject) -> None:
        if subject.path and self.saving.may_drop_genome():
            self._bench.open_genome(subject, keep_experiment=self._form.pending)
            self._memory.note_file(subject.path)

    def _take_import(self, path: Path, genome: Genome) -> None:
        def select() -> None:
            self._bench.selection.pick(subjects.imported(genome, path.name, self._bench.evolution.experiment))
            self._memory.note_file(path)

        if self.saving.may_drop_genome():
            self._dialogs.attempt(select)

    def _take_experiment(self, source: str | Path, experiment: Experiment | None) -> None:
        if experiment is None:
            self.study_wanted.emit(source)
        elif self.saving.may_drop_everything():
            is_preset = _is_preset(source)
            self._bench.open_experiment(experiment, str(source).lower() if is_preset else None)
            if not is_preset:
                self._memory.note_file(Path(source))

    def _take_run(self, run: OpenRun) -> None:
        if self._may_run(run[1].experiment) and self.saving.may_drop_everything():
            self._bench.open_run(*run)

    def _note_run(self) -> None:
        if self._noted_run != self._bench.evolution.path:
            self._noted_run = self._bench.evolution.path
            self._memory.note_open_run(self._noted_run)


def _is_preset(source: str | Path) -> bool:
    return isinstance(source, str) and source.lower() in preset_names() and not Path(source).is_file()


def _read_experiment(source: str | Path, crew: Crew) -> Experiment | None:
    """None for a study."""
    if not _is_preset(source) and (is_bundled(source) or is_study(Path(source))):
        return None
    return load_experiment(source, crew=crew)


def _read_run(path: Path) -> OpenRun:
    with RunReader(path) as run, run.unchanging():
        return path, run.checkpoint().generation, History.of_run(run)
