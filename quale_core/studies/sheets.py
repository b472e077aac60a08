"""A study's CSV files."""

import csv
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from quale_core.files.text import replacing
from quale_core.studies.comparisons import Contrast
from quale_core.studies.curves import Panel
from quale_core.studies.measures import LEADING, result_columns
from quale_core.studies.overrides import label
from quale_core.studies.results import Results

Row = Sequence[object]


def write_sheet(path: Path, rows: Iterable[Row]) -> None:
    with replacing(path) as file:
        csv.writer(file, lineterminator="\n").writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    """Numbers lose no digit. Text that a spreadsheet would take for a formula gets an apostrophe before it."""
    if isinstance(value, float):
        return "" if math.isnan(value) else int(value) if value.is_integer() and abs(value) < 2**53 else value
    if isinstance(value, str):
        text = "".join(letter if letter.isprintable() else " " for letter in value)
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return value


def result_rows(results: Results) -> Iterator[Row]:
    study, walks = results.study, results.study.file.walkers
    by_condition = (result_columns(study.file, each.world, each.judge.whole_task.world) for each in study.conditions)
    measures = list(dict.fromkeys(chain(LEADING, *by_condition)))
    yield ["condition", "seed", *measures, *study.conditions[0].swept, "run", "error"]
    for trial in study.trials:
        swept = (each if type(each) in (int, float) else label(each) for each in trial.condition.swept.values())
        run = results.folder.run_name(trial) if trial in results.outcomes and not walks else ""
        values = (results.value(trial, measure) for measure in measures)
        yield [trial.condition.name, trial.seed, *values, *swept, run, results.failures.get(trial, "")]


def curve_rows(*kinds: list[Panel]) -> Iterator[Row]:
    yield ["condition", "measure", kinds[0][0].x_label, "mean", "low", "high"]
    for panel in chain(*kinds):
        for curve in panel.curves:
            for x, estimate in zip(curve.xs.tolist(), curve.estimates.tolist(), strict=True):
                yield [curve.name, panel.y_label, x, *estimate]


def comparison_rows(groups: Iterable[dict[str, list[Contrast]]]) -> Iterator[Row]:
    intervals = (f"{name}{end}" for name in ("difference", "hedges_g") for end in ("", "_low", "_high"))
    yield ["measure", "condition", "baseline", *intervals, "higher", "p", "holm_p"]
    for group in groups:
        for measure, contrasts in group.items():
            for condition, baseline, (difference, effect, higher, p), adjusted in contrasts:
                yield [measure, condition.name, baseline.name, *difference, *effect, higher, p, adjusted]
