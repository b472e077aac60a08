"""A study, checked as a whole, and the runs that it stands for."""

import hashlib
import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple, Self

from quale_core.errors import QualeError, located, suggestion
from quale_core.files.declaration import lower_keys
from quale_core.runs.experiment import Experiment, Table
from quale_core.runs.own_code import untrusted_code
from quale_core.studies.declaration import MAX_CONDITIONS, MAX_RUNS, Heading, Judge, StudyFile
from quale_core.studies.measures import check_measures
from quale_core.studies.overrides import applied, flattened, label
from quale_core.worlds.own.trust import grant
from quale_core.worlds.world import World

Build = Callable[[Table], Experiment]


class Condition(NamedTuple):
    number: int  # counted from 1
    name: str
    group: str  # conditions are compared only within one
    swept: Table  # its value of each setting in the sweep
    experiment: Experiment
    judge: Experiment  # its whole task, in the fixed scenarios of its seed, is the standard

    @property
    def world(self) -> World:
        return self.experiment.whole_task.world

    def __hash__(self) -> int:
        return self.number


class Trial(NamedTuple):
    """One run of a study."""

    condition: Condition
    seed: int


@dataclass(frozen=True, eq=False)
class Study:
    file: StudyFile
    table: Table  # as it was written, with every experiment that it names written into it
    conditions: tuple[Condition, ...]

    @classmethod
    def from_table(cls, table: Table, find: Callable[[str], Experiment], build: Build = Experiment.from_table) -> Self:
        """`find` loads an experiment that the study names and does not itself define. `build` makes one of a table."""
        file = StudyFile.checked(table)
        planner = _Planner(file, find, build)
        conditions = planner.conditions()
        check_measures(file, {each.name: (each.world, each.judge.whole_task.world) for each in conditions})
        return cls(file, lower_keys(table) | {"experiments": planner.experiments}, conditions)

    @cached_property
    def trials(self) -> list[Trial]:
        return [Trial(condition, seed) for condition in self.conditions for seed in self.file.seeds]

    @cached_property
    def groups(self) -> dict[str, list[Condition]]:
        groups: dict[str, list[Condition]] = {}
        for condition in self.conditions:
            groups.setdefault(condition.group, []).append(condition)
        return groups

    @cached_property
    def fingerprint(self) -> dict[str, str]:
        """Of each part that decides the results. Titles and tables do not, so they can be changed afterwards."""
        goal = self.file.goal
        parts = {
            "seeds": self.file.seeds,
            "conditions": [(each.name, _rules(each.experiment) | {"seed": 0}) for each in self.conditions],
            "judge": [_rules(each.judge) for each in self.conditions],
            "goal": goal and (goal.at_least, goal.at_most),
            "walkers": bool(self.file.walkers),
        }
        texts = {name: json.dumps(part, sort_keys=True) for name, part in parts.items()}
        return {name: hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in texts.items()}

    @property
    def untrusted_code(self) -> list[str]:
        experiments = (each for condition in self.conditions for each in (condition.experiment, condition.judge))
        return sorted({program for each in experiments for program in untrusted_code(each)})

    def trust(self) -> None:
        for program in self.untrusted_code:
            grant(program)

    @property
    def size(self) -> str:
        counts = (len(self.conditions), "condition"), (len(self.file.seeds), "seed"), (len(self.trials), "run")
        return "{} × {} = {}".format(*(f"{count:,} {noun}{'s' * (count != 1)}" for count, noun in counts))


def _rules(experiment: Experiment) -> Table:
    return experiment.table() | {"name": "", "description": ""}


class _Planner:
    def __init__(self, file: StudyFile, find: Callable[[str], Experiment], build: Build) -> None:
        self._file, self._find, self._build = file, find, build
        self.experiments: dict[str, Table] = {}
        with located("set"):
            self._common = flattened(file.set) | ({"generations": file.generations} if file.generations else {})
        with located("judge"):
            self._judge = Judge.checked(applied({}, flattened(file.judge)))
            if self._judge.seed in file.seeds:
                raise QualeError(f"seed {self._judge.seed} is one that evolves, so its scenarios are seen. Change it.")
        with located("sweep"):
            self._sweep = flattened(file.sweep)
            for key, values in self._sweep.items():
                if not (isinstance(values, list) and values):
                    raise QualeError(f"{key} should be a list of the values to try, such as [1, 2].")
        if file.walkers and file.walkers.against not in self._sweep:
            raise QualeError(f"walkers.against is {file.walkers.against!r}, which is not in the sweep. Add it there.")

    def conditions(self) -> tuple[Condition, ...]:
        self._check_size()
        conditions: dict[str, Condition] = {}
        for own_name, own in self._listed():
            for values in product(*self._sweep.values()):
                swept = dict(zip(self._sweep, values, strict=True))
                name = _name(own_name, swept) or self._base(self._file.experiment)["name"]
                with located(f"condition {name!r:.80}"):
                    if name in conditions:
                        raise QualeError("two conditions have this name. Rename one, or take out a repeated value.")
                    if twice := own.keys() & swept.keys():
                        raise QualeError(f"{min(twice)} is set here and in the sweep. Keep one.")
                    conditions[name] = self._condition(len(conditions) + 1, own_name, name, own, swept)
        return tuple(conditions.values())

    def _check_size(self) -> None:
        count = max(len(self._file.condition), 1) * math.prod(map(len, self._sweep.values()), start=1.0)
        for total, limit, what in (
            (count, MAX_CONDITIONS, "conditions"),
            (count * len(self._file.seeds), MAX_RUNS, "runs"),
        ):
            if total > limit:
                raise QualeError(f"the study has {total:,.0f} {what}, and the limit is {limit:,}. Split it up.")

    def _listed(self) -> Iterator[tuple[str, Table]]:
        for number, table in enumerate(self._file.condition, 1):
            with located(f"condition {number}"):
                own = flattened(table)
                heading = Heading.checked({key: own[key] for key in Heading.model_fields if key in own})
            del own["name"]
            yield heading.name, own
        if not self._file.condition:
            yield "", {}

    def _condition(self, number: int, own_name: str, name: str, own: Table, swept: Table) -> Condition:
        changes = own | swept
        source = changes.pop("experiment", self._file.experiment)
        if "seed" in changes | self._common:
            raise QualeError("seed cannot be overridden. List the seeds to run in `seeds`.")
        experiment = self._build(applied(self._base(source), self._common | changes))
        standard = self._file.experiment or source
        with located("judge"):
            judge = self._judge_of(experiment, standard)
        if walkers := self._file.walkers:
            if not isinstance(swept[walkers.against], int | float):
                raise QualeError(f"walkers.against should be a setting that is a number, but is {walkers.against}.")
            standard = _name(own_name, {key: value for key, value in swept.items() if key != walkers.against})
        return Condition(number, name, standard, swept, experiment, judge)

    def _judge_of(self, experiment: Experiment, standard: str) -> Experiment:
        own = flattened({"world": experiment.table()["world"]})
        for key in self._judge.keep:
            if key.lower() not in own:
                raise QualeError(f"keep has {key}, which is not a setting of the world. {suggestion(key, own)}")
        changes = flattened({"world": self._judge.world, "fitness": self._judge.fitness, "seed": self._judge.seed})
        kept = {key.lower(): own[key.lower()] for key in self._judge.keep}
        judge = self._build(applied(self._base(standard), self._common | changes | kept | {"phase": []}))
        ours, theirs = experiment.whole_task.world.ports, judge.whole_task.world.ports
        if list(map(set, ours)) != list(map(set, theirs)):
            raise QualeError(
                "its world has other sensors or outputs than this condition's. Name the setting that changes them in "
                "judge.keep, or give each condition its own experiment and the study none."
            )
        return judge

    def _base(self, source: object) -> Table:
        if not isinstance(source, str) or not source:
            raise QualeError('experiment is missing. Name a preset or a file, as in experiment = "xor".')
        if source not in self.experiments:
            if source in self._file.experiments:
                with located(f"experiments.{source}"):
                    experiment = self._build({"name": source} | lower_keys(self._file.experiments[source]))
            else:
                experiment = self._find(source)
            self.experiments[source] = experiment.table()
        return self.experiments[source]


def _name(own_name: str, swept: Table) -> str:
    parts = [label(value) if key == "experiment" else f"{key}={label(value)}" for key, value in swept.items()]
    return ", ".join(filter(None, [own_name, *parts]))
