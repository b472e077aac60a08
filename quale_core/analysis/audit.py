"""Looking for loopholes in a fitness function, and for other reasons why a run does not learn."""

from typing import NamedTuple

import numpy as np

from quale_core.analysis.evidence import gather
from quale_core.analysis.findings import TESTS, Finding
from quale_core.genome.genome import Genome
from quale_core.jit.threads import Crew
from quale_core.runs.evolution import Generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.scoring import Scores


class Policy(NamedTuple):
    name: str
    fitness: float
    terms: dict[str, float]


class Audit(NamedTuple):
    findings: list[Finding]  # the loopholes first
    policies: list[Policy]  # the trivial ones, the fittest first
    champion: Policy
    random: list[Policy]  # the best and the median of a first generation


def audit(
    experiment: Experiment,
    champion: Genome | None = None,
    generation: Generation | None = None,
    crew: Crew | None = None,
) -> Audit:
    """Audit the whole task. The champion is the one given, else that of `generation`, else that of a short trial."""
    evidence = gather(experiment, champion, generation, crew or Crew())

    def policy(name: str, scores: Scores, index: int) -> Policy:
        result = scores.of(index, evidence.stage.world, solved=False)
        return Policy(name, result.fitness, result.terms)

    policies = [policy(name, evidence.policies, index) for index, name in enumerate(evidence.policy_names)]
    ranking, last = np.argsort(-evidence.random.fitness), evidence.generation
    title = "champion" if last is generation or not last else f"champion of a trial ({last.number + 1} generations)"
    return Audit(
        [finding for test in TESTS for finding in test(evidence)],
        sorted(policies, key=lambda each: -each.fitness),
        policy(title, evidence.champion, 0),
        [
            policy("best random genome", evidence.random, ranking[0]),
            policy("median random genome", evidence.random, ranking[len(ranking) // 2]),
        ],
    )
