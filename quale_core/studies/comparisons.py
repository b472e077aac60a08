"""Which conditions are set against which."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from quale_core.studies.results import Results
from quale_core.studies.statistics import Comparison, compare, holm
from quale_core.studies.study import Condition

EFFORT = "evaluations_needed"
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
    for measure in _measures(results, group) if pairs else []:
        samples = {
            each: results.effort(each)[1] if measure == EFFORT else results.sample(each, measure) for each in group
        }
        made = [compare(samples[condition], samples[baseline]) for baseline, condition in pairs]
        adjusted = holm([each.p for each in made])
        found[measure] = [Contrast(*pair[::-1], each, p) for pair, each, p in zip(pairs, made, adjusted, strict=True)]
    return found


def _measures(results: Results, group: list[Condition]) -> list[str]:
    if walkers := results.study.file.walkers:
        return [walkers.measure]
    races = any(np.nansum(results.effort(condition)[0]) for condition in group)
    return ["judged_fitness", *[EFFORT] * races, *(f"judged_{term}" for term in group[0].judge.whole_task.world.terms)]
