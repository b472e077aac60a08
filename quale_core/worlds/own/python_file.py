"""A user's Python file as rules. Whatever it returns is checked here."""

import hashlib
import inspect
import math
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from types import ModuleType
from typing import Any

import numpy as np

from quale_core.errors import QualeError, suggestion
from quale_core.genome.packed import Ports
from quale_core.jit.cache import cache_folder
from quale_core.jit.compile import caching_in
from quale_core.jit.records import Flags, Floats, Ints
from quale_core.network.calling import Network
from quale_core.worlds.cast import Cast
from quale_core.worlds.own.code import Code, fault_in
from quale_core.worlds.own.pen import Pen
from quale_core.worlds.own.rules import Batch, Beat, Description, Picture, Rules, SteppingRules
from quale_core.worlds.own.stepping import SteppingWorld


def python_rules(code: Code, options: dict[str, Any], ticks: int) -> Rules:
    module = _run(code)
    classes = [
        each
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, SteppingWorld) and each is not SteppingWorld
    ]
    worlds = {each for each in classes if not any(each in other.__mro__[1:] for other in classes)}
    if len(worlds) > 1:
        raise QualeError(f"it has several worlds ({', '.join(sorted(each.__name__ for each in worlds))}). Keep one.")
    if worlds:
        return ClassRules(worlds.pop()(), options, ticks)
    if not callable(getattr(module, "score", None)):
        raise QualeError("it has no world. Give it a function score(network), or a subclass of SteppingWorld.")
    return FunctionRules(module, options)


@lru_cache(maxsize=1)
def _run(code: Code) -> ModuleType:
    name = f"quale_world_{hashlib.sha256(f'{code.name} {code.source}'.encode()).hexdigest()[:16]}"
    spec = ModuleSpec(name, SourceFileLoader(name, code.name))
    module = sys.modules[name] = module_from_spec(spec)
    module.__file__ = code.name
    # Numba goes by the file on disk, which may have been edited since this source was read.
    with caching_in(cache_folder() / name):
        exec(compile(code.source, code.name, "exec", dont_inherit=True), vars(module))
    return module


def _declared(owner: object, random_taker: Callable[..., Any]) -> Description:
    description: Description = {"is_random": "random" in inspect.signature(random_taker).parameters, "goal": {}}
    for key in ("sensors", "outputs", "terms", "metrics"):
        names = getattr(owner, key, getattr(SteppingWorld, key, None))
        if not isinstance(names, list | tuple | Mapping) or not all(isinstance(name, str) for name in names):
            raise QualeError(f'{key} should be a list of names, as in {key} = ["a", "b"], but is {names!r:.60}.')
        helps = {str(name): str(names[name]) if isinstance(names, Mapping) else "" for name in names}
        description[key] = tuple(map(str, names)) if key in ("sensors", "outputs") else helps
    return description


def _numbers(function: Callable[..., Any], what: str, value: Any, shape: tuple[int, ...]) -> Floats:
    """One number stands for a whole column."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        raise fault_in(function, f"returned {value!r:.60} for {what}, where numbers are needed.")
    if array.shape != shape and (array.ndim or len(shape) > 1):
        needed = f"the shape {shape}" if shape else "one number"
        raise fault_in(function, f"returned the shape {array.shape} for {what}, where {needed} is needed.")
    return array


def _measures(function: Callable[..., Any], result: Any, description: Description, into: Floats, final: bool) -> None:
    terms, names = description["terms"], [*description["terms"], *description["metrics"]]
    if not isinstance(result, Mapping):
        if len(names) > 1:
            raise fault_in(function, f"should return a dict with {', '.join(names)}, but returned {result!r:.60}.")
        result = {names[0]: result}
    if unknown := [name for name in result if name not in names]:
        raise fault_in(function, f"returned {unknown[0]!r}, which is not declared. Add it to terms or to metrics.")
    for column, name in enumerate(names):
        if name not in result:
            raise fault_in(function, f"returned no {name!r}. Return every term and metric.")
        into[..., column] = _numbers(function, name, result[name], into.shape[:-1])
    if final and np.isnan(into[..., : len(terms)]).any():
        raise fault_in(function, f"returned NaN for the term {names[np.nonzero(np.isnan(into))[-1].min()]}.")


class _Dice(Network):
    """Stands in for a network where an agent acts at random."""

    random: np.random.Generator

    def __call__(self, sensors: Any) -> Floats:
        return self.random.uniform(-1, 1, super().__call__(sensors).shape)


class FunctionRules(Rules):
    def __init__(self, module: ModuleType, options: dict[str, Any]) -> None:
        self._score, self._options = module.score, options
        self.description = _declared(module, module.score) | {"ticks": 0, "draws": False, "bytes_per_episode": 64}
        try:
            inspect.signature(module.score).bind(None, **self._arguments(0))
        except TypeError as error:
            raise fault_in(module.score, f"cannot be called with a network and world.options: {error}.") from None

    def _arguments(self, scenario: int) -> dict[str, Any]:
        return self._options | ({"random": np.random.default_rng(scenario)} if self.description["is_random"] else {})

    def score(self, scenarios: Ints, cast: Cast, beat: Beat) -> Floats:
        described = self.description
        ports = Ports(described["sensors"], described["outputs"])
        measures = np.zeros((len(scenarios), len(described["terms"]) + len(described["metrics"])))
        for agent, index in enumerate(cast.roles["network"].tolist()):
            beat()
            network = (_Dice if len(cast.dice) else Network).among(cast.networks, index, ports)
            if isinstance(network, _Dice):
                network.random = np.random.default_rng(cast.dice["state"][agent])
            try:
                result = self._score(network, **self._arguments(scenarios[agent]))
                _measures(self._score, result, described, measures[agent], final=True)
            except Exception:
                # What follows from an output that is not a number is the genome's fault, not the world's.
                if not network.broken:
                    raise
            cast.roles["broken"][agent] = network.broken
        cast.roles["done"] = True
        return measures


class ClassRules(SteppingRules):
    def __init__(self, world: SteppingWorld, options: dict[str, Any], ticks: int) -> None:
        self.world = world
        for method in ("start", "sense", "act", "measure"):
            if getattr(type(world), method) is getattr(SteppingWorld, method):
                raise QualeError(f"{type(world).__name__} has no {method}(). It needs start, sense, act and measure.")
        known = [name for name in dir(world) if not (name in dir(SteppingWorld) or name.startswith("_"))]
        known = [name for name in known if name not in ("sensors", "outputs") and not callable(getattr(world, name))]
        for name, value in options.items():
            if name not in known:
                hint = suggestion(name, known) if known else "Give the class one of that name."
                raise QualeError(f"world.options.{name} is not an attribute of {type(world).__name__}. {hint}")
            setattr(world, name, value)
        if ticks:
            world.ticks = ticks
        if not world.ticks:
            raise QualeError(f"ticks should be the length of the longest episode, but is {world.ticks!r}.")
        self.description = _declared(world, world.start)
        self._dtype = np.dtype([(name, value.dtype, value.shape) for name, value in self._fields(0).items()], True)
        draws = type(world).draw is not SteppingWorld.draw
        self.description |= {"ticks": world.ticks, "draws": draws, "bytes_per_episode": self._dtype.itemsize}

    def _fields(self, scenario: int) -> dict[str, Any]:
        start: Callable[..., Any] = self.world.start
        given = start(random=np.random.default_rng(scenario)) if self.description["is_random"] else start()
        if not isinstance(given, Mapping) or "tick" in given:
            raise fault_in(start, f"should return a dict of numbers or arrays, without tick, not {given!r:.60}.")
        # An episode that starts at 0 is rarely meant to stay whole.
        fields = {name: np.asarray(value, float if type(value) is int else None) for name, value in given.items()}
        for name, value in fields.items():
            if value.dtype.kind not in "biufc":
                raise fault_in(start, f"returned {given[name]!r:.60} for {name}, where numbers are needed.")
        return fields | {"tick": np.array(0, np.int64)}

    def start(self, scenarios: Ints, drawn: bool, beat: Beat) -> Batch:
        distinct, index = np.unique(scenarios, return_inverse=True)
        starts = np.zeros(len(distinct), self._dtype)
        for row, scenario in enumerate(distinct):
            beat()
            fields = self._fields(scenario)
            if fields.keys() != set(starts.dtype.names or ()) or any(
                value.shape != self._dtype[name].shape or not np.can_cast(value.dtype, self._dtype[name].base)
                for name, value in fields.items()
            ):
                raise fault_in(self.world.start, "should return the same names, shapes and types every time.")
            for name, value in fields.items():
                starts[name][row] = value
        return _Rows(self.world, self.description, starts.take(index))


class _Rows(Batch):
    """Rows that have ended are swapped to the back, so that the user's code sees only the living."""

    def __init__(self, world: SteppingWorld, description: Description, state: Any) -> None:
        self._world, self._description, self._all, self._state = world, description, state, state
        self.living = self._agents = np.arange(len(state))
        self._tick, self._bytes = 0, state.view(f"V{state.itemsize}")  # whole rows move faster than fields

    def sense(self) -> Floats:
        sense, names, rows = self._world.sense, self._description["sensors"], len(self._state)
        given = sense(self._state)
        if not isinstance(given, list | tuple):
            sensors = _numbers(sense, "the sensors, a row for each episode", given, (rows, len(names)))
        elif len(given) != len(names):
            raise fault_in(sense, f"returned {len(given)} columns, but there are {len(names)} sensors.")
        else:
            sensors = np.empty((rows, len(names)))
            for column, name in enumerate(names):
                sensors[:, column] = _numbers(sense, name, given[column], (rows,))
        # The sum of squares is the quickest test, though it can also overflow.
        if not math.isfinite(np.vdot(sensors, sensors)) and not np.isfinite(sensors).all():
            row, column = np.argwhere(~np.isfinite(sensors))[0]
            value = "NaN" if np.isnan(sensors[row, column]) else "infinity"
            raise fault_in(sense, f"returned {value} for the sensor {names[column]} in tick {self._tick}.")
        return sensors

    def act(self, outputs: Floats) -> Flags:
        act, rows = self._world.act, len(outputs)
        given = act(self._state, outputs)
        ended: Any = _numbers(act, "which episodes have ended", False if given is None else given, (rows,))
        if ended.dtype.kind != "b":
            raise fault_in(act, "should return nothing, or True for each episode that has ended.")
        self._tick += 1
        self._state["tick"] = self._tick
        return np.asarray(ended) if ended.ndim else np.full(rows, ended)

    def end(self, rows: Flags) -> None:
        left = len(rows) - int(np.count_nonzero(rows))
        holes, movers = rows[:left].nonzero()[0], left + (~rows[left:]).nonzero()[0]
        for array in (self._bytes, self._agents):
            array[holes], array[movers] = array[movers], array[holes]
        self._state, self.living = self._all[:left], self._agents[:left]

    def measure(self, final: bool) -> Floats:
        measures = np.empty((len(self._all), len(self._description["terms"]) + len(self._description["metrics"])))
        _measures(self._world.measure, self._world.measure(self._all), self._description, measures, final)
        return measures[self._agents.argsort()]

    def picture(self) -> Picture:
        image = self._world.draw(self._all[self._agents.argmin()], pen := Pen())
        if image is None:
            return pen
        if not (isinstance(image, np.ndarray) and image.dtype == np.uint8 and image.shape[2:] == (3,)):
            raise fault_in(self._world.draw, "should return nothing, or an array of uint8 by row, column and RGB.")
        return image
