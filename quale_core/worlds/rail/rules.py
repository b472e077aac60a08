"""What the driver senses, and what one tick does to the train."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quale_core.jit.compile import inlined, kernel
from quale_core.jit.records import Flags, Floats, Rows, Unsigned, dtype_of
from quale_core.network.activations import clamp
from quale_core.worlds.cast import Cast, Span
from quale_core.worlds.loop import advance

SENSORS = (
    "speed",
    "signal_distance",
    "signal_green",
    "station_distance",
    "at_station",
    "speed_limit",
    "terminus_distance",
    "bias",
)
OUTPUTS = ("throttle", "door")
COLUMNS = ("position", "velocity")

GREEN, RED, PASSED_AT_DANGER = range(3)


class Line(NamedTuple):
    """Each list of positions ends in one at infinity, so there is always a next."""

    signals: Floats
    stations: Floats
    sections: Floats
    limits: Floats  # `limits[i]` holds up to `sections[i]`
    length: float
    ticks: int
    top_speed: float
    acceleration: float
    braking: float
    binary: bool
    clearing: bool
    approach: float
    wait: int
    spad_stops: bool
    half_platform: float
    dwell: int
    sight: float


class Train:
    position: float
    speed: float
    trend: float  # the last change of speed that was not 0
    signal: Unsigned  # the next one
    station: Unsigned  # the next unserved one
    platform: Unsigned  # the next one, served or not
    section: Unsigned
    waited: int
    dwelt: int
    ticks: int
    moving: int
    idle: int
    too_fast: int
    doors_open_moving: int
    reversals: int
    met: int
    spads: int
    served: int
    parked: int  # 1 if the last tick changed nothing but the time


TRAIN = dtype_of(Train)


class Trains(NamedTuple):
    """The world's state: every agent drives its own copy of the line."""

    trains: Rows[Train]
    aspects: NDArray[np.uint8]  # by agent and signal
    served: Flags  # by agent and station


Rail = tuple[Line, Trains]


@kernel
def advance_trains(line: Line, state: Trains, cast: Cast, span: Span) -> bool:
    return advance(_sense, _act, _observe, _rest, (line, state), cast, span)


@inlined
def _sense(rail: Rail, agent: int, sensors: Floats) -> None:
    line, state = rail
    train = state.trains[agent]
    to_station = line.stations[train.station] - train.position
    sensors[0] = train.speed / line.top_speed
    sensors[1] = clamp((line.signals[train.signal] - train.position) / line.sight, 0.0, 1.0)
    sensors[2] = state.aspects[agent, train.signal] != RED
    sensors[3] = clamp(to_station / line.sight, 0.0, 1.0)
    sensors[4] = abs(to_station) <= line.half_platform
    sensors[5] = line.limits[train.section] / line.top_speed
    sensors[6] = (line.length - train.position) / line.length
    sensors[7] = 1.0


@inlined
def _act(rail: Rail, agent: int, outputs: Floats) -> bool:
    line, state = rail
    train = state.trains[agent]
    doors_open, stood = outputs[1] > 0.0, train.speed == 0.0
    _move(train, line, _target_speed(line, clamp(outputs[0], -1.0, 1.0)))
    if train.speed > 0.0:
        _pass_trackside(train, line, state, agent)
        train.moving += 1
        train.too_fast += train.speed > line.limits[train.section]
        train.doors_open_moving += doors_open
        train.waited = train.dwelt = 0
        train.parked = False
    else:
        waits = _wait_at_red(train, line, state, agent)
        dwells = _dwell_at_station(train, line, state, agent, doors_open)
        train.parked = stood and not (waits or dwells)
        train.idle += not _at_platform(train, line, train.platform)
    train.ticks += 1
    return not has_ended(train, line)


@inlined
def _rest(rail: Rail, agent: int, most: int) -> int:
    line, train = rail[0], rail[1].trains[agent]
    if not train.parked:
        return 0
    ticks = min(most, line.ticks - train.ticks - 1)
    train.idle += 0 if _at_platform(train, line, train.platform) else ticks
    train.ticks += ticks
    return ticks


@inlined
def _observe(rail: Rail, agent: int, columns: Floats) -> None:
    train = rail[1].trains[agent]
    columns[0], columns[1] = train.position, train.speed


@inlined
def _target_speed(line: Line, throttle: float) -> float:
    if line.binary:
        return line.top_speed if throttle > 0.0 else 0.0
    share = (throttle + 1.0) / 2.0
    return 0.0 if share < 0.05 else share * line.top_speed


@inlined
def _move(train: Train, line: Line, target: float) -> None:
    speed = clamp(target, train.speed - line.braking, train.speed + line.acceleration)
    change = speed - train.speed
    train.reversals += change * train.trend < 0.0
    train.trend = train.trend if change == 0.0 else change
    train.speed = speed
    train.position = clamp(train.position + speed, 0.0, line.length)


@inlined
def _pass_trackside(train: Train, line: Line, state: Trains, agent: int) -> None:
    while line.signals[train.signal] <= train.position:
        if state.aspects[agent, train.signal] == RED:
            state.aspects[agent, train.signal] = PASSED_AT_DANGER
            train.spads += 1
        train.met += 1
        train.signal += 1
    while line.sections[train.section] <= train.position:
        train.section += 1
    while line.stations[train.platform] + line.half_platform < train.position:
        train.platform += 1
        train.station = max(train.station, train.platform)


@inlined
def _wait_at_red(train: Train, line: Line, state: Trains, agent: int) -> bool:
    if waits := line.clearing and is_near_red(train, line, state, agent):
        train.waited += 1
        if train.waited == line.wait:
            state.aspects[agent, train.signal] = GREEN
            train.waited = 0
    return waits


@inlined
def _dwell_at_station(train: Train, line: Line, state: Trains, agent: int, doors_open: bool) -> bool:
    dwells = doors_open and _at_platform(train, line, train.station)
    train.dwelt = train.dwelt + 1 if dwells else 0
    if train.dwelt == line.dwell:
        state.served[agent, train.station] = True
        train.served += 1
        train.station += 1
        train.dwelt = 0
    return dwells


@inlined
def _at_platform(train: Train, line: Line, station: int) -> bool:
    return math.fabs(train.position - line.stations[station]) <= line.half_platform


@inlined
def is_near_red(train: Train, line: Line, state: Trains, agent: int) -> bool:
    near = line.signals[train.signal] - train.position <= line.approach
    return bool(near and state.aspects[agent, train.signal] == RED)


@inlined
def has_ended(train: Train, line: Line) -> bool:
    return train.position == line.length or train.ticks == line.ticks or (line.spad_stops and train.spads > 0)
