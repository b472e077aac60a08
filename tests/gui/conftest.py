import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings

from quale_core.genome.file import SavedGenome, save_genome
from quale_gui.shell.window import MainWindow
from tests.gui.user import START, User


@pytest.fixture
def launch(qtbot, tmp_path):
    """Opens windows that share their preferences. Each must leave no thread behind."""
    threads, users = set(threading.enumerate()), []

    def open_window():
        window = MainWindow(QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat))
        window.showNormal()
        window.resize(1366, 768)
        users.append(User(qtbot, window))
        users[-1].come_back()
        users[-1].settle()
        return users[-1]

    yield open_window
    for user in users:
        user.window.bench.close()
        user.window.hide()
        user.window.deleteLater()
    qtbot.wait(1)
    assert {thread for thread in threading.enumerate() if thread.name.startswith("quale")} <= threads


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def evolved(user):
    """A paused run of rail-002 with at least 15 generations, so past its first phase."""
    user.open_preset("rail-002")
    user.evolve_until(15)
    return user


@pytest.fixture
def editing(user):
    save_genome(SavedGenome(START), Path("start.json"))
    user.open_preset("xor")
    user.open_file("start.json")
    return user
