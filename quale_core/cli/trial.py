"""Reading a genome together with the experiment that a command tries it in."""

from pathlib import Path

from quale_core.cli.terminal import overrides_from
from quale_core.errors import QualeError, located
lazy from quale_core.genome.file import load_genome
lazy from quale_core.genome.genome import Genome
lazy from quale_core.genome.packed import slots
lazy from quale_core.runs.experiment import Experiment
lazy from quale_core.runs.experiment_file import load_experiment
lazy from quale_core.runs.own_code import reloaded


def load_trial(
    path: Path, on: str | None, overrides: list[str] | None, seed: int | None, trusted: bool = False
) -> tuple[Genome, Experiment]:
    """With no experiment named, the genome's own."""
    saved, overrides = load_genome(path), overrides_from(overrides, seed=seed)
    experiment = load_experiment(on, overrides) if on else None
    with located(path):
        if not experiment and not saved.experiment:
            raise QualeError("the genome names no experiment. Give one with --on.")
        with located("its experiment"):
            experiment = experiment or reloaded(Experiment.from_table(saved.experiment), overrides, trusted)
        slots(saved.genome, experiment.whole_task.world.ports)
    return saved.genome, experiment
