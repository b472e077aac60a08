"""What a node does with its inputs.

Exported programs are cut from this source, a branch to a function. So each formula must also run as plain Python
without raising, and each branch must test nothing but its own name.
"""

import math

from quale_core.genome.genome import ACTIVATIONS, AGGREGATIONS
from quale_core.jit.compile import inlined, inner

(
    TANH, SIGMOID, RELU, IDENTITY, SIN, GAUSS, ABS, STEP,
    NEAT_TANH, NEAT_SIGMOID, NEAT_SIN, NEAT_GAUSS, NEAT_SOFTPLUS,
    ELU, LELU, SELU, CLAMPED, INV, LOG, EXP, HAT, SQUARE, CUBE,
) = range(len(ACTIVATIONS))  # fmt: skip
SUM, PRODUCT, MIN, MAX, MEAN, MAXABS, MEDIAN = range(len(AGGREGATIONS))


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
        return math.nan if math.isinf(z) else math.sin(z)
    if activation == GAUSS:
        return math.exp(-z * z)
    if activation == ABS:
        return abs(z)
    if activation == STEP:
        return 1.0 if z > 0.0 else 0.0 if z <= 0.0 else z
    # The rest are neat-python's, with its scales and cut-offs.
    if activation == NEAT_TANH:
        return math.tanh(2.5 * z)
    if activation == NEAT_SIGMOID:
        return 1.0 / (1.0 + math.exp(-clamp(5.0 * z, -60.0, 60.0)))
    if activation == NEAT_SIN:
        return math.sin(clamp(5.0 * z, -60.0, 60.0))
    if activation == NEAT_GAUSS:
        z = clamp(z, -3.4, 3.4)
        return math.exp(-5.0 * (z * z))
    if activation == NEAT_SOFTPLUS:
        return 0.2 * math.log(1.0 + math.exp(clamp(5.0 * z, -60.0, 60.0)))
    if activation == ELU:
        return z if z > 0.0 else math.exp(z) - 1.0
    if activation == LELU:
        return z if z > 0.0 else 0.005 * z
    if activation == SELU:
        return 1.0507009873554805 * (z if z > 0.0 else 1.6732632423543772 * (math.exp(z) - 1.0))
    if activation == CLAMPED:
        return clamp(z, -1.0, 1.0)
    if activation == INV:
        return 0.0 if z == 0.0 else 1.0 / z
    if activation == LOG:
        return math.log(1e-7 if z < 1e-7 else z)
    if activation == EXP:
        return math.exp(clamp(z, -60.0, 60.0))
    if activation == HAT:
        return clamp(1.0 - abs(z), 0.0, 1.0)
    if activation == SQUARE:
        return z * z
    if activation == CUBE:
        return z * z * z
    return z


@inlined
def aggregate(aggregation: int, so_far: float, count: int, term: float) -> float:
    """Take one more term into the aggregate of `count` earlier ones. A median cannot be built up so."""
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
    if aggregation == MAXABS:
        return term if abs(term) > abs(so_far) else so_far
    return so_far + term
