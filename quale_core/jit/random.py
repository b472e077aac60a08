"""Random streams (SplitMix64), each named by a seed, a generation and an index. None is global."""

import math

import numpy as np

from quale_core.jit.compile import inlined
from quale_core.jit.records import Unsigned, dtype_of


class Stream:
    state: Unsigned


STREAM = dtype_of(Stream)

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_FACTOR = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_FACTOR = np.uint64(0x94D049BB133111EB)
_QUARTER = np.uint64(0xFFFF)


@inlined
def _scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_FACTOR
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_FACTOR
    return bits ^ (bits >> np.uint64(31))


@inlined
def _draw(stream: Stream) -> np.uint64:
    state = np.uint64(stream.state) + _STEP
    stream.state = state  # type: ignore[assignment]
    return _scramble(state)


@inlined
def restart(stream: Stream, seed: int, generation: int, index: int) -> None:
    state = _scramble(_scramble(np.uint64(seed) + _STEP) + np.uint64(generation))
    stream.state = _scramble(state + np.uint64(index))  # type: ignore[assignment]


@inlined
def uniform(stream: Stream) -> float:
    """From 0 up to, but not including, 1."""
    return float(np.int64(_draw(stream) >> np.uint64(11))) / 2.0**53


@inlined
def chance(stream: Stream, probability: float) -> bool:
    return uniform(stream) < probability


@inlined
def below(stream: Stream, count: int) -> int:
    return int(uniform(stream) * count)


@inlined
def bell(stream: Stream) -> float:
    """Nearly normal, with mean 0 and deviation 1: the sum of one draw's four 16-bit quarters."""
    bits = _draw(stream)
    total = (bits & _QUARTER) + (bits >> np.uint64(48))
    total += ((bits >> np.uint64(16)) & _QUARTER) + ((bits >> np.uint64(32)) & _QUARTER)
    return (float(np.int64(total)) / 65535.0 - 2.0) * math.sqrt(3.0)
