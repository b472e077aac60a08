"""An experiment, checked as a whole, and the stages that its phases resolve to."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
import psutil
from pydantic import Field

from quale_core.errors import QualeError, located, suggestion
from quale_core.files.declaration import Declaration, Real, Whole, lower_keys, setting
from quale_core.genome.file import SavedGenome
from quale_core.genome.genome import Genome
from quale_core.genome.packed import LINK_GENE, NODE_GENE
from quale_core.jit.records import Floats
from quale_core.neat.settings import NeatSettings
from quale_core.worlds.catalogue import build_world
from quale_core.worlds.own.finding import UNNAMED, Access
from quale_core.worlds.own.settings import FIXED
from quale_core.worlds.own.world import OwnWorld
from quale_core.worlds.world import World, same_kind

SECTIONS = ("world", "fitness", "neat")

Table = dict[str, Any]


class General(Declaration):
    name: str = setting("Untitled", "Shown in the window, and in the names of run files.")
    description: str = setting("", "What the experiment is for.")
    seed: Whole = setting(1, "The same seed and settings give the same run.", ge=0, lt=2**63)
    generations: Whole = setting(200, "How many to evaluate, counting generation 0.", ge=1, le=10**9)
    stop_when_solved: bool = setting(True, "Whether the run ends once a genome solves the whole task.")


class _Sections(Declaration):
    world: Table = Field(default_factory=dict)
    fitness: dict[str, Annotated[Real, Field(ge=-1e12, le=1e12)]] = Field(default_factory=dict)
    neat: Table = Field(default_factory=dict)


class _Phase(_Sections):
    until: Whole = Field(ge=1)
    name: str = ""


class _File(General, _Sections):
    phase: list[_Phase] = Field(default_factory=list, max_length=1000)


@dataclass(frozen=True, eq=False)
class Stage:
    """The rules in force for a stretch of generations: a phase, or the whole task that follows the phases."""

    world: World
    fitness: Mapping[str, float]  # a weight for every term
    neat: NeatSettings
    phase: int | None = None  # counted from 1
    name: str = ""
    until: int | None = None

    @cached_property
    def weights(self) -> Floats:
        return np.array(list(self.fitness.values()))

    @property
    def title(self) -> str:
        return f"Phase {self.phase}{': ' if self.name else ''}{self.name}" if self.phase else "Whole task"

    def table(self) -> Table:
        world, neat = self.world.settings.model_dump(mode="json"), self.neat.model_dump(mode="json")
        return {"world": world, "fitness": dict(self.fitness), "neat": neat}

    def scores_like(self, other: Stage) -> bool:
        return self is other or (self.world.settings, self.fitness) == (other.world.settings, other.fitness)


@dataclass(frozen=True, eq=False)
class Experiment:
    general: General
    stages: tuple[Stage, ...]  # the phases, then the whole task
    overrides: tuple[Table, ...]  # what each phase sets

    @classmethod
    def from_table(cls, table: object, access: Access = UNNAMED) -> Self:
        file = _File.checked(table)
        whole = _stage(file, _Sections(), access)
        if is_own := isinstance(whole.world, OwnWorld):
            file = file.model_copy(update={"world": whole.table()["world"]})
        stages: list[Stage] = []
        overrides = []
        for number, phase in enumerate(file.phase, 1):
            with located(f"phase {number}"):
                if number > 1 and phase.until <= file.phase[number - 2].until:
                    raise QualeError("until should be later than that of the phase before it.")
                if is_own and (fixed := [key for key in lower_keys(phase.world) if key in FIXED]):
                    raise QualeError(f"a phase cannot change world.{fixed[0]}. Let it set world.options instead.")
                stage = _stage(file, phase, UNNAMED, phase=number, name=phase.name, until=phase.until)
                if not same_kind(stage.world, whole.world):
                    raise QualeError("a phase cannot change the world's sensors, outputs or terms.")
            stages.append(stage)
            resolved = stage.table()
            overrides.append(
                {
                    section: {key: resolved[section][key] for key in lower_keys(getattr(phase, section))}
                    for section in SECTIONS
                    if getattr(phase, section)
                }
            )
        general = General(**{name: getattr(file, name) for name in General.model_fields})
        return cls(general, (*stages, whole), tuple(overrides))

    def table(self) -> Table:
        """Every setting, resolved: a later change of a default changes nothing here."""
        phases = [
            {"until": stage.until, **({"name": stage.name} if stage.name else {})}
            | {section: dict(values) for section, values in overrides.items()}
            for stage, overrides in zip(self.stages, self.overrides, strict=False)
        ]
        return self.general.model_dump() | self.whole_task.table() | ({"phase": phases} if phases else {})

    @property
    def whole_task(self) -> Stage:
        return self.stages[-1]

    @property
    def caution(self) -> str:
        weightless = not any(stage.weights.any() for stage in self.stages)
        return "Every fitness weight is 0, so all genomes tie. Give a term a weight." if weightless else ""

    def stage_at(self, generation: int) -> Stage:
        return next(stage for stage in self.stages if stage.until is None or generation < stage.until)

    def differences(self, other: Experiment) -> list[str]:
        """The names of the settings that differ."""
        ours, theirs = self.table(), other.table()
        names = [name for name in ours | theirs if name not in SECTIONS and ours.get(name) != theirs.get(name)]
        for section in SECTIONS:
            names += [f"{section}.{key}" for key, value in ours[section].items() if theirs[section].get(key) != value]
        return names

    def saved(self, genome: Genome, stage: Stage) -> SavedGenome:
        """A genome as its file holds it, so that opening the file is enough to watch it."""
        return SavedGenome(genome, self.table(), stage.phase)

    def stage_of(self, phase: int | None) -> Stage:
        return next((stage for stage in self.stages if stage.phase == phase), self.whole_task)


def _stage(base: _Sections, changes: _Sections, access: Access, **identity: Any) -> Stage:
    world_table, fitness, neat_table = (
        lower_keys(getattr(base, section)) | lower_keys(getattr(changes, section)) for section in SECTIONS
    )
    world, neat = build_world(world_table, access), NeatSettings.checked(neat_table, "neat")
    for term in fitness:
        if term not in world.terms:
            hint = suggestion(term, world.terms, "fitness.")
            raise QualeError(f"fitness.{term} is not a term of this world. {hint}")
    _check_memory(world, neat, _usable_memory())
    return Stage(world, {term: fitness.get(term, 0.0) for term in world.terms}, neat, **identity)


def _usable_memory() -> int:
    process = psutil.Process()
    cap = process.rlimit(psutil.RLIMIT_AS)[0] if hasattr(process, "rlimit") else -1  # only some systems have one
    return min(psutil.virtual_memory().total, cap) if cap > 0 else psutil.virtual_memory().total


def _check_memory(world: World, neat: NeatSettings, memory: int) -> None:
    sensors, outputs = map(len, world.ports)
    genome = sensors * outputs * LINK_GENE.itemsize + (sensors + outputs) * NODE_GENE.itemsize
    scenarios = len(world.validation(0))
    # Parents, children and a checkpoint's copy are alive together. Setting up a state takes temporaries.
    needed = 4 * neat.population * genome + (4 if world.is_arena else 24) * scenarios * world.bytes_per_episode
    if needed > memory:
        raise QualeError(
            f"a population of {neat.population:,} with {scenarios:,} scenarios of this size needs about "
            f"{needed / 2**30:,.1f} GB of memory, and Quale can have {memory / 2**30:,.1f} GB. Make one smaller."
        )
