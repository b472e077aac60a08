"""Experiments that name a user's code: agreeing to run it, and reading it again after an edit."""

from pathlib import Path

from quale_core.jit.threads import Crew
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import Overrides, named_experiment, overridden
from quale_core.worlds.own import trust as agreements
from quale_core.worlds.own.world import OwnWorld


def untrusted_code(experiment: Experiment) -> list[str]:
    """What scoring would run that the user has not agreed to, in words for a prompt."""
    worlds = [stage.world for stage in experiment.stages if isinstance(stage.world, OwnWorld)]
    return sorted({world.settings.program for world in worlds if not agreements.is_trusted(world.settings.program)})


def trust(experiment: Experiment) -> None:
    """The user agrees to run the experiment's code, for as long as this process lasts."""
    for program in untrusted_code(experiment):
        agreements.grant(program)


def reloaded(
    experiment: Experiment, overrides: Overrides = (), trusted: bool = False, crew: Crew | None = None
) -> Experiment:
    """The experiment under any overrides, with its world's file as it is now. Raises `Untrusted` rather than run it."""
    table = experiment.table()
    # An edit may have removed a term that had no weight.
    table = overridden(
        table | {"fitness": {term: weight for term, weight in table["fitness"].items() if weight}}, overrides
    )
    if not trusted:
        for program in untrusted_code(Experiment.from_table(table)):
            agreements.require(program)
    fresh = named_experiment(table, Path(), crew)
    trust(fresh)
    return fresh
