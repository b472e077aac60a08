"""The terms and metrics of a journey."""

import numpy as np

from quale_core.jit.compile import inlined, kernel
from quale_core.jit.records import Floats
from quale_core.worlds.rail.rules import Line, Train, Trains, has_ended, is_near_red

TERMS = {
    "distance": "The share of the line covered.",
    "terminus": "1 for reaching the terminus.",
    "compliance": "The share of the signals met that were not red; 1 if none was met.",
    "stations": "The share of the stations served; 1 on a line with none.",
    "spads": "The number of signals passed at danger.",
    "idle": "Ticks at rest away from any platform, as a share of the ticks allowed.",
    "overspeed": "The share of moving ticks spent above the limit.",
    "open_doors": "The share of moving ticks with the doors open.",
    "arrival_speed": "The speed on reaching the terminus, as a share of the top speed.",
}
CLASSES = {
    "stationary": "1 if idle for half of the ticks, or short of 1% of the line.",
    "erratic": "Else 1 if the speed turned between rising and falling on over a fifth of the moving ticks.",
    "driving": "Else 1 if a quarter of the line was covered.",
    "creeping": "Else 1.",
}
ENDINGS = {
    "ended_by_spad": "1 if a SPAD ended the run short of the terminus.",
    "held_at_red": "1 if time ran out with the train at rest near a red.",
    "out_of_time": "1 if time ran out anywhere else.",
}
METRICS = CLASSES | ENDINGS | {"ticks": "How long the run lasted."}
COLUMN = {name: index for index, name in enumerate(TERMS | METRICS)}

_FIRST_CLASS, _FIRST_ENDING, _TICKS = COLUMN["stationary"], COLUMN["ended_by_spad"], COLUMN["ticks"]


@kernel
def measure_trains(line: Line, state: Trains) -> Floats:
    measures = np.zeros((len(state.trains), _TICKS + 1))
    stations = len(line.stations) - 1
    for agent in range(len(state.trains)):
        train, row = state.trains[agent], measures[agent]
        arrived = train.position == line.length
        row[0] = distance = train.position / line.length
        row[1] = arrived
        row[2] = (train.met - train.spads) / train.met if train.met else 1.0
        row[3] = train.served / stations if stations else 1.0
        row[4] = train.spads
        row[5] = idle = train.idle / line.ticks
        row[6] = train.too_fast / max(train.moving, 1)
        row[7] = train.doors_open_moving / max(train.moving, 1)
        row[8] = train.speed / line.top_speed if arrived else 0.0
        row[_FIRST_CLASS + _behaviour_class(train, distance, idle)] = 1.0
        if has_ended(train, line) and not arrived:
            held = train.speed == 0.0 and is_near_red(train, line, state, agent)
            row[_FIRST_ENDING + (0 if line.spad_stops and train.spads else 1 if held else 2)] = 1.0
        row[_TICKS] = train.ticks
    return measures


@inlined
def _behaviour_class(train: Train, distance: float, idle: float) -> int:
    if idle >= 0.5 or distance < 0.01:
        return 0
    if train.reversals * 5 > train.moving:
        return 1
    return 2 if distance >= 0.25 else 3
