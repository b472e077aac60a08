"""The state of episodes in a user's world: their seeds, and what the agents have done so far.

A world's real state stays in a worker, which replays this to get it back. What a watched episode went through is
remembered too, so that the window can go to any tick of it without waiting for the user's code.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from quale_core.jit.records import Floats, Ints
from quale_core.worlds.cast import Cast


@dataclass(eq=False)
class Leg:
    """The ticks of one call of `play`. Copies of a state share their legs, and a fork branches off."""

    before: Leg | None
    first: int  # its first tick
    outputs: Floats  # by tick, agent and output
    start: Cast | None = None  # this and the next two only for one agent that was traced
    end: Cast | None = None
    rows: Floats | None = None  # by tick: the agent's slots, then its measures
    sequels: list[Leg] = field(default_factory=list)

    @property
    def stop(self) -> int:
        return self.first + len(self.outputs)

    def shows(self, cast: Cast, tick: int) -> bool:
        """Whether this leg is what the cast would do from this tick on."""
        if not (self.start and self.rows is not None and self.first <= tick < self.stop):
            return False
        values = self.start.values[0] if tick == self.first else self.rows[tick - self.first - 1]
        same = self.start.networks is cast.networks and self.start.roles[0].network == cast.roles[0].network
        return same and np.array_equal(values[: cast.networks.most_neurons], cast.values.ravel(), equal_nan=True)


@dataclass
class Course:
    leg: Leg
    tick: int = 0

    def copy(self) -> Course:
        return Course(self.leg, self.tick)

    def outputs(self) -> Floats:
        leg: Leg | None = self.leg
        blocks, stop = [], self.tick
        while leg:
            blocks.append(leg.outputs[: stop - leg.first])
            stop, leg = leg.first, leg.before
        return np.concatenate(blocks[::-1])

    def leg_for(self, cast: Cast) -> Leg | None:
        """One that shows what this cast does from here on."""
        return next((leg for leg in (self.leg, *self.leg.sequels) if leg.shows(cast, self.tick)), None)

    def extend(self, leg: Leg) -> None:
        if leg.start and not self.leg_for(leg.start):
            self.leg.sequels.append(leg)
        self.leg, self.tick = leg, leg.stop


class Episodes(NamedTuple):
    scenarios: Ints
    measures: Floats  # missing until the first tick
    course: Course


def retrace(state: Episodes, cast: Cast, until: int) -> None:
    """Advance as far toward a tick as this cast is known to have gone before."""
    course = state.course
    while course.tick < until:
        leg = course.leg_for(cast)
        if leg is None:
            return
        assert leg.rows is not None and leg.end
        course.leg, course.tick = leg, min(until, leg.stop)
        cast.values[0], state.measures[0] = np.split(leg.rows[course.tick - leg.first - 1], [cast.values.shape[1]])
        cast.roles["tick"] = course.tick
        if course.tick == leg.stop:
            cast.roles[:] = leg.end.roles
