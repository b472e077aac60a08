"""The ways to come by a genome to select."""

from pathlib import Path

import numpy as np

from quale_core.errors import QualeError, located
from quale_core.genome.edits import blank_genome
from quale_core.genome.file import load_genome
from quale_core.genome.genome import Genome
from quale_core.genome.packed import Ports, ports_of, slots, unpack
from quale_core.jit.threads import Crew
from quale_core.neat.mutation.rates import MUTATIONS, names_of
from quale_core.neat.population import NOBODY, Origin, first_population
from quale_core.runs.evolution import Generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.own_code import reloaded
from quale_core.runs.playback import Staging
from quale_core.runs.presets import bundled_champion
from quale_core.runs.store.reader import Best
from quale_core.worlds.own.world import OwnWorld
from quale_core.worlds.world import same_kind
from quale_gui.models.selection import Company, Subject

_MOST_FOUNDERS = 2000
_PROBED_TICKS = 50


def starting_subject(experiment: Experiment, preset: str | None) -> Subject:
    """What there is to watch before any evolution."""
    stage = experiment.whole_task
    if preset:
        return Subject(bundled_champion(preset).genome, "Bundled champion", experiment, stage)
    population = first_population(stage.world.ports, stage.neat.model_copy(update={"population": 1}), seed=0)
    return Subject(unpack(population.genomes, 0, stage.world.ports), "A random genome", experiment, stage)


def champion_of(last: Generation) -> Subject:
    origin = last.champion.origins[0]
    title = f"Champion: genome {origin.id}"
    return Subject(
        last.champion_genome(),
        title,
        last.experiment,
        last.stage,
        int(origin.born),
        None,
        _story(origin),
        id=int(origin.id),
    )


def member_of(last: Generation, index: int) -> Subject:
    origin = last.census.population.origins[index]
    title = f"Genome {origin.id} of generation {last.number}"
    return Subject(
        last.genome(index), title, last.experiment, last.stage, last.number, None, _story(origin), id=int(origin.id)
    )


def best_of(best: Best) -> Subject:
    title = f"Best of generation {best.generation}: genome {best.id}"
    return Subject(
        best.genome, title, best.experiment, best.experiment.stage_at(best.generation), best.generation, id=best.id
    )


def ancestor(genome: Genome, origin: Origin, experiment: Experiment) -> Subject:
    id, born = int(origin.id), int(origin.born)
    title = f"Genome {id} of generation {born}"
    return Subject(genome, title, experiment, experiment.stage_at(born), born, None, _story(origin), id=id)


def blank(experiment: Experiment) -> Subject:
    return Subject(blank_genome(experiment.whole_task.world.ports), "New genome", experiment, experiment.whole_task)


def from_file(path: Path, open_experiment: Experiment) -> Subject:
    """A genome that names no experiment is watched in the open one. If it is a stranger there, it has no world."""
    saved = load_genome(path)
    with located(path):
        with located("its experiment"):
            experiment = Experiment.from_table(saved.experiment) if saved.experiment else open_experiment
        ports = experiment.whole_task.world.ports
        if not saved.experiment and not _is_meant_for(saved.genome, ports):
            return probed(saved.genome, path.name, path)._replace(origin=_misfit(saved.genome, ports))
        slots(saved.genome, ports)
    return Subject(saved.genome, path.name, experiment, experiment.stage_of(saved.phase), path=path)


def in_its_present_world(subject: Subject, crew: Crew) -> Subject:
    if not isinstance(subject.stage.world, OwnWorld):
        return subject
    with located(subject.path):
        experiment = reloaded(subject.experiment, crew=crew)
        slots(subject.genome, experiment.whole_task.world.ports)
    return subject._replace(experiment=experiment, stage=experiment.stage_of(subject.stage.phase))


def imported(genome: Genome, title: str, open_experiment: Experiment) -> Subject:
    if _misfit(genome, open_experiment.whole_task.world.ports):
        return probed(genome, title, None)
    return Subject(genome, title, open_experiment, open_experiment.whole_task)


def probed(genome: Genome, title: str, path: Path | None, readings: tuple[float, ...] = ()) -> Subject:
    """A table stands in for the world. It shows the readings once, or for a while if the network has a memory."""
    sensors, outputs = ports_of(genome)
    readings = readings or (0.0,) * len(sensors)
    rows = [[*readings, *[0.0] * len(outputs)]] * (_PROBED_TICKS if any(c.delayed for c in genome.connections) else 1)
    world = {"kind": "table", "inputs": sensors, "outputs": outputs, "rows": rows}
    experiment = Experiment.from_table({"name": "no world", "world": world})
    return Subject(genome, title, experiment, experiment.whole_task, path=path, probe=readings)


def _is_meant_for(genome: Genome, ports: Ports) -> bool:
    """Whether it has most of the world's sensors, so that a difference is likelier a slip than another task."""
    own = {name.lower() for name in ports_of(genome).sensors}
    numbered = all(name.startswith("obs_") for name in own)
    shared = len(own & {name.lower() for name in ports.sensors})
    return not _misfit(genome, ports) or (2 * shared > len(ports.sensors) and not numbered)


def _misfit(genome: Genome, ports: Ports) -> str:
    try:
        slots(genome, ports)
    except QualeError as error:
        return str(error)
    return ""


def among_rivals(subject: Subject, last: Generation | None) -> Company:
    """A full arena: an even sample of the population's ranking or, with no run, copies of the genome."""
    world = subject.stage.world
    count = min(world.founders, _MOST_FOUNDERS) - 1
    if not (last and same_kind(last.stage.world, world)):
        return Company(Staging((subject.genome,) * count), tuple(range(count + 1)))
    census = last.census
    ranks = np.arange(count) * len(census.ranking) // max(count, 1)
    species = np.repeat(census.species["id"], census.species["size"])[ranks].tolist()
    genomes = {rank: last.genome(census.ranking[rank]) for rank in set(ranks.tolist())}
    own = int(census.species["id"][census.best_species])
    return Company(Staging(tuple(genomes[rank] for rank in ranks.tolist())), (own, *species))


def rival_of(subject: Subject, founder: int, agent: int) -> Subject:
    """The same arena, with another founder's genome selected."""
    staging = subject.company.staging
    founders = [*staging.others[: staging.seat], subject.genome, *staging.others[staging.seat :]]
    genome = founders.pop(founder)
    company = subject.company._replace(staging=staging._replace(others=tuple(founders), seat=founder, agent=agent))
    return Subject(genome, f"Founder {founder} of this arena", subject.experiment, subject.stage, company=company)


def making_of(origin: Origin) -> str:
    if origin.parent == NOBODY:
        return "a founder of the run" if origin.born == 0 else "a founder: from a fresh start, or put in from outside"
    if origin.extrapolated:
        return f"extrapolation, guided by genome {origin.mate}"
    steps = [f"crossover with genome {origin.mate}"] * int(origin.mate != NOBODY)
    return "; ".join([*steps, *(MUTATIONS[name].lower() for name in names_of(origin.mutations))]) or "a plain copy"


def _story(origin: Origin) -> str:
    parent = "" if origin.parent == NOBODY else f" to genome {origin.parent}"
    return f"Born in generation {origin.born}{parent}: {making_of(origin)}."
