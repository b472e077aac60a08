import numpy as np
import pytest

from quale_core.runs.playback import Recording
from quale_core.runs.presets import bundled_champion
from quale_core.worlds.arena.state import FOOD
from tests.making import experiment


@pytest.mark.parametrize("food", [60, 110, 400])
def test_the_nearest_food_is_sensed_whether_it_is_listed_or_looked_for(food):
    world = experiment("grid-forage", world__width=50, world__height=40, world__food=food).whole_task.world
    recording = Recording(bundled_champion("grid-forage").genome, world, 0)
    for tick in range(100):
        before, after = recording.frame(tick).state, recording.frame(tick + 1).state
        offsets = np.argwhere(before.cells[0] == FOOD) - (before.bodies[0].y, before.bodies[0].x)
        _, north, east = min((dy * dy + dx * dx, dy, dx) for dy, dx in offsets.tolist())
        assert (after.bodies[0].food_east, after.bodies[0].food_north) == (east, north)
