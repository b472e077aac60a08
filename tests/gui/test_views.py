import csv
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage, QPalette, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

from quale_core.genome.file import save_genome
from quale_core.runs.playback import Recording
from quale_core.runs.presets import bundled_champion
from quale_gui.plots import thinning
from tests.gui.user import LEFT
from tests.making import experiment, generations, stored_run

NO_KEY = Qt.KeyboardModifier.NoModifier


def test_play_pause_scrub_speed_and_scenario(user):
    player, controls = user.bench.player, user.window.playback
    user.press("Space")
    user.wait_until(lambda: player.tick > 2)
    user.press("Space")
    assert not player.playing

    before = player.tick
    user.click(controls.slider, QPoint(controls.slider.width() - 20, controls.slider.height() // 2))
    assert player.tick == controls.slider.value() > before + 50

    user.select(controls.speed, "10,000 ticks/s")
    user.click_button(controls.play)
    user.wait_until(lambda: not player.playing)
    assert player.frame.state.trains[0].position == 9000

    user.select(user.docks.world.scenarios, "GGGGG")
    user.settle()
    user.press("Home")
    assert not player.frame.state.aspects.any()


def test_the_faint_trains_are_the_population_at_the_same_tick(evolved):
    evolved.press("End")
    alone = evolved.docks.world.view.grab().toImage()
    evolved.click_button(evolved.window.playback.crowd)
    evolved.press("Left")
    evolved.press("Right")
    evolved.settle()
    last, tick = evolved.bench.evolution.last, evolved.bench.player.tick
    frames = (Recording(last.genome(index), last.stage.world, 0).frame(tick) for index in last.census.ranking)
    expected = [frame.state.trains[0].position for frame in frames]
    assert evolved.bench.crowd.others.state.trains["position"].tolist() == expected
    assert evolved.docks.world.view.grab().toImage() != alone


def test_the_species_stack_up_to_the_population_in_their_own_colours(evolved):
    evolved.click_tab("Species")
    last, heights = evolved.bench.evolution.last, {}
    for colour, bars in enumerate(evolved.docks.plots["species"].plot.bars):
        if bars.isVisible() and (own := bars.opts["x0"] == last.number - 0.5).any():
            heights[colour] = bars.opts["height"][own].sum()
    species = last.census.species
    assert heights == {colour: species["size"][species["id"] % 10 == colour].sum() for colour in species["id"] % 10}
    assert sum(heights.values()) == 150


def test_the_species_list_sorts_by_a_clicked_column(evolved):
    tree = evolved.docks.species
    evolved.click(tree.header().viewport(), QPoint(tree.header().sectionPosition(1) + 12, 8))
    sizes = [int(tree.topLevelItem(row).text(1)) for row in range(tree.topLevelItemCount())]
    assert sizes == sorted(evolved.bench.evolution.last.census.species["size"])


def test_hovering_reads_a_generation_off_and_a_click_selects_its_best(evolved):
    *_, fourth = generations(experiment("rail-002"), 4)
    evolved.click_generation(3)
    assert f"generation 3:  best {fourth.scores.fitness.max():.4g}" in evolved.docks.plots["fitness"].readout.text()
    assert (evolved.genome, evolved.fitness) == (fourth.genome(fourth.census.best), fourth.scores.fitness.max())


def test_zooming_one_plot_zooms_them_all(evolved):
    plot, spot = evolved.docks.plots["fitness"].plot, QPointF(evolved.spot_of_generation("fitness", 8))
    whole = plot.view.viewRange()[0]
    wheel = QWheelEvent(
        spot,
        plot.mapToGlobal(spot),
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        NO_KEY,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(plot.viewport(), wheel)
    zoomed = plot.view.viewRange()[0]
    evolved.click_tab("Terms")
    assert evolved.docks.plots["terms"].plot.view.viewRange()[0] == zoomed != whole
    evolved.choose("View", "Show All")
    assert evolved.docks.plots["terms"].plot.view.viewRange()[0] == whole


def test_thinning_a_long_history_loses_no_spike():
    values = np.zeros(100_000)
    values[[31_337, 77_777]] = 5, -3
    xs, ys = thinning.line(values, thinning.bins(0, len(values)))
    assert len(xs) < 1000
    assert (ys.max(), ys.min()) == (5, -3)
    assert xs[ys.argmax()] == pytest.approx(31_337, abs=512)


def test_another_run_is_overlaid_and_removed(evolved):
    other = stored_run("<i>other.quale", experiment("rail-002", seed=9, generations=5))
    evolved.answering(lambda: evolved.choose("View", "Overlay"), "<i>other.quale")
    plot = evolved.docks.plots["fitness"].plot
    assert plot.overlaid["mean_fitness"].yData[-1] == pytest.approx(other.last.scores.fitness.mean())
    assert plot.legend.items[-1][1].item.toPlainText() == "<i>other"
    evolved.choose("View", "Remove Overlay")
    assert not evolved.docks.plots["fitness"].plot.overlaid


@pytest.mark.parametrize("view", ["World", "Genome", "Sensors", "Fitness", "Species", "Behaviour"])
def test_every_view_exports_on_white_at_a_chosen_size_even_from_the_dark_theme(user, view):
    def size(dialog):
        for box, pixels in zip(dialog.findChildren(QSpinBox), (500, 300), strict=True):
            box.setValue(pixels)

    user.one_generation()
    user.window.setPalette(QPalette(QColor("#222")))
    assert user.docks.world.view.grab().toImage().pixelColor(1, 1).lightness() < 60
    for name in ("f.png", "f.svg", "f.pdf"):
        user.answering(lambda: user.choose("File", "Export Figure", f"Export {view}"), size, name)
    image = QImage("f.png")
    pixels = np.frombuffer(image.constBits(), np.uint32)
    assert (image.width(), image.height()) == (1500, 900)
    assert image.pixelColor(1, 1).name() == "#ffffff"
    assert (pixels != 0xFFFFFFFF).mean() > 0.005
    assert 'viewBox="0 0 500 300"' in Path("f.svg").read_text()
    assert b"/MediaBox [0 0 375" in Path("f.pdf").read_bytes()


def test_a_plot_exports_its_data_as_csv(evolved):
    evolved.answering(lambda: evolved.choose("File", "Export Data", "Export Terms"), "terms.csv")
    evolved.answering(lambda: evolved.choose("File", "Export Data", "Export Species"), "species.csv")
    terms, species = (
        list(csv.DictReader(Path(name).read_text().splitlines())) for name in ("terms.csv", "species.csv")
    )
    assert [float(row["idle"]) for row in terms] == evolved.bench.evolution.history["idle"].tolist()
    assert sum(int(row["size"]) for row in species) == 150 * len(terms)


def test_the_layout_is_remembered_and_can_be_reset(launch):
    user = launch()
    user.choose("View", "Inspector")
    user.docks.frames["settings"].setFloating(True)
    user.window.close()

    user = launch()
    frames = user.docks.frames
    assert (frames["inspector"].isVisible(), frames["settings"].isFloating()) == (False, True)
    user.choose("View", "Reset Layout")
    assert (frames["inspector"].isVisible(), frames["settings"].isFloating()) == (True, False)


def test_it_fits_a_small_screen_and_every_action_has_a_tooltip_and_its_own_shortcut(user):
    assert user.window.minimumSizeHint().width() <= 1366
    assert user.window.minimumSizeHint().height() <= 700
    actions = user.window.actions()
    shortcuts = [keys.toString() for action in actions for keys in action.shortcuts()]
    assert len(shortcuts) == len(set(shortcuts)) > 15
    assert all(action.toolTip() != action.iconText() for action in actions)


def test_a_dropped_file_opens_and_joins_the_recent_ones(launch):
    user, saved, mime = launch(), bundled_champion("xor"), QMimeData()
    save_genome(saved, Path("a&b.json"))
    mime.setUrls([QUrl.fromLocalFile(Path("a&b.json").resolve())])
    for event in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(user.window, event(QPointF(600, 200), Qt.DropAction.CopyAction, mime, LEFT, NO_KEY))
    user.wait_until(lambda: user.genome == saved.genome)
    user.window.close()

    user = launch()
    user.choose("File", "Open Recent", "ab.json")
    user.wait_until(lambda: user.genome == saved.genome)


def test_a_click_on_a_sensors_course_goes_to_that_tick(user):
    signals = user.docks.inspector.signals
    QTest.mouseClick(signals, LEFT, pos=QPoint(signals.width() - 8, 10))
    assert user.bench.player.tick == user.bench.player.length > 0


def test_the_theme_can_be_chosen_and_is_remembered(launch):
    user = launch()
    user.choose("View", "Theme", "Dark")
    user.come_back()
    user.window.close()
    QApplication.setPalette(QPalette())
    user = launch()
    assert user.docks.editor.graph.grab().toImage().pixelColor(1, 1).lightness() < 60
    user.choose("View", "Theme", "System")
    user.wait_until(lambda: user.docks.editor.graph.grab().toImage().pixelColor(1, 1).name() == "#ffffff")
