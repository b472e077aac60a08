"""Starting Qt. Where it cannot start, the user gets the line that fixes it rather than an abort."""

import os
import sys

from quale_core.errors import QualeError

_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 libx11-xcb1 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-randr0 libxcb-shape0 libxcb-sync1 libxcb-xfixes0"
)
_INSTALL = f"On Debian or Ubuntu, this installs what Qt needs:\n\n    sudo apt-get install {_PACKAGES}\n"
_FIND_A_DISPLAY = "Start it from a desktop, or over `ssh -X`. To evolve with no window:\n\n    quale run rail-driver\n"


def start_qt(offscreen: bool = False) -> None:
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise QualeError(f"Qt cannot be loaded ({error}). {_INSTALL}") from None
    if QApplication.instance():
        return

    heard: list[str] = []

    def listen(severity: QtMsgType, _context: object, message: str) -> None:
        heard.append(message)
        if severity == QtMsgType.QtFatalMsg:
            print(f"quale: {_diagnosis(' '.join(heard))}", file=sys.stderr, flush=True)
            os._exit(2)  # Qt aborts as soon as this handler returns.

    previous = qInstallMessageHandler(listen)
    QApplication(["quale", *(["-platform", "offscreen"] if offscreen else [])])
    qInstallMessageHandler(previous)


def _diagnosis(messages: str) -> str:
    chosen = os.environ.get("QT_QPA_PLATFORM")
    if chosen and "Could not find the Qt platform plugin" in messages:
        return f"Qt has no platform named {chosen!r}. Unset QT_QPA_PLATFORM."
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return f"there is no display to open the window on. {_FIND_A_DISPLAY}"
    if "could not connect to display" in messages:
        return f"the display {os.environ.get('DISPLAY', '')} does not answer. {_FIND_A_DISPLAY}"
    return f"Qt lacks the X11 libraries that it opens a window with. {_INSTALL}"
