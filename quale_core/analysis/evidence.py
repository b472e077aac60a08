"""What an audit measures: trivial policies, random genomes and a champion, all in the same scenarios."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from quale_core.analysis.policies import trivial_policies
from quale_core.genome.genome import Genome
from quale_core.genome.packed import Packed, chosen, pack, unpack
from quale_core.jit.records import Floats
from quale_core.jit.threads import Crew
from quale_core.neat.population import first_population
from quale_core.runs.evolution import Generation, is_over, next_generation
from quale_core.runs.experiment import Experiment, Stage
from quale_core.runs.playback import trace_blocks
from quale_core.runs.scoring import Scores, score, score_in_company

_POPULATION = 100
_TRACED_GENOMES, _TRACED_BLOCKS, _CHAMPION_BLOCKS = 12, 3, 32
_DRAWS = 4
_TRIAL_POPULATION, _TRIAL_TICKS = 150, 30_000_000
_SHORTEST_TRIAL, _LONGEST_TRIAL = 10, 60
_SATURATED = 0.99


class Signals(NamedTuple):
    """By port, the sensors and then the outputs, over the ticks that were traced."""

    least: Floats
    greatest: Floats
    saturated: Floats  # the share of the ticks at either end of -1 to 1
    ticks: int


class Evidence(NamedTuple):
    stage: Stage
    policy_names: list[str]
    policies: Scores
    random: Scores
    champion: Scores
    champion_signals: Signals
    random_signals: Signals
    walker_signals: Signals  # of a policy that acts at random
    draws: Floats  # fitness by draw of scenarios and genome; no rows if every generation meets the same ones
    generation: Generation | None  # of a run or a trial

    @property
    def everyone(self) -> Floats:
        """The terms of each policy and genome that has a fitness."""
        groups = (self.policies, self.random, self.champion)
        return np.vstack([each.measures[np.isfinite(each.fitness), : len(self.stage.weights)] for each in groups])


def gather(experiment: Experiment, champion: Genome | None, generation: Generation | None, crew: Crew) -> Evidence:
    """With no champion, and no run that is old enough to have one, a short trial evolution supplies it."""
    stage, seed = experiment.whole_task, experiment.general.seed
    world, policies = stage.world, trivial_policies(stage.world.ports)
    if champion is None:
        generation = generation if generation and generation.number >= _SHORTEST_TRIAL else _trial(experiment, crew)
        champion = generation.champion_genome()
    random = first_population(world.ports, stage.neat.model_copy(update={"population": _POPULATION}), seed).genomes

    def scores(genomes: Packed) -> Scores:
        return score(genomes, stage, world.validation(seed), crew)

    def signals(genomes: Iterable[Genome], blocks: int) -> Signals:
        traces = (islice(trace_blocks(genome, world, seed, crew), blocks) for genome in genomes)
        return _signals((block for trace in traces for block in trace), sum(map(len, world.ports)))

    return Evidence(
        stage,
        list(policies),
        scores(pack(list(policies.values()), world.ports)),
        scores(random),
        scores(pack([champion], world.ports)),
        signals([champion], _CHAMPION_BLOCKS),
        signals((unpack(random, index, world.ports) for index in range(_TRACED_GENOMES)), _TRACED_BLOCKS),
        signals(list(policies.values())[-1:], _CHAMPION_BLOCKS),
        _draws(generation.census.population.genomes if generation else random, stage, seed, crew),
        generation,
    )


def _trial(experiment: Experiment, crew: Crew) -> Generation:
    """The experiment in small, with its phases shortened in proportion."""
    stage, general = experiment.whole_task, experiment.general
    population, drawn = min(stage.neat.population, _TRIAL_POPULATION), stage.world.training(general.seed, 0)
    ticks = population * stage.world.ticks * len(stage.world.validation(general.seed) if drawn is None else drawn)
    generations = min(max(_TRIAL_TICKS // ticks, _SHORTEST_TRIAL), _LONGEST_TRIAL)
    table, share = experiment.table(), generations / max(general.generations, generations)
    phases = {max(round(phase["until"] * share), 1): phase for phase in table.pop("phase", [])}
    table["phase"] = [phase | {"until": until} for until, phase in phases.items()]
    for section in (table, *table["phase"]):
        section["neat"] = section.get("neat", {}) | {"population": population}
    small = Experiment.from_table(table | {"generations": generations})
    last = next_generation(None, small, crew)
    while not is_over(last, small):
        last = next_generation(last, small, crew)
    return last


def _signals(blocks: Iterable[Floats], ports: int) -> Signals:
    least, greatest, saturated, ticks = np.full(ports, np.inf), np.full(ports, -np.inf), np.zeros(ports), 0
    for block in blocks:
        values = block[:, 3 : 3 + ports]
        least = np.fmin(least, np.fmin.reduce(values, initial=np.inf))
        greatest = np.fmax(greatest, np.fmax.reduce(values, initial=-np.inf))
        saturated, ticks = saturated + (np.abs(values) > _SATURATED).sum(axis=0), ticks + len(values)
    return Signals(least, greatest, saturated / max(ticks, 1), ticks)


def _draws(genomes: Packed, stage: Stage, seed: int, crew: Crew) -> Floats:
    sample = chosen(genomes, np.arange(0, genomes.size, -(-genomes.size // _POPULATION)))
    drawn = [stage.world.training(seed, number) for number in range(_DRAWS)]
    rows = [score_in_company(sample, stage, scenarios, crew).fitness for scenarios in drawn if scenarios is not None]
    return np.array(rows).reshape(-1, sample.size)
