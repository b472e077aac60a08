"""The folder of a study's results. A run is finished once its outcome is there, so nothing else needs saving."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from quale_core.errors import QualeError, located
from quale_core.files.declaration import Declaration
from quale_core.files.json_text import parse_json
from quale_core.files.text import drafting, read_text, replacing
from quale_core.runs.experiment import Experiment, Table
from quale_core.studies.study import Study, Trial
from quale_core.studies.task import Outcome

MANIFEST, RUNS = "study.json", "runs"
RESULTS, CURVES, COMPARISONS = "results.csv", "curves.csv", "comparisons.csv"
FIGURE, REPORT = "curves.svg", "report.html"
_SUMMARIES = (RESULTS, CURVES, COMPARISONS, FIGURE, REPORT)
_OWN_FILE = re.compile(r"\d+-[a-z0-9-]*seed-\d+\.(json|quale|quale-journal)")


class Manifest(Declaration):
    format: Literal["quale-study"]
    version: Literal[1]
    fingerprint: dict[str, str]
    study: Table


def _manifest(folder: Path) -> Manifest:
    with located(MANIFEST):
        return Manifest.checked(parse_json(read_text(folder / MANIFEST)))


def stored_study(folder: Path) -> Study:
    """Results carry their experiments with them, and opening them reads no other file."""

    def missing(source: str) -> Experiment:
        raise QualeError(f"{MANIFEST} lacks the experiment {source}. Open the study's own file instead.")

    return Study.from_table(_manifest(folder).study, missing)


def slug(name: str) -> str:
    """What any file system takes. A number beside it has to keep names apart."""
    return "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:48].strip("-")


class Folder:
    def __init__(self, study: Study, path: Path) -> None:
        self.study, self.path = study, path

    def run_name(self, trial: Trial) -> str:
        """Relative to the folder, with a forward slash on every system."""
        number = f"{trial.condition.number:0{len(str(len(self.study.conditions)))}}"
        return f"{RUNS}/{'-'.join(filter(None, [number, slug(trial.condition.name), 'seed']))}-{trial.seed}.quale"

    def run_path(self, trial: Trial) -> Path:
        return self.path / self.run_name(trial)

    def check(self) -> None:
        """Refuse a folder in which this study would overwrite something, or be mixed with another."""
        with located(self.path):
            if self.path.exists() and not self.path.is_dir():
                raise QualeError("this is a file. Name a folder for the results.")
            if (self.path / MANIFEST).exists():
                ours, theirs = self.study.fingerprint, _manifest(self.path).fingerprint
                if theirs != ours:  # as it also does once a release has added a setting
                    theirs = stored_study(self.path).fingerprint
                if parts := [part for part in ours if theirs[part] != ours[part]]:
                    raise QualeError(
                        f"this folder belongs to another study, which differs in its {' and '.join(parts)}. "
                        "Choose another folder."
                    )
            elif taken := next((path for path in self._own_files() if path.exists()), None):
                raise QualeError(f"this folder has a {taken.name} that is not this study's. Choose another folder.")

    @contextmanager
    def claimed(self, afresh: bool = False) -> Iterator[None]:
        """Keep the folder for this study, and others out of it. `afresh` first removes any study's results."""
        if not afresh:
            self.check()
        lock = FileLock(self.path / ".study.lock", blocking=False)
        with located(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise QualeError("another process is running a study in this folder. Stop it, or wait.") from None
        try:
            with located(self.path):
                for path in [*self._own_files(), self.path / MANIFEST] if afresh else []:
                    path.unlink(missing_ok=True)
            self.check()
            manifest = Manifest(
                format="quale-study", version=1, fingerprint=self.study.fingerprint, study=self.study.table
            )
            with replacing(self.path / MANIFEST) as file:
                file.write(manifest.model_dump_json())
            with located(self.path / RUNS):
                (self.path / RUNS).mkdir(exist_ok=True)
            yield
        finally:
            lock.release()

    def outcomes(self) -> dict[Trial, Outcome]:
        """Of the finished runs. One whose outcome cannot be read is judged again from its file."""
        found = {}
        for trial in self.study.trials if (self.path / MANIFEST).exists() else []:
            path = self.run_path(trial)
            with suppress(QualeError, OSError):
                if self.study.file.walkers or path.exists():
                    found[trial] = Outcome.checked(parse_json(read_text(path.with_suffix(".json"))))
        return found

    def keep(self, trial: Trial, outcome: Outcome, run: bytes = b"") -> None:
        """`run` is the file of a run that was made elsewhere."""
        path = self.run_path(trial)
        if run:
            with drafting(path) as draft:
                draft.write_bytes(run)
                Path(f"{path}-journal").unlink(missing_ok=True)  # it would be played back into the new file
        with replacing(path.with_suffix(".json")) as file:
            file.write(json.dumps(outcome.model_dump()))

    def _own_files(self) -> list[Path]:
        runs = (path for path in (self.path / RUNS).glob("*") if _OWN_FILE.fullmatch(path.name))
        return [*(self.path / name for name in _SUMMARIES), *runs]
