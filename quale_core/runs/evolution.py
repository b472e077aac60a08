"""The evolution loop, as a pure function from one generation to the next."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from quale_core.genome.genome import Genome
from quale_core.genome.packed import Packed, unpack
from quale_core.jit.records import Rows
from quale_core.jit.threads import Crew
from quale_core.neat.guests import admit, descendants
from quale_core.neat.mutation.rates import rates_of
from quale_core.neat.population import Origin, Population, first_population, fresh_start
from quale_core.neat.reproduction import reproduce
from quale_core.neat.selection import plan_births
from quale_core.neat.species import Census, forget_records, speciate
from quale_core.runs.experiment import Experiment, Stage
from quale_core.runs.scoring import Score, Scores, score, score_in_company, solves, walker_metrics


class Champion(NamedTuple):
    """One genome, with its scores on the fixed scenarios of the stage now in force."""

    genomes: Packed
    origins: Rows[Origin]
    scores: Scores
    solves: bool

    @property
    def id(self) -> int:
        return int(self.origins[0].id)

    @property
    def fitness(self) -> float:
        return float(self.scores.fitness[0])


class Generation(NamedTuple):
    """A run as it stands after scoring a generation. Nothing in it changes, so any thread may read it."""

    experiment: Experiment
    stage: Stage
    census: Census
    scores: Scores
    champion: Champion
    evaluations: int  # of the whole run
    validated: float  # the fitness of this generation's best genome, alone in the fixed scenarios
    failed_exams: int  # for how many generations running the best has looked solved, and was not

    @property
    def number(self) -> int:
        return self.census.population.generation

    @property
    def solved(self) -> bool:
        """Solving an easier phase does not count."""
        return self.stage.phase is None and self.champion.solves

    def genome(self, index: int) -> Genome:
        return unpack(self.census.population.genomes, index, self.stage.world.ports)

    def champion_genome(self) -> Genome:
        return unpack(self.champion.genomes, 0, self.stage.world.ports)

    def champion_score(self) -> Score:
        world, seed = self.stage.world, self.experiment.general.seed
        result = self.champion.scores.of(0, world, self.solved)
        result.metrics.update(walker_metrics(world, seed, 1, Crew()))
        return result


def is_over(last: Generation | None, experiment: Experiment) -> bool:
    """Whether a run that has reached `last` should stop, under an experiment that may have been edited."""
    if last is None:
        return False
    solved = last.solved and last.stage.scores_like(experiment.stage_at(last.number + 1))
    return last.number + 1 >= experiment.general.generations or (experiment.general.stop_when_solved and solved)


def next_generation(
    last: Generation | None, experiment: Experiment, crew: Crew, guests: Sequence[Genome] = ()
) -> Generation:
    """Breed from `last` and any guests, or make the first population, from a guest if there is one. Then score it."""
    seed, stage = experiment.general.seed, experiment.stage_at(last.number + 1 if last else 0)
    world, census, champion, failed_exams = stage.world, None, None, 0
    if last is None and guests:
        population = descendants(guests[-1], world.ports, stage.neat, seed, crew)
    elif last is None:
        population = first_population(world.ports, stage.neat, seed)
    else:
        census, champion = _census_under(last, experiment), last.champion
        if census is not last.census:
            champion = _examined(_validated(champion, stage, seed, crew), stage, crew)
        # Once the fitness is met in scenarios that never change, it no longer leads toward passing the exam.
        if census is last.census and not guests and 0 < stage.neat.restart_after <= last.failed_exams:
            population = fresh_start(census.population, world.ports, stage.neat, seed)
            census = census._replace(species=census.species[:0], threshold=stage.neat.compatibility_threshold)
        else:
            population, failed_exams = bred_from(last, experiment, guests, crew), last.failed_exams

    drawn = world.training(seed, population.generation)
    scores = score_in_company(population.genomes, stage, world.validation(seed) if drawn is None else drawn, crew)
    census = speciate(population, scores.fitness, census, stage.neat, crew)

    # A run that stops at a solution must end with that solution, even if another genome is fitter.
    seeks_solution = experiment.general.stop_when_solved and stage.phase is None
    validated = []
    for index in _contenders(census, scores, stage, seeks_solution):
        if champion and champion.id == population.origins[index].id:
            validated.append(champion.fitness)
            continue
        rival = _singled_out(population, scores, index)
        rival = rival if drawn is None else _validated(rival, stage, seed, crew)
        validated.append(rival.fitness)
        if champion is None or rival.fitness > champion.fitness or seeks_solution:
            rival = _examined(rival, stage, crew)
            if champion is None or _merit(rival, seeks_solution) > _merit(champion, seeks_solution):
                champion = rival
    assert champion is not None
    walker_metrics(world, seed, world.founders, crew)  # the history needs these, and here they can be cancelled
    evaluations = (last.evaluations if last else 0) + population.genomes.size
    sat_exam = seeks_solution and world.has_exam and drawn is None and world.solved(scores.measures[census.best])
    failed_exams = failed_exams + 1 if sat_exam and not champion.solves else 0
    return Generation(experiment, stage, census, scores, champion, evaluations, validated[0], failed_exams)


def bred_from(
    last: Generation, experiment: Experiment, guests: Sequence[Genome], crew: Crew, mutating: bool = True
) -> Population:
    """The next population. Without mutation, it shows what each of the same children inherited."""
    seed, stage = experiment.general.seed, experiment.stage_at(last.number + 1)
    parents, births = last.census.population, plan_births(_census_under(last, experiment), stage.neat, seed)
    for guest in guests:
        parents, births = admit(guest, stage.world.ports, parents, births)
    rates = rates_of(stage.neat)
    return reproduce(parents, births, rates if mutating else rates.without_mutation(), seed, crew)


def _census_under(last: Generation, experiment: Experiment) -> Census:
    same_seed = experiment.general.seed == last.experiment.general.seed
    return (
        last.census
        if same_seed and experiment.stage_at(last.number + 1).scores_like(last.stage)
        else forget_records(last.census)
    )


def _contenders(census: Census, scores: Scores, stage: Stage, seeks_solution: bool) -> list[int]:
    """The generation's best genome, and the best that looks solved if a solution is sought."""
    contenders = [census.best]
    if seeks_solution and not stage.world.has_exam and (solved := stage.world.solved(scores.measures)).any():
        contenders.append(int(np.where(solved, scores.fitness, -math.inf).argmax()))
    return contenders


def _singled_out(population: Population, scores: Scores, index: int) -> Champion:
    row = slice(index, index + 1)
    own_scores = Scores(scores.fitness[row].copy(), scores.measures[row].copy())
    return Champion(population.genomes.only(index), population.origins[row].copy(), own_scores, solves=False)


def _validated(champion: Champion, stage: Stage, seed: int, crew: Crew) -> Champion:
    return champion._replace(scores=score(champion.genomes, stage, stage.world.validation(seed), crew))


def _examined(champion: Champion, stage: Stage, crew: Crew) -> Champion:
    return champion._replace(solves=solves(champion.genomes, champion.scores, stage.world, crew))


def _merit(champion: Champion, seeks_solution: bool) -> tuple[bool, float]:
    return seeks_solution and champion.solves, champion.fitness
