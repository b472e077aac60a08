"""A user's world behind the World interface. Only `play` and `picture` run the user's code."""

import math
from typing import Any

import numpy as np

from quale_core.errors import Cancelled, QualeError, suggestion
from quale_core.genome.packed import Ports
from quale_core.jit.records import Floats, Ints
from quale_core.jit.threads import Crew
from quale_core.worlds.cast import EVERYONE, NO_TRACE, Cast, Span, Trace
from quale_core.worlds.own import host
from quale_core.worlds.own.course import Course, Episodes, Leg, retrace
from quale_core.worlds.own.host import Order, Past, Played, Setup
from quale_core.worlds.own.rules import Picture
from quale_core.worlds.own.settings import Found, OwnSettings
from quale_core.worlds.own.sources import code_of
from quale_core.worlds.own.workers import call
from quale_core.worlds.world import Trial, World

_FIXED, _DRAWN, _EXAM = range(3)
_SEEDS = 10**6  # of each of those sorts, which share none
_FIRST_SITTING = 20
_STANDARD_ERRORS = 3
_MOST_ENVIRONMENTS = 256  # in one worker at a time
_FEWEST_ROWS = 10  # worth a worker: a small batch costs little more than one row
_CALLS_PER_THREAD = 4  # for a function, whose cost may differ much from genome to genome


class OwnWorld(World):
    """A scenario is a seed."""

    settings: OwnSettings

    def __init__(self, settings: OwnSettings, found: Found) -> None:
        self.settings, self.found = settings, found
        self.ports, self.terms, self.metrics = Ports(found.sensors, found.outputs), found.terms, found.metrics
        self.has_ticks = found.ticks > 0
        self.ticks = settings.ticks or found.ticks if found.ticks else 1
        self.bytes_per_episode = found.bytes_per_episode
        self._names = [*self.terms, *self.metrics]
        self.columns = tuple(f"{name}_so_far" for name in self._names)
        self.goal = settings.goal or found.goal
        for name in self.goal:
            if name not in self._names:
                raise QualeError(f"world.goal.{name} is no term or metric. {suggestion(name, self._names)}")
        self._judged, self._least = [self._names.index(name) for name in self.goal], np.array([*self.goal.values()])
        self.has_exam = bool(found.is_random and self.goal and settings.exam)

    def validation(self, seed: int) -> Ints:
        return _seeds(_FIXED, self.settings.fixed_episodes, seed) if self.found.is_random else super().validation(seed)

    def training(self, seed: int, generation: int) -> Ints | None:
        return _seeds(_DRAWN, self.settings.episodes, seed, generation) if self.found.is_random else None

    def scenario_name(self, scenario: int) -> str:
        return f"Seed {scenario}"

    def start(self, scenarios: Ints, founders: int = 1) -> Episodes:
        nothing_yet = Leg(None, 0, np.zeros((0, len(scenarios), len(self.ports.outputs))))
        return Episodes(scenarios.copy(), np.full((len(scenarios), len(self._names)), math.nan), Course(nothing_yet))

    def advance(self, state: Episodes, cast: Cast, span: Span) -> bool:
        self.play(state, cast, span.until, Crew(), span.trace)
        return True

    def play(self, state: Episodes, cast: Cast, until: int, crew: Crew, trace: Trace = NO_TRACE) -> None:
        """Advance every episode to a tick, or to its end, with a worker process for each of the crew's threads."""
        course, traced = state.course, len(trace.rows) > 0 and self.has_ticks
        if not traced:
            retrace(state, cast, until)
        if cast.roles["done"].all() or until <= course.tick:
            return
        if traced and not len(cast.values):
            cast = cast._replace(values=np.zeros((len(cast.roles), cast.networks.most_neurons)))
        start, past = _some(cast, np.arange(len(cast.roles))), course.outputs()
        kept = traced or until < self.ticks or len(cast.roles) == 1

        def order(agents: Ints) -> Order:
            return Order(Past(state.scenarios[agents], past[:, agents]), _some(cast, agents), until, traced, kept)

        shares = self._shares(state.scenarios, crew.threads)
        played = self._in_workers([order(agents) for agents in shares], crew)
        for agents, each in zip(shares, played, strict=True):
            cast.roles[agents], state.measures[agents] = each.roles, each.measures
            if len(cast.values):
                cast.values[agents] = each.values
            if len(cast.dice):
                cast.dice[agents] = each.dice
        leg = Leg(course.leg, course.tick, _joined([each.outputs for each in played], shares))
        if traced:
            rows = _joined([each.rows for each in played], shares)
            _write(trace, rows, course.tick, cast.roles["tick"])
            if len(cast.roles) == 1 and not len(cast.dice):
                leg.start, leg.end, leg.rows = start, _some(cast, shares[0]), rows[:, 0]
        course.extend(leg)

    def picture(self, state: Episodes, crew: Crew) -> Picture:
        """For a world that draws: its first episode as it stands."""
        past = Past(state.scenarios[:1], state.course.outputs()[:, :1])
        return call(host.picture, self._setup(), past, self.settings.timeout, crew.check)

    def measure(self, state: Episodes) -> Floats:
        return state.measures.copy()

    def solved(self, measures: Floats) -> Any:
        return (measures[..., self._judged] >= self._least).all(axis=-1) & bool(self.goal)

    def passes_exam(self, trial: Trial) -> bool:
        """The mean must reach the goal with room for luck. A genome that starts below it sits no further."""
        first, rest = np.split(_seeds(_EXAM, self.settings.exam), [_FIRST_SITTING])
        measures = trial(first)
        if len(rest) and self.solved(measures.mean(axis=0)):
            measures = np.concatenate([measures, trial(rest)])
        luck = _STANDARD_ERRORS * measures.std(axis=0) / math.sqrt(len(measures))
        return bool(self.solved(measures.mean(axis=0) - luck))

    def describe(self, measures: Floats) -> str:
        return ", ".join(f"{name} {value:.4g}" for name, value in zip(self._names[:4], measures, strict=False))

    def _setup(self) -> Setup:
        names = (*self.ports, tuple(self.terms), tuple(self.metrics))
        return Setup(code_of(self.settings), self.settings.options, self.ticks, names)

    def _shares(self, scenarios: Ints, threads: int) -> list[Ints]:
        if self.kind == "gymnasium":
            # Agents with one seed stay together, since they may share an environment.
            count = math.ceil(len(scenarios) / _MOST_ENVIRONMENTS / threads) * threads
            return np.array_split(scenarios.argsort(kind="stable"), min(count, len(scenarios)))
        if self.has_ticks:
            count = min(threads, math.ceil(len(scenarios) / _FEWEST_ROWS))
        else:
            count = threads * _CALLS_PER_THREAD if threads > 1 else 1
        return np.array_split(np.arange(len(scenarios)), min(count, len(scenarios)))

    def _in_workers(self, orders: list[Order], crew: Crew) -> list[Played]:
        """The first failure stops the other workers, which might otherwise each hang for a timeout."""
        setup, played, failures = self._setup(), {}, list[QualeError]()

        def check() -> None:
            crew.check()
            if failures:
                raise Cancelled

        def work(index: int) -> None:
            try:
                played[index] = call(host.play, setup, orders[index], self.settings.timeout, check)
            except QualeError as error:
                failures.append(error)
            except Cancelled:
                pass

        crew.share(work, range(len(orders)))
        if failures:
            raise failures[0]
        crew.check()
        return [played[index] for index in range(len(orders))]


def _seeds(sort: int, count: int, *key: int) -> Ints:
    return sort * _SEEDS + np.random.default_rng([*key, sort]).integers(_SEEDS, size=count)


def _some(cast: Cast, agents: Ints) -> Cast:
    """A copy with only these agents."""
    roles, values, dice = (part[agents] if len(part) else part for part in (cast.roles, cast.values, cast.dice))
    return Cast(cast.networks, roles, cast.founders, values, dice)  # type: ignore[arg-type]


def _joined(blocks: list[Floats], shares: list[Ints]) -> Floats:
    """By tick and agent. A share whose episodes all ended early has fewer ticks."""
    whole = np.zeros((max(map(len, blocks)), sum(map(len, shares)), blocks[0].shape[2]))
    for block, agents in zip(blocks, shares, strict=True):
        whole[: len(block), agents] = block
    return whole


def _write(trace: Trace, rows: Floats, first: int, lengths: Ints) -> None:
    wanted = (trace.agent == EVERYONE) | (np.arange(len(lengths)) == trace.agent)
    ticks, agents = np.nonzero((first + np.arange(len(rows))[:, None] < lengths) & wanted)
    used = trace.used[0]
    trace.rows[used : used + len(ticks)] = np.column_stack([first + ticks, agents, rows[ticks, agents]])
    trace.used[0] += len(ticks)
