"""The tables that a study's file asks for, with published figures beside ours."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from quale_core.errors import QualeError
from quale_core.jit.records import Floats
from quale_core.runs.store.reader import RunReader
from quale_core.studies.declaration import LAST, ExtraTable
from quale_core.studies.results import Results
from quale_core.studies.study import Condition, Trial
from quale_core.studies.tables import MISSING, Cell, Grid, counted, header, name_cell, number, with_range

Samples = Callable[[str], Floats]  # a row's values of a measure, one for each seed


def extra_grids(results: Results, table: ExtraTable) -> Iterator[Grid]:
    """A table by seed or by generation is repeated for each condition."""
    conditions = results.study.conditions
    if table.by == "condition":
        yield _grid(table, table.title, {each.name: partial(results.sample, each) for each in conditions})
        return
    for condition in conditions:
        title = f"{table.title}: {condition.name}" if len(conditions) > 1 else table.title
        yield _grid(table, title, (_by_seed if table.by == "seed" else _by_generation)(results, condition, table))


def _by_seed(results: Results, condition: Condition, table: ExtraTable) -> dict[str, Samples]:
    def of(trial: Trial) -> Samples:
        return lambda measure: np.array([results.value(trial, measure)])

    return {str(trial.seed): of(trial) for trial in results.trials_of(condition)} | {
        table.show: partial(results.sample, condition)
    }


def _by_generation(results: Results, condition: Condition, table: ExtraTable) -> dict[str, Samples]:
    rows: dict[str, list[dict[str, float]]] = {str(generation): [] for generation in table.generations}
    for trial in filter(results.outcomes.__contains__, results.trials_of(condition)):
        # The file may have been damaged, or evolved further, since the run finished.
        with suppress(QualeError), RunReader(results.folder.run_path(trial)) as run:
            columns, history = run.columns(), run.summary().history[: int(results.value(trial, "generations"))]
            for generation in set(table.generations):
                for row in history[-1:] if generation == LAST else history[generation : generation + 1]:
                    rows[str(generation)].append(dict(zip(columns, row.tolist(), strict=True)))

    def of(runs: list[dict[str, float]]) -> Samples:
        return lambda measure: np.array([run.get(measure, math.nan) for run in runs])

    return {generation: of(runs) for generation, runs in rows.items()}


def _grid(table: ExtraTable, title: str, rows: dict[str, Samples]) -> Grid:
    titles, lines = header(table.by, []), [[name_cell(name)] for name in rows]
    for measure in table.measures:
        titles += header("", [measure])[1:]
        if figures := table.published.get(measure):
            titles.append(Cell("published", style="published"))
        for line, (name, samples) in zip(lines, rows.items(), strict=True):
            line.append((counted if table.show == "count" else with_range)(samples(measure), measure))
            if figures:
                figure = figures.get(name, MISSING)
                line.append(Cell(figure if isinstance(figure, str) else number(figure, measure), style="published"))
    return Grid(title, titles, lines, table.note)
