import math
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from quale_core.exchange.neat_python.importing import import_genome
from quale_core.genome.file import SavedGenome, load_genome, save_genome
from tests.exchange.running import write_configs
from tests.gui.user import A, Button, Y
from tests.making import XOR, wired

SAMPLES = Path(__file__).parent.parent / "exchange" / "samples"


def test_a_genome_with_no_world_is_probed_edited_and_saved_with_none(user):
    save_genome(SavedGenome(wired(XOR, [("a", "y", 2), ("b", "y", -1)])), Path("lone.json"))
    before = user.genome
    user.open_file("lone.json", Button.Cancel)
    assert user.genome is before

    user.open_file("lone.json", Button.Open)
    panel = user.docks.world.probe
    user.type_into(panel.inputs[0][1], "0.25")
    QTest.keyClick(panel.inputs[1][0], Qt.Key.Key_PageUp)
    user.click_gene((A, Y))
    user.type_into(user.docks.editor.gene_bar.number, "3")
    user.settle()
    assert float(panel.outputs[0].text()) == pytest.approx(math.tanh(3 * 0.25 - 0.1), abs=1e-5)
    user.press("Ctrl+S")
    assert load_genome(Path("lone.json")) == (user.genome, None, None)
    assert user.bench.evolution.experiment.general.name == "rail-driver"


def test_opening_a_pickle_asks_for_its_configuration_and_its_version(user):
    path, config = SAMPLES / "1.0.0" / "feed_forward-loose.pkl.gz", write_configs(Path())["feed_forward"]
    user.open_file(path, config, lambda dialog: dialog.findChild(QComboBox).setCurrentText("1.0"))
    assert user.genome == import_genome(path, config, "1.0") != import_genome(path, config, "1.1")
    assert user.docks.world.probe.isVisible()
