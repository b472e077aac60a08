"""Scoring and explaining one genome, on an experiment's whole task."""

from collections.abc import Callable, Sequence

import numpy as np

from quale_core.analysis import audit as auditing
from quale_core.analysis import comparison
from quale_core.analysis import explain as explaining
from quale_core.analysis import knockouts as knocking
from quale_core.analysis import simplify as simplifying
from quale_core.api.loading import ExperimentLike, load_experiment
from quale_core.errors import QualeError, suggestion
from quale_core.genome.genome import Genome
from quale_core.jit.records import Floats
from quale_core.jit.threads import Crew, usable_cores
from quale_core.neat.settings import NeatSettings
from quale_core.runs import scoring
from quale_core.runs.experiment import Stage
from quale_core.runs.playback import trace_blocks, trace_columns


def evaluate(genome: Genome, experiment: ExperimentLike) -> scoring.Score:
    return _tried(scoring.evaluate, genome, experiment)


def knockouts(genome: Genome, experiment: ExperimentLike) -> knocking.Knockouts:
    return _tried(knocking.knockouts, genome, experiment)


def simplify(genome: Genome, experiment: ExperimentLike) -> Genome:
    return _tried(simplifying.simplify, genome, experiment).genome


def audit(experiment: ExperimentLike, champion: Genome | None = None) -> auditing.Audit:
    with Crew(usable_cores()) as crew:
        return auditing.audit(load_experiment(experiment), champion, crew=crew)


def trace(genome: Genome, experiment: ExperimentLike) -> dict[str, Floats]:
    """Every tick in the fixed scenarios, by column."""

    def columns(genome: Genome, stage: Stage, seed: int, crew: Crew) -> dict[str, Floats]:
        rows = np.concatenate(list(trace_blocks(genome, stage.world, seed, crew)))
        return dict(zip(trace_columns(stage.world), rows.T, strict=True))

    return _tried(columns, genome, experiment)


def explain(genome: Genome, sensors: Sequence[float], node: str | int) -> explaining.Explanation:
    """Why a node, given by name or id, has its value for these sensors in a first tick."""
    inputs = [each.id for each in genome.of_kind("input")]
    if len(sensors) != len(inputs):
        raise QualeError(f"the genome takes {len(inputs)} sensors, but was given {len(sensors)}.")
    named = {each.name.lower(): each.id for each in genome.nodes if each.name and each.kind != "input"}
    if isinstance(node, str) and node.lower() not in named:
        raise QualeError(f"the genome has no output or hidden node {node}. {suggestion(node, named)}")
    id = named[node.lower()] if isinstance(node, str) else node
    return explaining.explain(genome, id, dict(zip(inputs, sensors, strict=True)))


def compare(one: Genome, other: Genome) -> comparison.Comparison:
    """Align two genomes, with the distance under the default settings."""
    return comparison.compare(one, other, NeatSettings())


def _tried[Result](
    work: Callable[[Genome, Stage, int, Crew], Result], genome: Genome, experiment: ExperimentLike
) -> Result:
    setup = load_experiment(experiment)
    with Crew(usable_cores()) as crew:
        return work(genome, setup.whole_task, setup.general.seed, crew)
