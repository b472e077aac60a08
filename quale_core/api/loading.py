"""Experiments and genomes: loading, building and saving."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from quale_core.errors import QualeError, suggestion
from quale_core.exchange.neat_python.importing import import_genome
from quale_core.exchange.texts import TEXTS, save_as_text
from quale_core.genome import file
from quale_core.genome.genome import Genome
from quale_core.runs import experiment_file
from quale_core.runs.experiment import Experiment
from quale_core.runs.own_code import reloaded
from quale_core.runs.presets import bundled_champion, preset_names

FileName = str | PathLike[str]
ExperimentLike = Experiment | FileName


def load_experiment(source: ExperimentLike, changes: Mapping[str, Any] | None = None) -> Experiment:
    """A preset by name, a TOML file, or an experiment, with changes such as `{"neat.population": 300}`."""
    if isinstance(source, Experiment):
        return reloaded(source, changes) if changes else source
    return experiment_file.load_experiment(source if isinstance(source, str) else Path(source), changes or ())


def build_experiment(**table: Any) -> Experiment:
    """From the keys of an experiment file: `build_experiment(world={"kind": "rail"}, fitness={"distance": 1})`."""
    return experiment_file.named_experiment(table, Path())


def load_genome(path: FileName) -> Genome:
    return file.load_genome(Path(path)).genome


def preset_champion(name: str) -> Genome:
    """The champion that comes with a preset."""
    if name.lower() not in preset_names():
        raise QualeError(f"there is no preset {name}. {suggestion(name, preset_names())}")
    return bundled_champion(name.lower()).genome


def import_neat_python(path: FileName, config: FileName | None = None, version: str | None = None) -> Genome:
    return import_genome(Path(path), Path(config) if config else None, version)


def save_genome(genome: Genome, path: FileName, experiment: ExperimentLike | None = None, force: bool = False) -> None:
    """As JSON, with the experiment to watch it in; or, if the name ends in `.py` or `.dot`, as that."""
    path = new_file(path, force)
    if path.suffix.lower() in TEXTS:
        save_as_text(genome, path)
    else:
        file.save_genome(file.SavedGenome(genome, load_experiment(experiment).table() if experiment else None), path)


def new_file(name: FileName, force: bool) -> Path:
    if (path := Path(name)).is_file() and not force:
        raise QualeError(f"{path}: the file exists. Choose another name, or pass force=True to overwrite it.")
    return path
