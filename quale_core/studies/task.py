"""One run of a study as plain data, and what comes back. Both travel as JSON, to a process or another machine."""

from importlib.metadata import version
from typing import Self

from quale_core.files.declaration import Declaration
from quale_core.runs.experiment import Table
from quale_core.studies.declaration import Goal
from quale_core.studies.study import Study, Trial

VERSION = version("quale")


class Task(Declaration):
    version: str
    experiment: Table
    judge: Table
    goal: Goal | None
    walkers: bool

    @classmethod
    def of(cls, study: Study, trial: Trial) -> Self:
        return cls(
            version=VERSION,
            experiment=trial.condition.experiment.table() | {"seed": trial.seed},
            judge=trial.condition.judge.table(),
            goal=study.file.goal,
            walkers=bool(study.file.walkers),
        )


class Outcome(Declaration):
    """A value that is missing, or not finite, is None."""

    version: str
    values: dict[str, float | None]
    curve: tuple[tuple[int, float | None, float | None], ...] = ()  # generation, judged fitness, own fitness
