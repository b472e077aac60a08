"""What a worker does with a user's code: describe it, play episodes in it, and draw them."""

import json
import sys
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from quale_core.errors import QualeError
from quale_core.genome.genome import Genome, Node
from quale_core.genome.packed import pack, ports_of
from quale_core.jit.random import Stream
from quale_core.jit.records import Flags, Floats, Ints, Rows
from quale_core.network.calling import Network
from quale_core.network.decode import decode
from quale_core.worlds.cast import Cast, Role, new_cast
from quale_core.worlds.lockstep import Lockstep
from quale_core.worlds.own.code import Code
from quale_core.worlds.own.environments import GymnasiumRules
from quale_core.worlds.own.python_file import FunctionRules, python_rules
from quale_core.worlds.own.rules import Beat, Description, Picture, Rules, SteppingRules


class Setup(NamedTuple):
    code: Code
    options: dict[str, Any]
    ticks: int  # 0 leaves it to the world
    names: tuple[tuple[str, ...], ...] = ()  # the sensors, outputs, terms and metrics that it must have


class Past(NamedTuple):
    """Episodes as they stand. A worker gets there by replaying them."""

    scenarios: Ints
    outputs: Floats  # by tick, agent and output


class Order(NamedTuple):
    past: Past
    cast: Cast
    until: int
    traced: bool
    kept: bool  # whether someone may go on from where it ends, or draw it


class Played(NamedTuple):
    roles: Rows[Role]
    values: Floats
    dice: Rows[Stream]
    measures: Floats
    outputs: Floats  # by tick, agent and output; no ticks if the episodes were only scored
    rows: Floats  # by tick and agent: its slots, then its measures; no ticks unless traced


@cache
def load_kernels() -> None:
    """Those that run networks for a user's world."""
    genome = Genome((Node(0, "input", "in"), Node(1, "output", "out")), ())
    agents, sensors = np.zeros(1, np.int64), np.zeros((1, 1))
    Lockstep(new_cast(decode(pack([genome], ports_of(genome))), agents, 1, 0)).decide(agents, sensors)
    Network(genome)(sensors)


def describe(setup: Setup, _: None, beat: Beat) -> Description:
    return _rules(setup).description


def play(setup: Setup, order: Order, beat: Beat) -> Played:
    rules, cast = _rules(setup), order.cast
    agents, width, kept, rows = len(cast.roles), cast.networks.outputs, [], []
    if isinstance(rules, FunctionRules):
        measures = rules.score(order.past.scenarios, cast, beat)
    else:
        live = _caught_up(setup, order.past, False, beat)
        networks = Lockstep(cast)
        while live.tick < order.until and len(living := live.batch.living):
            beat()
            outputs, finite = networks.decide(living, live.batch.sense())
            if order.kept:
                kept.append(np.zeros((agents, width)))
                kept[-1][living] = outputs
            live.step(outputs, finite)
            if order.traced:
                rows.append(np.hstack([cast.values, live.batch.measure(final=False)]))
        measures = live.batch.measure(final=not len(live.batch.living))
        live.note_in(cast.roles)
        if len(live.batch.living):
            _KEPT[False] = setup, Past(order.past.scenarios, np.concatenate([order.past.outputs, kept])), live
    trace = np.array(rows).reshape(len(rows), agents, cast.networks.most_neurons + measures.shape[1])
    return Played(cast.roles, cast.values, cast.dice, measures, np.array(kept).reshape(-1, agents, width), trace)


def picture(setup: Setup, past: Past, beat: Beat) -> Picture:
    live = _caught_up(setup, past, True, beat)
    drawn = live.batch.picture()
    _KEPT[True] = setup, past, live
    return drawn


class _Live:
    """A batch, with when and why each episode ended."""

    def __init__(self, rules: SteppingRules, ticks: int, scenarios: Ints, drawn: bool, beat: Beat) -> None:
        self.batch, self.tick, self._ticks = rules.start(scenarios, drawn, beat), 0, ticks
        self._lengths, self._broken = np.zeros(len(scenarios), np.int64), np.zeros(len(scenarios), np.bool_)

    def step(self, outputs: Floats, finite: bool) -> None:
        self.tick += 1
        if not finite:
            broken = np.count_nonzero(~np.isfinite(outputs), axis=1) > 0
            by_agent = np.empty((len(self._lengths), outputs.shape[1]))
            by_agent[self.batch.living], self._broken[self.batch.living] = outputs, broken
            self._end(broken)
            outputs = by_agent[self.batch.living]
        if len(outputs):
            ended = self.batch.act(outputs)
            if self.tick == self._ticks or np.count_nonzero(ended):
                self._end(ended | (self.tick == self._ticks))

    def abandon(self) -> None:
        self.batch.end(np.ones(len(self.batch.living), np.bool_))

    def note_in(self, roles: Rows[Role]) -> None:
        roles["done"], roles["broken"] = self._lengths > 0, self._broken
        roles["tick"] = np.where(self._lengths > 0, self._lengths, self.tick)

    def _end(self, rows: Flags) -> None:
        self._lengths[self.batch.living[rows]] = self.tick
        self.batch.end(rows)


# The last unfinished batch that was played, and the last that was drawn: going on from them needs no replay.
_KEPT: dict[bool, tuple[Setup, Past, _Live]] = {}


def _caught_up(setup: Setup, past: Past, drawn: bool, beat: Beat) -> _Live:
    rules, live = _rules(setup), None
    assert isinstance(rules, SteppingRules)
    if drawn in _KEPT:
        kept_setup, kept, live = _KEPT.pop(drawn)
        same_start = kept_setup == setup and np.array_equal(kept.scenarios, past.scenarios)
        if not (same_start and np.array_equal(kept.outputs, past.outputs[: live.tick], equal_nan=True)):
            live.abandon()
            live = None
    live = live or _Live(rules, setup.ticks, past.scenarios, drawn, beat)
    for outputs in past.outputs[live.tick :]:
        beat()
        own = outputs[live.batch.living]
        live.step(own, bool(np.isfinite(own).all()))
    return live


def _rules(setup: Setup) -> Rules:
    rules = _loaded(setup.code, json.dumps(setup.options), setup.ticks)
    names = tuple(tuple(rules.description[key]) for key in ("sensors", "outputs", "terms", "metrics"))
    if setup.names and names != setup.names:
        raise QualeError("its sensors, outputs or terms are no longer those of these settings. Reload the world.")
    return rules


@lru_cache(maxsize=8)
def _loaded(code: Code, options: str, ticks: int) -> Rules:
    if code.folder and code.folder not in sys.path:
        sys.path.insert(0, code.folder)
    if code.kind == "gymnasium":
        return GymnasiumRules(code.name, json.loads(options), ticks)
    return python_rules(code, json.loads(options), ticks)
