"""The tables of a report, as text."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from quale_core.jit.records import Floats
from quale_core.studies.comparisons import EFFORT, Contrast
from quale_core.studies.declaration import Goal
from quale_core.studies.measures import GOAL, TOPOLOGY, comparable_measures, own_measures
from quale_core.studies.results import Results
from quale_core.studies.statistics import Estimate, mean_of, present
from quale_core.studies.study import Condition

MISSING = "–"
_DECIMALS = ((1000, 0), (10, 1), (1, 2), (0.001, 3), (0, 4))  # from each size up


class Cell(NamedTuple):
    text: str
    aside: str = ""  # an interval or a range
    style: str = ""  # a class of the page: "name", "published" or "clear"


class Grid(NamedTuple):
    title: str
    header: list[Cell]
    rows: list[list[Cell]]
    note: str = ""


def number(value: float, measure: str = "") -> str:
    if math.isnan(value):
        return MISSING
    if measure == "improvement":
        return f"{value:.1%}".replace("-", "−")
    if abs(value) >= 1e12 or 0 < abs(value) < 1e-4:
        text = f"{value:.2g}"
    else:
        decimals = next(count for least, count in _DECIMALS if abs(value) >= least)
        text = f"{value:,.{decimals}f}"
        text = text if value % 1 else text.partition(".")[0]
    return text.replace("-", "−") if value else "0"


def with_interval(estimate: Estimate, measure: str = "") -> Cell:
    ends = f"{number(estimate.low, measure)} to {number(estimate.high, measure)}"
    return Cell(number(estimate.value, measure), ends if estimate.low < estimate.high else "")


def with_range(sample: Floats, measure: str = "") -> Cell:
    sample = present(sample)
    if not len(sample):
        return Cell(MISSING)
    return with_interval(Estimate(float(sample.mean()), float(sample.min()), float(sample.max())), measure)


def counted(sample: Floats, measure: str = "") -> Cell:
    sample = present(sample)
    return Cell(f"{number(float(sample.sum()))} of {len(sample)}" if len(sample) else MISSING)


def name_cell(name: object) -> Cell:
    return Cell(str(name), style="name")


def header(first: str, names: Iterable[str]) -> list[Cell]:
    return [name_cell(first), *(Cell(name.replace("_", " ")) for name in names)]


def means_grid(results: Results, group: list[Condition], measures: list[str], title: str) -> Grid:
    rows = [
        [name_cell(each.name), *(with_interval(mean_of(results.sample(each, name))) for name in measures)]
        for each in group
    ]
    return Grid(title, header("condition", (name.removeprefix("judged_") for name in measures)), rows)


def judged_grids(results: Results, group: list[Condition]) -> Iterator[Grid]:
    world = group[0].judge.whole_task.world
    names, terms = [f"judged_{name}" for name in comparable_measures(world)], 1 + len(world.terms)
    yield means_grid(results, group, names[:terms], "Judged fitness and terms")
    if names[terms:]:
        left_out = " and ".join(world.confounded)
        note = (
            f"{left_out} is left out: it depends on the condition's own world even for random walkers, so it is "
            "shown only within a condition, beside theirs."
        )
        yield means_grid(results, group, names[terms:], "Judged behaviour")._replace(note=note if left_out else "")


def effort_grid(results: Results) -> Grid | None:
    """How many runs reached the goal, or else stopped at a solution, and what that took them."""
    goal, rows = results.study.file.goal, []
    efforts = {condition: results.effort(condition) for condition in results.study.conditions}
    if not (goal or any(np.nansum(reached) for reached, _ in efforts.values())):
        return None
    for condition, (reached, cost) in efforts.items():
        # A run that never got there counts as slower than all that did.
        ranked = np.where(reached == 1, cost, math.inf)[~np.isnan(reached)]
        median = float(np.median(ranked)) if len(ranked) else math.inf
        cells = counted(reached), Cell(number(median) if median < math.inf else MISSING), with_range(cost[reached == 1])
        rows.append([name_cell(condition.name), *cells, *([_champions_at(goal, results, condition)] if goal else [])])
    note = "The median is over all runs, so it needs more than half to get there. The mean is over those that did."
    if goal:
        bounds = [f"{name} ≥ {bound:g}" for name, bound in goal.at_least.items()]
        bounds += [f"{name} ≤ {bound:g}" for name, bound in goal.at_most.items()]
        note = f"A run gets there when the judge first gives a generation's best genome {', '.join(bounds)}. {note}"
    titles = header("condition", ["got there", "median evaluations", "mean evaluations, and range"])
    titles += [Cell("champions that meet it")] if goal else []
    return Grid(f"Evaluations to {goal.name if goal else 'a solution'}", titles, rows, note)


def _champions_at(goal: Goal, results: Results, condition: Condition) -> Cell:
    """Evolution does not know of the goal, and may leave it again."""
    finished = (trial for trial in results.trials_of(condition) if trial in results.outcomes)
    names = [*goal.at_least, *goal.at_most]
    judged = ({name: results.value(trial, f"judged_{name}") for name in names} for trial in finished)
    return counted(np.array([goal.is_met_by(values) for values in judged], float))


def contrast_grid(measure: str, contrasts: list[Contrast]) -> Grid:
    rows = []
    for condition, baseline, (difference, effect, higher, _), p in contrasts:
        chance = Cell("< 0.001" if p < 0.001 else number(p), style="clear" if p < 0.05 else "")
        names = name_cell(condition.name), name_cell(baseline.name)
        rows.append([*names, with_interval(difference), with_interval(effect), Cell(number(higher)), chance])
    titles = [name_cell("condition"), *header("against", ["difference", "Hedges' g", "higher", "p"])]
    note = "Fewer is better. A run that never got there counts with all of its evaluations." * (measure == EFFORT)
    return Grid(f"Differences in {measure.replace('_', ' ')}", titles, rows, note)


def seed_grids(results: Results, condition: Condition) -> Iterator[Grid]:
    file, world = results.study.file, condition.world
    parts = {"Random walkers": [*world.terms, *world.metrics]}
    if not file.walkers:
        scores = ["first_best", "best_fitness", "judged_fitness", "evaluations", "solved", *GOAL[1:] * bool(file.goal)]
        parts = {"": [*scores, *TOPOLOGY], "The champion in its own condition": own_measures(world)}
    for title, measures in parts.items():
        rows = [
            [name_cell(trial.seed), *(Cell(number(results.value(trial, name))) for name in measures)]
            for trial in results.trials_of(condition)
        ]
        yield Grid(title, header("seed", measures), rows)
