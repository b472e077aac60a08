"""The View and Help menus."""

from functools import partial
from importlib.metadata import version

from PySide6.QtCore import QSettings
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from quale_gui.models.workbench import Workbench
from quale_gui.shell.actions import ActionMaker
from quale_gui.shell.dialogs import Dialogs
from quale_gui.shell.docking import Docks
from quale_gui.shell.documents import Documents
from quale_gui.theme import SCHEMES, use_scheme

_READING = """The genome
A blue link has a positive weight and an orange one a negative weight; a wider one is stronger. \
While a tick is on show, a node is filled by its value, and a link is as bright as what it carries. \
Dotted links are disabled, and dashed ones are delayed by a tick. Grey links and dotted nodes are dead: \
they cannot affect an output.

Click a gene to edit it. Drag from node to node to link them, with Shift for a delayed link. \
Double-click a link to split it. Scroll to zoom, and drag the background to pan.

The track
A green signal is a circle and a red one a barred square, with the stretch where a train must wait shaded \
before it. A platform turns green once served. The orange bar is the train's braking distance, and a wedge \
marks each place where it stopped.

An arena
Food is a green disc, poison a red cross and water a blue square. An organism points the way it faces, has its \
species' colour, and pales as it runs out. The watched one has a ring, a trail and its sensing window."""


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


def help_menu(window: QMainWindow, dialogs: Dialogs) -> QMenu:
    menu, make = QMenu("&Help", window, toolTipsVisible=True), ActionMaker(window)
    reading, keys = partial(dialogs.inform, _READING), QKeySequence.StandardKey.HelpContents
    menu.addAction(make("&Reading the Views", "What the colours and shapes mean", reading, keys))
    about = f"Quale {version('quale')}\nA desktop workbench for neuroevolution."
    menu.addAction(make("&About Quale", "The version", partial(dialogs.inform, about)))
    return menu
