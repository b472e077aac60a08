"""What a user's code becomes inside a worker, whichever form it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quale_core.jit.records import Flags, Floats, Ints
from quale_core.worlds.own.pen import Pen

# Called between calls of the user's code. It shows that the worker has not hung, and raises to cancel.
Beat = Callable[[], None]
Picture = Pen | NDArray[np.uint8]
Description = dict[str, Any]  # the fields of `Found`


class Batch(ABC):
    """Episodes that go in step. Rows of sensors and outputs belong to `living`, in its order."""

    living: Ints

    @abstractmethod
    def sense(self) -> Floats: ...

    @abstractmethod
    def act(self, outputs: Floats) -> Flags:
        """Returns which rows have ended."""

    @abstractmethod
    def end(self, rows: Flags) -> None:
        """Take these rows out of `living`."""

    @abstractmethod
    def measure(self, final: bool) -> Floats:
        """For every episode. Only a final term must be a number."""

    @abstractmethod
    def picture(self) -> Picture:
        """Of the first episode."""


class Rules(ABC):
    description: Description


class SteppingRules(Rules):
    @abstractmethod
    def start(self, scenarios: Ints, drawn: bool, beat: Beat) -> Batch: ...
