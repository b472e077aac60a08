"""What a node does with its inputs."""

import math

from quale_core.genome.genome import ACTIVATIONS, AGGREGATIONS
from quale_core.jit.compile import inlined, inner

TANH, SIGMOID, RELU, IDENTITY, SIN, GAUSS, ABS, STEP = range(len(ACTIVATIONS))
SUM, PRODUCT, MIN, MAX, MEAN = range(len(AGGREGATIONS))


@inlined
def clamp(value: float, low: float, high: float) -> float:
    """Written with comparisons, so that it vectorises and a NaN passes through."""
    value = low if value < low else value
    return high if value > high else value


@inlined
def tanh(z: float) -> float:
    """A rational minimax fit on [0, 9], within 3e-8 of tanh everywhere. Unlike libm's, it vectorises."""
    z = clamp(z, -9.1, 9.1)
    s = z * z
    odd = 1.0 + s * (0.133803092861 + s * (3.49474845488e-3 + s * (2.05959174792e-5 + s * 1.33378203514e-8)))
    even = 1.0 + s * (0.467136267083 + s * (2.58737544755e-2 + s * (3.28428821185e-4 + s * 7.76936256144e-7)))
    return clamp(z * odd / even, -1.0, 1.0)


@inner
def activate(activation: int, z: float) -> float:
    if activation == TANH:
        return tanh(z)
    if activation == SIGMOID:
        return 1.0 / (1.0 + math.exp(-clamp(z, -700.0, 700.0)))
    if activation == RELU:
        return 0.0 if z < 0.0 else z
    if activation == SIN:
        return math.sin(z)
    if activation == GAUSS:
        return math.exp(-z * z)
    if activation == ABS:
        return abs(z)
    if activation == STEP and not math.isnan(z):
        return 1.0 if z > 0.0 else 0.0
    return z


@inlined
def aggregate(aggregation: int, so_far: float, count: int, term: float) -> float:
    """Take one more term into the aggregate of `count` earlier ones."""
    if count == 0 or math.isnan(term):
        return term
    if aggregation == PRODUCT:
        return so_far * term
    if aggregation == MIN:
        return term if term < so_far else so_far
    if aggregation == MAX:
        return term if term > so_far else so_far
    if aggregation == MEAN:
        return so_far + (term - so_far) / (count + 1)
    return so_far + term
