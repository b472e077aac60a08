"""Showing a row, and adding up the errors."""

from typing import NamedTuple

import numpy as np

from quale_core.jit.compile import inlined, kernel
from quale_core.jit.records import Floats, Rows, dtype_of
from quale_core.worlds.cast import Cast, Span
from quale_core.worlds.loop import advance, restless

TERMS = {"accuracy": "1 / (1 + the mean squared error)."}
METRICS = {"mean_error": "The mean absolute error.", "max_error": "The largest absolute error."}


class Table(NamedTuple):
    inputs: Floats  # by row and sensor
    targets: Floats  # by row and output


class Tally:
    rows: int
    squared: float
    absolute: float
    largest: float


TALLY = dtype_of(Tally)


class Tallies(NamedTuple):
    tallies: Rows[Tally]


Quiz = tuple[Table, Tallies]


@kernel
def advance_tallies(table: Table, state: Tallies, cast: Cast, span: Span) -> bool:
    return advance(_sense, _act, _observe, restless, (table, state), cast, span)


@inlined
def _sense(quiz: Quiz, agent: int, sensors: Floats) -> None:
    table, state = quiz
    for sensor in range(table.inputs.shape[1]):
        sensors[sensor] = table.inputs[state.tallies[agent].rows, sensor]


@inlined
def _act(quiz: Quiz, agent: int, outputs: Floats) -> bool:
    table, state = quiz
    tally = state.tallies[agent]
    for output in range(len(outputs)):
        error = abs(outputs[output] - table.targets[tally.rows, output])
        tally.squared += error * error
        tally.absolute += error
        tally.largest = max(tally.largest, error)
    tally.rows += 1
    return tally.rows < len(table.targets)


@inlined
def _observe(quiz: Quiz, agent: int, columns: Floats) -> None:
    table, state = quiz
    for output in range(len(columns)):
        columns[output] = table.targets[state.tallies[agent].rows - 1, output]


@kernel
def measure_tallies(table: Table, state: Tallies) -> Floats:
    measures = np.empty((len(state.tallies), 3))
    for agent in range(len(state.tallies)):
        tally, row = state.tallies[agent], measures[agent]
        cells = max(tally.rows * table.targets.shape[1], 1)
        row[0], row[1], row[2] = 1.0 / (1.0 + tally.squared / cells), tally.absolute / cells, tally.largest
    return measures
