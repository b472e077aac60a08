"""The one selection that every view follows: a genome, the rules it is watched under, and some of its genes."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from quale_core.analysis.fork import Fork
from quale_core.errors import QualeError
from quale_core.genome.edits import Gene
from quale_core.genome.file import SavedGenome
from quale_core.genome.genome import Genome
from quale_core.runs.experiment import Experiment, Stage
from quale_core.runs.playback import ALONE, Staging, Stroke

NO_WORLD = "This genome has no world, so it has no fitness. Open an experiment that fits it, and then the genome."


class Company(NamedTuple):
    """Who else is in the arena, and what the user did there."""

    staging: Staging = ALONE
    species: tuple[int, ...] = ()  # by founder


class Subject(NamedTuple):
    genome: Genome
    title: str
    experiment: Experiment
    stage: Stage
    generation: int | None = None  # of the open run, if it came from there
    path: Path | None = None
    origin: str = ""  # how it was made
    company: Company = Company()
    id: int | None = None  # in the open run
    probe: tuple[float, ...] | None = None  # the inputs of a genome with no world, whose experiment is a stand-in


class Selection(QObject):
    changed = Signal()  # anything that the simulation depends on
    picked = Signal()  # the user chose another genome
    replaced = Signal()  # by another genome, whether picked or followed
    gene_changed = Signal()
    state_changed = Signal()  # `following`, or whether there are unsaved edits
    refused = Signal(str)

    def __init__(self, parent: QObject, subject: Subject, company_for: Callable[[Subject], Company]) -> None:
        super().__init__(parent)
        self._company_for = company_for
        self.subject = subject
        self.scenario = 0  # a position among the stage's fixed scenarios
        self.genes: frozenset[Gene] = frozenset()
        self.fork: Fork | None = None
        self.following = True
        self.undo_stack = QUndoStack(self)
        self.undo_stack.cleanChanged.connect(self.state_changed)

    @property
    def genome(self) -> Genome:
        return self.subject.genome

    @property
    def gene(self) -> Gene | None:
        """The chosen one, if there is just one."""
        return next(iter(self.genes)) if len(self.genes) == 1 else None

    @property
    def unsaved(self) -> bool:
        return not self.undo_stack.isClean()

    @property
    def scenarios(self) -> list[int]:
        scenarios: list[int] = self.subject.stage.world.validation(self.subject.experiment.general.seed).tolist()
        return scenarios

    def has(self, gene: Gene) -> bool:
        return gene in self.genome.node or gene in self.genome.connection

    def saved(self) -> SavedGenome:
        if self.subject.probe is not None:
            return SavedGenome(self.genome)
        return self.subject.experiment.saved(self.genome, self.subject.stage)

    def show(self, subject: Subject) -> None:
        """Replace the genome and its edit history, as the champion does while it is followed."""
        self.undo_stack.clear()
        self.fork = None
        self._set(subject if subject.company.species else subject._replace(company=self._company_for(subject)))
        self.replaced.emit()

    def pick(self, subject: Subject, following: bool = False) -> None:
        self.following = following
        self.picked.emit()
        self.show(subject)
        self.state_changed.emit()

    def stop_following(self) -> None:
        self.following = False
        self.state_changed.emit()

    def forget_generation(self) -> None:
        """The run that the genome came from is no longer the open one."""
        self.subject = self.subject._replace(generation=None, id=None)

    def watch_under(self, experiment: Experiment, stage: Stage) -> None:
        subject = self.subject._replace(experiment=experiment, stage=stage)
        self._set(subject._replace(company=self._company_for(subject)))

    def revise(self, subject: Subject) -> None:
        """The same genome, with its edit history, in other circumstances."""
        self._set(subject)

    def choose_scenario(self, position: int) -> None:
        self.scenario = position
        self._stage(agent=self.subject.company.staging.seat, strokes=())

    def keep_company(self, company: Company) -> None:
        self._set(self.subject._replace(company=company))

    def watch_agent(self, agent: int) -> None:
        """Another organism with the same genome."""
        self.stop_following()
        self._stage(agent=agent)

    def paint(self, stroke: Stroke) -> None:
        """What was painted at later ticks goes, as the world takes another course from here."""
        strokes = self.subject.company.staging.strokes
        if strokes[-1:] != (stroke,):
            self.stop_following()
            self._stage(strokes=(*(each for each in strokes if each.tick <= stroke.tick), stroke))

    def choose_gene(self, gene: Gene | None) -> None:
        self.choose_genes(() if gene is None else (gene,))

    def choose_genes(self, genes: Iterable[Gene]) -> None:
        self.genes = frozenset(genes)
        if self.genes and self.following:
            self.stop_following()  # or the next champion would take the gene away in mid-edit
        self.gene_changed.emit()

    def set_fork(self, fork: Fork | None) -> None:
        self.fork = fork
        self.stop_following()
        self._set(self.subject)

    def clamp(self, id: int, value: float | None, tick: int) -> None:
        """Hold a node at a value, or with None release it. If there is no fork yet, it begins at this tick."""
        fork = self.fork or Fork(self.genome, tick)
        clamps = {other: held for other, held in fork.clamps.items() if other != id}
        self.set_fork(fork._replace(clamps=clamps if value is None else clamps | {id: value}))

    def mark_saved(self, path: Path) -> None:
        self.subject = self.subject._replace(path=path, title=path.name)
        self.undo_stack.setClean()
        self.stop_following()

    def edit(self, text: str, change: Callable[[Genome], Genome], gesture: object = None) -> bool:
        """Make an undoable edit, or say why not. Consecutive edits of one gesture undo together."""
        try:
            genome = change(self.genome)
        except QualeError as error:
            self.refused.emit(str(error))
            return False
        if genome != self.genome:
            self.stop_following()
            self.undo_stack.push(_Edit(text, self._set_genome, self.genome, genome, gesture))
        return True

    def _stage(self, **changes: Any) -> None:
        company = self.subject.company
        self.keep_company(company._replace(staging=company.staging._replace(**changes)))

    def _set_genome(self, genome: Genome) -> None:
        self._set(self.subject._replace(genome=genome))

    def _set(self, subject: Subject) -> None:
        self.subject = subject
        if self.scenario >= len(self.scenarios):
            self.scenario = 0
        self.genes = frozenset(filter(self.has, self.genes))
        self.changed.emit()
        self.gene_changed.emit()


class _Edit(QUndoCommand):
    def __init__(self, text: str, apply: Callable[[Genome], None], old: Genome, new: Genome, gesture: object) -> None:
        super().__init__(text)
        self._apply, self._old, self._new, self._gesture = apply, old, new, gesture

    def redo(self) -> None:
        self._apply(self._new)

    def undo(self) -> None:
        self._apply(self._old)

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other._gesture != self._gesture:
            return False
        self._new = other._new
        self.setObsolete(self._new == self._old)
        return True
