"""The class that a user's stepping world derives from."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quale_core.worlds.own.pen import Pen

Names = Sequence[str] | Mapping[str, str]  # alone, or each with a line of help


class SteppingWorld:
    """A world that goes tick by tick, for many episodes at once.

    `state` is a structured array with a row for each episode that is still going. Its fields are those that `start`
    returned, and `tick`. All that changes belongs in it, and no row may depend on another.

    The experiment's `world.options` replace attributes of the same names.
    """

    sensors: Sequence[str]
    outputs: Sequence[str]
    terms: Names = ("score",)  # what fitness can be made of
    metrics: Names = ()  # what else is measured
    ticks = 1000  # the longest episode

    def start(self, random: np.random.Generator) -> Mapping[str, ArrayLike]:
        """The numbers or arrays that one episode starts with. Leave out `random` if all start alike."""
        raise NotImplementedError

    def sense(self, state: NDArray[Any]) -> ArrayLike:
        """A list with a column for each sensor, or an array with a row for each episode."""
        raise NotImplementedError

    def act(self, state: NDArray[Any], outputs: NDArray[np.float64]) -> ArrayLike | None:
        """Change the state by one tick, given a row of outputs for each episode. May return which have ended."""
        raise NotImplementedError

    def measure(self, state: NDArray[Any]) -> Mapping[str, ArrayLike] | ArrayLike:
        """A column for each term and metric, by name. A world with just one may return it bare."""
        raise NotImplementedError

    def draw(self, state: np.void, pen: Pen) -> NDArray[np.uint8] | None:
        """Optional: draw one episode's row of the state with the pen, or return an RGB image."""
        return None
