"""The names of what a study measures."""

from collections.abc import Collection, Iterable

from quale_core.errors import QualeError, suggestion
from quale_core.runs.history import history_columns
from quale_core.studies.declaration import ExtraTable, StudyFile
from quale_core.worlds.world import World

LEADING = ("first_best", "best_fitness", "improvement", "judged_fitness", "evaluations", "generations", "solved")
GOAL = ("reached_goal", "goal_evaluations")
TOPOLOGY = ("hidden_nodes", "connections", "enabled_connections", "species")


def own_measures(world: World) -> list[str]:
    """The terms and metrics, with a random walker's value right after each that means nothing without it."""
    names = []
    for name in (*world.terms, *world.metrics):
        names += [name, f"walker_{name}"] if name in world.confounded else [name]
    return names


def comparable_measures(world: World) -> list[str]:
    return ["fitness", *(name for name in (*world.terms, *world.metrics) if name not in world.confounded)]


def result_columns(file: StudyFile, world: World, judge: World) -> list[str]:
    if file.walkers:
        return [*world.terms, *world.metrics]
    judged = (f"judged_{name}" for name in comparable_measures(judge))
    return list(dict.fromkeys([*LEADING, *(GOAL if file.goal else ()), *TOPOLOGY, *own_measures(world), *judged]))


def check_measures(file: StudyFile, worlds: dict[str, tuple[World, World]]) -> None:
    """Refuse, before anything runs, a name that will have no value. `worlds` has each condition's and its judge's."""
    for world, judge in worlds.values():
        if file.walkers:
            if not world.is_arena:
                raise QualeError(f"walkers need a world on a grid, and {world.kind} is not one.")
            if file.goal or file.judge or any(table.by == "generation" for table in file.table):
                raise QualeError("walkers do not evolve, so they have no judge, goal or generations. Take those out.")
            _require([file.walkers.measure], result_columns(file, world, judge), "walkers.measure")
        if file.goal:
            _require([*file.goal.at_least, *file.goal.at_most], comparable_measures(judge), "goal")
    for table in file.table:
        _check_table(table, file, worlds)


def _check_table(table: ExtraTable, file: StudyFile, worlds: dict[str, tuple[World, World]]) -> None:
    where = f"table {table.title!r:.60}"
    known: dict[str, None] = {}
    for world, judge in worlds.values():
        known |= dict.fromkeys(
            history_columns(world) if table.by == "generation" else result_columns(file, world, judge)
        )
        for name in () if file.walkers else set(table.measures) & set(world.confounded):
            if table.by == "condition":
                raise QualeError(f"{where}: {name} depends on the condition itself, so it cannot be shown across them.")
            if f"walker_{name}" not in table.measures:
                raise QualeError(f"{where}: {name} means something only beside walker_{name}. Add that.")
    _require(table.measures, known, f"{where}: measures")
    _require(table.published, table.measures, f"{where}: published")
    rows = {"condition": list(worlds), "generation": list(map(str, table.generations))}
    for name, figures in table.published.items():
        if table.by in rows:
            _require(figures, rows[table.by], f"{where}: published.{name}")


def _require(names: Iterable[str], known: Collection[str], where: str) -> None:
    for name in names:
        if name not in known:
            raise QualeError(f"{where} has {name!r}, which is not known there. {suggestion(name, known)}")
