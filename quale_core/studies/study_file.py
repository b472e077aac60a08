"""Finding and reading a study: a bundled one, a TOML file, or the one in a folder of results."""

from functools import partial
from importlib.resources import files
from pathlib import Path

import tomlkit

from quale_core.errors import QualeError, located, suggestion
from quale_core.files.declaration import lower_keys
from quale_core.files.text import read_text
from quale_core.runs.experiment import Experiment, Table
from quale_core.runs.experiment_file import load_experiment, named_experiment, parse_toml
from quale_core.runs.presets import preset_names, preset_text
from quale_core.studies.folder import MANIFEST, stored_study
from quale_core.studies.overrides import as_written
from quale_core.studies.study import Study

_BUNDLED = files("quale_resources") / "studies"
_ONLY_IN_STUDIES = {"experiment", "experiments", "seeds", "sweep", "condition", "judge"}


def study_names() -> list[str]:
    return sorted(entry.name.removesuffix(".toml") for entry in _BUNDLED.iterdir() if entry.name.endswith(".toml"))


def is_bundled(source: str | Path) -> bool:
    """A file hides the bundled study of its name. A folder does not: results are often named after their study."""
    return isinstance(source, str) and source.lower() in study_names() and not Path(source).is_file()


def is_study(path: Path) -> bool:
    """Whether this is a study's file or folder. What cannot be read is not, and is left to its usual reader."""
    if results_folder(path):
        return True
    try:
        return path.suffix.lower() == ".toml" and bool(_ONLY_IN_STUDIES & _read(path).keys())
    except QualeError, OSError:
        return False


def results_folder(path: Path) -> Path | None:
    """The folder of results that the path stands for, if any."""
    folder = path.parent if path.name == MANIFEST else path
    return folder if (folder / MANIFEST).is_file() else None


def load_study(source: str | Path) -> Study:
    path = Path(source)
    with located(source):
        if is_bundled(source):
            return study_from(parse_toml((_BUNDLED / f"{str(source).lower()}.toml").read_text(encoding="utf-8")))
        if folder := results_folder(path):
            return stored_study(folder)
        if not (path.exists() or path.suffix):
            raise QualeError(f"there is no such study or file. {suggestion(str(source), study_names())}")
        table = _read(path)
        if "world" in table and not _ONLY_IN_STUDIES & table.keys():
            raise QualeError(f'this is an experiment. A study names one, as in experiment = "{path.name}".')
        return study_from({"name": path.stem} | table, path.parent)


def study_from(table: Table, beside: Path | None = None) -> Study:
    """The experiment files that it names are looked for from `beside`, the folder of a file that the user named.

    Naming it is agreement to run its worlds. Without one, no code in the table runs.
    """

    def find(source: str) -> Experiment:
        path = (beside or Path()) / source
        if source.lower() in preset_names() and not (beside and path.is_file()):
            return _preset(source)
        if not (path.suffix or path.exists()):
            raise QualeError(f"there is no preset or file {source}. {suggestion(source, preset_names())}")
        return load_experiment(path)

    build = partial(named_experiment, folder=beside) if beside else Experiment.from_table
    return Study.from_table(table, find, build)


def format_study(study: Study) -> str:
    """As a file that needs no other. An experiment is written into it unless it is a preset as it comes."""
    table = dict(study.table)
    own = {
        name: as_written(experiment)
        for name, experiment in table.pop("experiments").items()
        if name.lower() not in preset_names() or _preset(name).table() != experiment
    }
    return tomlkit.dumps(table | ({"experiments": own} if own else {}))


def _preset(name: str) -> Experiment:
    return Experiment.from_table(parse_toml(preset_text(name.lower())))


def _read(path: Path) -> Table:
    return lower_keys(parse_toml(read_text(path)))
