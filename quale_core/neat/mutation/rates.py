"""The mutations by name, and their settings as kernels take them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from quale_core.genome.genome import ACTIVATIONS
from quale_core.jit.records import Floats, Ints
from quale_core.neat.settings import NeatSettings

# Each is named after the setting that holds its rate. A lineage records them as bits, in this order.
MUTATIONS = {
    "weight_mutation": "Perturb weights and biases",
    "weight_replacement": "Replace a weight or bias",
    "remove_node": "Remove a node",
    "remove_connection": "Remove a connection",
    "toggle_connection": "Toggle a connection",
    "add_node": "Split a connection with a node",
    "add_connection": "Add a connection",
    "change_activation": "Change an activation",
}


class Rates(NamedTuple):
    chances: Floats  # by mutation
    activations: Ints
    perturbed_share: float
    smallest_step: float
    largest_step: float
    weight_spread: float
    bias_scale: float
    weight_limit: float
    removal_growth: float
    recurrent: bool

    def without_mutation(self) -> Rates:
        return self._replace(chances=np.zeros(len(MUTATIONS)))


@lru_cache(maxsize=8)
def rates_of(settings: NeatSettings) -> Rates:
    return Rates(
        np.array([getattr(settings, name) for name in MUTATIONS]),
        np.array([ACTIVATIONS.index(name) for name in dict.fromkeys(settings.activations)]),
        *(getattr(settings, name) for name in Rates._fields[2:]),
    )


def names_of(mutations: int) -> list[str]:
    """The mutations whose bits are set."""
    return [name for bit, name in enumerate(MUTATIONS) if mutations >> bit & 1]
