import numpy as np
import pytest
from PySide6.QtTest import QTest

from quale_core.worlds.arena.state import EMPTY, FOOD
from tests.gui.user import LEFT


@pytest.fixture
def watching(user):
    user.open_preset("grid-life")
    return user


def living(user):
    state = user.bench.player.frame.state
    return state.bodies[state.order[0, : state.arenas["living"][0]]]


def click_cell(user, x, y):
    view = user.docks.world.view
    QTest.mouseClick(view, LEFT, pos=view.board().centre(x, y).toPoint())
    user.settle()


def test_a_click_watches_an_offspring_and_stepping_goes_both_ways(watching):
    for _ in range(3):
        watching.press("Right")
    before, child = watching.bench.player.frame, max(living(watching), key=lambda body: body.id * (body.age > 0))
    click_cell(watching, child.x, child.y)
    recording, frame = watching.bench.player.outcome.recording, watching.bench.player.frame
    assert (recording.staging.agent, frame.tick) == (child.id, 3) != (0, 3)
    assert frame.values != before.values
    assert recording.column_samples("cell_x")[recording.sampled_ticks == 3] == child.x
    watching.press("Right")
    watching.press("Left")
    assert np.array_equal(watching.bench.player.frame.state.cells, before.state.cells)


def test_the_whole_population_shares_the_arena_and_a_click_opens_a_rivals_network(watching):
    watching.one_generation()
    champion, solo = watching.genome, watching.fitness
    assert len(living(watching)) == 1
    watching.press("Ctrl+P")
    assert (watching.fitness, len(living(watching))) == (solo, 20)

    rival, cells = living(watching)[7], watching.bench.player.frame.state.cells
    expected = watching.bench.player.outcome.recording.founders[rival.founder]
    click_cell(watching, rival.x, rival.y)
    assert watching.genome == expected != champion
    assert np.array_equal(watching.bench.player.frame.state.cells, cells)

    watching.press("Ctrl+M")
    watching.settle()
    assert watching.bench.player.outcome.recording.founders[7] == watching.genome != expected


def test_food_is_painted_and_erased_from_a_tick_on(watching):
    watching.press("Right")
    cells, fitness = watching.bench.player.frame.state.cells[0], watching.fitness
    (empty_y, empty_x), (food_y, food_x) = (np.argwhere(cells == content)[5].tolist() for content in (EMPTY, FOOD))
    watching.click_button(watching.window.playback.brush)
    click_cell(watching, empty_x, empty_y)
    click_cell(watching, food_x, food_y)
    painted = watching.bench.player.frame.state.cells[0]
    assert (painted[empty_y, empty_x], painted[food_y, food_x], (painted != cells).sum()) == (FOOD, EMPTY, 2)
    assert watching.fitness == fitness
    watching.press("Left")
    assert watching.bench.player.frame.state.cells[0, food_y, food_x] == FOOD


def test_the_heat_map_shades_visited_cells(watching):
    watching.press("End")
    plain = watching.docks.world.view.grab().toImage()
    watching.press("Ctrl+H")
    assert watching.docks.world.view.grab().toImage() != plain


def test_the_fitness_plot_labels_arena_and_solo_scores(watching):
    labels = set(watching.docks.plots["fitness"].plot.chart.lines.values())
    assert labels == {"arena best", "arena mean", "solo best", "solo champion"}
