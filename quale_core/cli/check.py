"""`quale check`."""

from pathlib import Path
from typing import Annotated

import typer

from quale_core.cli.terminal import Overrides, compile_kernels, print_table
from quale_core.errors import QualeError
lazy from quale_core.jit.threads import Crew
lazy from quale_core.runs.experiment_file import load_experiment, named_experiment, overridden
lazy from quale_core.worlds.own.check import problems_of
lazy from quale_core.worlds.own.world import OwnWorld


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A world's Python file, or an experiment with one.")],
    overrides: Overrides = None,
) -> None:
    """Try your own world with a few random networks, and say what is wrong with it."""
    if file.suffix.lower() == ".py":
        table = overridden({"world": {"kind": "python", "file": str(file)}}, overrides or [])
        world = named_experiment(table, Path()).whole_task.world
    else:
        world = load_experiment(str(file), overrides or []).whole_task.world
    if not isinstance(world, OwnWorld):
        raise QualeError(f"{file}: the {world.kind} world comes with Quale, so there is nothing to check.")
    compile_kernels(world.kind)
    if problems := problems_of(world, Crew()):
        raise QualeError("\n".join(problems))
    names = {
        "sensors": world.ports.sensors,
        "outputs": world.ports.outputs,
        "terms": world.terms,
        "metrics": world.metrics,
    }
    print_table([*((what, ", ".join(each) or "none") for what, each in names.items()), ("problems", "none")])
