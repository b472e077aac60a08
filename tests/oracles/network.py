"""A network in plain Python: each node's value by recursion, with the exact activation functions."""

import math
from statistics import fmean, median

from neat.activations import ActivationFunctionSet

_PEER = ActivationFunctionSet()
ACTIVATIONS = {
    "tanh": math.tanh,
    "sigmoid": lambda z: (1 + math.tanh(z / 2)) / 2,
    "relu": lambda z: max(z, 0.0),
    "identity": lambda z: z,
    "sin": math.sin,
    "gauss": lambda z: math.exp(-z * z),
    "abs": abs,
    "step": lambda z: float(z > 0),
    **{f"neat_{name}": _PEER.get(name) for name in ("tanh", "sigmoid", "sin", "gauss", "softplus")},
    **{name: _PEER.get(name) for name in ("elu", "lelu", "selu", "clamped", "inv", "log", "exp", "hat")},
    "square": lambda z: z * z,
    "cube": lambda z: z * z * z,
}
AGGREGATIONS = {
    "sum": math.fsum,
    "product": math.prod,
    "min": min,
    "max": max,
    "mean": fmean,
    "maxabs": lambda terms: max(terms, key=abs),
    "median": median,
}


def node_value(genome, node, now, before):
    """From the values of its sources, in this tick and the one before."""
    terms = [
        link.weight * (before.get(link.source, 0.0) if link.delayed else now(link.source))
        for link in genome.connections
        if link.target == node.id and link.enabled
    ]
    total = AGGREGATIONS[node.aggregation](terms) if terms else 0.0
    return ACTIVATIONS[node.activation](node.bias + node.response * total)


def think(genome, sensors, before):
    """The values of all nodes by id, from the sensors by name."""
    values = {node.id: sensors[node.name] for node in genome.nodes if node.kind == "input"}

    def value(id):
        if id not in values:
            values[id] = node_value(genome, genome.node[id], value, before)
        return values[id]

    return {id: value(id) for id in genome.node}
