"""What a study has found so far."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from quale_core.jit.records import Floats
from quale_core.studies.folder import Folder
from quale_core.studies.study import Condition, Study, Trial
from quale_core.studies.task import Outcome


@dataclass
class Results:
    folder: Folder
    outcomes: dict[Trial, Outcome]
    failures: dict[Trial, str] = field(default_factory=dict)
    running: dict[Trial, int] = field(default_factory=dict)  # how many generations each has
    notice: str = ""  # why nothing is happening, if there is a reason

    @classmethod
    def read(cls, folder: Folder) -> Self:
        folder.check()
        return cls(folder, folder.outcomes())

    @property
    def study(self) -> Study:
        return self.folder.study

    @property
    def done(self) -> float:
        """In runs, counting the parts of those that are under way."""
        parts = (count / trial.condition.experiment.general.generations for trial, count in self.running.copy().items())
        return len(self.outcomes) + len(self.failures) + 0.95 * sum(parts)

    @property
    def standing(self) -> str:
        failed = f", {len(self.failures):,} failed" if self.failures else ""
        return f"{len(self.outcomes):,} of {len(self.study.trials):,} runs finished{failed}"

    def snapshot(self) -> Self:
        """A copy that the workers' threads leave alone."""
        return replace(self, outcomes=self.outcomes.copy(), failures=self.failures.copy(), running=self.running.copy())

    def trials_of(self, condition: Condition) -> Sequence[Trial]:
        return [Trial(condition, seed) for seed in self.study.file.seeds]

    def value(self, trial: Trial, measure: str) -> float:
        value = self.outcomes[trial].values.get(measure) if trial in self.outcomes else None
        return math.nan if value is None else value

    def sample(self, condition: Condition, measure: str) -> Floats:
        """A value for each seed, NaN where there is none."""
        return np.array([self.value(trial, measure) for trial in self.trials_of(condition)])

    def effort(self, condition: Condition) -> tuple[Floats, Floats]:
        """By seed: whether it reached the goal, or else stopped at a solution, and its evaluations up to then.

        One that never got there has all of its evaluations.
        """
        spent = self.sample(condition, "evaluations")
        if not self.study.file.goal:
            return self.sample(condition, "solved") * condition.experiment.general.stop_when_solved, spent
        return self.sample(condition, "reached_goal"), np.fmin(self.sample(condition, "goal_evaluations"), spent)
