"""Writing what a study found: its CSV files, its figure, and a page that needs no other file."""

import platform
from importlib.metadata import version
from importlib.resources import files
from typing import NamedTuple

import jinja2
import numpy as np
import tomlkit

from quale_core.files.text import replacing
from quale_core.runs.experiment import Experiment
from quale_core.studies import folder, sheets, tables
from quale_core.studies.comparisons import EFFORT, Contrast, contrasts
from quale_core.studies.curves import Draw, panels_of
from quale_core.studies.overrides import as_written
from quale_core.studies.published import extra_grids
from quale_core.studies.results import Results
from quale_core.studies.study import Condition
from quale_core.studies.tables import Grid
from quale_core.studies.task import VERSION
from quale_core.worlds.world import World


class _Group(NamedTuple):
    name: str
    standard: str
    grids: list[Grid]
    folded: list[Grid]
    judge: str


def write_summaries(results: Results, draw: Draw | None) -> None:
    path, study = results.folder.path, results.study
    sheets.write_sheet(path / folder.RESULTS, sheets.result_rows(results))
    kinds = [panels_of(results, kind) for kind in (["judged"] if study.file.walkers else ["judged", "own"])]
    sheets.write_sheet(path / folder.CURVES, sheets.curve_rows(*kinds))
    compared = {name: contrasts(results, group) for name, group in study.groups.items()}
    sheets.write_sheet(path / folder.COMPARISONS, sheets.comparison_rows(compared.values()))
    figure = ""
    try:
        if draw:
            draw(kinds[0], path / folder.FIGURE)
            svg = (path / folder.FIGURE).read_text(encoding="utf-8")
            figure = svg[svg.index("<svg") :]
    finally:  # a machine on which Qt cannot load still gets the rest of the report
        _write_page(results, compared, figure)


def _write_page(results: Results, compared: dict[str, dict[str, list[Contrast]]], figure: str) -> None:
    study = results.study
    template = (files("quale_resources") / "studies" / "report.html").read_text(encoding="utf-8")
    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    effort = None if study.file.walkers else tables.effort_grid(results)
    libraries = (f"{name} {version(name)}" for name in ("Numba", "NumPy", "SciPy"))
    page = pages.from_string(template).stream(
        study=study,
        results=results,
        failures=[(trial, results.failures[trial]) for trial in study.trials if trial in results.failures],
        figure=figure,
        headline=[
            *filter(None, [effort]),
            *(grid for table in study.file.table for grid in extra_grids(results, table)),
        ],
        groups=[_group(results, name, compared[name]) for name in study.groups],
        conditions=[(each, tables.seed_grids(results, each), _settings(each.experiment)) for each in study.conditions],
        source=tomlkit.dumps({key: value for key, value in study.table.items() if key != "experiments"}),
        versions=" and ".join(sorted({outcome.version for outcome in results.outcomes.values()} or [VERSION])),
        software=", ".join([f"Python {platform.python_version()}", *libraries, platform.system(), platform.machine()]),
    )
    with replacing(results.folder.path / folder.REPORT) as file:
        file.writelines(page)


def _group(results: Results, name: str, compared: dict[str, list[Contrast]]) -> _Group:
    group = results.study.groups[name]
    differences = [tables.contrast_grid(measure, each) for measure, each in compared.items()]
    shown = 1 + (EFFORT in compared)
    if walkers := results.study.file.walkers:
        return _Group(name, "", [tables.means_grid(results, group, [walkers.measure], ""), *differences], [], "")
    judge = as_written(group[0].judge.table())
    settings = tomlkit.dumps({key: judge[key] for key in ("seed", "world", "fitness")})
    return _Group(
        name,
        _standard(group),
        [*tables.judged_grids(results, group), *differences[:shown]],
        differences[shown:],
        settings,
    )


def _standard(group: list[Condition]) -> str:
    stage = group[0].judge.whole_task
    terms = (
        f"{'−' if weight < 0 else '+'} {abs(weight):g} × {term}" for term, weight in stage.fitness.items() if weight
    )
    count = len(scenarios := stage.world.validation(0))
    formula = " ".join(terms).removeprefix("+ ") or "0"
    text = f"Every champion is scored by {formula}, in {count:,} scenario{'s' * (count != 1)}"
    if not np.array_equal(scenarios, stage.world.validation(1)):
        text += " that no run met while it evolved."
    elif all(_scenarios(each.world) == _scenarios(stage.world) for each in group):
        text += " that the runs also met while they evolved, so this is no test of how they generalise."
    else:
        text += "."
    kept = dict.fromkeys(key for each in group for key in each.judge.differences(group[0].judge))
    return f"{text} Each keeps its own {' and '.join(kept)}." if kept else text


def _scenarios(world: World) -> list[object]:
    """What tells fixed scenarios apart: their names, and the lists that they are made from, such as a table's rows."""
    lists = (value for _, value in world.settings if isinstance(value, tuple))
    return [*map(world.scenario_name, world.validation(0).tolist()), *lists]


def _settings(experiment: Experiment) -> str:
    return tomlkit.dumps({key: value for key, value in as_written(experiment.table()).items() if key != "seed"})
