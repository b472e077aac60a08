"""The View menu."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMainWindow, QMenu

from quale_gui.models.workbench import Workbench
from quale_gui.shell.actions import ActionMaker
from quale_gui.shell.docking import Docks
from quale_gui.shell.documents import Documents
from quale_gui.theme import SCHEMES, use_scheme


def view_menu(
    window: QMainWindow, bench: Workbench, docks: Docks, documents: Documents, preferences: QSettings
) -> QMenu:
    menu, make = QMenu("Vie&w", window, toolTipsVisible=True), ActionMaker(window)
    for name, frame in docks.frames.items():
        menu.addAction(make.dress(frame.toggleViewAction(), f"Show or hide the {name} view"))
    menu.addAction(make("&Reset Layout", "Put every view back where it started", docks.arrange))
    menu.addSeparator()
    plots = [
        make("Show &All Generations", "Zoom the plots out to the whole run", partial(docks.span.set, None)),
        make("&Overlay Run…", "Draw another run in the plots, dotted", documents.choose_overlay),
        make("Re&move Overlay", "Show this run alone", partial(bench.set_overlay, None)),
    ]
    plots[-1].setEnabled(False)
    bench.overlay_changed.connect(lambda: plots[-1].setEnabled(bench.overlay is not None))
    menu.addActions(plots)
    for plot in docks.plots.values():
        plot.addActions(plots)
    menu.addSeparator()
    _add_themes(menu.addMenu("&Theme"), make, preferences)
    return menu


def _add_themes(menu: QMenu, make: ActionMaker, preferences: QSettings) -> None:
    def choose(name: str) -> None:
        preferences.setValue("theme", name)
        use_scheme(name)

    group = QActionGroup(menu)
    for name in SCHEMES:
        action = group.addAction(make(name, f"Use the {name.lower()} colours", partial(choose, name)))
        action.setCheckable(True)
        menu.addAction(action)
        if name == preferences.value("theme", "System"):
            action.trigger()
