"""Doing a task: evolving to the end, then scoring the run by the judge's standard."""

import math
from collections.abc import Callable
from pathlib import Path

from quale_core.errors import QualeError
from quale_core.genome.genome import Genome
from quale_core.genome.packed import pack
from quale_core.jit.threads import Crew
from quale_core.runs.evolution import Generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.own_code import trust
from quale_core.runs.run import Run
from quale_core.runs.scoring import score, walker_measures
from quale_core.runs.store.reader import RunReader
from quale_core.studies.declaration import Goal
from quale_core.studies.task import VERSION, Outcome, Task

_CURVE_STEPS = 50
_FIRST_GENERATIONS = 10


def perform(task: Task, path: Path, crew: Crew, tell: Callable[[int], None]) -> Outcome:
    """Go on with the run at `path`, or start it. `tell` hears how many generations there are so far."""
    if task.version != VERSION:
        raise QualeError(f"the worker has Quale {VERSION}, and the study {task.version}. Install the same on both.")
    experiment, judge = Experiment.from_table(task.experiment), Experiment.from_table(task.judge)
    for each in experiment, judge:
        trust(each)  # The user agreed before the task was sent.
    if task.walkers:
        world = experiment.whole_task.world
        measures = walker_measures(world, world.validation(experiment.general.seed), world.founders, crew)
        values = zip((*world.terms, *world.metrics), measures.tolist(), strict=True)
        return Outcome(version=VERSION, values={name: _finite(value) for name, value in values})
    with Run.resume(path) if path.exists() else Run.start(experiment, path) as run:
        changed = {name for stored in run.file.experiments().values() for name in stored.differences(experiment)}
        if changed := (changed - {"name", "description"}) | ({"population"} if run.file.guests() else set()):
            raise QualeError(f"{path}: its {min(changed)} was changed outside the study. Move the file away.")
        while not run.is_over:
            tell(int(run.step(crew).history[0, 0]) + 1)
    assert run.last
    with _Judging(path, experiment, judge, crew) as judging:
        return judging.outcome(run.last, task.goal)


def curve_generations(generations: int) -> list[int]:
    """Where a curve has its points: close at first, where most happens, then evenly, and at the end."""
    step = math.ceil(generations / _CURVE_STEPS)
    return sorted({*range(min(_FIRST_GENERATIONS, generations)), *range(0, generations, step), generations - 1})


class _Judging(RunReader):
    """Works from the run's file alone, so a run that was interrupted is judged like one that was not."""

    def __init__(self, path: Path, experiment: Experiment, judge: Experiment, crew: Crew) -> None:
        super().__init__(path)
        self._experiment, self._crew = experiment, crew
        self._stage = judge.whole_task
        self._scenarios = self._stage.world.validation(judge.general.seed)
        self._judged: dict[int, dict[str, float]] = {}

    def experiment_at(self, generation: int) -> Experiment:
        """It never changed, so it need not be read again for each generation."""
        return self._experiment

    def outcome(self, last: Generation, goal: Goal | None) -> Outcome:
        history = dict(zip(self.columns(), self.summary().history.T, strict=True))
        champion, own = last.champion_genome(), last.champion_score()
        judged = self._judge(last.champion.id, champion)
        first = float(history["champion_fitness"][0])
        comparable = first and self._experiment.stage_at(0).scores_like(last.stage)
        values = own.terms | own.metrics | {f"judged_{name}": value for name, value in judged.items()}
        values |= {
            "first_best": first,
            "best_fitness": own.fitness,
            "improvement": (own.fitness - first) / abs(first) if comparable else math.nan,
            "evaluations": last.evaluations,
            "generations": last.number + 1,
            "solved": own.solved,
            "hidden_nodes": len(champion.of_kind("hidden")),
            "connections": len(champion.connections),
            "enabled_connections": sum(link.enabled for link in champion.connections),
            "species": len(last.census.species),
        }
        if goal:
            reached = next((each for each in range(last.number + 1) if goal.is_met_by(self._best_of(each))), None)
            # A solution can become the champion without being its generation's fittest.
            reached = last.number if reached is None and goal.is_met_by(judged) else reached
            values["reached_goal"] = reached is not None
            values["goal_evaluations"] = math.nan if reached is None else history["evaluations"][reached]
        curve = [
            (each, _finite(self._best_of(each)["fitness"]), _finite(history["champion_fitness"][each]))
            if each <= last.number
            else (each, _finite(judged["fitness"]), _finite(own.fitness))
            for each in curve_generations(self._experiment.general.generations)
        ]
        return Outcome(
            version=VERSION, values={name: _finite(each) for name, each in values.items()}, curve=tuple(curve)
        )

    def _best_of(self, generation: int) -> dict[str, float]:
        self._crew.check()
        best = self.best(generation)
        return self._judge(best.id, best.genome)

    def _judge(self, id: int, genome: Genome) -> dict[str, float]:
        if id not in self._judged:
            world = self._stage.world
            result = score(pack([genome], world.ports), self._stage, self._scenarios, self._crew).of(0, world, False)
            metrics = {name: value for name, value in result.metrics.items() if name not in world.confounded}
            self._judged[id] = result.terms | metrics | {"fitness": result.fitness}
        return self._judged[id]


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
