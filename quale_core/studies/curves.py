"""A study's curves, as numbers: the file, the figure and the window all show these."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quale_core.jit.records import Floats
from quale_core.studies.results import Results
from quale_core.studies.statistics import Estimate, mean_of
from quale_core.studies.study import Condition, Trial

_KINDS = {"judged": (1, "judged_fitness", "judged fitness"), "own": (2, "best_fitness", "own fitness")}


class Curve(NamedTuple):
    name: str
    xs: Floats
    estimates: Floats  # by point: the mean over the seeds, and the ends of its interval
    champions: dict[Trial, float]  # each run's final value
    final: Estimate


class Panel(NamedTuple):
    title: str
    x_label: str
    y_label: str
    curves: list[Curve]
    has_champions: bool


Draw = Callable[[list[Panel], Path], None]


def panels_of(results: Results, kind: str = "judged") -> list[Panel]:
    """One for each standard. The `own` fitness of two conditions is not on one scale unless their rules are alike."""
    groups = results.study.groups
    if walkers := results.study.file.walkers:
        curves = [_across(results, name, group, walkers.against, walkers.measure) for name, group in groups.items()]
        return [Panel("", walkers.against, f"{walkers.measure} of random walkers", curves, has_champions=False)]
    column, measure, label = _KINDS[kind]
    panels = []
    for name, group in groups.items():
        lasted = np.nan_to_num([results.sample(condition, "generations") for condition in group]).max()
        curves = [_over_time(results, condition, column, measure, lasted) for condition in group]
        panels.append(Panel(name if len(groups) > 1 else "", "generation", label, curves, has_champions=True))
    return panels


def _over_time(results: Results, condition: Condition, column: int, measure: str, lasted: float) -> Curve:
    trials = [trial for trial in results.trials_of(condition) if trial in results.outcomes]
    points = np.array([results.outcomes[trial].curve for trial in trials] or np.zeros((1, 0, 3)), float)
    xs = points[0, :, 0]
    xs = xs[: xs.searchsorted(lasted - 1) + 1]
    estimates = np.array([mean_of(points[:, index, column]) for index in range(len(xs))]).reshape(-1, 3)
    champions = {trial: value for trial in trials if not math.isnan(value := results.value(trial, measure))}
    return Curve(condition.name, xs, estimates, champions, mean_of(results.sample(condition, measure)))


def _across(results: Results, name: str, group: list[Condition], setting: str, measure: str) -> Curve:
    group = sorted(group, key=lambda condition: condition.swept[setting])
    xs = np.array([condition.swept[setting] for condition in group], float)
    estimates = np.array([mean_of(results.sample(condition, measure)) for condition in group])
    return Curve(name or "random walkers", xs, estimates, {}, Estimate())
