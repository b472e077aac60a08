"""Which conditions are set against which."""

from itertools import combinations
from typing import NamedTuple

from quale_core.studies.results import Results
from quale_core.studies.statistics import Comparison, compare, holm
from quale_core.studies.study import Condition

_ALL_PAIRS_UP_TO = 4


class Contrast(NamedTuple):
    condition: Condition
    baseline: Condition
    comparison: Comparison
    adjusted_p: float


def contrasts(results: Results, group: list[Condition]) -> dict[str, list[Contrast]]:
    """By measure, the main one first. A few conditions are compared in all pairs, and more with the first."""
    pairs = list(combinations(group, 2)) if len(group) <= _ALL_PAIRS_UP_TO else [(group[0], each) for each in group[1:]]
    found = {}
    for measure in compared_measures(results, group) if pairs else []:
        samples = {condition: results.sample(condition, measure) for condition in group}
        made = [compare(samples[condition], samples[baseline]) for baseline, condition in pairs]
        adjusted = holm([each.p for each in made])
        found[measure] = [Contrast(*pair[::-1], each, p) for pair, each, p in zip(pairs, made, adjusted, strict=True)]
    return found


def compared_measures(results: Results, group: list[Condition]) -> list[str]:
    if walkers := results.study.file.walkers:
        return [walkers.measure]
    return ["judged_fitness", *(f"judged_{term}" for term in group[0].judge.whole_task.world.terms)]
