"""The Help menu, and the manual that it opens."""

from functools import partial
from importlib.metadata import version
from importlib.resources import files

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QTextBrowser, QWidget

from quale_gui.shell.actions import ActionMaker
from quale_gui.shell.dialogs import Dialogs
from quale_gui.widgets import button, row, stack

_PAGES = {
    "&Tutorial": ("tutorial.md", "From a loophole to the link that obeys a red signal"),
    "The &Window": ("window.md", "What its colours and shapes mean, and how to do each thing"),
    "How &NEAT Works": ("neat.md", "Each mechanism, and where to see it"),
    "The W&orlds": ("worlds.md", "Their rules, terms and presets"),
}


class Manual(QWidget):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setWindowTitle("Quale Manual")
        self.resize(
            self.screen().availableSize().boundedTo(self.size().scaled(880, 720, Qt.AspectRatioMode.IgnoreAspectRatio))
        )
        self.browser = QTextBrowser(openExternalLinks=True)
        self.browser.document().setDocumentMargin(18)
        back = button("Back", "Go back to the page before", self.browser.backward)
        back.setEnabled(False)
        self.browser.backwardAvailable.connect(back.setEnabled)
        stack(self, row(back, None), self.browser, growing=self.browser)

    def open(self, page: str) -> None:
        self.browser.setSource(QUrl.fromLocalFile(str(files("quale_manual") / page)))
        self.show()
        self.raise_()


class HelpMenu(QMenu):
    def __init__(self, window: QMainWindow, dialogs: Dialogs) -> None:
        super().__init__("&Help", window, toolTipsVisible=True)
        self.manual, make = Manual(window), ActionMaker(window)
        for text, (page, tip) in _PAGES.items():
            keys = QKeySequence.StandardKey.HelpContents if page == "window.md" else ""
            self.addAction(make(text, tip, partial(self.manual.open, page), keys))
        self.addSeparator()
        about = f"Quale {version('quale')}\nA desktop workbench for neuroevolution."
        self.addAction(make("&About Quale", "The version", partial(dialogs.inform, about)))
